//! What each channel of a port has been told, so that only changes are sent.

use super::cc::{BANK_HIGH, BANK_LOW, DATA_HIGH, RPN_HIGH, RPN_LOW};
use super::destination::MPE_BEND_RANGE;
use super::keys_down::KeysDown;
use super::message::{BEND_CENTRE, CHANNELS};
use super::{Destination, Message, Tuning};
use crate::piece::{ControllerValue, TrackRoute};

const BEND_RANGE_PARAMETER: u8 = 0;
const MPE_ZONE_PARAMETER: u8 = 6;
/// The channel of the lower MPE zone that takes what concerns all its notes.
pub const MPE_MANAGER: u8 = 0;

#[derive(Debug, Clone)]
struct Channel {
    /// The track that last played here.
    owner: Option<u8>,
    /// When it was last used, as a count of uses of any channel.
    used: u64,
    /// The bend that tunes its notes; `None` when the receiver's is not known.
    bend: Option<u16>,
    /// Where a player's wheel stands. The receiver gets the sum of the two.
    wheel: u16,
    bend_range: Option<u8>,
    patch: (Option<u16>, Option<u8>),
    controllers: [Option<u8>; 128],
}

impl Channel {
    fn whole_bend(&self) -> u16 {
        (self.bend.unwrap_or(BEND_CENTRE) + self.wheel).saturating_sub(BEND_CENTRE).min(16383)
    }
}

#[derive(Debug, Clone)]
pub struct Channels {
    channels: [Channel; CHANNELS],
    uses: u64,
    has_zone: bool,
}

impl Default for Channels {
    fn default() -> Self {
        let untouched = |_| Channel {
            owner: None,
            used: 0,
            bend: Some(BEND_CENTRE),
            wheel: BEND_CENTRE,
            bend_range: None,
            patch: (None, None),
            controllers: [None; 128],
        };
        Self { channels: std::array::from_fn(untouched), uses: 0, has_zone: false }
    }
}

/// The bend that moves a note by `semitones`, where a full one moves it by `range`.
pub fn bend_value(semitones: f64, range: u8) -> u16 {
    let centre = f64::from(BEND_CENTRE);
    (centre + centre * semitones / f64::from(range)).round().clamp(0.0, 16383.0) as u16
}

impl Channels {
    /// The channel for a bent note. Of the free ones it picks the least recently used, so that the
    /// bend does not move a note that is still ringing out.
    pub fn choose(
        &self,
        among: &[u8],
        track: u8,
        bend: u16,
        shares: bool,
        keys_down: &KeysDown,
    ) -> u8 {
        let rank = |&channel: &u8| {
            let state = &self.channels[usize::from(channel)];
            let is_free = keys_down.iter().all(|sounding| sounding.channel != channel);
            let is_in_tune = state.bend == Some(bend);
            let is_ours = shares && is_in_tune && state.owner == Some(track);
            (!is_ours, !is_free, !is_free && !is_in_tune, state.used)
        };
        among.iter().copied().min_by_key(rank).unwrap_or(0)
    }

    pub fn is_bent_to(&self, channel: u8, bend: u16) -> bool {
        self.channels[usize::from(channel)].bend == Some(bend)
    }

    /// The channels on which a track was the last to play, the most recent last.
    pub fn owned_by(&self, track: u8) -> Vec<u8> {
        let state = |channel: u8| &self.channels[usize::from(channel)];
        let mut owned: Vec<u8> = (0..CHANNELS as u8).collect();
        owned.retain(|channel| state(*channel).owner == Some(track));
        owned.sort_by_key(|channel| state(*channel).used);
        owned
    }

    /// Records that a note of `track` has started or ended here.
    pub fn touch(&mut self, channel: u8, track: u8) {
        self.uses += 1;
        let state = &mut self.channels[usize::from(channel)];
        (state.owner, state.used) = (Some(track), self.uses);
    }

    /// Sends the track's bank, program and fixed controllers, unless the channel has them.
    pub fn select(&mut self, channel: u8, route: &TrackRoute, send: &mut impl FnMut(Message)) {
        let state = &mut self.channels[usize::from(channel)];
        let control = |controller, value| Message::Control { channel, controller, value };
        let patch = (route.bank, route.program);
        if patch != std::mem::replace(&mut state.patch, patch) {
            if let Some(bank) = route.bank {
                send(control(BANK_HIGH, (bank >> 7) as u8));
                send(control(BANK_LOW, (bank & 0x7F) as u8));
            }
            if let Some(program) = route.program {
                send(Message::Program { channel, program: program - 1 });
                // A new program brings its own controller values.
                state.controllers = [None; 128];
            }
        }
        for &(controller, ref value) in route.controllers.iter().flat_map(|list| &list.0) {
            let sent = &mut state.controllers[usize::from(controller)];
            match *value {
                ControllerValue::Fixed(value) if sent.replace(value) != Some(value) => {
                    send(control(controller, value));
                }
                ControllerValue::Fixed(_) => {}
                _ => *sent = None,
            }
        }
    }

    /// Declares an MPE destination's zone, once.
    pub fn open_zone(&mut self, destination: &Destination, send: &mut impl FnMut(Message)) {
        if destination.tuning != Tuning::Mpe || std::mem::replace(&mut self.has_zone, true) {
            return;
        }
        let members = destination.rotation();
        set_parameter(MPE_MANAGER, MPE_ZONE_PARAMETER, members.len() as u8, send);
        for member in members {
            self.channels[usize::from(member)].bend_range = Some(MPE_BEND_RANGE);
            self.set_range(member, destination.full_bend(), send);
        }
    }

    pub fn set_range(&mut self, channel: u8, semitones: u8, send: &mut impl FnMut(Message)) {
        let state = &mut self.channels[usize::from(channel)];
        if state.bend_range.replace(semitones) != Some(semitones) {
            set_parameter(channel, BEND_RANGE_PARAMETER, semitones, send);
            state.bend = None;
        }
    }

    pub fn bend(&mut self, channel: u8, value: u16, send: &mut impl FnMut(Message)) {
        let state = &mut self.channels[usize::from(channel)];
        if state.bend.replace(value) != Some(value) {
            send(Message::Bend { channel, value: state.whole_bend() });
        }
    }

    /// The message that puts a player's wheel at `value`, on top of the channel's tuning.
    pub fn turn_wheel(&mut self, channel: u8, value: u16) -> Message {
        let state = &mut self.channels[usize::from(channel)];
        state.wheel = value;
        Message::Bend { channel, value: state.whole_bend() }
    }

    /// Forgets what a synth has been told, so that it is told again.
    pub fn doubt_set_up(&mut self) {
        self.has_zone = false;
        self.doubt_bends();
        for state in &mut self.channels {
            (state.bend_range, state.patch, state.controllers) = (None, (None, None), [None; 128]);
        }
    }

    /// Marks off-centre bends as unknown after a panic, which centres them on a port but not in a
    /// file.
    pub fn doubt_bends(&mut self) {
        for state in &mut self.channels {
            state.bend = state.bend.filter(|bend| *bend == BEND_CENTRE);
        }
    }
}

/// Sets a registered parameter, and deselects it so that stray data entry changes nothing.
fn set_parameter(channel: u8, parameter: u8, value: u8, send: &mut impl FnMut(Message)) {
    let (select, deselect) =
        ([(RPN_HIGH, 0), (RPN_LOW, parameter)], [(RPN_HIGH, 127), (RPN_LOW, 127)]);
    for (controller, value) in select.into_iter().chain([(DATA_HIGH, value)]).chain(deselect) {
        send(Message::Control { channel, controller, value });
    }
}
