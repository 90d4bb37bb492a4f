//! A square of the infinite plane.

use std::ops::Range;

use super::{Fading, Layer};
use crate::life::bitmap::low_bits;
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
    /// A bit for each row that the next step must compute; none while the tile sleeps.
    pub awake: u64,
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
            awake: 0,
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
        self.awake == 0 && self.alive == [[0; SIDE]; 2]
    }
}

/// The stretch of rows that covers those `awake`, in whole SIMD registers of four.
pub fn stretch(awake: u64) -> Range<usize> {
    awake.trailing_zeros() as usize & !3..SIDE - (awake.leading_zeros() as usize & !3)
}

/// Where cells of a tile changed: a bit for each row, and one for each column.
#[derive(Clone, Copy)]
pub struct Change {
    pub rows: u64,
    pub columns: u64,
}

impl Change {
    /// The box around the differences in a stretch of rows that starts at `top`, if there are any.
    #[inline]
    pub fn between(old: &[u64], new: &[u64], top: usize) -> Option<Self> {
        let differences = || old.iter().zip(new).map(|(old, new)| old ^ new);
        let first = top + differences().position(|cells| cells != 0)?;
        let last = top + differences().rposition(|cells| cells != 0)?;
        Some(Self {
            rows: low_bits(last as i64 + 1) & !low_bits(first as i64),
            columns: differences().fold(0, |columns, cells| columns | cells),
        })
    }

    /// The rows that it can affect in the tiles `dy` below its own.
    #[inline]
    pub fn rows_reached(self, dy: i64) -> u64 {
        match dy {
            ..0 => self.rows << 63,
            0 => self.rows << 1 | self.rows | self.rows >> 1,
            1.. => self.rows >> 63,
        }
    }

    /// A bit for each of the [`DIRECTIONS`] in which it can affect a neighbour.
    #[inline]
    pub fn reaches(self) -> u64 {
        let (west, east) = (self.columns & 1, self.columns >> 63);
        let along = west | 0b10 | east << 2;
        ((self.rows & 1) * along) | west << 3 | east << 4 | ((self.rows >> 63) * along) << 5
    }
}
