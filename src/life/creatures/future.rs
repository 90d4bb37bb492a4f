//! Judges a cluster by what becomes of it among its real neighbours and edges.

use super::{Cluster, Creature};
use crate::life::bitmap::{Bitmap, low_bits};
use crate::life::geometry::Rect;
use crate::life::space::{Grid, Layer};

/// The longest period that is looked for: enough for the twin bees' 46.
const LONGEST_PERIOD: usize = 48;

/// The coming generations of a grid, computed as far as they are asked for.
pub struct Future {
    grid: Grid,
    frames: Vec<Bitmap>,
}

impl Future {
    pub fn new(grid: &Grid) -> Self {
        Self { grid: grid.clone(), frames: vec![grid.whole(Layer::Alive)] }
    }

    /// Recognises still lifes and oscillators of period 2, which are most of any ash.
    pub fn settled(&mut self, cluster: &Cluster) -> Option<Creature> {
        if cluster.cells.iter().any(|cell| cell.state != 1) {
            None
        } else if self.returns(cluster, 1, 1) {
            Some(Creature::Still)
        } else {
            self.returns(cluster, 2, 1).then_some(Creature::Oscillator)
        }
    }

    /// The shortest interval at which it comes back.
    pub fn period(&mut self, cluster: &Cluster) -> Option<usize> {
        cluster.live_cells().next()?;
        (2..=LONGEST_PERIOD).find(|&period| self.recurs(cluster, period))
    }

    /// Whether something keeps disturbing a still life, which recovers within each `period`.
    pub fn is_stirred_every(&mut self, period: usize, cluster: &Cluster) -> bool {
        self.recurs(cluster, period) && (2..period).any(|later| !self.returns(cluster, later, 1))
    }

    /// It must come back twice, because once could be chance.
    fn recurs(&mut self, cluster: &Cluster, period: usize) -> bool {
        self.returns(cluster, period, 2) && self.returns(cluster, 2 * period, 2)
    }

    /// Whether its live cells, and all within `moat` of them, are as now after `generations`.
    fn returns(&mut self, cluster: &Cluster, generations: usize, moat: i64) -> bool {
        while self.frames.len() <= generations {
            self.grid.step();
            self.frames.push(self.grid.whole(Layer::Alive));
        }
        let (now, then) = (&self.frames[0], &self.frames[generations]);
        let unchanged = |x, y| {
            let cell = self.grid.edges().resolve(x, y, self.grid.size());
            cell.is_none_or(|(x, y)| now.get(x, y) == then.get(x, y))
        };
        let inside = Rect::new(0, 0, self.grid.size()).grown(-moat);
        cluster.live_cells().all(|cell| then.get(cell.x, cell.y))
            && cluster.live_cells().all(|cell| {
                let (x, y) = (i64::from(cell.x), i64::from(cell.y));
                let rows = y - moat..=y + moat;
                if !inside.contains(x, y) {
                    return rows
                        .into_iter()
                        .all(|y| (x - moat..=x + moat).all(|x| unchanged(x, y)));
                }
                let left = (x - moat) as u32;
                let changes = rows.map(|y| now.row(left, y as u32) ^ then.row(left, y as u32));
                changes.fold(0, |all, row| all | row) & low_bits(2 * moat + 1) == 0
            })
    }
}
