//! The notes that tracks have decided on, from their step until their end.
//!
//! Muted tracks' notes are here too, so that muting changes nothing that another track plays.

use serde::{Deserialize, Serialize};

use crate::life::Size;
use crate::music::{BEAT, Pitch, Place};
use crate::piece::{Piece, Voice};
use crate::protocol::{Note, NoteId, NoteTraits};

/// Semitones within which two notes clash: a whole tone, with room for just intonation.
const CLOSE: f64 = 2.25;
/// The same below C3, where a third is already muddy.
const CLOSE_IN_THE_BASS: f64 = 4.25;
const BASS_BELOW: f64 = 48.0;
/// Ticks that must be left of a note for it to be struck again where a piece reopens.
const WORTH_RESUMING: u64 = BEAT;
/// More than 16 tracks can plan, with every row of the largest board ratcheting.
const MOST_SAVED: usize = 1 << 16;

/// What a plan tells the sequencer about a note. Ids are the plan's own, and recur after a seek.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Cue {
    Start(Note),
    /// A tie has carried it into another step.
    Hold(Note),
    End(NoteId),
}

impl Cue {
    /// The note that it starts or carries on.
    pub fn note(self) -> Option<Note> {
        match self {
            Self::Start(note) | Self::Hold(note) => Some(note),
            Self::End(_) => None,
        }
    }

    pub fn map_note(self, change: impl FnOnce(Note) -> Note) -> Self {
        match self {
            Self::Start(note) => Self::Start(change(note)),
            Self::Hold(note) => Self::Hold(change(note)),
            Self::End(_) => self,
        }
    }
}

#[derive(Debug, Clone, Copy)]
struct Planned {
    note: Note,
    start: Place,
    end: Place,
    started: bool,
    /// Whether a tie has just carried it on.
    tied: bool,
    /// Whether it was told to end, so that no tie may carry it on.
    cut: bool,
    /// Whether it started before the piece was reopened, and so is not sounding.
    is_interrupted: bool,
}

/// A planned note as a saved piece holds it.
#[derive(Serialize, Deserialize)]
pub struct SavedNote {
    track: u8,
    pitch: f64,
    velocity: u8,
    cell: Option<(u32, u32)>,
    pan: f32,
    start: Place,
    end: Place,
    started: bool,
    cut: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    traits: Option<NoteTraits>,
}

pub fn is_clash(first: Pitch, second: Pitch) -> bool {
    let limit = if first.0.max(second.0) < BASS_BELOW { CLOSE_IN_THE_BASS } else { CLOSE };
    (1e-6..=limit).contains(&(first.0 - second.0).abs())
}

/// Oldest first.
#[derive(Debug, Clone, Default)]
pub struct Plan {
    notes: Vec<Planned>,
    count: u64,
}

impl Plan {
    pub fn add(&mut self, note: Note, start: Place, end: Place) {
        self.count += 1;
        let note = Note { id: NoteId(self.count), ..note };
        self.notes.push(Planned {
            note,
            start,
            end: end.max(start + 1),
            started: false,
            tied: false,
            cut: false,
            is_interrupted: false,
        });
    }

    /// Counts time from `bar_line`, for a piece that stops sounding and will go on later.
    pub fn set_aside(&mut self, bar_line: Place) {
        for planned in &mut self.notes {
            (planned.start, planned.end) =
                (planned.start.back(bar_line.0), planned.end.back(bar_line.0));
            planned.is_interrupted = planned.started;
        }
    }

    /// Ends every note at `time`, and takes on those that `next` had set aside.
    pub fn hand_over_to(&mut self, next: &Self, bar_line: Place, time: Place) {
        self.end_all(time);
        for planned in next.notes.iter().filter(|it| bar_line + it.end.0 >= time) {
            self.count += 1;
            let note = Note { id: NoteId(self.count), ..planned.note };
            let (start, end) = (bar_line + planned.start.0, bar_line + planned.end.0);
            self.notes.push(Planned { note, start, end, ..*planned });
        }
    }

    /// Takes over from `heard`, a copy that has gone another way. Notes that both have sound on.
    /// Gives the ends of its others, and will strike again those that it lacked.
    pub fn rejoin_from(&mut self, heard: &Self) -> Vec<Cue> {
        let has =
            |plan: &Self, note: Note| plan.notes.iter().any(|it| it.started && it.note == note);
        for planned in self.notes.iter_mut().filter(|it| it.started) {
            planned.is_interrupted |= !has(heard, planned.note);
        }
        let ended = heard.notes.iter().filter(|it| it.started && !has(self, it.note));
        ended.map(|planned| Cue::End(planned.note.id)).collect()
    }

    /// The sounding notes of which enough is left at `time` to strike them again.
    pub fn lasting(&self, time: Place) -> impl Iterator<Item = Note> {
        let lasting =
            self.notes.iter().filter(move |it| it.started && it.end - time >= WORTH_RESUMING);
        lasting.map(|planned| planned.note)
    }

    pub fn saved(&self) -> Vec<SavedNote> {
        let saved = |&Planned { note, start, end, started, cut, .. }| {
            let Note { track, pitch: Pitch(pitch), velocity, cell, pan, traits, .. } = note;
            SavedNote { track, pitch, velocity, cell, pan, start, end, started, cut, traits }
        };
        self.notes.iter().map(saved).collect()
    }

