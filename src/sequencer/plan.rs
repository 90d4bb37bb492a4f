//! The notes that tracks have decided on, from their step until their end.
//!
//! Muted tracks' notes are here too, so that muting changes nothing that another track plays.

use crate::music::Pitch;
use crate::piece::Voice;
use crate::protocol::{Note, NoteId};

/// Semitones within which two notes clash: a whole tone, with room for just intonation.
const CLOSE: f64 = 2.25;
/// The same below C3, where a third is already muddy.
const CLOSE_IN_THE_BASS: f64 = 4.25;
const BASS_BELOW: f64 = 48.0;

/// What a song tells the sequencer about a note. Ids are the song's own, and recur after a seek.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Cue {
    Start(Note),
    /// A tie has carried it into another step.
    Hold(Note),
    End(NoteId),
}

#[derive(Debug, Clone, Copy)]
struct Planned {
    note: Note,
    start: u64,
    end: u64,
    started: bool,
    /// Whether a tie has just carried it on.
    tied: bool,
    /// Whether it was told to end, so that no tie may carry it on.
    cut: bool,
}

pub fn is_clash(first: Pitch, second: Pitch) -> bool {
    let limit = if first.0.max(second.0) < BASS_BELOW { CLOSE_IN_THE_BASS } else { CLOSE };
    (1e-6..=limit).contains(&(first.0 - second.0).abs())
}

/// Oldest first. Times are the song's.
#[derive(Debug, Clone, Default)]
pub struct Plan {
    notes: Vec<Planned>,
    count: u64,
}

impl Plan {
    pub fn add(&mut self, note: Note, start: u64, end: u64) {
        self.count += 1;
        let note = Note { id: NoteId(self.count), ..note };
        self.notes.push(Planned {
            note,
            start,
            end: end.max(start + 1),
            started: false,
            tied: false,
            cut: false,
        });
    }

    /// Whether `pitch` would clash with a note that sounds after `time`, on any track but `except`.
    pub fn clashes(&self, pitch: Pitch, time: u64, except: Option<u8>) -> bool {
        self.notes.iter().any(|Planned { note, end, .. }| {
            let counts = *end > time && Some(note.track) != except && note.voice != Voice::Drums;
            counts && is_clash(note.pitch, pitch)
        })
    }

    fn holding(&self, track: u8, pitch: Pitch, time: u64) -> Option<usize> {
        self.notes.iter().position(|Planned { note, end, started, cut, .. }| {
            *started && !cut && *end >= time && note.track == track && note.pitch == pitch
        })
    }

    /// Whether a track's note of this pitch lasts until `time`, so that a tie could carry it on.
    pub fn is_holding(&self, track: u8, pitch: Pitch, time: u64) -> bool {
        self.holding(track, pitch, time).is_some()
    }

    /// Carries that note on to `end`, if there is one.
    pub fn tie(&mut self, track: u8, pitch: Pitch, time: u64, end: u64) -> bool {
        let Some(index) = self.holding(track, pitch, time) else { return false };
        // It counts as the newest now, and so is the last to make room.
        let held = self.notes.remove(index);
        self.notes.push(Planned { end, tied: true, ..held });
        true
    }

    /// Ends the chosen notes by `time`. One that would not have started by then never does.
    pub fn end_where(&mut self, time: u64, mut chosen: impl FnMut(&Note) -> bool) {
        self.notes.retain_mut(|planned| {
            if planned.end >= time && chosen(&planned.note) {
                (planned.end, planned.cut) = (time, true);
            }
            planned.started || planned.start < planned.end
        });
    }

    pub fn end_all(&mut self, time: u64) {
        self.end_where(time, |_| true);
    }

    /// Ends a track's oldest notes at `time` until no more than `most` sound on.
    pub fn thin(&mut self, track: u8, time: u64, most: usize) {
        let sounding = self.notes.iter().filter(|it| it.note.track == track && it.end > time);
        let ids: Vec<NoteId> = sounding.map(|it| it.note.id).collect();
        let oldest = &ids[..ids.len().saturating_sub(most)];
        self.end_where(time, |note| oldest.contains(&note.id));
    }

    /// The time at which a note next starts or ends.
    pub fn next_moment(&self) -> Option<u64> {
        self.notes.iter().map(|it| if it.started { it.end } else { it.start }).min()
    }

    /// Cues what is due at `time`: ends first, then starts in the order of their tracks.
    pub fn cue(&mut self, time: u64, cues: &mut Vec<Cue>) {
        let ended = self.notes.extract_if(.., |it| it.started && it.end <= time);
        cues.extend(ended.map(|it| Cue::End(it.note.id)));
        let first_start = cues.len();
        for planned in &mut self.notes {
            if !planned.started && planned.start <= time {
                planned.started = true;
                cues.push(Cue::Start(planned.note));
            } else if std::mem::take(&mut planned.tied) {
                cues.push(Cue::Hold(planned.note));
            }
        }
        cues[first_start..].sort_by_key(|cue| match cue {
            Cue::Start(note) | Cue::Hold(note) => note.track,
            Cue::End(_) => 0,
        });
    }
}
