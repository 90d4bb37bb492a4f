//! Keeps the world from dying or going stale.
//!
//! On each bar line the gardener looks ahead from the next. If it sees trouble, it tries one remedy
//! at each of the following control ticks, and on that next bar line makes the best, provided that
//! it beats doing nothing. Work is counted in trials and never timed, so a piece stays repeatable.

mod director;
mod health;
mod plot;
mod remedy;

use std::collections::VecDeque;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use director::{Brief, energy_of, plant_first};
pub use remedy::nudge;

use crate::life::{Board, Viewport};
use crate::music::Dice;
use crate::piece::{Gardening, Piece};
use director::Direction;
use health::{Needs, Prognosis};

/// Remedies tried for one bar line, by mode.
const GENTLE_TRIALS: u32 = 28;
const RESEED_TRIALS: u32 = 4;
/// Bars over which a board that comes round again is noticed.
const REMEMBERED_BARS: usize = 96;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Change {
    pub x: u32,
    pub y: u32,
    pub alive: bool,
}

/// How the coming bar lies in the life of the world.
#[derive(Debug, Clone, Copy)]
pub struct Outlook {
    pub generations_to_bar_line: u64,
    /// At least 1.
    pub generations_a_bar: u64,
    pub dice: Dice,
    pub brief: Brief,
}

/// The world as it will stand on the next bar line, and what it will lack.
#[derive(Debug)]
struct Case {
    world: Viewport,
    needs: Needs,
    untended: Prognosis,
    dice: Dice,
}

/// What the remedies are for.
#[derive(Debug)]
enum Task {
    Care(Box<Case>),
    Direct(Direction),
}

impl Task {
    /// The fingerprint of the world that it is about.
    fn world(&self) -> u64 {
        match self {
            Self::Care(case) => case.world.fingerprint(),
            Self::Direct(direction) => direction.board.fingerprint(),
        }
    }

    /// One remedy, and its cost.
    fn attempt(&self, trial: u32) -> (Vec<Change>, f64) {
        let case = match self {
            Self::Care(case) => case,
            Self::Direct(direction) => return direction.attempt(trial),
        };
        let (remedy, mut world) = (remedy::propose(case, trial), case.world.clone());
        remedy.changes.iter().for_each(|change| world.set(change.x, change.y, change.alive));
        let cost = case.needs.cost_of_tending(&case.needs.foresee(world), &case.untended, &remedy);
        (remedy.changes, cost)
    }
}

#[derive(Debug, Clone)]
struct Search {
    task: Arc<Task>,
    trials_left: u32,
    lowest_cost: f64,
}

/// The best remedy so far, and the fingerprint of the world that it is for.
#[derive(Debug, Clone, Serialize, Deserialize)]
struct Choice {
    world: u64,
    changes: Vec<Change>,
}

/// Before it is saved, it must finish its trials.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Gardener {
    #[serde(skip)]
    search: Option<Search>,
    choice: Option<Choice>,
    paused_bars: u32,
    /// Fingerprints of the world on the last bar lines, to catch cycles too long to foresee.
    seen: VecDeque<u64>,
}

impl Gardener {
    /// Drops what was planned, and leaves the world alone for some bars.
    pub fn pause(&mut self, bars: u32) {
        (self.search, self.choice, self.paused_bars) = (None, None, bars);
        self.seen.clear();
    }

    /// On a bar line: whether it is still leaving the world alone.
    pub fn rests(&mut self) -> bool {
        let bars = self.paused_bars;
        self.paused_bars = bars.saturating_sub(1);
        bars > 0
    }

    /// On a bar line: looks ahead, and opens a search if the world will need help.
    pub fn survey(&mut self, board: &Board, piece: &Piece, outlook: Outlook) {
        (self.search, self.choice) = (None, None);
        if self.rests() {
            return;
        }
        if piece.world.gardener == Gardening::Direct {
            let mut board = board.clone();
            (0..outlook.generations_to_bar_line).for_each(|_| board.step());
            let direction = Direction::new(board, piece, outlook.brief, outlook.dice);
            self.search = direction.cost_of_leaving().map(|lowest_cost| Search {
                task: Arc::new(Task::Direct(direction)),
                trials_left: GENTLE_TRIALS,
                lowest_cost,
            });
            return;
        }
        let mut world = board.viewport().clone();
        (0..outlook.generations_to_bar_line).for_each(|_| world.step());
        let mut has_come_round = false;
        if outlook.generations_to_bar_line > 0 {
            has_come_round = self.seen.contains(&world.fingerprint());
            self.seen.truncate(REMEMBERED_BARS - 1);
            self.seen.push_front(world.fingerprint());
        }
        let needs = Needs::new(board, piece, outlook.generations_a_bar, has_come_round);
        let untended = needs.foresee(world.clone());
        let trials_left = match piece.world.gardener {
            Gardening::Gentle if needs.is_troubled(&untended) => GENTLE_TRIALS,
            Gardening::Reseed if needs.is_failing(&untended) => RESEED_TRIALS,
            _ => return,
        };
        let lowest_cost = needs.cost_of_leaving(&untended);
        let task =
            Arc::new(Task::Care(Box::new(Case { world, needs, untended, dice: outlook.dice })));
        self.search = Some(Search { task, trials_left, lowest_cost });
    }

    /// Tries one remedy.
    pub fn work(&mut self) {
        let Some(search) = self.search.as_mut().filter(|search| search.trials_left > 0) else {
            return;
        };
        search.trials_left -= 1;
        let (changes, cost) = search.task.attempt(search.trials_left);
        if cost < search.lowest_cost && !changes.is_empty() {
            search.lowest_cost = cost;
            self.choice = Some(Choice { world: search.task.world(), changes });
        }
    }

    /// On the next bar line: the changes to make, if the world is as was foreseen.
    pub fn harvest(&mut self, board: &Board) -> Vec<Change> {
        self.search = None;
        let choice = self.choice.take().filter(|choice| choice.world == board.fingerprint());
        choice.map(|choice| choice.changes).unwrap_or_default()
    }
}
