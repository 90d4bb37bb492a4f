//! The notes that are sounding, so that each gets exactly one note-off.

use super::plan::Cue;
use crate::protocol::{EventKind, Note, NoteId};

/// Who asked for a note.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Origin {
    /// The piece or the kept loop, by its own id.
    Cued(NoteId),
    /// A keyboard, by track and key.
    Played(u8, u8),
}

#[derive(Debug, Clone, Copy)]
struct Entry {
    origin: Origin,
    /// `None` while it is silenced; a tie brings it back.
    sounding: Option<Note>,
}

#[derive(Debug, Clone, Default)]
pub struct Ledger {
    entries: Vec<Entry>,
    count: u64,
}

impl Ledger {
    pub fn sounding(&self) -> impl Iterator<Item = Note> {
        self.entries.iter().filter_map(|entry| entry.sounding)
    }

    fn issue(&mut self, note: Note) -> Note {
        self.count += 1;
        Note { id: NoteId(self.count), ..note }
    }

    fn open(&mut self, origin: Origin, note: Note, is_audible: bool) -> Option<EventKind> {
        let sounding = is_audible.then(|| self.issue(note));
        self.entries.push(Entry { origin, sounding });
        sounding.map(EventKind::NoteOn)
    }

    fn close(&mut self, origin: Origin) -> Option<Entry> {
        let index = self.entries.iter().position(|entry| entry.origin == origin)?;
        Some(self.entries.remove(index))
    }

    fn end(&mut self, origin: Origin) -> Option<EventKind> {
        Some(EventKind::NoteOff(self.close(origin)?.sounding?.id))
    }

    /// The event, if any, that a cue comes to.
    pub fn follow(&mut self, cue: Cue, is_audible: bool) -> Option<EventKind> {
        match cue {
            Cue::Start(note) => self.open(Origin::Cued(note.id), note, is_audible),
            Cue::End(id) => self.end(Origin::Cued(id)),
            Cue::Hold(note) => {
                let origin = Origin::Cued(note.id);
                self.entries.iter().find(|it| it.origin == origin && it.sounding.is_none())?;
                self.close(origin);
                self.open(origin, note, is_audible)
            }
        }
    }

    pub fn press(&mut self, key: u8, note: Note) -> Option<EventKind> {
        self.open(Origin::Played(note.track, key), note, true)
    }

    pub fn lift(&mut self, track: u8, key: u8) -> Option<EventKind> {
        self.end(Origin::Played(track, key))
    }

    /// Ends the chosen notes ahead of their time.
    pub fn silence(&mut self, chosen: impl Fn(&Note) -> bool) -> Vec<EventKind> {
        let silenced =
            self.entries.iter_mut().filter_map(|entry| entry.sounding.take_if(|it| chosen(it)));
        silenced.map(|note| EventKind::NoteOff(note.id)).collect()
    }

    /// Ends and forgets every cued note, as when their ids are about to mean other notes.
    pub fn clear_cued(&mut self) -> Vec<EventKind> {
        let cued = self.entries.extract_if(.., |entry| matches!(entry.origin, Origin::Cued(_)));
        cued.filter_map(|entry| Some(EventKind::NoteOff(entry.sounding?.id))).collect()
    }
}
