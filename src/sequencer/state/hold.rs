//! `hold`: each track's recent notes, and the sweep of them that a held track repeats.

use std::collections::VecDeque;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{CONTROL_TICKS, PlayState};
use crate::music::{BEAT, Chord, Pitch, PitchRange, Tones};
use crate::piece::{MOST_TRACKS, Piece, Track};
use crate::protocol::{Note, NoteId, NoteTraits};
use crate::sequencer::plan::Cue;

/// Recent notes that are kept, of all tracks together. Every checkpoint has a copy.
const MOST_NOTES: usize = 4096;
/// More ticks than anyone plays, and few enough that no sum of them overflows.
const MOST_TICKS: u64 = 1 << 56;

/// A note that was played. Its times count as [`Holds::bar_line`] does.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
struct Struck {
    #[serde(skip)]
    id: u64,
    track: u8,
    pitch: f64,
    velocity: u8,
    cell: (u32, u32),
    pan: f32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    traits: Option<NoteTraits>,
    start: u64,
    /// `None` while it sounds.
    end: Option<u64>,
}

impl Struck {
    fn ticks(&self) -> u64 {
        self.end.unwrap_or(self.start) - self.start
    }
}

#[derive(Debug, Serialize, Deserialize)]
struct Sweep {
    ticks: u64,
    /// As things stood when it was taken.
    transpose: i32,
    is_drums: bool,
    /// Each comes again every `ticks` after its start.
    notes: Vec<Struck>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Holds {
    /// Ticks played before this bar. No rewind, scene or saving changes it.
    pub bar_line: u64,
    /// Oldest first.
    recent: VecDeque<Struck>,
    sweeps: [Option<Arc<Sweep>>; MOST_TRACKS],
}

impl Holds {
    /// Ends the notes that sound, whose ids will mean other notes when the piece goes on.
    pub fn set_aside(&mut self, offset: u64) {
        self.recent.iter_mut().for_each(|note| _ = note.end.get_or_insert(self.bar_line + offset));
    }

    /// As [`PlayState::follow_tracks`].
    pub fn follow_tracks(&mut self, moves: &[Option<usize>]) {
        let moved = |track: usize| moves.get(track).copied().flatten();
        self.recent.retain_mut(|it| moved(it.track.into()).map(|to| it.track = to as u8).is_some());
        for (track, sweep) in std::mem::take(&mut self.sweeps).into_iter().enumerate() {
            if let Some(to) = moved(track) {
                self.sweeps[to] = sweep;
            }
        }
    }

    pub fn is_in_range(&self) -> bool {
        let sweeps = || self.sweeps.iter().flatten();
        let mut notes = sweeps().flat_map(|sweep| &sweep.notes).chain(&self.recent);
        self.bar_line < MOST_TICKS
            && sweeps().all(|it| (CONTROL_TICKS..MOST_TICKS).contains(&it.ticks))
            && sweeps().all(|it| it.notes.len() <= MOST_NOTES && it.transpose.unsigned_abs() < 128)
            && notes.all(|it| it.end.is_some_and(|end| (it.start..MOST_TICKS).contains(&end)))
    }
}

impl PlayState {
    fn hold_clock(&self) -> u64 {
        self.holds.bar_line + self.position.offset
    }

    pub fn is_held(&self, index: usize) -> bool {
        self.holds.sweeps[index].is_some()
    }

    /// The cells of the notes that a track holds.
    pub fn held_cells(&self, index: usize) -> Vec<(u32, u32)> {
        let notes = self.holds.sweeps[index].iter().flat_map(|sweep| &sweep.notes);
        let mut cells: Vec<(u32, u32)> = notes.map(|note| self.on_board(note.cell)).collect();
        cells.sort_unstable();
        cells.dedup();
        cells
    }

    /// The board may have shrunk since.
    fn on_board(&self, (x, y): (u32, u32)) -> (u32, u32) {
        let size = self.board().size();
        (x.min(size.width - 1), y.min(size.height - 1))
    }

