//! The music as it unfolds: everything that seeking must restore, and nothing that it must keep.
//!
//! A song knows no mute, no transport and no player. It reads the settings that it is given and
//! says which notes start and end.

mod arc;
mod clock_face;
mod ending;
mod form;
mod saving;
mod senses;
mod tuning;
mod world;

use std::collections::BTreeSet;
use std::sync::Arc;

pub use tuning::{HeldChord, Tuning};

use super::gardener::Gardener;
use super::plan::{Cue, Plan};
use super::track::{self, Memory, Step};
use crate::life::Board;
use crate::music::{Dice, Meter, Position, TempoMap, Tick};
use crate::piece::{MOST_TRACKS, Piece};
use crate::protocol::MarkKind;
use ending::Stage;
use form::Form;
use senses::Senses;

/// Ticks between updates of modulation and shares of the gardener's work. Every bar, beat and
/// sixteenth is a multiple of it.
pub const CONTROL_TICKS: u64 = 60;

/// What a song did in one tick, besides moving on.
#[derive(Debug, Clone, Default)]
pub struct News {
    pub cues: Vec<Cue>,
    pub marks: Vec<(MarkKind, Vec<(u32, u32)>)>,
    pub stepped: bool,
}

/// What a rewind takes back.
#[derive(Debug, Clone)]
struct Material {
    board: Board,
    /// Bars of material before this one. Playheads, chords and dice count from it.
    bar: u64,
    memories: [Memory; MOST_TRACKS],
}

#[derive(Debug, Clone)]
pub struct Song {
    /// Ticks played.
    time: u64,
    /// Whole bars played, which differs from the position in a piece that was saved or loaded.
    bars_played: u64,
    position: Position,
    /// The time signature of this bar.
    meter: Meter,
    /// Whether the world already stands as it should at this tick, as a new one does.
    settled: bool,
    material: Material,
    form: Form,
    gardener: Gardener,
    /// Cells drawn by hand that no playhead has passed yet.
    pinned: BTreeSet<(u32, u32)>,
    /// The world stands still until this time, so that the clock's digits can be read.
    held_until: u64,
    plan: Plan,
    tuning: Arc<Tuning>,
    senses: Senses,
    level: arc::Level,
    tempo: TempoMap,
    stage: Stage,
    /// The end that a player asked for.
    closing_at: Option<u64>,
}

impl Song {
    pub fn new(piece: &Piece) -> Self {
        let board = world::first_board(piece);
        let mut song = Self {
            time: 0,
            bars_played: 0,
            position: Position::default(),
            meter: piece.music.meter,
            settled: true,
            senses: Senses::new(&board, piece),
            material: Material { board, bar: 0, memories: Default::default() },
            form: Form::default(),
            gardener: Gardener::default(),
            pinned: BTreeSet::new(),
            held_until: 0,
            plan: Plan::default(),
            tuning: Arc::new(Tuning::tonic(piece)),
            level: arc::Level::default(),
            tempo: TempoMap::new(piece.music.bpm),
            stage: Stage::Body,
            closing_at: None,
        };
        song.resume(piece);
        song.level = song.arc_level(piece);
        song.retune(piece, None);
        song
    }

    /// Starts over with the cells and form of `piece`, as time runs on and old notes end.
    pub fn begin(&mut self, piece: &Piece, keep_bar_count: bool) {
        let mut next = Self::new(piece);
        self.plan.end_all(self.time);
        std::mem::swap(&mut next.plan, &mut self.plan);
        (next.time, next.tempo, next.closing_at) = (self.time, self.tempo, self.closing_at);
        next.bars_played = self.bars_played;
        if self.position.offset > 0 {
            (next.meter, next.position.offset) = (self.meter, self.position.offset);
        }
        if keep_bar_count {
            (next.position.bar, next.form.first_bar) = (self.position.bar, self.position.bar);
        }
        *self = next;
    }

    pub fn time(&self) -> u64 {
        self.time
    }

    pub fn bars_played(&self) -> u64 {
        self.bars_played
    }

    pub fn position(&self) -> Position {
        self.position
    }

    pub fn meter(&self) -> Meter {
        self.meter
    }

    pub fn board(&self) -> &Board {
        &self.material.board
    }

    pub fn tuning(&self) -> &Tuning {
        &self.tuning
    }

    /// Ticks of material before this one.
    pub fn material_tick(&self) -> u64 {
        self.material.bar * self.meter.bar() + self.position.offset
    }

    fn dice(piece: &Piece, purpose: &str) -> Dice {
        Dice::new(piece.seed()).about(purpose)
    }

