//! Events out, for visuals.

use std::collections::BTreeMap;

use rosc::{OscMessage, OscPacket, OscType};

use crate::protocol::{Event, EventKind, Note, NoteId, Transport};

/// Turns events into packets.
#[derive(Debug, Clone, Default)]
pub struct Broadcast {
    sounding: BTreeMap<NoteId, Note>,
}

impl Broadcast {
    /// The packet for an event on a board of `rows`, if it has one.
    pub fn packet(&mut self, event: &Event, rows: u32) -> Option<Vec<u8>> {
        let whole = |number: u64| OscType::Int(number.try_into().unwrap_or(i32::MAX));
        let voice = |note: &Note| {
            vec![whole(u64::from(note.track) + 1), OscType::Float(note.pitch.0 as f32)]
        };
        let (name, args) = match &event.kind {
            EventKind::NoteOn(note) => {
                self.sounding.insert(note.id, *note);
                let (column, row) =
                    note.cell.map_or((0, 0), |(x, y)| (x + 1, rows.saturating_sub(y)));
                let rest = [note.velocity.into(), column.into(), row.into()].map(whole);
                ("note", [voice(note), rest.into()].concat())
            }
            EventKind::NoteOff(id) => ("note-off", voice(&self.sounding.remove(id)?)),
            EventKind::Beat { bar, beat } => {
                ("beat", vec![whole(bar + 1), whole(u64::from(*beat) + 1)])
            }
            EventKind::Tempo(bpm) => ("tempo", vec![OscType::Float(*bpm as f32)]),
            EventKind::Transport(transport) => {
                ("playing", vec![whole(matches!(transport, Transport::Playing { .. }).into())])
            }
            _ => return None,
        };
        let message = OscMessage { addr: format!("/lifesynth/{name}"), args };
        rosc::encoder::encode(&OscPacket::Message(message)).ok()
    }
}
