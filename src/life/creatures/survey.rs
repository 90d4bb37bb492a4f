//! The order of the tests: the cheap and certain first, each seeing only what the others left.

use rustc_hash::FxHashSet;

use super::cluster::Member;
use super::future::Future;
use super::isolation::{self, LONGEST_SIDE};
use super::{Census, Cluster, Creature};
use crate::life::bitmap::Bitmap;
use crate::life::geometry::Rect;
use crate::life::space::{Grid, Layer};

/// Cells no farther apart than this share a neighbour.
const TOUCHING: i64 = 2;
/// The distances tried between parts of one creature. The pentadecathlon's halves need 7.
const NEAR: i64 = 4;
const FAR: i64 = 7;

/// A census being taken.
pub struct Survey<'a> {
    grid: &'a Grid,
    future: Future,
    census: Census,
    unknown: Bitmap,
    still: Bitmap,
    /// The first cell and the size of each group that was run alone. Groups only ever merge.
    tried: FxHashSet<(u32, u32, usize)>,
}

impl<'a> Survey<'a> {
    pub fn new(grid: &'a Grid, board: Rect) -> Self {
        Self {
            grid,
            future: Future::new(grid),
            census: Census::of_nothing(board),
            unknown: grid.whole(Layer::Occupied),
            still: Bitmap::new(grid.size()),
            tried: FxHashSet::default(),
        }
    }

    pub fn complete(mut self) -> Census {
        let clusters = Cluster::all(self.grid, self.unknown.clone(), TOUCHING, self.census.board);
        for cluster in &clusters {
            let creature = self.future.settled(cluster).or_else(|| self.run_alone(cluster));
            self.enter(cluster, creature);
        }
        let mut sprawl = Bitmap::new(self.grid.size());
        self.join_parts(&clusters, NEAR, &mut sprawl);
        self.join_parts(&clusters, FAR, &mut sprawl.clone());
        self.find_ships_with_still_parts(&clusters, &mut sprawl);
        self.find_oscillators_in_company(&clusters);
        self.census
    }

    fn join_parts(&mut self, clusters: &[Cluster], reach: i64, sprawl: &mut Bitmap) {
        for group in self.small_groups(clusters, self.unknown.clone(), reach, sprawl) {
            let creature = self.run_alone(&group);
            self.enter(&group, creature);
        }
    }

    /// The groups that the `clusters` among `cells` form, but for those too large to be run alone.
    ///
    /// In a soup most cells are in such a group, so it is not walked to its end. `sprawl` collects
    /// cells that are known to be in one, and a walk stops at the first that it meets.
    fn small_groups(
        &self,
        clusters: &[Cluster],
        mut cells: Bitmap,
        reach: i64,
        sprawl: &mut Bitmap,
    ) -> Vec<Cluster> {
        // A group that goes right round a small grid may be short or long, as it is unrolled.
        let size = self.grid.size();
        let may_stop = !self.grid.edges().are_joined()
            || size.width.min(size.height) > LONGEST_SIDE + FAR as u32;
        let mut groups = Vec::new();
        for cluster in clusters {
            let Some(first) = cluster.cells.first().filter(|it| cells.get(it.x, it.y)) else {
                continue;
            };
            let (mut low, mut high) = (first.unrolled, first.unrolled);
            let is_small = |&Member { x, y, unrolled, .. }: &Member| {
                low = (low.0.min(unrolled.0), low.1.min(unrolled.1));
                high = (high.0.max(unrolled.0), high.1.max(unrolled.1));
                let span = (high.0 - low.0).max(high.1 - low.1);
                !may_stop || span < LONGEST_SIDE.into() && !sprawl.get(x, y)
            };
            match Cluster::around((first.x, first.y), self.grid, &mut cells, reach, is_small) {
                Ok(group) => groups.push(group),
                Err(part) => {
                    part.cells.iter().for_each(|cell| cells.set(cell.x, cell.y, true));
                    let known = part.cells.iter().chain(&cluster.cells);
                    known.for_each(|cell| sprawl.set(cell.x, cell.y, true));
                }
            }
        }
        groups
    }

    fn run_alone(&mut self, group: &Cluster) -> Option<Creature> {
        let first = group.cells.first()?;
        let is_new = self.tried.insert((first.x, first.y, group.cells.len()));
        is_new.then(|| isolation::judge(group, self.grid))?
    }

    /// A slow ship such as the copperhead tows a block, which rests for generations at a time.
    fn find_ships_with_still_parts(&mut self, clusters: &[Cluster], sprawl: &mut Bitmap) {
        let cells = self.unknown.clone().combined(&self.still, |unknown, still| unknown | still);
        for group in self.small_groups(clusters, cells, NEAR, sprawl) {
            if group.touches(&self.unknown) && group.touches(&self.still) {
                let creature = isolation::judge(&group, self.grid);
                self.enter(&group, creature.filter(|&creature| creature == Creature::Spaceship));
            }
        }
    }

    /// Shuttles and guns repeat only with the help of other clusters, such as the blocks that
    /// turn them round. Those belong to the oscillator too. Whatever is left is chaos.
    fn find_oscillators_in_company(&mut self, clusters: &[Cluster]) {
        let mut periods = Vec::new();
        for cluster in clusters {
            if cluster.touches(&self.unknown) {
                let period = self.future.period(cluster);
                periods.extend(period.filter(|period| !periods.contains(period)));
                self.enter(cluster, Some(period.map_or(Creature::Chaos, |_| Creature::Oscillator)));
            }
        }
        for cluster in clusters {
            if cluster.touches(&self.still)
                && periods.iter().any(|&period| self.future.is_stirred_every(period, cluster))
            {
                self.enter(cluster, Some(Creature::Oscillator));
            }
        }
    }

    fn enter(&mut self, cluster: &Cluster, creature: Option<Creature>) {
        let Some(creature) = creature else { return };
        for cell in &cluster.cells {
            self.unknown.set(cell.x, cell.y, false);
            self.still.set(cell.x, cell.y, creature == Creature::Still);
            self.census.enter(cell.x, cell.y, creature);
        }
    }
}
