//! Finds the period of a pattern that is too large or too slow to watch, by HashLife.
//!
//! Leaps of 2^k generations meet a shape again after as many leaps as the odd part of its period,
//! once k is large enough. So each round takes a fixed number of leaps, longer than the last's.

use rustc_hash::FxHashMap;

use super::Identity;
use crate::life::geometry::Rect;
use crate::life::hash::{Engine, Halt, Tree};
use crate::life::limits::{MAX_HASH_MEGABYTES, MAX_SQUARES};
use crate::life::{Rule, WorldError};

/// Leaps in a round, and so the largest odd part of a period that is found.
const LEAPS: u64 = 128;
/// How many times as long the leaps of the next round are.
const LENGTHENING: u64 = 16;
/// The work after which a usual search gives up: some seconds' worth.
const USUAL_WORK: u64 = 30_000_000;
/// The generation at which it gives up on a pattern that takes no work.
const USUAL_LIMIT: u64 = 1 << 40;

/// The cells at one generation.
#[derive(Clone)]
struct Sighting {
    generation: u64,
    tree: Tree,
    extent: Rect,
    shape: u64,
}

impl Sighting {
    fn new(generation: u64, tree: Tree) -> Self {
        let extent = tree.extent().unwrap_or_default();
        Self { generation, shape: tree.shape_hash(extent), tree, extent }
    }
}

struct Search<'a> {
    engine: Engine,
    goes_on: &'a mut dyn FnMut(u64) -> bool,
    most_work: u64,
    /// The squares of every tree that has been looked at, which count as work too.
    looked_at: u64,
    start: Sighting,
    latest: Sighting,
}

pub fn identify(
    tree: Tree,
    rule: Rule,
    limit: Option<u64>,
    goes_on: &mut dyn FnMut(u64) -> bool,
) -> Result<Identity, WorldError> {
    let start = Sighting::new(0, tree);
    let mut search = Search {
        engine: Engine::new(rule, MAX_HASH_MEGABYTES),
        goes_on,
        most_work: limit.map_or(USUAL_WORK, |_| u64::MAX),
        looked_at: 0,
        latest: start.clone(),
        start,
    };
    match search.run(limit.unwrap_or(USUAL_LIMIT)) {
        Ok(Some(identity)) => Ok(identity),
        Err(Halt::Limit(error)) if limit.is_some() => Err(error),
        _ => {
            let Sighting { generation, tree, .. } = search.latest;
            Ok(Identity::Unsettled { generation, cells: tree.population() })
        }
    }
}

impl Search<'_> {
    fn after(&mut self, from: &Sighting, generations: u64) -> Result<Sighting, Halt> {
        let (left, reached) =
            (self.most_work.saturating_sub(self.looked_at), self.latest.generation);
        let mut goes_on = |work| work < left && (self.goes_on)(reached);
        if !goes_on(self.engine.work()) {
            return Err(Halt::Interrupted);
        }
        self.engine.load(&from.tree);
        self.engine.advance(generations, &mut goes_on)?;
        let tree = self.engine.tree(MAX_SQUARES).map_err(Halt::Limit)?;
        self.looked_at += tree.squares() as u64;
        Ok(Sighting::new(from.generation.saturating_add(generations), tree))
    }

    fn run(&mut self, limit: u64) -> Result<Option<Identity>, Halt> {
        let mut seen = FxHashMap::from_iter([(self.start.shape, 0)]);
        let (mut leap, mut leaps) = (1u64, 0);
        while self.latest.generation < limit {
            let from = self.latest.clone();
            self.latest = self.after(&from, leap.min(limit - from.generation))?;
            if let Some(before) = seen.insert(self.latest.shape, self.latest.generation) {
                // What remains is certain to end.
                self.most_work = u64::MAX;
                return self.describe(before).map(Some);
            }
            leaps += 1;
            if leaps % LEAPS == 0 {
                leap = leap.saturating_mul(LENGTHENING);
            }
        }
        Ok(None)
    }

    /// The latest shape is that of the generation `before`.
    fn describe(&mut self, before: u64) -> Result<Identity, Halt> {
        let latest = self.latest.clone();
        let mut period = latest.generation - before;
        for factor in prime_factors(period) {
            if self.after(&latest, period / factor)?.shape == latest.shape {
                period /= factor;
            }
        }
        let (first, next) = self.first_to_return(period, before)?;
        let (generation, cells) = (first.generation, first.tree.population());
        let (dx, dy) = (next.extent.left - first.extent.left, next.extent.top - first.extent.top);
        Ok(match (generation, (dx, dy) == (0, 0)) {
            _ if cells == 0 => Identity::Dies { generation },
            (0, _) => Identity::returning(period, dx, dy, cells),
            (_, stays) => Identity::Settles { generation, cells, period: stays.then_some(period) },
        })
    }

    /// The first generation that has its shape again after `period`, as that at `known` does, and
    /// the one in which it has.
    fn first_to_return(&mut self, period: u64, known: u64) -> Result<(Sighting, Sighting), Halt> {
        let start = self.start.clone();
        let mut pair = (start.clone(), self.after(&start, period)?);
        if pair.0.shape == pair.1.shape {
            return Ok(pair);
        }
        let mut found = pair.clone();
        for leap in (0..=known.max(1).ilog2()).rev().map(|bit| 1 << bit).chain([1]) {
            let later = (self.after(&pair.0, leap)?, self.after(&pair.1, leap)?);
            if later.0.shape == later.1.shape {
                found = later;
            } else {
                pair = later;
            }
        }
        Ok(found)
    }
}

/// With repeats, the largest first.
fn prime_factors(mut number: u64) -> Vec<u64> {
    let (mut factors, mut divisor) = (Vec::new(), 2);
    while divisor <= number / divisor {
        if number.is_multiple_of(divisor) {
            factors.push(divisor);
            number /= divisor;
        } else {
            divisor += 1;
        }
    }
    factors.extend((number > 1).then_some(number));
    factors.reverse();
    factors
}
