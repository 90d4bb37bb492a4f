//! Tells still lifes, oscillators and spaceships from chaos, by what cells are about to do.
//!
//! Nothing depends on the past or on a catalogue, so a creature is known as soon as it is drawn,
//! under any rule. Cells near enough to affect one another are judged together.

mod cluster;
mod future;
mod hindsight;
mod isolation;
mod survey;

use serde::{Deserialize, Serialize};

pub(super) use hindsight::Hindsight;

use super::Edges;
use super::geometry::Rect;
use super::space::{Grid, Space};
use cluster::Cluster;
use survey::Survey;

/// Cells of the infinite plane that are surveyed on each side of the board.
const SURROUND: i64 = 24;

/// What a cell is part of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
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
            Space::Grid(grid) => Survey::new(grid, window).complete(),
            Space::Plane(plane) => {
                let area = window.grown(SURROUND);
                let mut grid = Grid::new(area.size(), plane.rule().clone(), Edges::Dead);
                space.cells_in(area).into_iter().for_each(|(x, y, state)| grid.set(x, y, state));
                Survey::new(&grid, Rect::new(SURROUND, SURROUND, window.size())).complete()
            }
        }
    }

    fn of_nothing(board: Rect) -> Self {
        let cells = board.size().width as usize * board.size().height as usize;
        Self { board, creatures: vec![Creature::None; cells] }
    }

    /// Notes the creature of a cell of the grid that was surveyed, if that is on the board.
    fn enter(&mut self, x: u32, y: u32, creature: Creature) {
        let Rect { left, top, .. } = self.board;
        if let Some(index) = self.index(i64::from(x) - left, i64::from(y) - top) {
            self.creatures[index] = creature;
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