    /// Goes on holding what `other` holds, as after a jump.
    pub fn keep_holds_of(&mut self, other: &Self) {
        self.holds.sweeps.clone_from(&other.holds.sweeps);
    }

    /// Ticks in a sweep, rounded up to whole rounds of the rhythm, and with a style to whole bars.
    fn sweep_ticks(&self, piece: &Piece, track: &Track) -> u64 {
        let round = track.play.rhythm.as_ref().map_or(1, |rhythm| rhythm.hits().len() as u64);
        let steps = u64::from(track.region(self.board().size()).width).next_multiple_of(round);
        let keeps_bars = (track.has_style() || track.play.rides) && track.play.seconds.is_none();
        let ticks = (steps * self.next_step(piece, track).ticks).max(CONTROL_TICKS);
        ticks.next_multiple_of(if keeps_bars { self.meter.bar() } else { 1 })
    }

    pub(super) fn remember_notes(&mut self, piece: &Piece, cues: &[Cue]) {
        let now = self.hold_clock();
        if self.position.offset == 0 {
            let ticks: Vec<u64> =
                piece.tracks.iter().map(|it| self.sweep_ticks(piece, it)).collect();
            self.holds.recent.retain(|note| {
                let sweep = ticks.get(usize::from(note.track));
                sweep.is_some_and(|sweep| note.end.is_none_or(|end| end + sweep >= now))
            });
        }
        let recent = &mut self.holds.recent;
        for cue in cues {
            match *cue {
                Cue::Start(Note {
                    id,
                    track,
                    pitch,
                    velocity,
                    cell: Some(cell),
                    pan,
                    traits,
                    ..
                }) => {
                    let (id, pitch, end) = (id.0, pitch.0, None);
                    recent.push_back(Struck {
                        id,
                        track,
                        pitch,
                        velocity,
                        cell,
                        pan,
                        traits,
                        start: now,
                        end,
                    });
                }
                Cue::End(id) => {
                    let ended = recent.iter_mut().rfind(|it| it.id == id.0 && it.end.is_none());
                    ended.into_iter().for_each(|note| note.end = Some(now.max(note.start)));
                }
                _ => {}
            }
        }
        recent.drain(..recent.len().saturating_sub(MOST_NOTES));
    }

    /// On a control tick: takes and lets go of sweeps, and plans their notes up to the next one.
    pub(super) fn play_holds(&mut self, piece: &Piece) {
        for index in 0..MOST_TRACKS {
            let Some(track) = piece.tracks.get(index).filter(|track| track.play.hold) else {
                self.holds.sweeps[index] = None;
                continue;
            };
            let held = self.holds.sweeps[index].take().filter(|it| it.is_drums == track.is_drums());
            let sweep = held.or_else(|| self.take_sweep(piece, track, index as u8).map(Arc::new));
            sweep.iter().for_each(|sweep| self.repeat(piece, track, index as u8, sweep));
            self.holds.sweeps[index] = sweep;
        }
    }

    /// The notes of the last sweep; `None` until a whole one has been played.
    fn take_sweep(&mut self, piece: &Piece, track: &Track, index: u8) -> Option<Sweep> {
        let (now, ticks) = (self.hold_clock(), self.sweep_ticks(piece, track));
        let from = now.checked_sub(ticks)?;
        let own = self.holds.recent.iter().filter(|note| note.track == index && note.start < now);
        let (mut notes, mut tails): (Vec<Struck>, Vec<Struck>) =
            own.partition(|note| note.start >= from);
        tails.retain(|note| note.end.is_none_or(|end| end > from) && !track.is_drums());

        // A note that sounds out of the sweep joins the one of its pitch that sounded into it.
        let mut joined = Vec::new();
        for note in notes.iter_mut().filter(|note| note.end.is_none()) {
            let tail =
                tails.iter().position(|tail| tail.pitch == note.pitch).map(|at| tails.remove(at));
            let more = tail.map_or(0, |tail| tail.end.unwrap_or(now).min(note.start) - from);
            note.end = Some(now + more);
            if more > 0 && self.plan.tie(index, Pitch(note.pitch), self.time, self.time + more) {
                joined.push(NoteId(note.id));
            }
        }
        self.plan.end_where(self.time, |note| note.track == index && !joined.contains(&note.id));
        // Striking the mere end of a note would add a hit that nobody heard.
        let tails = tails.iter().map(|it| Struck { start: from, end: it.end.or(Some(now)), ..*it });
        notes.extend(tails.filter(|tail| tail.end >= Some(from + BEAT)));
        Some(Sweep { ticks, transpose: piece.music.transpose, is_drums: track.is_drums(), notes })
    }

