//! Runs a world far ahead, by tiles or by HashLife, whichever proves the faster.

use super::{Cells, World, WorldError};
use crate::life::hash::{Engine, Halt, Tree};
use crate::life::limits::{MAX_CELLS, MAX_HASH_MEGABYTES, MAX_SQUARES};
use crate::life::space::{Plane, Space};

/// The effort of the first round on tiles, in cells computed: some milliseconds' worth.
const FIRST_ROUND: u64 = 1 << 25;
/// What a step counts as when nearly everything sleeps.
const LEAST_EFFORT: u64 = 1 << 10;
/// The effort on tiles that takes about as long as one unit of HashLife's work.
const EFFORT_OF_WORK: u64 = 1 << 11;
/// HashLife is tried for this fraction of the time that the tiles have just had.
const TRIAL_SHARE: u64 = 4;
/// Its first leap is this fraction of the generations that they made.
const FIRST_LEAP_SHARE: u64 = 64;
/// It is not tried when the tiles would finish within so many more rounds of the same length.
const NEARLY_DONE: u64 = 4;
/// Nor beside tiles with room for more cells than this, since both would not fit in the memory.
const MOST_CAPACITY: u64 = 1 << 29;
/// A tree with this many cells for each different square repeats itself enough to need no trial.
const REPETITIVE: u64 = 256;
/// Leaps that a run is cut into at the least, so that its progress can be told.
const LEAPS: u64 = 2;

pub(super) fn is_repetitive(tree: &Tree) -> bool {
    tree.population() / REPETITIVE > tree.squares() as u64
}

impl World {
    /// Advances many generations by the fastest means. `goes_on` is often told the generation that
    /// has been reached, and may end the run there.
    #[doc(hidden)]
    pub fn advance(
        &mut self,
        generations: u64,
        mut goes_on: impl FnMut(u64) -> bool,
    ) -> Result<(), WorldError> {
        let end = self.generation.saturating_add(generations);
        let mut round = FIRST_ROUND;
        while self.generation < end && goes_on(self.generation) {
            match self.cells {
                Cells::Tree(..) => return self.leap_to(end, &mut goes_on),
                Cells::Volume(..) => {
                    self.step()?;
                    continue;
                }
                Cells::Space(_) => {}
            }
            let start = self.generation;
            match self.step_for(round, end, &mut goes_on) {
                Err(WorldError::TooManyCells) => {
                    let tree = self.to_tree().filter(is_repetitive);
                    self.cells =
                        Cells::Tree(tree.ok_or(WorldError::TooManyCells)?, self.rule().clone());
                    continue;
                }
                result => result?,
            }
            let pace = Pace { generations: self.generation - start, work: round / EFFORT_OF_WORK };
            if (end - self.generation) / NEARLY_DONE > pace.generations && goes_on(self.generation)
            {
                self.try_leaping(end, pace, &mut goes_on)?;
            }
            round = round.saturating_mul(2);
        }
        Ok(())
    }

    /// Advances by HashLife in so much storage, if it can run the world at all.
    #[cfg(feature = "unstable")]
    #[doc(hidden)]
    pub fn leap_within(&mut self, generations: u64, megabytes: usize) -> Result<(), WorldError> {
        if let Some(tree) = self.to_tree() {
            self.cells = Cells::Tree(tree, self.rule().clone());
        }
        self.leap(self.generation + generations, None, megabytes, &mut |_| true)
    }

    fn step_for(
        &mut self,
        mut effort: u64,
        end: u64,
        goes_on: &mut impl FnMut(u64) -> bool,
    ) -> Result<(), WorldError> {
        while let Cells::Space(space) = &self.cells
            && effort > 0
            && self.generation < end
            && goes_on(self.generation)
        {
            // Counting the rows that are awake is itself an effort, so one count serves many steps.
            let each = space.cells_stepped().max(LEAST_EFFORT);
            let steps = (end - self.generation).min((FIRST_ROUND / each).clamp(1, 16));
            effort = effort.saturating_sub(steps * each);
            (0..steps).try_for_each(|_| self.step())?;
        }
        Ok(())
    }

