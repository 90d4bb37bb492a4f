//! What a device's lights show.

use std::time::Duration;

use super::device::Traits;
use super::{ButtonPage, LONG_PRESS, Role, Surface};
use crate::control::perform::{Control, NamedAction};
use crate::music::{BEAT, Hit};
use crate::piece::{Key, Value};
use crate::protocol::{Command, Request, SetProgress, SetRequest, Snapshot};
use crate::view::{RhythmEdit, hits_of};

/// The least time between two updates of the lights.
pub const LIGHTS_INTERVAL: Duration = Duration::from_millis(34);
const UPDATES_A_SECOND: u32 = 30;
/// Half a period of the blinking of what is pending, and ticks for which a note flashes.
const BLINK: Duration = Duration::from_millis(140);
const FLASH: u64 = BEAT / 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Light {
    Off,
    Dim,
    Cell,
    Note,
    Green,
    Amber,
    Red,
    /// What waits for its step, beat or bar.
    Blinking,
    Track(usize),
    Playhead(usize),
}

impl Light {
    fn colour(self, traits: &Traits) -> u8 {
        match self {
            Self::Off => traits.off,
            Self::Dim => traits.dim,
            Self::Cell => traits.cell,
            Self::Note => traits.note,
            Self::Green => traits.green,
            Self::Amber | Self::Blinking => traits.amber,
            Self::Red => traits.red,
            Self::Track(track) => traits.tracks.of(track),
            Self::Playhead(track) => traits.playheads.of(track),
        }
    }

    /// Whether a light of one colour shows it: only what is switched on, stored or pressed.
    fn is_bright(self) -> bool {
        !matches!(self, Self::Off | Self::Dim | Self::Track(_) | Self::Playhead(_))
    }
}

impl Surface {
    /// The messages for the lights that have changed, as many as the device takes in an interval.
    pub fn lights(&mut self, now: Duration, snapshot: &Snapshot) -> Vec<[u8; 3]> {
        let (device, mut messages) = (self.device.clone(), Vec::new());
        let (count, most) = (device.lamps.len(), (device.traits.rate / UPDATES_A_SECOND) as usize);
        let first = self.next_light;
        for index in (first..count).chain(0..first) {
            let lamp = device.lamps[index];
            let colour = self.colour(lamp, now, snapshot);
            if self.lit[index] == Some(colour) {
                continue;
            } else if messages.len() == most {
                self.next_light = index;
                break;
            }
            self.lit[index] = Some(colour);
            messages.push(device.lighting(lamp, colour));
        }
        messages
    }

    fn colour(&self, lamp: Control, now: Duration, snapshot: &Snapshot) -> u8 {
        let (traits, pad) = (&self.device.traits, self.device.pad_of(lamp));
        let press = self.presses.iter().find(|press| press.control == lamp);
        let light = match (self.role_of(lamp), pad, press) {
            (_, _, Some(press))
                if press.role.when_held().is_some() && now < press.since + LONG_PRESS =>
            {
                Light::Blinking
            }
            (Some(_), _, Some(_)) => Light::Note,
            (Some(role), ..) => self.button_light(role, snapshot),
            (None, Some(pad), _) if !self.shows_controls => {
                let cell = self.cell_under(pad, snapshot.board.size());
                cell.map_or(Light::Off, |cell| cell_light(cell, snapshot))
            }
            _ => Light::Off,
        };
        let is_dark = light == Light::Blinking && (now.as_millis() / BLINK.as_millis()) % 2 == 1;
        match traits.button.filter(|_| pad.is_none()) {
            _ if is_dark => traits.off,
            Some(lit) if light.is_bright() => lit,
            Some(_) => traits.off,
            None => light.colour(traits),
        }
    }

