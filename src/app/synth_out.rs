//! Sends events to the renderer of whichever audio device there is.

use std::collections::BTreeMap;

use super::clocked_devices::ClockedDevices;
use crate::engine::RendererEvent;
use crate::piece::Voice;
use crate::protocol::{EventKind, NoteId};
use crate::synth::SynthEvent;

/// What a new device must be told to sound as the last one did, in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Tempo,
    Master,
    Playing,
    Bed,
    Track(u8),
    Sample(u8),
    Note(NoteId),
    RingOut,
}

#[derive(Default)]
pub struct SynthOut {
    state: BTreeMap<Part, RendererEvent>,
}

impl SynthOut {
    /// Has an event heard at `seconds`, or with `None` as soon as possible.
    pub fn send(&mut self, seconds: Option<f64>, kind: &EventKind, devices: &mut ClockedDevices) {
        let Some(event) = SynthEvent::from_event(kind).map(RendererEvent::Synth) else { return };
        let part = match kind {
            EventKind::Tempo(_) => Some(Part::Tempo),
            EventKind::MasterSound(_) => Some(Part::Master),
            EventKind::Transport(_) => Some(Part::Playing),
            EventKind::Bed(_) => Some(Part::Bed),
            EventKind::TrackSound { track, .. } => Some(Part::Track(*track)),
            EventKind::Sample { track, .. } => Some(Part::Sample(*track)),
            EventKind::NoteOn(note) if note.voice != Voice::Drums => Some(Part::Note(note.id)),
            EventKind::NoteOff(id) => self.state.remove(&Part::Note(*id)).and(None),
            _ => None,
        };
        self.state.extend(part.map(|part| (part, event.clone())));
        feed(seconds, event, devices);
    }

    pub fn set_ringing_out(&mut self, is_on: bool, seconds: f64, devices: &mut ClockedDevices) {
        let event = if is_on { RendererEvent::RingOut } else { RendererEvent::PlayOn };
        self.state.insert(Part::RingOut, event.clone());
        feed(Some(seconds), event, devices);
    }

    /// Brings a new device up to date, so that long notes are heard again at once.
    pub fn update_new_device(&self, devices: &mut ClockedDevices) {
        if let Some(feed) = devices.newly_joined() {
            self.state.values().for_each(|event| feed.send_now(event.clone()));
        }
    }
}

fn feed(seconds: Option<f64>, event: RendererEvent, devices: &mut ClockedDevices) {
    let frame = devices.audio_frame(seconds.unwrap_or_default());
    let Some(feed) = devices.feed() else { return };
    match frame {
        Some(frame) if seconds.is_some() => feed.send_at(frame, event),
        // The device's timing is not known yet. `update_new_device` starts its notes.
        None if event.is_note_on() => {}
        _ => feed.send_now(event),
    }
}
