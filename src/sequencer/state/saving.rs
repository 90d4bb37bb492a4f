//! Sets a state aside, to go on later in this run or from a saved piece.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::arc::{Course, Level};
use super::form::{Form, Theme};
use super::hold::Holds;
use super::senses::Senses;
use super::world::board_with;
use super::{CONTROL_TICKS, Material, PlayState, Stage};
use crate::music::{Length, Place, TempoMap};
use crate::piece::{Key, Piece};
use crate::sequencer::gardener::Gardener;
use crate::sequencer::plan::{Plan, SavedNote};

/// More bars than anyone plays, and few enough that no count of ticks overflows.
const MOST_BARS: u64 = 1 << 40;

/// Where a state that was set aside goes on. Its bar starts afresh, and rests until then.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct Reopening {
    /// Ticks into the bar.
    pub offset: u64,
    /// The index of the chord that was in force.
    pub chord: u64,
}

/// A state as a saved piece holds it. Times count from the start of its bar.
#[derive(Serialize, Deserialize)]
pub struct SavedState {
    bar: u64,
    meter: String,
    reopening: Option<Reopening>,
    settled: bool,
    material: Material,
    form: Form,
    gardener: Gardener,
    pinned: BTreeSet<(u32, u32)>,
    held_until: Place,
    notes: Vec<SavedNote>,
    senses: Senses,
    level: Level,
    course: Option<Course>,
    /// The piece's `length`, and the bars or seconds that were left of it.
    left: Option<(String, f64)>,
    /// Whether its chord was leading to the end of that length.
    is_approaching: bool,
    #[serde(default)]
    loop_seconds: f64,
    #[serde(default)]
    holds: Holds,
}

impl SavedState {
    pub fn forget_phrases(&mut self) {
        self.form.forget();
    }

    /// False if it is not one that [`PlayState::saved`] could have made.
    fn is_sound(&self) -> bool {
        let themes = || self.form.themes.iter();
        let materials = themes().map(|theme| &theme.start).chain(self.form.frontier.as_deref());
        materials.chain([&self.material]).all(|material| material.bar < MOST_BARS)
            && (self.form.first_bar..MOST_BARS).contains(&self.bar)
            && self.reopening.is_some_and(|it| it.chord < MOST_BARS << 16)
            && themes().all(|theme| theme.touches.is_sorted_by_key(|touch| touch.offset))
            && self.senses.is_in_range()
            && self.holds.is_in_range()
    }

    pub fn restore(self, piece: &Piece) -> Option<PlayState> {
        let meter = self.meter.parse().ok().filter(|_| self.is_sound())?;
        let shortened =
            piece.form.length.zip(self.left.clone()).and_then(|(whole, (text, left))| {
                let left = match whole {
                    Length::Bars(bars) => Length::Bars(bars.min(left as u64).max(1)),
                    Length::Seconds(seconds) => Length::Seconds(left.min(seconds).max(0.0)),
                };
                (whole.to_string() == text).then_some((whole, left))
            });
        let board = self.material.board.clone();
        let mut state = PlayState {
            meter,
            settled: self.settled,
            plan: Plan::restored(self.notes, piece, board.size()),
            material: self.material,
            form: self.form,
            gardener: self.gardener,
            pinned: self.pinned,
            held_until: self.held_until,
            senses: self.senses,
            level: self.level,
            stage: if self.is_approaching && shortened.is_some() {
                Stage::Approach
            } else {
                Stage::Body
            },
            shortened,
            loop_seconds: self.loop_seconds.clamp(0.0, MOST_BARS as f64),
            course: self.course,
            holds: self.holds,
            reopening: self.reopening,
            ..PlayState::on(board, piece)
        };
        state.position.bar = self.bar;
        // The first tuning must not end the notes that it finds.
        let plan = std::mem::take(&mut state.plan);
        state.retune(piece, None);
        Some(PlayState { plan, ..state })
    }
}

impl PlayState {
    /// Whether it was set aside, and has not yet come to where it goes on.
    pub fn is_reopening(&self) -> bool {
        self.reopening.is_some()
    }

    /// Makes time count from the start of this bar, and drops an ending that has begun.
    pub fn set_aside(&mut self) {
        let (bar_line, offset) = (self.bar_line(), self.position.offset);
        self.reopening.get_or_insert(Reopening { offset, chord: self.tuning.chord_index });
        if matches!(self.stage, Stage::Last { .. }) {
            (self.stage, self.held_until) = (Stage::Body, Place(0));
        }
        self.loop_seconds += self.seconds_to_bar_line();
        self.tempo = TempoMap::new(self.tempo.bpm());
        self.plan.set_aside(bar_line);
        self.holds.set_aside(offset);
        self.held_until = self.held_until.back(bar_line.0);
        (self.time, self.position.offset) = (Place(0), 0);
    }

    /// `piece` is the one that plays, with the stage's values.
    pub fn saved(mut self, piece: &Piece) -> SavedState {
        let offset = self.position.offset;
        if offset > 0 && self.is_tended(piece) {
            let trials = (self.meter.bar() - offset) / CONTROL_TICKS;
            (0..trials).for_each(|_| self.gardener.work());
        }
        // A piece that was ending, or was playing to another length than its own, gets it whole.
        let goes_on = !matches!(self.stage, Stage::Last { .. })
            && self.end(piece) > Some(self.time)
            && self.closing_at.is_none()
            && !piece.displaced.contains_key(&Key::LENGTH);
        let length = piece.form.length.filter(|_| goes_on).map(|length| length.to_string());
        let (left, course) = (length.zip(self.length_left(piece)), self.arc_course(piece));
        self.set_aside();
        SavedState {
            bar: self.position.bar,
            meter: self.meter.to_string(),
            reopening: self.reopening,
            settled: self.settled,
            material: self.material,
            form: self.form,
            gardener: self.gardener,
            pinned: self.pinned,
            held_until: self.held_until,
            notes: self.plan.saved(),
            senses: self.senses,
            level: self.level,
            course,
            left,
            loop_seconds: self.loop_seconds,
            holds: self.holds,
            is_approaching: self.stage == Stage::Approach,
        }
    }

    /// Takes up the bar and phrases of a piece that has no `resume.state`.
    pub(super) fn resume(&mut self, piece: &Piece) {
        self.position.bar = u64::from(piece.resume.bar) - 1;
        self.form.first_bar = self.position.bar.min(u64::from(piece.resume.form) - 1);
        self.material.bar = u64::from(piece.resume.material) - 1;
        for saved in &piece.themes {
            let Some(shape) = &saved.pattern else { continue };
            let board = board_with(piece, &shape.cells);
            let size = board.size();
            let start = Material::new(board, u64::from(saved.material) - 1);
            let mut touches = saved.touches.0.clone();
            touches.retain(|touch| touch.x < size.width && touch.y < size.height);
            match saved.letter {
                Some(letter) => {
                    self.form.themes.insert(letter, Theme { start, touches, rounds: 0 })
                }
                None => self.form.frontier = Some(Arc::new(start)),
            }
        }
        let (phrase, bar) = self.phrase(piece);
        let (letter, _) = piece.form.form.at(phrase);
        let is_known = |letter: &char| self.form.themes.get(*letter).is_some();
        let returning = piece.resume.returning.filter(is_known);
        self.form.current = returning.or(Some(letter).filter(is_known));
        self.form.returning = returning.is_some();
        if bar == 0 && returning.is_none() {
            self.form.keep(letter, &self.material);
        }
    }
}
