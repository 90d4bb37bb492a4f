//! Snapshots, and the recent past that they show.

use std::collections::VecDeque;

use super::state::News;
use super::{Sequencer, is_audible};
use crate::life::Board;
use crate::music::{BEAT, Kit, Pitch, Tick, Tones};
use crate::protocol::{EventKind, Heard, Mark, Row, Snapshot, TrackView};

/// Ticks for which an ended note or a mark is still shown.
const AFTERGLOW: u64 = 4 * BEAT;
const POPULATIONS_KEPT: usize = 128;

#[derive(Debug, Clone, Default)]
pub struct Traces {
    notes: Vec<Heard>,
    marks: Vec<Mark>,
    populations: VecDeque<u32>,
    stepped: Tick,
}

impl Traces {
    pub fn note(&mut self, now: Tick, news: &News, board: &Board) {
        if news.stepped {
            self.note_generation(now, board);
        }
        self.marks.retain(|mark| now - mark.tick < AFTERGLOW);
        let mark =
            |(kind, cells): &(_, Vec<_>)| Mark { tick: now, kind: *kind, cells: cells.clone() };
        self.marks.extend(news.marks.iter().map(mark));
    }

    pub fn note_generation(&mut self, now: Tick, board: &Board) {
        self.stepped = now;
        if self.populations.len() == POPULATIONS_KEPT {
            self.populations.pop_front();
        }
        self.populations.push_back(board.population());
    }

    pub fn note_sound(&mut self, now: Tick, kind: &EventKind) {
        match kind {
            EventKind::NoteOn(note) => {
                if self.notes.first().is_some_and(|oldest| now - oldest.start > 2 * AFTERGLOW) {
                    self.notes.retain(|heard| is_recent(heard, now));
                }
                self.notes.push(Heard { note: *note, start: now, end: None });
            }
            EventKind::NoteOff(id) => {
                // Ids rise, so the notes are in their order.
                if let Ok(index) = self.notes.binary_search_by_key(id, |heard| heard.note.id) {
                    self.notes[index].end = Some(now);
                }
            }
            _ => {}
        }
    }
}

fn is_recent(heard: &Heard, now: Tick) -> bool {
    heard.end.is_none_or(|end| now - end < AFTERGLOW)
}

impl Sequencer {
    /// How things stand, for a window or a pad grid.
    #[doc(hidden)]
    pub fn snapshot(&self) -> Snapshot {
        let (state, traces, tuning) =
            (&self.playback.state, &self.traces, self.playback.state.tuning());
        Snapshot {
            tick: self.now,
            playing: self.playing,
            position: state.position(),
            meter: state.meter(),
            place: state.time(),
            opening: self.playback.opening,
            piece: self.playback.piece.clone(),
            board: state.board().layer(self.shown_layer()).clone(),
            stepped: traces.stepped,
            generation_ticks: self.playback.piece.generation_ticks(state.meter()),
            key: tuning.harmony.key_name(),
            tonic: tuning.harmony.tonic(),
            chord: if tuning.has_chords || !tuning.harmony.has_chord() {
                tuning
                    .harmony
                    .stepped_chord(self.playback.played.music.transpose_steps)
                    .chord_name()
            } else {
                String::new()
            },
            is_chord_held: self.playback.held.is_some(),
            phrase: state.phrase_view(&self.playback.piece),
            tracks: (0..self.playback.piece.tracks.len())
                .map(|index| self.track_view(index))
                .collect(),
            notes: traces
                .notes
                .iter()
                .filter(|heard| is_recent(heard, self.now))
                .copied()
                .collect(),
            marks: traces
                .marks
                .iter()
                .filter(|mark| self.now - mark.tick < AFTERGLOW)
                .map(|mark| self.in_shown_layer(mark))
                .collect(),
            pending: self.pending.commands().cloned().collect(),
            pending_ticks: self.pending.waits(self.piece(), state).max().unwrap_or(0),
            is_filling: self.fill.is_some_and(|fill| fill.is_running()),
            is_temporary: self.lasting.is_some(),
            population: traces.populations.iter().copied().collect(),
            looping: self.looper.loop_length(),
            scene: self.playback.scene,
            edits: self.lasting().playback.edits,
            set: self.set_progress(),
        }
    }

    fn in_shown_layer(&self, mark: &Mark) -> Mark {
        let (height, layer) = (self.playback.state.board().size().height, self.shown_layer());
        let cells = mark.cells.iter().filter(|(_, row)| row / height == layer);
        Mark { cells: cells.map(|(x, row)| (*x, row % height)).collect(), ..*mark }
    }

    fn track_view(&self, index: usize) -> TrackView {
        let (track, tuning) = (&self.playback.piece.tracks[index], self.playback.state.tuning());
        let playhead = self.playback.state.playhead(&self.playback.played, index);
        let ride = self.playback.state.ride(self.piece(), index).filter(|_| !track.play.hold);
        let stressed = if tuning.has_chords { Tones::Chord } else { Tones::Root };
        let row = |pitch: &Option<Pitch>| match *pitch {
            None => Row::Silent,
            Some(pitch) if track.is_drums() => {
                Row::Drum(Kit::name_of(pitch.key()).unwrap_or("drum"))
            }
            Some(pitch) => Row::Pitched {
                pitch: tuning.harmony.stepped(pitch, self.playback.played.music.transpose_steps),
                in_chord: tuning.harmony.has(stressed, pitch),
            },
        };
        TrackView {
            name: track.name().to_owned(),
            region: track.region(self.playback.state.board().size()),
            column: playhead.column,
            ride: ride.map(|ride| (ride.kind, ride.frame)),
            step: self.playback.state.material_tick().0 / playhead.step_ticks.max(1),
            step_ticks: playhead.step_ticks,
            step_elapsed: playhead.elapsed,
            audible: is_audible(self.piece(), index as u8),
            resting: self.playback.state.is_resting(index) || !self.set.has_entered(index as u8),
            held: self.playback.state.held_cells(index),
            rows: tuning.rows[index].iter().map(row).collect(),
        }
    }
}
