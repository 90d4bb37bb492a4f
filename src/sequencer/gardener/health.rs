//! Judges a world's future by what the piece needs of it.

use super::remedy::Remedy;
use crate::life::{Board, Creature, Edges, Symmetry, Viewport};
use crate::piece::{Gardening, Piece, Region};

/// Generations looked ahead: four bars' worth, within these bounds.
const HORIZON: (u64, u64) = (10, 24);
/// A region starves below this share of its part of the least population.
const STARVING: f64 = 0.4;
/// Cells of a region for each cell of a creature that its track should be able to hear.
const CELLS_A_CREATURE_CELL: u32 = 80;
/// Generations for which a planted creature must live undisturbed to be worth planting.
const CREATURE_LASTS: usize = 8;

/// Costs, in units of one generation with an empty board.
const CYCLE_COST: f64 = 0.6;
const COME_ROUND_COST: f64 = 2.0;
const CREATURE_COST: f64 = 1.5;
const CELL_COST: f64 = 0.012;
/// The weight of generations past the next two bars, which later gardening can still reach.
const FAR_WEIGHT: f64 = 0.3;

#[derive(Debug)]
pub struct Needs {
    pub mode: Gardening,
    pub edges: Edges,
    pub symmetry: Symmetry,
    /// The population band, in cells.
    pub least: f64,
    pub most: f64,
    /// Each track's region, with the fewest cells that feed it.
    regions: Vec<(Region, f64)>,
    /// Regions that lack the creature which their track listens for.
    pub lacking: Vec<(Region, Creature)>,
    has_come_round: bool,
    horizon: usize,
    near: usize,
}

/// What a world does over the horizon.
#[derive(Debug, Default)]
pub struct Prognosis {
    populations: Vec<u32>,
    cost: f64,
    /// It dies out, or falls into a cycle.
    pub is_doomed: bool,
    /// Within two bars it is under the band, or over it.
    pub is_sparse: bool,
    pub is_crowded: bool,
    /// A region that is nearly empty within two bars.
    pub starving: Option<Region>,
}

fn lacks(board: &Board, region: Region, creature: Creature) -> bool {
    let wanted = (region.width * region.height / CELLS_A_CREATURE_CELL).clamp(1, 12) as usize;
    let cells = (0..region.height)
        .flat_map(|y| (0..region.width).map(move |x| (region.left + x, region.top + y)));
    let of_creature =
        cells.filter(|(x, y)| board.is_alive(*x, *y) && board.creature(*x, *y) == creature);
    of_creature.take(wanted).count() < wanted
}

impl Needs {
    pub fn new(board: &Board, piece: &Piece, generations_a_bar: u64, has_come_round: bool) -> Self {
        let (world, size) = (&piece.world, board.size());
        let [least, most] =
            [world.least_population, world.most_population].map(|it| f64::from(it) / 100.0);
        let area = f64::from(size.width * size.height);
        let mut regions = Vec::new();
        let mut lacking = Vec::new();
        for track in &piece.tracks {
            let region = track.region(size);
            let fed = (f64::from(region.width * region.height) * least * STARVING).max(1.0);
            if !regions.contains(&(region, fed)) {
                regions.push((region, fed));
            }
            let creature = track.play.hears.creature().filter(|it| lacks(board, region, *it));
            lacking.extend(creature.map(|creature| (region, creature)));
        }
        let horizon = (4 * generations_a_bar).clamp(HORIZON.0, HORIZON.1) as usize;
        Self {
            mode: world.gardener,
            edges: board.edges(),
            symmetry: world.symmetry,
            least: (least * area).max(1.0),
            most: (most.max(least) * area).max(1.0),
            regions,
            lacking,
            has_come_round,
            horizon,
            near: (2 * generations_a_bar as usize).clamp(3, horizon),
        }
    }

    pub fn foresee(&self, mut world: Viewport) -> Prognosis {
        let mut prognosis = Prognosis::default();
        let mut fingerprints = Vec::with_capacity(self.horizon);
        for generation in 0..self.horizon {
            let is_near = generation < self.near;
            let population = f64::from(world.population());
            let shortfall = (1.0 - population / self.least).max(0.0);
            let excess = (population / self.most - 1.0).max(0.0);
            let mut cost = shortfall + excess;
            prognosis.is_sparse |= is_near && shortfall > 0.0;
            prognosis.is_crowded |= is_near && excess > 0.0;
            for (region, fed) in &self.regions {
                let cells =
                    world.population_in(region.left, region.top, region.width, region.height);
                let hunger = (1.0 - f64::from(cells) / fed).max(0.0);
                cost += hunger / self.regions.len() as f64;
                if is_near && hunger > 0.0 {
                    prognosis.starving.get_or_insert(*region);
                }
            }
            prognosis.cost += cost * if is_near { 1.0 } else { FAR_WEIGHT };
            let fingerprint = world.fingerprint();
            if population == 0.0 || fingerprints.contains(&fingerprint) {
                prognosis.is_doomed = true;
                prognosis.cost += CYCLE_COST;
            }
            fingerprints.push(fingerprint);
            prognosis.populations.push(world.population());
            world.step();
        }
        prognosis
    }

    /// Whether only a new start will do.
    pub fn is_failing(&self, untended: &Prognosis) -> bool {
        let is_at_an_end =
            untended.is_doomed && untended.cost > CYCLE_COST * (self.horizon - self.near) as f64;
        is_at_an_end || untended.is_sparse || untended.is_crowded || self.has_come_round
    }

    pub fn is_troubled(&self, untended: &Prognosis) -> bool {
        self.is_failing(untended)
            || untended.is_doomed
            || untended.starving.is_some()
            || !self.lacking.is_empty()
    }

    pub fn cost_of_leaving(&self, untended: &Prognosis) -> f64 {
        untended.cost + if self.has_come_round { COME_ROUND_COST } else { 0.0 }
    }

    pub fn cost_of_tending(
        &self,
        tended: &Prognosis,
        untended: &Prognosis,
        remedy: &Remedy,
    ) -> f64 {
        // A remedy whose cells just die away again has not broken a cycle.
        let is_in_vain =
            self.has_come_round && tended.populations.last() == untended.populations.last();
        let mut cost = tended.cost + if is_in_vain { COME_ROUND_COST } else { 0.0 };
        if self.mode == Gardening::Gentle {
            cost += CELL_COST * remedy.changes.len() as f64;
        }
        if let Some(creature) = remedy.creature {
            // The creatures that are planted keep their number of cells in every phase.
            let added = tended
                .populations
                .iter()
                .zip(&untended.populations)
                .map(|(with, without)| with.checked_sub(*without));
            let lasts = match creature {
                Creature::Chaos => added.take_while(|added| added.is_some_and(|it| it > 0)).count(),
                _ => added.take_while(|added| *added == Some(remedy.changes.len() as u32)).count(),
            };
            if lasts >= CREATURE_LASTS {
                cost -= CREATURE_COST * (1.0 + lasts as f64 / self.horizon as f64);
            }
        }
        cost
    }
}
