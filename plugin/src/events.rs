//! The host's events, read into plain values and written from them. Nothing here allocates.

use clack_plugin::events::event_types::{
    MidiEvent, NoteOffEvent, NoteOnEvent, ParamGestureBeginEvent, ParamGestureEndEvent,
    ParamValueEvent, TransportEvent, TransportFlags,
};
use clack_plugin::events::spaces::CoreEventSpace;
use clack_plugin::prelude::*;
use lifesynth::unstable::control::perform::Input as Midi;
use lifesynth::unstable::engine::host::HostTransport;
use lifesynth::unstable::midi::Message;
use lifesynth::unstable::midi::cc::ALL_NOTES_OFF;

use crate::parameters::{COUNT, Parameters};

const CHANNELS: u8 = 16;
/// Added to a velocity, so that a host which rounds down gets the same number back.
const ROUNDING: f64 = 0.01;

/// What the audio thread passes on, in order of time.
#[derive(Debug, Clone, Copy)]
pub enum Input {
    Transport(HostTransport),
    Parameter {
        index: usize,
        value: f64,
    },
    Midi(Midi),
    /// Time passes, up to this frame.
    Run(i64),
    /// All sound is to be forgotten at this frame.
    Reset(i64),
}

/// A host without a transport runs freely.
pub fn transport_of(event: Option<&TransportEvent>) -> HostTransport {
    let Some(event) = event else {
        return HostTransport { is_playing: true, ..Default::default() };
    };
    let has = |flag| event.flags.contains(flag);
    let has_beats = has(TransportFlags::HAS_BEATS_TIMELINE);
    let bar_line = if has_beats { event.bar_start.to_float() } else { 0.0 };
    let has_tempo = has(TransportFlags::HAS_TEMPO);
    HostTransport {
        is_playing: has(TransportFlags::IS_PLAYING),
        beat: has_beats.then(|| event.song_pos_beats.to_float()),
        bpm: has_tempo.then_some(event.tempo),
        ramp: if has_tempo { event.tempo_inc } else { 0.0 },
        signature: has(TransportFlags::HAS_TIME_SIGNATURE).then_some((
            event.time_signature_numerator,
            event.time_signature_denominator,
            bar_line,
        )),
        looped: (has_beats && has(TransportFlags::IS_LOOP_ACTIVE))
            .then(|| (event.loop_start_beats.to_float(), event.loop_end_beats.to_float())),
    }
}

/// Gives `take` what an event comes to. A parameter's value is stored at once.
pub fn read(event: &UnknownEvent, parameters: &Parameters, mut take: impl FnMut(Input)) {
    let mut take_midi = |midi: Option<Midi>| midi.into_iter().for_each(|it| take(Input::Midi(it)));
    match event.as_core_event() {
        Some(CoreEventSpace::NoteOn(note)) => {
            let velocity = (note.velocity() * 127.0).round().clamp(1.0, 127.0) as u8;
            let (channel, key) = address(note.pckn());
            let channel = channel.unwrap_or_default();
            take_midi(key.map(|key| Message::NoteOn { channel, key, velocity }.into()));
        }
        Some(CoreEventSpace::NoteOff(note)) => {
            endings(note.pckn()).for_each(|it| take_midi(Some(it)))
        }
        Some(CoreEventSpace::NoteChoke(note)) => {
            endings(note.pckn()).for_each(|it| take_midi(Some(it)))
        }
        Some(CoreEventSpace::Midi(midi)) => {
            let bytes = midi.data();
            take_midi([3, 2, 1].into_iter().find_map(|length| Midi::parse(&bytes[..length])));
        }
        Some(CoreEventSpace::ParamValue(change)) => {
            if let Some(index) = change.param_id().and_then(|id| parameters.index_of(id.get())) {
                take(Input::Parameter { index, value: parameters.all[index].set(change.value()) });
            }
        }
        Some(CoreEventSpace::Transport(transport)) => {
            take(Input::Transport(transport_of(Some(transport))));
        }
        _ => {}
    }
}

