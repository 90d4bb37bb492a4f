//! Keeps the world from dying or going stale.
//!
//! On each bar line the gardener looks ahead from the next. If it sees trouble, it tries one remedy
//! at each of the following control ticks, and on that next bar line makes the best, provided that
//! it beats doing nothing. Work is counted in trials and never timed, so a piece stays repeatable.

mod health;
mod remedy;

use std::collections::VecDeque;
use std::sync::Arc;

pub use remedy::nudge;

use crate::life::{Board, Forecast};
use crate::music::Dice;
use crate::piece::{Gardening, Piece};
use health::{Needs, Prognosis};

/// Remedies tried for one bar line, by mode.
const GENTLE_TRIALS: u32 = 28;
const RESEED_TRIALS: u32 = 4;
/// Bars over which a board that comes round again is noticed.
const REMEMBERED_BARS: usize = 96;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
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
}

/// The world as it will stand on the next bar line, and what it will lack.
#[derive(Debug)]
struct Case {
    world: Forecast,
    needs: Needs,
    untended: Prognosis,
    dice: Dice,
}

#[derive(Debug, Clone)]
struct Search {
    case: Arc<Case>,
    trials_left: u32,
    lowest_cost: f64,
    best: Vec<Change>,
}

#[derive(Debug, Clone, Default)]
pub struct Gardener {
    search: Option<Search>,
    paused_bars: u32,
    /// Fingerprints of the world on the last bar lines, to catch cycles too long to foresee.
    seen: VecDeque<u64>,
}

impl Gardener {
    /// Drops what was planned, and leaves the world alone for some bars.
    pub fn pause(&mut self, bars: u32) {
        (self.search, self.paused_bars) = (None, bars);
        self.seen.clear();
    }

    /// On a bar line: looks ahead, and opens a search if the world will need help.
    pub fn survey(&mut self, board: &Board, piece: &Piece, outlook: Outlook) {
        self.search = None;
        if self.paused_bars > 0 {
            self.paused_bars -= 1;
            return;
        }
        let mut world = board.forecast();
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
        let case = Arc::new(Case { world, needs, untended, dice: outlook.dice });
        self.search = Some(Search { case, trials_left, lowest_cost, best: Vec::new() });
    }

    /// Tries one remedy.
    pub fn work(&mut self) {
        let Some(search) = self.search.as_mut().filter(|search| search.trials_left > 0) else {
            return;
        };
        search.trials_left -= 1;
        let case = &search.case;
        let remedy = remedy::propose(case, search.trials_left);
        let mut world = case.world.clone();
        remedy.changes.iter().for_each(|change| world.set(change.x, change.y, change.alive));
        let tended = case.needs.foresee(world);
        let cost = case.needs.cost_of_tending(&tended, &case.untended, &remedy);
        if cost < search.lowest_cost && !remedy.changes.is_empty() {
            (search.lowest_cost, search.best) = (cost, remedy.changes);
        }
    }

    /// On the next bar line: the changes to make, if the world is as was foreseen.
    pub fn harvest(&mut self, board: &Board) -> Vec<Change> {
        let is_as_foreseen =
            |it: &Search| it.case.world.fingerprint() == board.forecast().fingerprint();
        self.search.take().filter(is_as_foreseen).map(|search| search.best).unwrap_or_default()
    }
}
