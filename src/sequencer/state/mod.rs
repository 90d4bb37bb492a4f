//! Where a piece has got to: its board, phrases, planned notes and arc. A checkpoint is a copy of
//! this, and a saved piece holds one.
//!
//! It knows nothing of mutes, the transport or the player. It reads the settings that it is given,
//! and says which notes start and end.

mod arc;
mod arranging;
mod chords;
mod clock_face;
mod ending;
mod energy;
mod form;
mod hold;
mod keys;
mod listening;
mod playheads;
mod saving;
mod senses;
mod tuning;
mod world;

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use saving::SavedState;
pub use tuning::{HeldChord, Tuning};

use super::gardener::Gardener;
use super::plan::{Cue, Plan};
use super::track::{self, Memory, Step};
use crate::life::{Board, Steps};
use crate::music::{Dice, Length, MaterialTick, Meter, Place, Position, TempoMap, Tick};
use crate::piece::{MOST_TRACKS, Piece};
use crate::protocol::{MarkKind, Note};
use ending::Stage;
use energy::Energy;
use form::Form;
use hold::Holds;
use saving::Reopening;
use senses::Senses;

/// Ticks between updates of modulation and shares of the gardener's work. Every bar, beat and
/// sixteenth is a multiple of it.
pub const CONTROL_TICKS: u64 = 60;

/// What happened in one tick, besides moving on.
#[derive(Debug, Clone, Default)]
pub struct News {
    pub cues: Vec<Cue>,
    pub marks: Vec<(MarkKind, Vec<(u32, u32)>)>,
    pub stepped: bool,
    /// Whether the world should have stepped, and its step had not been computed yet.
    pub is_late: bool,
}

/// What a rewind takes back.
#[derive(Debug, Clone, Serialize, Deserialize)]
struct Material {
    board: Board,
    /// Bars of material before this one. Playheads, chords and dice count from it.
    bar: u64,
    memories: [Memory; MOST_TRACKS],
    #[serde(default)]
    energy: Energy,
    #[serde(default)]
    harmony: chords::Chosen,
}

impl Material {
    /// Lets each track know how it stood to the bass in the material that was just heard.
    fn follow_on_from(&mut self, heard: &Self) {
        for (memory, heard) in self.memories.iter_mut().zip(&heard.memories) {
            memory.counterpoint = heard.counterpoint;
        }
    }

    fn new(board: Board, bar: u64) -> Self {
        Self {
            board,
            bar,
            memories: Default::default(),
            energy: Energy::default(),
            harmony: Default::default(),
        }
    }
}

#[derive(Debug, Clone)]
pub struct PlayState {
    time: Place,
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
    held_until: Place,
    plan: Plan,
    holds: Holds,
    tuning: Arc<Tuning>,
    senses: Senses,
    level: arc::Level,
    tempo: TempoMap,
    /// Seconds that the tracks with a `loop` had run at time zero.
    loop_seconds: f64,
    stage: Stage,
    /// The end that a player asked for.
    closing_at: Option<Place>,
    /// In a piece that was saved part of the way through its `length`: that, and what was left.
    shortened: Option<(Length, Length)>,
    /// The arcs that a saved piece was following.
    course: Option<arc::Course>,
    reopening: Option<Reopening>,
}

impl PlayState {
    /// The start of `piece`, or the bar and cells that its `resume` keys give.
    pub fn new(piece: &Piece) -> Self {
        // From afar, those cells are only a picture.
        let resumed = piece.resume.cells.as_ref().filter(|_| !piece.world.is_afar());
        let resumed = resumed.map(|shape| world::board_with(piece, &shape.cells));
        let mut state = Self::on(resumed.unwrap_or_else(|| world::first_board(piece)), piece);
        state.resume(piece);
        state.level = state.arc_level(piece);
        state.retune(piece, None);
        state
    }

    fn on(board: Board, piece: &Piece) -> Self {
        Self {
            time: Place(0),
            bars_played: 0,
            position: Position::default(),
            meter: piece.music.meter,
            settled: true,
            senses: Senses::new(&board, piece),
            material: Material::new(board, 0),
            form: Form::default(),
            gardener: Gardener::default(),
            pinned: BTreeSet::new(),
            held_until: Place(0),
            plan: Plan::default(),
            holds: Holds::default(),
            tuning: Arc::new(Tuning::tonic(piece)),
            level: arc::Level::default(),
            tempo: TempoMap::new(piece.music.bpm),
            loop_seconds: 0.0,
            stage: Stage::Body,
            closing_at: None,
            shortened: None,
            course: None,
            reopening: None,
        }
    }

    /// Comes on in place of `before`, as time runs on and old notes end. It must be new, or have
    /// been set aside. A scene of the same piece keeps the count of bars.
    pub fn take_over_from(&mut self, before: &Self, is_scene: bool) {
        let (bar_line, waiting) =
            (before.bar_line(), std::mem::replace(&mut self.plan, before.plan.clone()));
        self.plan.hand_over_to(&waiting, bar_line, before.time);
        self.held_until = bar_line + self.held_until.0;
        (self.time, self.tempo, self.closing_at) = (before.time, before.tempo, before.closing_at);
        (self.bars_played, self.shortened) = (before.bars_played, before.shortened);
        self.loop_seconds -= before.seconds_to_bar_line();
        if before.position.offset > 0 {
            (self.meter, self.position.offset) = (before.meter, before.position.offset);
        }
        if is_scene {
            (self.position.bar, self.form.first_bar) = (before.position.bar, before.position.bar);
            (self.course, self.loop_seconds) = (before.course, before.loop_seconds);
            self.holds.clone_from(&before.holds);
        }
    }

    pub fn time(&self) -> Place {
        self.time
    }

