//! The order of the tests: the cheap and certain first, each seeing only what the others left.

use rustc_hash::FxHashSet;

use super::future::Future;
use super::{Census, Cluster, Creature, isolation};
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
        let cells = board.size().width as usize * board.size().height as usize;
        Self {
            grid,
            future: Future::new(grid),
            census: Census { board, creatures: vec![Creature::None; cells] },
            unknown: grid.whole(Layer::Occupied),
            still: Bitmap::new(grid.size()),
            tried: FxHashSet::default(),
        }
    }

    pub fn complete(mut self) -> Census {
        let clusters = self.groups(self.unknown.clone(), TOUCHING);
        for cluster in &clusters {
            let creature = self.future.settled(cluster).or_else(|| self.run_alone(cluster));
            self.enter(cluster, creature);
        }
        for reach in [NEAR, FAR] {
            for group in self.groups(self.unknown.clone(), reach) {
                let creature = self.run_alone(&group);
                self.enter(&group, creature);
            }
        }
        self.find_ships_with_still_parts();
        self.find_oscillators_in_company(&clusters);
        self.census
    }

    fn groups(&self, cells: Bitmap, reach: i64) -> Vec<Cluster> {
        Cluster::all(self.grid, cells, reach, self.census.board)
    }

    fn run_alone(&mut self, group: &Cluster) -> Option<Creature> {
        let first = group.cells.first()?;
        let is_new = self.tried.insert((first.x, first.y, group.cells.len()));
        is_new.then(|| isolation::judge(group, self.grid))?
    }

    /// A slow ship such as the copperhead tows a block, which rests for generations at a time.
    fn find_ships_with_still_parts(&mut self) {
        let cells = self.unknown.clone().combined(&self.still, |unknown, still| unknown | still);
        for group in self.groups(cells, NEAR) {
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
        let Rect { left, top, .. } = self.census.board;
        for cell in &cluster.cells {
            self.unknown.set(cell.x, cell.y, false);
            self.still.set(cell.x, cell.y, creature == Creature::Still);
            if let Some(index) =
                self.census.index(i64::from(cell.x) - left, i64::from(cell.y) - top)
            {
                self.census.creatures[index] = creature;
            }
        }
    }
}