    fn button_light(&self, role: &Role, snapshot: &Snapshot) -> Light {
        let board = snapshot.board.size();
        match role {
            Role::Action(action) => action_light(action, snapshot),
            Role::Scene(number) if snapshot.pending.contains(&Command::RecallScene(*number)) => {
                Light::Blinking
            }
            Role::Scene(number) if !snapshot.piece.scenes.contains_key(number) => Light::Off,
            Role::Scene(number) if snapshot.scene == Some(*number) => Light::Green,
            Role::Scene(_) => Light::Amber,
            Role::Select(track) => {
                let (selected, pads) =
                    (self.steps.track(snapshot), self.device.grid().width as usize);
                match *track {
                    track if track == selected => Light::Note,
                    track if track + pads == selected => Light::Red,
                    track if track < snapshot.tracks.len() => Light::Playhead(track),
                    _ => Light::Off,
                }
            }
            Role::Rhythm(RhythmEdit::Cycle(step)) => {
                step_light(*step, self.steps.track(snapshot), snapshot).unwrap_or(Light::Off)
            }
            Role::Steps if self.shows_controls && self.page == ButtonPage::Steps => Light::Green,
            Role::Page(way) if self.shows_controls => {
                match self.page.turned(*way, snapshot) == self.page {
                    true => Light::Off,
                    false => Light::Cell,
                }
            }
            Role::Page(way) if self.paged(*way, board) != self.paged((0, 0), board) => Light::Cell,
            Role::Controls if self.shows_controls => Light::Green,
            Role::Controls | Role::Steps | Role::Rhythm(_) => Light::Dim,
            Role::Page(_) | Role::Nothing => Light::Off,
        }
    }
}

fn cell_light((x, y): (u32, u32), snapshot: &Snapshot) -> Light {
    let mut notes = snapshot.notes.iter().rev().take_while(|it| snapshot.tick - it.start < FLASH);
    let mut tracks = snapshot.tracks.iter();
    let playhead = tracks
        .position(|it| it.audible && !it.resting && it.column == x && it.region.contains(x, y));
    match (snapshot.board.is_alive(x, y), playhead) {
        _ if notes.any(|heard| heard.note.cell == Some((x, y))) => Light::Note,
        (true, Some(track)) => Light::Track(track),
        (true, None) => Light::Cell,
        (false, Some(track)) => Light::Playhead(track),
        (false, None) => Light::Off,
    }
}

/// `None` past the end of the rhythm.
fn step_light(step: usize, track: usize, snapshot: &Snapshot) -> Option<Light> {
    let hits = hits_of(snapshot, track)?;
    let is_playing =
        snapshot.playing && snapshot.tracks[track].step % hits.len() as u64 == step as u64;
    Some(match hits.get(step)? {
        _ if is_playing => Light::Note,
        Hit::Accent => Light::Red,
        Hit::Plain => Light::Green,
        Hit::Rest => Light::Dim,
    })
}

fn piece_light(entry: usize, set: &SetProgress) -> Light {
    let (playing, next) = set.entries();
    match Some(entry) {
        it if it == next && set.change_in.is_some() => Light::Blinking,
        it if it == playing => Light::Green,
        it if it == next => Light::Amber,
        _ if entry < set.pieces => Light::Dim,
        _ => Light::Off,
    }
}

fn action_light(action: &NamedAction, snapshot: &Snapshot) -> Light {
    let command = match (&action.request, &snapshot.set) {
        (Request::Set(SetRequest::Play(entry)), Some(set)) => return piece_light(*entry, set),
        (Request::Command(Command::NextPiece), Some(set)) if set.change_in.is_some() => {
            return Light::Blinking;
        }
        (Request::Command(command), _) => command,
        _ => return Light::Dim,
    };
    let lit_if = |is_on: bool| if is_on { Light::Green } else { Light::Dim };
    match command {
        _ if action.misses(&snapshot.piece) => Light::Off,
        _ if action.key().is_some_and(|key| snapshot.is_pending(key)) => Light::Blinking,
        _ if snapshot.pending.contains(command) => Light::Blinking,
        Command::ToggleLoop if snapshot.pending.iter().any(|it| matches!(it, Command::Loop(_))) => {
            Light::Blinking
        }
        Command::Toggle(key) => {
            let is_on = snapshot.piece.get(*key) == Value::Toggle(true);
            match (key.of_item(0), key.track().map(usize::from)) {
                (Key::TRACK_MUTE, _) if is_on => Light::Red,
                (Key::TRACK_MUTE, Some(track)) => Light::Track(track),
                (Key::TRACK_SOLO | Key::TRACK_HOLD, Some(track)) if !is_on => {
                    Light::Playhead(track)
                }
                _ => lit_if(is_on),
            }
        }
        Command::Start | Command::StartOrStop => lit_if(snapshot.playing),
        Command::Stop if !snapshot.playing => Light::Red,
        Command::ToggleLoop => lit_if(snapshot.looping.is_some()),
        Command::Fill(_) => lit_if(snapshot.is_filling),
        Command::ToggleTemp => lit_if(snapshot.is_temporary),
        Command::Clear | Command::Panic => Light::Red,
        _ => Light::Dim,
    }
}
