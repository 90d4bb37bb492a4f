//! Says what a whole pattern is, by running it.

mod identity;
mod leaps;
mod solid;
mod trend;
mod wreck;

use rustc_hash::FxHashMap;

pub use identity::Identity;
pub use wreck::Wreck;

use super::geometry::Rect;
use super::space::Space;
use super::{Edges, Pattern, World, WorldError};
use trend::Trend;

/// Generations that are run unless more or fewer are asked for.
pub const USUAL_GENERATIONS: u64 = 500_000;
/// The most that are watched one by one, since each takes some memory.
const MOST_WATCHED: u64 = 5_000_000;
/// The effort, summed over generations, after which a usual run gives up: some seconds' worth.
const USUAL_WORK: u64 = 1 << 38;
/// The longest period of a spaceship that is recognised in a bounded world.
const LONGEST_VOYAGE: u64 = 256;

/// Runs `world` until its fate is plain. `goes_on` is told each generation, and may end the search.
///
/// With no `limit` on generations it gives up after a fixed amount of work.
pub fn identify(
    world: World,
    limit: Option<u64>,
    mut goes_on: impl FnMut(u64) -> bool,
) -> Result<Identity, WorldError> {
    if world.population() == 0 {
        return Ok(Identity::Empty);
    } else if let Some(volume) = world.volume() {
        return Ok(solid::identify(
            volume.clone(),
            (world.rule(), world.edges()),
            limit,
            &mut goes_on,
        ));
    }
    let (start, rule) = (world.to_tree(), world.rule().clone());
    let watched = match world.space() {
        Some(_) => watch(world, limit.map(|limit| limit.min(MOST_WATCHED)), &mut goes_on)?,
        None => Identity::Unsettled { generation: 0, cells: world.population() },
    };
    let (Identity::Unsettled { generation, .. }, Some(start)) = (watched, start) else {
        return Ok(watched);
    };
    if limit == Some(generation) || !goes_on(generation) {
        return Ok(watched);
    }
    Ok(match leaps::identify(start, rule, limit, &mut goes_on)? {
        Identity::Unsettled { generation: reached, .. } if reached < generation => watched,
        identity => identity,
    })
}

/// Looks at every generation.
fn watch(
    world: World,
    limit: Option<u64>,
    goes_on: &mut dyn FnMut(u64) -> bool,
) -> Result<Identity, WorldError> {
    let mut trial = Trial::new(world)?;
    let mut work = 0;
    while limit.map_or(trial.age() < USUAL_GENERATIONS && work < USUAL_WORK, |it| trial.age() < it)
        && goes_on(trial.age())
    {
        if let Some(identity) = trial.step()? {
            return Ok(identity);
        }
        work += trial.world.space().map_or(0, Space::effort);
    }
    Ok(Identity::Unsettled { generation: trial.age(), cells: trial.world.population() })
}

/// A pattern being watched. Its start is kept as cells, since a world may fill half the memory.
struct Trial {
    shape: Pattern,
    extent: Rect,
    world: World,
    populations: Vec<u64>,
    /// In a bounded world: the generation at which each state was seen.
    seen: FxHashMap<u64, u64>,
    trend: Trend,
}

impl Trial {
    fn new(world: World) -> Result<Self, WorldError> {
        let extent = world.area();
        let mut trial = Self {
            shape: world.to_pattern()?.trimmed(),
            extent,
            populations: vec![world.population()],
            world,
            seen: FxHashMap::default(),
            trend: Trend::new(extent),
        };
        if trial.world.edges() != Edges::Infinite {
            trial.close_cycle();
        }
        Ok(trial)
    }

    fn age(&self) -> u64 {
        self.populations.len() as u64 - 1
    }

    fn step(&mut self) -> Result<Option<Identity>, WorldError> {
        self.world.step()?;
        let population = self.world.population();
        self.populations.push(population);
        if population == 0 {
            return Ok(Some(Identity::Dies { generation: self.age() }));
        }
        if self.world.edges() != Edges::Infinite {
            return Ok(self.close_cycle());
        }
        if population == self.shape.population() {
            let now = self.world.area();
            if now.size() == self.shape.size() && self.has_shape(&self.world, now) {
                return Ok(Some(
                    self.periodic(now.left - self.extent.left, now.top - self.extent.top),
                ));
            }
        }
        self.follow_trend()
    }

    /// Whether every starting cell is in `world`, counted from the top left of `area`.
    fn has_shape(&self, world: &World, area: Rect) -> bool {
        let Some(space) = world.space() else { return false };
        self.shape.cells().all(|(x, y, state)| {
            space.state(area.left + i64::from(x), area.top + i64::from(y)) == state
        })
    }

    /// The starting cells on the infinite plane, at its origin.
    fn restarted(&self) -> Result<World, WorldError> {
        World::infinite(&self.shape, self.world.rule().clone())
    }

    fn periodic(&self, dx: i64, dy: i64) -> Identity {
        Identity::returning(self.age(), dx, dy, self.shape.population())
    }

    /// A spaceship that has gone round joined edges is still one, and no slow oscillator.
    fn as_spaceship(&self) -> Option<Identity> {
        let limit = self.age().min(LONGEST_VOYAGE);
        let identity = watch(self.restarted().ok()?, Some(limit), &mut |_| true).ok()?;
        matches!(identity, Identity::Spaceship { .. }).then_some(identity)
    }

    /// A bounded world must come back to a state that it has had.
    fn close_cycle(&mut self) -> Option<Identity> {
        let fingerprint = self.world.space()?.fingerprint(self.world.area());
        Some(match self.seen.insert(fingerprint, self.age())? {
            0 => self.as_spaceship().unwrap_or(self.periodic(0, 0)),
            generation => {
                let (cells, period) =
                    (self.populations[generation as usize], self.age() - generation);
                Identity::Settles { generation, cells, period: Some(period) }
            }
        })
    }

    /// On the plane, spaceships escape and no state returns, but the counts fall into a rhythm.
    fn follow_trend(&mut self) -> Result<Option<Identity>, WorldError> {
        let Some(Space::Plane(plane)) = self.world.space() else { return Ok(None) };
        let before = self.populations[self.populations.len() - 2];
        let Some((generation, period)) = self.trend.record(before, plane) else {
            return Ok(None);
        };
        let cells = self.populations[generation];
        let gain = self.populations[generation + period].checked_sub(cells);
        let (generation, period) = (generation as u64, period as u64);
        Ok(match gain {
            // Something is being eaten away, and will run out.
            None => None,
            Some(0) => Some(Identity::Settles { generation, cells, period: None }),
            Some(gain) => Some(match self.firing_period(period)? {
                Some(period) => Identity::Gun { period },
                None => Identity::Grows { generation, period, gain },
            }),
        })
    }

    /// The shortest part of `period` after which all the starting cells are in place, every time.
    /// It is less than the whole when successive ships leave in different phases.
    fn firing_period(&self, period: u64) -> Result<Option<u64>, WorldError> {
        let mut candidates: Vec<_> = (1..=period).filter(|&n| period.is_multiple_of(n)).collect();
        let mut world = self.restarted()?;
        for age in 1..=2 * period {
            world.step()?;
            let in_place = || self.has_shape(&world, Rect::default());
            candidates.retain(|&candidate| !age.is_multiple_of(candidate) || in_place());
        }
        // Under a rule in which nothing dies, whatever grows keeps its start.
        Ok(candidates.first().copied().filter(|&period| period > 1))
    }
}