    /// Leaves out any note that `piece` could not play on a board of `size`.
    pub fn restored(saved: Vec<SavedNote>, piece: &Piece, size: Size) -> Self {
        let planned = |(id, saved): (u64, SavedNote)| {
            let SavedNote { track, pitch, velocity, cell, pan, start, end, started, cut, traits } =
                saved;
            let voice = piece.tracks.get(usize::from(track))?.voice();
            let cell = Some(cell.filter(|(x, y)| *x < size.width && *y < size.height)?);
            let pitch = Pitch(pitch.clamp(0.0, 127.0));
            let note = Note::new(NoteId(id), track, voice, pitch, velocity.clamp(1, 127));
            let note = Note { cell, pan: pan.clamp(-1.0, 1.0), traits, ..note };
            Some(Planned { note, start, end, started, tied: false, cut, is_interrupted: started })
        };
        let notes = (1..).zip(saved).take(MOST_SAVED).filter_map(planned).collect();
        Self { notes, count: MOST_SAVED as u64 }
    }

    /// Whether `pitch` would clash with a note that sounds after `time`, on any track but `except`.
    pub fn clashes(&self, pitch: Pitch, time: Place, except: Option<u8>) -> bool {
        self.notes.iter().any(|Planned { note, end, .. }| {
            let counts = *end > time && Some(note.track) != except && note.voice.is_pitched();
            counts && is_clash(note.pitch, pitch)
        })
    }

    fn holding(&self, track: u8, pitch: Pitch, time: Place) -> Option<usize> {
        self.notes.iter().position(|Planned { note, end, started, cut, .. }| {
            *started && !cut && *end >= time && note.track == track && note.pitch == pitch
        })
    }

    /// Whether a track's note of this pitch lasts until `time`, so that a tie could carry it on.
    pub fn is_holding(&self, track: u8, pitch: Pitch, time: Place) -> bool {
        self.holding(track, pitch, time).is_some()
    }

    /// Carries that note on to `end`, if there is one.
    pub fn tie(&mut self, track: u8, pitch: Pitch, time: Place, end: Place) -> bool {
        let Some(index) = self.holding(track, pitch, time) else { return false };
        // It counts as the newest now, and so is the last to make room.
        let held = self.notes.remove(index);
        self.notes.push(Planned { end, tied: true, ..held });
        true
    }

    /// Makes that note last until `end`, unless it lasts longer already.
    pub fn hold(&mut self, track: u8, pitch: Pitch, time: Place, end: Place) {
        if self.holding(track, pitch, time).is_some_and(|index| self.notes[index].end < end) {
            self.tie(track, pitch, time, end);
        }
    }

    /// A track's notes that have started, and have not been told to end.
    pub fn sounding(&self, track: u8) -> impl Iterator<Item = Note> {
        let own =
            self.notes.iter().filter(move |it| it.started && !it.cut && it.note.track == track);
        own.map(|planned| planned.note)
    }

    /// The pitches that sound after `time` on every track but one.
    pub fn pitches_after(&self, time: Place, except: u8) -> impl Iterator<Item = Pitch> {
        let others = self.notes.iter().filter(move |it| it.end > time && it.note.track != except);
        others.filter(|it| it.note.voice.is_pitched()).map(|it| it.note.pitch)
    }

    /// The start and pitch of each note, oldest first.
    pub fn starts(&self) -> impl Iterator<Item = (Place, Pitch)> {
        self.notes.iter().map(|planned| (planned.start, planned.note.pitch))
    }

    /// Ends the chosen notes by `time`. One that would not have started by then never does.
    pub fn end_where(&mut self, time: Place, mut chosen: impl FnMut(&Note) -> bool) {
        self.notes.retain_mut(|planned| {
            if planned.end >= time && chosen(&planned.note) {
                (planned.end, planned.cut) = (time, true);
            }
            planned.started || planned.start < planned.end
        });
    }

    pub fn end_all(&mut self, time: Place) {
        self.end_where(time, |_| true);
    }

    /// Ends a track's oldest notes at `time` until no more than `most` sound on.
    pub fn thin(&mut self, track: u8, time: Place, most: usize) {
        let sounding = self.notes.iter().filter(|it| it.note.track == track && it.end > time);
        let ids: Vec<NoteId> = sounding.map(|it| it.note.id).collect();
        let oldest = &ids[..ids.len().saturating_sub(most)];
        self.end_where(time, |note| oldest.contains(&note.id));
    }

    /// The time at which a note next starts or ends.
    pub fn next_moment(&self) -> Option<Place> {
        self.notes.iter().map(|it| if it.started { it.end } else { it.start }).min()
    }

    /// Cues what is due at `time`: ends first, then starts in the order of their tracks.
    pub fn cue(&mut self, time: Place, cues: &mut Vec<Cue>) {
        let ended = self.notes.extract_if(.., |it| it.started && it.end <= time);
        cues.extend(ended.map(|it| Cue::End(it.note.id)));
        let first_start = cues.len();
        for planned in &mut self.notes {
            let lasts = planned.tied || planned.end - time >= WORTH_RESUMING;
            let resumes = planned.is_interrupted && lasts && planned.note.voice != Voice::Drums;
            if resumes || !planned.started && planned.start <= time {
                (planned.started, planned.tied, planned.is_interrupted) = (true, false, false);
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