    /// The time at which this bar began.
    fn bar_line(&self) -> Place {
        self.time.back(self.position.offset)
    }

    /// Seconds played before this bar.
    fn seconds_to_bar_line(&self) -> f64 {
        let into_bar = TempoMap::new(self.tempo.bpm()).seconds_at(Tick(self.position.offset));
        self.tempo.seconds_at(Tick(self.time.0)) - into_bar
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

    pub fn material_tick(&self) -> MaterialTick {
        MaterialTick(self.material.bar * self.meter.bar() + self.position.offset)
    }

    fn dice(piece: &Piece, purpose: &str) -> Dice {
        Dice::new(piece.seed()).about(purpose)
    }

    /// Ticks until the next at which anything can happen; 0 if this is one.
    pub fn idle_ticks(&self, piece: &Piece) -> u64 {
        let offset = self.position.offset;
        let steps = piece.tracks.iter().map(|track| track.play.rate.ticks(self.meter));
        let looped = piece.tracks.iter().filter_map(|track| self.loop_step(piece, track));
        let periods = steps.chain([
            piece.generation_ticks(self.meter),
            piece.music.chord_length.ticks(self.meter),
        ]);
        let moments = self.plan.next_moment().into_iter().chain(self.end(piece));
        (periods.map(|period| self.material_tick().until(period)))
            .chain(moments.map(|moment| moment - self.time))
            .chain(looped.map(|step| step.until))
            .chain(self.ticks_to_next_touch(piece))
            .chain(self.reopening.and_then(|it| it.offset.checked_sub(offset)))
            .fold(offset.next_multiple_of(CONTROL_TICKS) - offset, u64::min)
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
            self.holds.bar_line += self.meter.bar();
            self.reopening.iter_mut().for_each(|reopening| reopening.offset = 0);
        }
    }

    /// Plays this tick: the world, then the tracks, then the notes that end and start.
    pub fn play(
        &mut self,
        piece: &Piece,
        held: Option<&HeldChord>,
        steps: Option<&Steps>,
        news: &mut News,
    ) {
        if piece.music.bpm != self.tempo.bpm() {
            self.tempo.set_bpm(Tick(self.time.0), piece.music.bpm);
        }
        self.reopening.take_if(|reopening| reopening.offset <= self.position.offset);
        if self.is_reopening() {
            return self.plan.cue(self.time, &mut news.cues);
        }
        self.turn_world(piece, steps, news);
        if self.position.offset.is_multiple_of(CONTROL_TICKS) {
            self.senses.update(&self.material.board, piece);
            self.garden(piece);
        }
        if self.listen(piece) || !self.tuning.is_for(self.chord_index(piece), self.stage) {
            self.retune(piece, held);
        }
        match self.stage {
            Stage::Last { from } if from == self.time => self.play_last_chord(piece, news),
            Stage::Last { .. } => {}
            _ => {
                if self.position.offset.is_multiple_of(CONTROL_TICKS) {
                    self.play_holds(piece);
                }
                (0..piece.tracks.len()).for_each(|index| self.play_track(piece, index));
            }
        }
        self.plan.cue(self.time, &mut news.cues);
        self.remember_notes(piece, &news.cues);
    }

    fn play_track(&mut self, piece: &Piece, index: usize) {
        let track = &piece.tracks[index];
        let next = self.next_step(piece, track);
        if next.until > 0 {
            return;
        }
        let (dice, region) = (self.track_dice(piece, index), track.region(self.board().size()));
        let (mut memory, layer) = (self.material.memories[index], piece.layer_of(index));
        let ride = memory.ride.filter(|_| track.play.rides);
        let column = memory.move_playhead(track.play.direction, region, next.number, dice);
        let along = ride.map_or(column - region.left, |ride| {
            self.along(piece, track, ride, self.material_tick())
        });
        if !self.level.rests(index) && !self.is_held(index) {
            let step = Step {
                piece,
                track,
                index: index as u8,
                board: self.material.board.layer(layer),
                harmony: &self.tuning.harmony,
                has_chords: self.tuning.has_chords,
                rows: &self.tuning.rows[index],
                region,
                ride,
                along,
                meter: self.meter,
                time: self.time,
                ticks: next.ticks,
                number: next.number,
                // A loop of seconds knows nothing of the beat.
                stress: track.play.seconds.map_or(self.meter.stress(self.position.offset), |_| 2),
                phrase: self.place_in_phrase(piece),
                energy: if track.has_style() {
                    Some(self.material.energy.level)
                } else {
                    self.level.energy
                },
                erupts: track.has_style() && self.material.energy.erupts,
                dice: dice.with(self.variation(piece)),
            };
            track::play(&step, &mut memory, &mut self.plan);
        }
        self.material.memories[index] = memory;
        let first_row = layer * self.board().size().height;
        self.pinned
            .retain(|(x, y)| *x != column || !region.contains(*x, y.wrapping_sub(first_row)));
    }

    /// A named track keeps its dice when others are added above it.
    fn track_dice(&self, piece: &Piece, index: usize) -> Dice {
        let name = piece.tracks[index].dice();
        let namesakes = piece.tracks[..index].iter().filter(|other| other.dice() == name);
        Self::dice(piece, "track").about(name).with(namesakes.count() as u64)
    }

    pub fn is_resting(&self, index: usize) -> bool {
        self.level.rests(index) && !self.is_held(index)
    }

    /// The notes that sound with time enough left to be struck again.
    pub fn lasting_notes(&self) -> Vec<Note> {
        self.plan.lasting(self.time).collect()
    }

    /// Comes on in place of `heard`, a copy that has gone another way. Gives the notes to end.
    pub fn rejoin_from(&mut self, heard: &Self) -> Vec<Cue> {
        self.plan.rejoin_from(&heard.plan)
    }
}
