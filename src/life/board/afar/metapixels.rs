//! The OTCA metapixel: a square of Life that behaves as one cell of a Life-like rule.

use super::Factor;
use crate::life::{Pattern, Size};

/// Cells along its side.
pub const SIDE: i64 = 2048;
/// Generations of Life in one of its own.
pub const PERIOD: u64 = 35_328;
/// One that is off has about 23,000 live cells, and one that is on about 65,000.
pub const LEAST_LIT: f64 = 44_000.0;
const LEAST_POPULATION: u64 = 16_000;
/// Cells by which the corners of an array may stick out of its squares.
pub const OVERHANG: i64 = 8;

impl Pattern {
    /// The columns and rows of metapixels, if it has the measurements of an array of them.
    pub(crate) fn metapixels(&self) -> Option<Size> {
        let sides = [self.size().width, self.size().height].map(i64::from);
        let is_array = sides.iter().all(|side| *side >= SIDE && side % SIDE <= 2 * OVERHANG);
        (is_array && self.population() >= LEAST_POPULATION)
            .then(|| Factor::Times(SIDE.unsigned_abs()).blocks(self.size()))
    }
}
