//! The scheduler's side of the built-in synth.

use std::collections::BTreeMap;

use super::clocked_devices::ClockedDevices;
use crate::piece::Voice;
use crate::protocol::{EventKind, NoteId};
use crate::synth::SynthEvent;

/// What a new synth must be told to sound as the last one did, in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Tempo,
    Master,
    Track(u8),
    Note(NoteId),
}

/// Passes events to whichever audio device there is.
#[derive(Default)]
pub struct SynthOut {
    state: BTreeMap<Part, SynthEvent>,
}

impl SynthOut {
    /// Has an event heard at `seconds`, or with `None` as soon as may be.
    pub fn send(&mut self, kind: &EventKind, seconds: Option<f64>, devices: &mut ClockedDevices) {
        let Some(event) = SynthEvent::from_event(kind) else { return };
        match kind {
            EventKind::Tempo(_) => self.state.insert(Part::Tempo, event),
            EventKind::MasterSound(_) => self.state.insert(Part::Master, event),
            EventKind::TrackSound { track, .. } => self.state.insert(Part::Track(*track), event),
            EventKind::NoteOn(note) if note.voice != Voice::Drums => {
                self.state.insert(Part::Note(note.id), event)
            }
            EventKind::NoteOff(id) => self.state.remove(&Part::Note(*id)),
            _ => None,
        };
        let frame = devices.audio_frame(seconds.unwrap_or_default());
        let Some(feed) = devices.feed() else { return };
        match frame {
            Some(frame) if seconds.is_some() => feed.send_at(frame, event),
            // Its notes begin when it joins.
            None if event.is_note_on() => {}
            _ => feed.send_now(event),
        }
    }

    /// Brings a new device up to date, so that long notes are heard again at once.
    pub fn welcome(&self, devices: &mut ClockedDevices) {
        if let Some(feed) = devices.newly_joined() {
            self.state.values().for_each(|event| feed.send_now(*event));
        }
    }
}
