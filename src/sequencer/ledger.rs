//! The notes that are sounding, so that each gets exactly one note-off.

use super::plan::Cue;
use crate::protocol::{EventKind, Note, NoteId};

/// Who asked for a note.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Origin {
    /// The piece or the kept loop, by its own id.
    Cued(NoteId),
    /// The piece that is leaving in a blend, by its own id.
    Leaving(NoteId),
    /// A keyboard, by track and key.
    Played(u8, u8),
}

#[derive(Debug, Clone, Copy)]
struct Entry {
    origin: Origin,
    /// `None` while it is silenced; a tie brings it back.
    sounding: Option<Note>,
}

impl Entry {
    fn is_leaving(&self) -> bool {
        matches!(self.origin, Origin::Leaving(_))
    }
}

#[derive(Debug, Clone, Default)]
pub struct Ledger {
    entries: Vec<Entry>,
    count: u64,
}

impl Ledger {
    /// Those of a piece that is leaving do not count.
    pub fn sounding(&self) -> impl Iterator<Item = Note> {
        self.entries.iter().filter(|entry| !entry.is_leaving()).filter_map(|entry| entry.sounding)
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
        self.follow_for(Origin::Cued, cue, is_audible)
    }

    /// The same for a cue of the piece that is leaving.
    pub fn follow_leaver(&mut self, cue: Cue, is_audible: bool) -> Option<EventKind> {
        self.follow_for(Origin::Leaving, cue, is_audible)
    }

    fn follow_for(
        &mut self,
        by: fn(NoteId) -> Origin,
        cue: Cue,
        is_audible: bool,
    ) -> Option<EventKind> {
        match cue {
            Cue::Start(note) => self.open(by(note.id), note, is_audible),
            Cue::End(id) => self.end(by(id)),
            Cue::Hold(note) => {
                let origin = by(note.id);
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

    /// Makes every cued note one of a piece that is leaving.
    pub fn hand_to_leavers(&mut self) {
        for entry in &mut self.entries {
            if let Origin::Cued(id) = entry.origin {
                entry.origin = Origin::Leaving(id);
            }
        }
    }

    /// Ends and forgets the chosen notes of the piece that is leaving.
    pub fn clear_leavers(&mut self, chosen: impl Fn(&Note) -> bool) -> Vec<EventKind> {
        let goes = |it: &mut Entry| it.is_leaving() && it.sounding.as_ref().is_some_and(&chosen);
        let gone = self.entries.extract_if(.., goes);
        gone.filter_map(|entry| Some(EventKind::NoteOff(entry.sounding?.id))).collect()
    }

    /// Forgets the notes of the piece that is leaving that are not heard.
    pub fn forget_silent_leavers(&mut self) {
        self.entries.retain(|entry| !entry.is_leaving() || entry.sounding.is_some());
    }

    /// Ends the chosen notes ahead of their time, but for those of a piece that is leaving.
    pub fn silence(&mut self, chosen: impl Fn(&Note) -> bool) -> Vec<EventKind> {
        let staying = self.entries.iter_mut().filter(|entry| !entry.is_leaving());
        let silenced = staying.filter_map(|entry| entry.sounding.take_if(|it| chosen(it)));
        silenced.map(|note| EventKind::NoteOff(note.id)).collect()
    }

    /// Ends and forgets every cued note, as when their ids are about to mean other notes.
    pub fn clear_cued(&mut self) -> Vec<EventKind> {
        let cued = self.entries.extract_if(.., |entry| !matches!(entry.origin, Origin::Played(..)));
        cued.filter_map(|entry| Some(EventKind::NoteOff(entry.sounding?.id))).collect()
    }
}
