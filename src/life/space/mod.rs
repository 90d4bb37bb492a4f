//! Where cells are stored and stepped: a bounded grid or the infinite plane.

mod fading;
mod grid;
mod plane;
mod tile;

use std::hash::{Hash, Hasher};

pub(super) use grid::Grid;
pub(super) use plane::Plane;

use super::bitmap::Bitmap;
use super::fingerprint::Fingerprint;
use super::geometry::Rect;
use super::limits::MAX_PLAYED_TILES;
use super::{Edges, Pattern, Rule, Size};
pub(super) use fading::Fading;

/// One bit of what is known about each cell.
#[derive(Clone, Copy)]
pub(super) enum Layer {
    Alive,
    /// Alive before the last step.
    Earlier,
    /// Alive or fading.
    Occupied,
    /// A binary digit of how long it has been fading.
    FadingDigit(usize),
}

/// Cells under a rule. A grid has its top-left cell at the origin.
#[derive(Clone, Debug)]
pub(super) enum Space {
    Grid(Grid),
    Plane(Plane),
}

impl Space {
    /// The infinite plane has no use for `size`.
    pub fn new(size: Size, rule: Rule, edges: Edges) -> Self {
        match edges {
            Edges::Infinite => Self::Plane(Plane::new(rule)),
            _ => Self::Grid(Grid::new(size, rule, edges)),
        }
    }

    /// As [`Self::new`], with a plane that is small enough to be copied often.
    pub fn played(size: Size, rule: Rule, edges: Edges) -> Self {
        match Self::new(size, rule, edges) {
            Self::Plane(plane) => Self::Plane(plane.limited_to(MAX_PLAYED_TILES)),
            grid => grid,
        }
    }

    /// Whether cells have been lost for want of storage.
    pub fn overflowed(&self) -> bool {
        matches!(self, Self::Plane(plane) if plane.overflowed())
    }

    pub fn rule(&self) -> &Rule {
        match self {
            Self::Grid(grid) => grid.rule(),
            Self::Plane(plane) => plane.rule(),
        }
    }

    pub fn edges(&self) -> Edges {
        match self {
            Self::Grid(grid) => grid.edges(),
            Self::Plane(_) => Edges::Infinite,
        }
    }

    pub fn step(&mut self) {
        match self {
            Self::Grid(grid) => grid.step(),
            Self::Plane(plane) => plane.step(),
        }
    }

    /// Positions beyond a grid are carried across its edges, or are dead.
    #[inline]
    pub fn state(&self, x: i64, y: i64) -> u8 {
        match self {
            Self::Grid(grid) => {
                grid.edges().resolve(x, y, grid.size()).map_or(0, |(x, y)| grid.state(x, y))
            }
            Self::Plane(plane) => plane.state(x, y),
        }
    }

    /// Does nothing beyond a dead edge, or with a state that the rule lacks.
    pub fn set(&mut self, x: i64, y: i64, state: u8) {
        if !self.rule().has_state(state) {
            return;
        }
        match self {
            Self::Grid(grid) => {
                if let Some((x, y)) = grid.edges().resolve(x, y, grid.size()) {
                    grid.set(x, y, state);
                }
            }
            Self::Plane(plane) => plane.set(x, y, state),
        }
    }

    /// One layer of an area, which must lie within a grid.
    pub fn view(&self, area: Rect, layer: Layer) -> Bitmap {
        match self {
            Self::Grid(grid) => grid.view(area, layer),
            Self::Plane(plane) => plane.view(area, layer),
        }
    }

    /// A measure of the work of a step and a count, in cells counted. Stepping one is dearer.
    pub fn effort(&self) -> u64 {
        const STEP_EFFORT: u64 = 16;
        match self {
            Self::Grid(_) => STEP_EFFORT * self.cells_stepped(),
            Self::Plane(plane) => plane.capacity() + STEP_EFFORT * self.cells_stepped(),
        }
    }

    /// About how many cells the next step computes.
    pub fn cells_stepped(&self) -> u64 {
        match self {
            Self::Grid(grid) => u64::from(grid.size().width * grid.size().height),
            Self::Plane(plane) => plane.cells_awake(),
        }
    }

    /// A hash of the state of every cell in an area.
    pub fn fingerprint(&self, area: Rect) -> u64 {
        let mut hasher = Fingerprint::default();
        let fading = (0..Fading::depth(self.rule())).map(Layer::FadingDigit);
        fading.chain([Layer::Alive]).for_each(|layer| self.view(area, layer).hash(&mut hasher));
        hasher.finish()
    }

    /// Each cell that is alive or fading, with its state.
    pub fn cells(&self) -> Box<dyn Iterator<Item = (i64, i64, u8)> + '_> {
        match self {
            Self::Grid(grid) => {
                let occupied: Vec<_> = grid.whole(Layer::Occupied).ones().collect();
                Box::new(occupied.into_iter().map(|(x, y)| (x.into(), y.into(), grid.state(x, y))))
            }
            Self::Plane(plane) => Box::new(plane.cells()),
        }
    }

    /// All the cells, in the box around them, and where that lies.
    pub fn to_pattern(&self) -> (Pattern, Rect) {
        let extent = Rect::around(self.cells().map(|(x, y, _)| (x, y))).unwrap_or_default();
        (Pattern::within(extent, self.cells()), extent)
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        let cells = match self {
            Self::Grid(_) => self.cells_stepped(),
            Self::Plane(plane) => plane.capacity(),
        };
        cells as usize / 8 * (2 + Fading::depth(self.rule()))
    }

    /// The cells of an area that are alive or fading, counted from its top left.
    pub fn cells_in(&self, area: Rect) -> Vec<(u32, u32, u8)> {
        let state = |x, y| self.state(area.left + i64::from(x), area.top + i64::from(y));
        self.view(area, Layer::Occupied).ones().map(|(x, y)| (x, y, state(x, y))).collect()
    }
}