    fn repeat(&mut self, piece: &Piece, track: &Track, index: u8, sweep: &Sweep) {
        let into_sweep = self.hold_clock() % sweep.ticks;
        let moved = if sweep.is_drums { 0 } else { piece.music.transpose - sweep.transpose };
        for held in &sweep.notes {
            let wait = (held.start + sweep.ticks - into_sweep) % sweep.ticks;
            let pitch = Pitch(held.pitch + f64::from(moved));
            if wait < CONTROL_TICKS && (0.0..=127.0).contains(&pitch.0) {
                let (start, length) = (self.time + wait, held.ticks().min(sweep.ticks));
                self.plan.add(self.note_of(held, track, index, pitch), start, start + length);
            }
        }
    }

    fn note_of(&self, held: &Struck, track: &Track, index: u8, pitch: Pitch) -> Note {
        Note {
            cell: Some(self.on_board(held.cell)),
            pan: held.pan.clamp(-1.0, 1.0),
            traits: held.traits,
            ..Note::new(NoteId(0), index, track.voice(), pitch, held.velocity.clamp(1, 127))
        }
    }

    /// Has the last track of `piece` go on with the sweep of track `from` of the piece `old`, moved
    /// into the new key. False if that has no notes.
    pub fn carry_hold(&mut self, piece: &Piece, before: &Self, old: &Piece, from: usize) -> bool {
        let fresh = || before.clone().take_sweep(old, &old.tracks[from], from as u8).map(Arc::new);
        let sweep = before.holds.sweeps[from].clone().or_else(fresh);
        let Some(sweep) = sweep.filter(|sweep| !sweep.notes.is_empty()) else { return false };
        let (index, ticks) = (piece.tracks.len() - 1, sweep.ticks);
        let key = piece.harmony(piece.music.root, &Chord::TONIC);
        let rise = key.tonic().0 - old.harmony(old.music.root, &Chord::TONIC).tonic().0;
        let rise =
            (rise + 6.0).rem_euclid(12.0) - 6.0 + f64::from(old.music.transpose - sweep.transpose);
        let in_key = |pitch: f64| {
            let near = PitchRange { low: Pitch(pitch - 6.0), high: Pitch(pitch + 6.0) };
            let notes = key.within(Tones::Scale, near).into_iter().map(|note| note.0);
            notes.min_by(|a, b| (a - pitch).abs().total_cmp(&(b - pitch).abs())).unwrap_or(pitch)
        };
        let mut notes = sweep.notes.clone();
        for note in &mut notes {
            let (wait, length) =
                ((note.start + ticks - before.hold_clock() % ticks) % ticks, note.ticks());
            (note.start, note.end) =
                (self.hold_clock() + wait, Some(self.hold_clock() + wait + length));
            if !sweep.is_drums {
                note.pitch = in_key(note.pitch + rise).clamp(0.0, 127.0);
                // A long note that is under way sounds on.
                let left = (wait + length.min(ticks)).saturating_sub(ticks);
                if wait > 0 && left >= BEAT {
                    let again =
                        self.note_of(note, &piece.tracks[index], index as u8, Pitch(note.pitch));
                    self.plan.add(again, self.time, self.time + left);
                }
            }
        }
        let (transpose, is_drums) = (piece.music.transpose, sweep.is_drums);
        self.holds.sweeps[index] = Some(Arc::new(Sweep { ticks, transpose, is_drums, notes }));
        true
    }
}
