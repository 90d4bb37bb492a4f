//! Random starts.

use std::fmt;
use std::str::FromStr;

use super::Pattern;
use crate::life::limits::MAX_WORLD_SIDE;
use crate::life::{Size, SpellingError, stir};
use crate::text::{same_name, unknown_name};

/// How a soup repeats itself. Life keeps a symmetry for ever.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Symmetry {
    /// Not at all.
    #[default]
    None,
    /// The right half mirrors the left: a palindrome.
    Mirror,
    /// The lower half mirrors the upper: an inversion.
    Flip,
    /// Both of those.
    Both,
    /// It is the same after half a turn.
    HalfTurn,
    /// It is the same after a quarter turn.
    QuarterTurn,
    /// It mirrors across the diagonal from the top left.
    Diagonal,
    /// All of the above.
    Kaleidoscope,
}

impl Symmetry {
    /// The name of each kind.
    pub const NAMES: &[&str] = &[
        "none",
        "mirror",
        "flip",
        "both",
        "half-turn",
        "quarter-turn",
        "diagonal",
        "kaleidoscope",
    ];
    const ALL: [Self; 8] = [
        Self::None,
        Self::Mirror,
        Self::Flip,
        Self::Both,
        Self::HalfTurn,
        Self::QuarterTurn,
        Self::Diagonal,
        Self::Kaleidoscope,
    ];

    fn needs_square(self) -> bool {
        matches!(self, Self::QuarterTurn | Self::Diagonal | Self::Kaleidoscope)
    }

    /// The one cell that stands for all the images of this one.
    fn representative(self, x: u32, y: u32, size: Size) -> (u32, u32) {
        let (far_x, far_y) = (size.width - 1 - x, size.height - 1 - y);
        let (near_x, near_y) = (x.min(far_x), y.min(far_y));
        match self {
            Self::None => (x, y),
            Self::Mirror => (near_x, y),
            Self::Flip => (x, near_y),
            Self::Both => (near_x, near_y),
            Self::HalfTurn => (x, y).min((far_x, far_y)),
            Self::QuarterTurn => (x, y).min((far_y, x)).min((far_x, far_y)).min((y, far_x)),
            Self::Diagonal => (x, y).min((y, x)),
            Self::Kaleidoscope => (near_x, near_y).min((near_y, near_x)),
        }
    }
}

impl FromStr for Symmetry {
    type Err = SpellingError;

    fn from_str(text: &str) -> Result<Self, SpellingError> {
        let found = Self::NAMES.iter().position(|name| same_name(name, text));
        let found = found.map(|position| Self::ALL[position]);
        found.ok_or_else(|| SpellingError(unknown_name("symmetry", text, Self::NAMES)))
    }
}

impl fmt::Display for Symmetry {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(Self::NAMES[*self as usize])
    }
}

impl Pattern {
    /// Random cells, each alive with a chance of `density`, the same for a seed on every platform.
    ///
    /// Sides are cut to 4096, and `density` to between 0 and 1, with NaN as 0. A symmetry that
    /// needs a square fills the largest in the middle.
    #[doc(hidden)]
    pub fn soup(size: Size, density: f64, symmetry: Symmetry, seed: u64) -> Self {
        let [width, height] = [size.width, size.height].map(|side| side.min(MAX_WORLD_SIDE));
        let (size, side) = (Size { width, height }, width.min(height));
        let filled =
            if symmetry.needs_square() { Size { width: side, height: side } } else { size };
        let (left, top) = ((width - filled.width) / 2, (height - filled.height) / 2);
        let threshold = (density * (1u64 << 32) as f64) as u64;
        let is_alive = |&(x, y): &(u32, u32)| {
            let (x, y) = symmetry.representative(x, y, filled);
            stir(stir(0, seed), u64::from(y) << 32 | u64::from(x)) >> 32 < threshold
        };
        let cells = (0..filled.height).flat_map(|y| (0..filled.width).map(move |x| (x, y)));
        Self::new(size, cells.filter(is_alive).map(|(x, y)| (left + x, top + y, 1)).collect())
    }
}