    /// The cells as a tree, if HashLife can run them.
    pub(in crate::life) fn to_tree(&self) -> Option<Tree> {
        match &self.cells {
            Cells::Tree(tree, _) => Some(tree.clone()),
            Cells::Space(Space::Plane(plane))
                if plane.rule().states() == 2 && plane.capacity() <= MOST_CAPACITY =>
            {
                Tree::of_cells(plane.cells().map(|(x, y, _)| (x, y)), MAX_SQUARES)
            }
            _ => None,
        }
    }

    /// Leaps for as long as that beats the tiles' `pace`.
    fn try_leaping(
        &mut self,
        end: u64,
        pace: Pace,
        goes_on: &mut impl FnMut(u64) -> bool,
    ) -> Result<(), WorldError> {
        let Some(tree) = self.to_tree() else { return Ok(()) };
        let mut trial = Self { cells: Cells::Tree(tree, self.rule().clone()), ..*self };
        let result = trial.leap(end, Some(pace), MAX_HASH_MEGABYTES, goes_on);
        let Cells::Tree(tree, rule) = &trial.cells else { return result };
        let gain = trial.generation - self.generation;
        if trial.generation == end || tree.population() > MAX_CELLS || result.is_err() {
            *self = trial;
        } else if gain > pace.generations / TRIAL_SHARE {
            let mut plane = Plane::new(rule.clone());
            tree.cells().for_each(|(x, y)| plane.set(x, y, 1));
            if !plane.overflowed() {
                trial.cells = Cells::Space(Space::Plane(plane));
            }
            *self = trial;
        }
        result
    }

    pub(super) fn leap_to(
        &mut self,
        end: u64,
        goes_on: &mut impl FnMut(u64) -> bool,
    ) -> Result<(), WorldError> {
        self.leap(end, None, MAX_HASH_MEGABYTES, goes_on)
    }

    /// Leaps until `end`, or until it falls behind a `rival` by more than a trial allows.
    fn leap(
        &mut self,
        end: u64,
        rival: Option<Pace>,
        megabytes: usize,
        goes_on: &mut impl FnMut(u64) -> bool,
    ) -> Result<(), WorldError> {
        let Cells::Tree(tree, rule) = &mut self.cells else { return Ok(()) };
        let mut engine = Engine::new(rule.clone(), megabytes);
        engine.load(tree);
        let longest = 1 << ((end - self.generation) / LEAPS).max(1).ilog2();
        let (mut reached, mut halt) = (self.generation, None);
        while reached < end && halt.is_none() {
            let done = reached - self.generation;
            let wanted = rival.map_or(longest, |rival| rival.leap_after(done).min(longest));
            let leap = Engine::single_leap(wanted.min(end - reached));
            let allowed = rival.map_or(u64::MAX, |rival| rival.work_allowed(done));
            match engine.advance(leap, &mut |work| work <= allowed && goes_on(reached)) {
                Ok(()) => reached += leap,
                Err(reason) => halt = Some(reason),
            }
        }
        let last = engine.tree(MAX_SQUARES).map(|last| (*tree, self.generation) = (last, reached));
        match halt {
            Some(Halt::Limit(error)) => Err(error),
            _ => last,
        }
    }
}

/// How far the tiles got in a round, and the work that HashLife does in as long.
#[derive(Clone, Copy)]
struct Pace {
    generations: u64,
    work: u64,
}

impl Pace {
    /// Leaps start short and double, so that each earns the work that the next is allowed.
    fn leap_after(self, done: u64) -> u64 {
        1 << done.max(self.generations / FIRST_LEAP_SHARE).max(1).ilog2()
    }

    fn work_allowed(self, done: u64) -> u64 {
        let earned = u128::from(done) * u128::from(self.work) / u128::from(self.generations.max(1));
        u64::try_from(earned).unwrap_or(u64::MAX).saturating_add(self.work / TRIAL_SHARE)
    }
}
