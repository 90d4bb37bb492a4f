//! A box of cells in three dimensions.

mod fate;
mod step;

use super::bitmap::{Bitmap, set_bits};
use super::geometry::Rect;
use super::limits::MAX_3D_SIDE;
use super::{Edges, Size, stir};

/// A column, a row and a layer.
pub type Spot = [u32; 3];

/// Two-state cells in layers, with no side longer than [`MAX_3D_SIDE`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Volume {
    sides: [u32; 3],
    /// Layer by layer from the top, the lowest bit leftmost.
    rows: Vec<u128>,
}

impl Volume {
    pub fn new(sides: [u32; 3]) -> Self {
        let sides = sides.map(|side| side.min(MAX_3D_SIDE));
        Self { sides, rows: vec![0; (sides[1] * sides[2]) as usize] }
    }

    /// Those of the cells that lie inside.
    pub fn of(sides: [u32; 3], cells: impl IntoIterator<Item = Spot>) -> Self {
        let mut volume = Self::new(sides);
        cells.into_iter().for_each(|spot| volume.set(spot, true));
        volume
    }

    /// Columns, rows and layers.
    pub fn sides(&self) -> [u32; 3] {
        self.sides
    }

    pub fn face(&self) -> Size {
        Size { width: self.sides[0], height: self.sides[1] }
    }

    fn index(&self, [x, y, z]: Spot) -> Option<usize> {
        let [width, height, depth] = self.sides;
        (x < width && y < height && z < depth).then(|| (z * height + y) as usize)
    }

    /// False outside.
    pub fn get(&self, spot: Spot) -> bool {
        self.index(spot).is_some_and(|row| self.rows[row] >> spot[0] & 1 == 1)
    }

    /// Does nothing outside.
    pub fn set(&mut self, spot: Spot, alive: bool) {
        if let Some(row) = self.index(spot) {
            self.rows[row] = self.rows[row] & !(1 << spot[0]) | u128::from(alive) << spot[0];
        }
    }

    /// The cell that a place stands for, if any. Joined edges wrap on all three axes.
    pub fn resolve(&self, place: [i64; 3], edges: Edges) -> Option<Spot> {
        let along = |axis: usize| match edges.are_joined() {
            true => place[axis].checked_rem_euclid(self.sides[axis].into()).map(|at| at as u32),
            false => u32::try_from(place[axis]).ok().filter(|at| *at < self.sides[axis]),
        };
        Some([along(0)?, along(1)?, along(2)?])
    }

    /// Adds cells, each moved by `corner`.
    pub fn add(&mut self, cells: impl Iterator<Item = Spot>, corner: [i64; 3], edges: Edges) {
        for spot in cells {
            let place = std::array::from_fn(|axis| corner[axis] + i64::from(spot[axis]));
            self.resolve(place, edges).into_iter().for_each(|spot| self.set(spot, true));
        }
    }

    /// Where the first cell of a box goes to centre it.
    pub fn centre(&self, inner: [u32; 3]) -> [i64; 3] {
        std::array::from_fn(|axis| i64::from(self.sides[axis] / 2) - i64::from(inner[axis] / 2))
    }

    pub fn population(&self) -> u64 {
        self.rows.iter().map(|row| u64::from(row.count_ones())).sum()
    }

    /// The live cells of one layer, row by row.
    pub fn cells_in(&self, z: u32) -> impl Iterator<Item = (u32, u32)> {
        let rows = self.rows.chunks(self.sides[1].max(1) as usize).nth(z as usize);
        rows.into_iter().flatten().zip(0..).flat_map(|(row, y)| {
            let right = set_bits((row >> 64) as u64).map(|x| x + 64);
            set_bits(*row as u64).chain(right).map(move |x| (x, y))
        })
    }

    /// The live cells, layer by layer.
    pub fn cells(&self) -> impl Iterator<Item = Spot> {
        (0..self.sides[2]).flat_map(|z| self.cells_in(z).map(move |(x, y)| [x, y, z]))
    }

    /// The cells that are alive in any of some layers.
    pub fn flattened(&self, layers: std::ops::Range<u32>) -> Bitmap {
        let mut picture = Bitmap::new(self.face());
        for z in layers {
            let rows = &self.rows[(z * self.sides[1]) as usize..];
            for (strip, shift) in picture.strips_mut().zip([0, 64]) {
                strip.iter_mut().zip(rows).for_each(|(word, row)| *word |= (row >> shift) as u64);
            }
        }
        picture
    }

    /// The smallest box around the cells, and where its first cell lies.
    pub fn trimmed(&self) -> (Self, Spot) {
        let places = self.cells().map(|[x, y, _]| (x.into(), y.into()));
        let Some(Rect { left, top, right, bottom }) = Rect::around(places) else {
            return Default::default();
        };
        let layers = || (0..self.sides[2]).filter(|z| self.cells_in(*z).next().is_some());
        let (first, last) = (layers().next().unwrap_or(0), layers().next_back().unwrap_or(0));
        let corner = [left as u32, top as u32, first];
        let sides = [(right - left) as u32, (bottom - top) as u32, last + 1 - first];
        let cells = self.cells().map(|spot| std::array::from_fn(|axis| spot[axis] - corner[axis]));
        (Self::of(sides, cells), corner)
    }

    /// A hash of the cells, the same on every platform.
    pub fn fingerprint(&self) -> u64 {
        self.rows.iter().flat_map(|row| [*row as u64, (row >> 64) as u64]).fold(0, stir)
    }
}
