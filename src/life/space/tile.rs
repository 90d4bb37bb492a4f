//! A square of the infinite plane.

use super::{Fading, Layer};
use crate::life::geometry::Rect;
use crate::life::rule::MOST_ROWS;
use crate::life::{Rule, Size};

/// Cells along a side: one word across, and one call of the kernel down.
pub const SIDE: usize = MOST_ROWS;
/// From a tile to each of its neighbours, row by row. Entry `7 - n` leads back from entry `n`.
pub const DIRECTIONS: [(i64, i64); 8] =
    [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

pub type Rows = [u64; SIDE];

#[derive(Clone, Debug)]
pub struct Tile {
    /// The live cells in even and in odd generations. Still lifes and blinkers are thus right
    /// in both without any work.
    pub alive: [Rows; 2],
    pub fading: Fading,
    /// Counted in tiles.
    pub place: (i64, i64),
    /// In the order of [`DIRECTIONS`]; 0 where there is none.
    pub neighbours: [u32; 8],
    /// Whether the next step will compute it.
    pub awake: bool,
    /// Whether it must be computed once more even if nothing seems to change, because the
    /// generation before does not follow from the rule and the live cells alone.
    pub disturbed: bool,
}

impl Tile {
    pub fn new(place: (i64, i64), rule: &Rule) -> Self {
        Self {
            alive: [[0; SIDE]; 2],
            fading: Fading::new(rule, SIDE),
            place,
            neighbours: [0; 8],
            awake: false,
            disturbed: false,
        }
    }

    /// Bytes that one takes, with its entry in the index.
    pub fn bytes(rule: &Rule) -> usize {
        size_of::<Self>() + Fading::depth(rule) * size_of::<Rows>() + 64
    }

    pub fn area(&self) -> Rect {
        let side = SIDE as u32;
        Rect::new(self.place.0 * 64, self.place.1 * 64, Size { width: side, height: side })
    }

    /// One row of a layer, when `phase` is that of the present generation.
    #[inline]
    pub fn row(&self, layer: Layer, phase: usize, row: usize) -> u64 {
        match layer {
            Layer::Alive => self.alive[phase][row],
            Layer::Earlier => self.alive[phase ^ 1][row],
            Layer::Occupied => self.alive[phase][row] | self.fading.cells(row),
            Layer::FadingDigit(digit) => self.fading.digit(row, digit),
        }
    }

    pub fn state(&self, phase: usize, column: u32, row: usize) -> u8 {
        match self.alive[phase][row] >> column & 1 {
            1 => 1,
            _ => self.fading.state(row, column),
        }
    }

    /// Whether it could be forgotten with no effect.
    pub fn is_idle(&self) -> bool {
        !self.awake && self.alive == [[0; SIDE]; 2]
    }
}

/// Where cells of a tile changed: in which columns of any row, of the top and of the bottom.
#[derive(Clone, Copy)]
pub struct Change {
    pub columns: u64,
    pub top: u64,
    pub bottom: u64,
}

impl Change {
    #[inline]
    pub fn between(old: &Rows, new: &Rows) -> Self {
        let columns = old.iter().zip(new).fold(0, |columns, (old, new)| columns | old ^ new);
        Self { columns, top: old[0] ^ new[0], bottom: old[SIDE - 1] ^ new[SIDE - 1] }
    }

    pub fn in_row(row: usize, columns: u64) -> Self {
        let if_row = |edge| if row == edge { columns } else { 0 };
        Self { columns, top: if_row(0), bottom: if_row(SIDE - 1) }
    }

    /// A bit for each of the [`DIRECTIONS`] in which a neighbour is touched.
    #[inline]
    pub fn reaches(self) -> u64 {
        let along = |row: u64| row & 1 | u64::from(row != 0) << 1 | row >> 63 << 2;
        along(self.top)
            | (self.columns & 1) << 3
            | self.columns >> 63 << 4
            | along(self.bottom) << 5
    }
}
