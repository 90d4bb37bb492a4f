//! Whether a bounded world destroys a gun or oscillator that lasts on the plane.

use crate::life::{Edges, Pattern, Rule, Size, World};

/// The longest period that is looked for.
const LONGEST_PERIOD: u64 = 256;
/// Generations that are watched for each row and column: a glider goes round several times.
const WATCHED: u64 = 24;

/// A pattern that has all its first cells back after each `period` on the plane, and in a bounded
/// world lacks some at `generation`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wreck {
    pub period: u64,
    pub generation: u64,
}

impl Wreck {
    pub fn of(pattern: &Pattern, rule: &Rule, size: Size, edges: Edges) -> Option<Self> {
        let started = |edges| World::new(pattern, rule.clone(), size, edges).ok();
        let (mut bounded, mut plane) = (started(edges)?, started(Edges::Infinite)?);
        let first: Vec<_> = bounded.cells().collect();
        let is_back_after = |generations: u64, world: &mut World| {
            (0..generations).try_for_each(|_| world.step()).is_ok()
                && world.space().is_some_and(|space| {
                    first.iter().all(|(x, y, state)| space.state(*x, *y) == *state)
                })
        };
        let period = (1..=LONGEST_PERIOD).find(|_| is_back_after(1, &mut plane))?;
        let turns = WATCHED * u64::from(size.width + size.height) / period + 2;
        let turn = (1..=turns).find(|_| !is_back_after(period, &mut bounded))?;
        // What came back by chance falls apart on the plane too.
        let lasts = (0..turn.min(8) + 1).all(|_| is_back_after(period, &mut plane));
        lasts.then_some(Self { period, generation: turn * period })
    }
}
