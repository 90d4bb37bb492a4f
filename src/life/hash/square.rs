//! The squares of a quadtree.

/// Names a leaf or a branch. A square of level `n` is 2^n cells on a side.
pub type Id = u32;
/// Sixteen rows of sixteen cells, the lowest bit leftmost.
pub type Leaf = [u16; 16];

/// The square without cells, at any level.
pub const EMPTY: Id = 0;
/// Set in the id of a leaf, so that the quarters of a branch tell its level from the lowest.
pub const LEAF_BIT: Id = 1 << 31;
pub const LEAF_LEVEL: u32 = 4;
/// The largest square within which distances can be added without overflow.
pub const MOST_LEVELS: u32 = 62;
/// Where each quarter lies, in halves of a side: NW, NE, SW, SE.
pub const CORNERS: [(i64, i64); 4] = [(0, 0), (1, 0), (0, 1), (1, 1)];

/// A branch whose middle is the origin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Square {
    pub id: Id,
    pub level: u32,
}

impl Square {
    pub const EMPTY: Self = Self { id: EMPTY, level: LEAF_LEVEL + 1 };

    /// Cells from its middle to a side.
    pub fn half(self) -> i64 {
        1 << (self.level - 1)
    }

    pub fn contains(self, x: i64, y: i64) -> bool {
        [x, y].iter().all(|at| (-self.half()..self.half()).contains(at))
    }
}

/// The place of a leaf or branch in the list of its kind.
#[inline]
pub fn index(id: Id) -> usize {
    (id & !LEAF_BIT) as usize
}

/// Which quarter of a square of `level` holds a cell, counted from the square's top left or that
/// of any larger square around it.
pub fn quarter_at(level: u32, x: i64, y: i64) -> usize {
    (x >> (level - 1) & 1 | (y >> (level - 1) & 1) << 1) as usize
}
