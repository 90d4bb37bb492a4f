//! Tells still lifes, oscillators and spaceships from chaos, by what cells are about to do.
//!
//! Nothing depends on the past or on a catalogue, so a creature is known as soon as it is drawn,
//! under any rule. Cells near enough to affect one another are judged together.

mod cluster;
mod future;
mod isolation;

use super::Edges;
use super::bitmap::Bitmap;
use super::geometry::Rect;
use super::space::{Grid, Layer, Space};
use cluster::Cluster;
use future::Future;

/// Cells no farther apart than this share a neighbour.
const TOUCHING: i64 = 2;
/// The widest gaps tried between parts of one creature. The pentadecathlon's halves need 7.
const LOOSE_REACHES: [i64; 2] = [4, 7];
/// Cells of the infinite plane that are surveyed on each side of the board.
const SURROUND: i64 = 24;

/// What a cell is part of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Creature {
    /// Nothing: the cell is dead.
    #[default]
    None,
    /// A still life.
    Still,
    /// Something that repeats in place, as a gun does too.
    Oscillator,
    /// Something that repeats elsewhere.
    Spaceship,
    /// Anything else.
    Chaos,
}

/// The creature of every cell of a board.
#[derive(Clone, Debug)]
pub(super) struct Census {
    /// The board's place in the grid that was surveyed.
    board: Rect,
    creatures: Vec<Creature>,
}

impl Census {
    pub fn take(space: &Space, window: Rect) -> Self {
        match space {
            Space::Grid(grid) => Self::of(grid, window),
            Space::Plane(plane) => {
                let area = window.grown(SURROUND);
                let mut grid = Grid::new(area.size(), plane.rule().clone(), Edges::Dead);
                space.cells_in(area).into_iter().for_each(|(x, y, state)| grid.set(x, y, state));
                Self::of(&grid, Rect::new(SURROUND, SURROUND, window.size()))
            }
        }
    }

    /// The cheap and certain tests come first, and each sees only what the earlier ones left.
    fn of(grid: &Grid, board: Rect) -> Self {
        let size = board.size();
        let creatures = vec![Creature::None; size.width as usize * size.height as usize];
        let mut census = Self { board, creatures };
        let mut unknown = grid.whole(Layer::Occupied);
        let mut future = Future::new(grid);

        let clusters = Cluster::all(grid, unknown.clone(), TOUCHING, board);
        for cluster in &clusters {
            let creature = future.settled(cluster).or_else(|| isolation::judge(cluster, grid));
            census.enter(cluster, creature, &mut unknown);
        }
        for reach in LOOSE_REACHES {
            for group in Cluster::all(grid, unknown.clone(), reach, board) {
                census.enter(&group, isolation::judge(&group, grid), &mut unknown);
            }
        }
        for cluster in &clusters {
            if cluster.cells.iter().any(|cell| unknown.get(cell.x, cell.y)) {
                let creature = future.recurs(cluster).then_some(Creature::Oscillator);
                census.enter(cluster, creature.or(Some(Creature::Chaos)), &mut unknown);
            }
        }
        census
    }

    fn enter(&mut self, cluster: &Cluster, creature: Option<Creature>, unknown: &mut Bitmap) {
        let Some(creature) = creature else { return };
        for cell in &cluster.cells {
            unknown.set(cell.x, cell.y, false);
            let (x, y) = (i64::from(cell.x) - self.board.left, i64::from(cell.y) - self.board.top);
            if let Some(index) = self.index(x, y) {
                self.creatures[index] = creature;
            }
        }
    }

    fn index(&self, x: i64, y: i64) -> Option<usize> {
        let size = self.board.size();
        Rect::new(0, 0, size).contains(x, y).then(|| (y * i64::from(size.width) + x) as usize)
    }

    pub fn creature(&self, x: u32, y: u32) -> Creature {
        self.index(x.into(), y.into()).map_or(Creature::None, |index| self.creatures[index])
    }
}