/// The channel and the key. `None` stands for all of them.
fn address(note: Pckn) -> (Option<u8>, Option<u8>) {
    let below = |number: i16, limit: u8| u8::try_from(number).ok().filter(|it| *it < limit);
    (below(note.raw_channel(), CHANNELS), below(note.raw_key(), 128))
}

fn endings(note: Pckn) -> impl Iterator<Item = Midi> {
    let (channel, key) = address(note);
    channel.map_or(0..CHANNELS, |it| it..it + 1).map(move |channel| match key {
        Some(key) => Message::NoteOff { channel, key }.into(),
        None => Message::Control { channel, controller: ALL_NOTES_OFF, value: 0 }.into(),
    })
}

/// A bit for each key of each channel.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct KeysDown([u128; CHANNELS as usize]);

impl KeysDown {
    /// Follows a message. False for the end of a note that is not on.
    pub fn follow(&mut self, message: Message) -> bool {
        let keys = &mut self.0[usize::from(message.channel().unwrap_or_default() % CHANNELS)];
        let before = *keys;
        match message {
            Message::NoteOn { key, .. } => *keys |= 1 << (key & 127),
            Message::NoteOff { key, .. } => *keys &= !(1 << (key & 127)),
            Message::Control { controller: ALL_NOTES_OFF, .. } => *keys = 0,
            _ => {}
        }
        *keys != before || !matches!(message, Message::NoteOff { .. })
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Sends a message at a frame of the block.
    pub fn send(&mut self, time: u32, message: Message, out: &mut OutputEvents) {
        let note = |channel: u8, key: u8| Pckn::from_raw(0, channel.into(), key.into(), -1);
        // A host that has no room for it cannot be helped.
        let _ = match message {
            _ if !self.follow(message) => Ok(()),
            Message::NoteOn { channel, key, velocity } => {
                let velocity = ((f64::from(velocity) + ROUNDING) / 127.0).min(1.0);
                out.try_push(NoteOnEvent::new(time, note(channel, key), velocity))
            }
            Message::NoteOff { channel, key } => {
                out.try_push(NoteOffEvent::new(time, note(channel, key), 0.5))
            }
            _ => {
                let mut bytes = [0; 3];
                message.encode(&mut bytes);
                out.try_push(MidiEvent::new(time, 0, bytes))
            }
        };
    }

    /// Ends every note at the start of the block.
    pub fn release(&mut self, out: &mut OutputEvents) {
        for channel in 0..CHANNELS {
            while let keys @ 1.. = self.0[usize::from(channel)] {
                self.send(0, Message::NoteOff { channel, key: keys.trailing_zeros() as u8 }, out);
            }
        }
    }
}

/// For each parameter that a player is moving, the frame at which they count as having let go.
pub struct Gestures([Option<i64>; COUNT]);

impl Default for Gestures {
    fn default() -> Self {
        Self([None; COUNT])
    }
}

impl Gestures {
    /// Tells the host of a player's moves, so that it can record them. Each lasts `rest` frames
    /// past its last change.
    pub fn tell(&mut self, parameters: &Parameters, frame: i64, rest: i64, out: &mut OutputEvents) {
        let (moved, have_all_changed) = (parameters.take_moved(), parameters.take_all_changed());
        for (index, (parameter, end)) in parameters.all.iter().zip(&mut self.0).enumerate() {
            let (id, is_moved) = (ClapId::new(parameter.id), moved >> index & 1 == 1);
            if is_moved && end.replace(frame + rest).is_none() {
                let _ = out.try_push(ParamGestureBeginEvent::new(0, id));
            }
            if is_moved || have_all_changed {
                let value = ParamValueEvent::new(0, id, Pckn::match_all(), parameter.get());
                let _ = out.try_push(value);
            }
            if end.take_if(|end| *end <= frame || rest == 0).is_some() {
                let _ = out.try_push(ParamGestureEndEvent::new(0, id));
            }
        }
    }
}