    /// Ticks until the next at which anything can happen; 0 if this is one.
    pub fn idle_ticks(&self, piece: &Piece) -> u64 {
        let until_multiple = |tick: u64, of: u64| tick.next_multiple_of(of) - tick;
        let steps = piece.tracks.iter().map(|track| track.play.rate.ticks(self.meter));
        let periods = steps.chain([
            piece.generation_ticks(self.meter),
            piece.music.chord_length.ticks(self.meter),
        ]);
        let moments = self.plan.next_moment().into_iter().chain(self.end(piece));
        (periods.map(|period| until_multiple(self.material_tick(), period)))
            .chain(moments.map(|moment| moment.saturating_sub(self.time)))
            .chain(self.ticks_to_next_touch(piece))
            .fold(until_multiple(self.position.offset, CONTROL_TICKS), u64::min)
    }

    /// Moves on by ticks in which nothing happens, or by the one just played.
    pub fn pass(&mut self, ticks: u64) {
        self.time += ticks;
        self.position.offset += ticks;
        self.settled &= ticks == 0;
        if self.position.offset == self.meter.bar() {
            self.position = Position { bar: self.position.bar + 1, offset: 0 };
            self.material.bar += 1;
            self.bars_played += 1;
        }
    }

    /// Plays this tick: the world, then the tracks, then the notes that end and start.
    pub fn play(&mut self, piece: &Piece, held: Option<&HeldChord>, news: &mut News) {
        if piece.music.bpm != self.tempo.bpm() {
            self.tempo.set_bpm(Tick(self.time), piece.music.bpm);
        }
        self.turn_world(piece, news);
        if self.position.offset.is_multiple_of(CONTROL_TICKS) {
            self.senses.update(&self.material.board, piece);
            self.garden(piece);
        }
        if !self.tuning.is_for(self.chord_index(piece), self.stage) {
            self.retune(piece, held);
        }
        match self.stage {
            Stage::Last { from } if from == self.time => self.play_last_chord(piece, news),
            Stage::Last { .. } => {}
            _ => (0..piece.tracks.len()).for_each(|index| self.play_track(piece, index)),
        }
        self.plan.cue(self.time, &mut news.cues);
    }

    fn play_track(&mut self, piece: &Piece, index: usize) {
        let track = &piece.tracks[index];
        let step_ticks = track.play.rate.ticks(self.meter);
        if !self.material_tick().is_multiple_of(step_ticks) {
            return;
        }
        let (number, dice) = (self.material_tick() / step_ticks, self.track_dice(piece, index));
        let region = track.region(self.board().size());
        let mut memory = self.material.memories[index];
        let column = memory.move_playhead(track.play.direction, region, number, dice);
        if !self.level.rests(index) {
            let step = Step {
                piece,
                track,
                index: index as u8,
                board: &self.material.board,
                harmony: &self.tuning.harmony,
                has_chords: self.tuning.has_chords,
                rows: &self.tuning.rows[index],
                region,
                column,
                time: self.time,
                ticks: step_ticks,
                number,
                stress: self.meter.stress(self.position.offset),
                phrase: self.place_in_phrase(piece),
                energy: self.level.energy,
                dice: dice.with(self.variation(piece)),
            };
            track::play(&step, &mut memory, &mut self.plan);
        }
        self.material.memories[index] = memory;
        self.pinned.retain(|(x, y)| *x != column || !region.contains(*x, *y));
    }

    /// A named track keeps its dice when others are added above it.
    fn track_dice(&self, piece: &Piece, index: usize) -> Dice {
        let name = &piece.tracks[index].route.name;
        let namesakes = piece.tracks[..index].iter().filter(|other| other.route.name == *name);
        Self::dice(piece, "track").about(name).with(namesakes.count() as u64)
    }

    /// The column that a track's playhead last stepped to, and the ticks since then.
    pub fn playhead(&self, piece: &Piece, index: usize) -> (u32, u64) {
        let track = &piece.tracks[index];
        let step_ticks = track.play.rate.ticks(self.meter);
        let region = track.region(self.board().size());
        // This tick is still to be played, and on a bar line that may rewind the material.
        let played = self.material_tick().saturating_sub(u64::from(!self.settled));
        let column =
            self.material.memories[index].column(track.play.direction, region, played / step_ticks);
        (column, played % step_ticks)
    }

    /// The column that a track's playhead comes to next.
    pub fn next_column(&self, piece: &Piece, index: usize) -> u32 {
        let track = &piece.tracks[index];
        let step = self.material_tick().div_ceil(track.play.rate.ticks(self.meter));
        let (mut memory, region) =
            (self.material.memories[index], track.region(self.board().size()));
        memory.move_playhead(track.play.direction, region, step, self.track_dice(piece, index))
    }

    pub fn is_resting(&self, index: usize) -> bool {
        self.level.rests(index)
    }
}
