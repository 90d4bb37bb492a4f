//! What a piece asks of a board that looks at its world from afar.

use std::fmt;
use std::str::FromStr;

use crate::life::{Edges, Rule, Size, SpellingError};
use crate::text::{printable, same_name};

/// A zoom, which is cells of the world along the side of one cell of the board, or a stride, which
/// is generations in one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Factor {
    /// The zoom that shows the whole pattern, or the stride that suits the zoom.
    Fit,
    Times(u64),
}

impl Factor {
    pub const ONE: Self = Self::Times(1);
    /// It keeps every place and generation far from overflow.
    pub(super) const MOST: u64 = 1 << 40;

    /// The number, or 1 for what has yet to be fitted.
    pub fn times(self) -> u64 {
        if let Self::Times(times) = self { times } else { 1 }
    }

    /// So many powers of two above `times`, or below.
    pub fn stepped(times: u64, steps: i32) -> Self {
        let from = if steps < 0 { times.next_power_of_two() } else { times.max(1) }.ilog2();
        let power = 1 << from.saturating_add_signed(steps).min(Self::MOST.ilog2());
        Self::Times(if steps == 0 { times } else { power })
    }

    /// The cells of a board that a box of the world covers. A sliver left over counts for none.
    pub fn blocks(self, size: Size) -> Size {
        let zoom = self.times();
        let blocks = |side: u32| u64::from(side).saturating_sub(zoom / 64).div_ceil(zoom);
        Size { width: blocks(size.width) as u32, height: blocks(size.height) as u32 }
    }

    /// The box of the world that a board covers, with sides cut to the longest that there are.
    pub fn covered(self, size: Size) -> Size {
        let cells = |side: u32| u32::try_from(u64::from(side).saturating_mul(self.times()));
        let [width, height] = [size.width, size.height].map(|side| cells(side).unwrap_or(u32::MAX));
        Size { width, height }
    }
}

impl FromStr for Factor {
    type Err = SpellingError;

    fn from_str(text: &str) -> Result<Self, SpellingError> {
        match text.trim().parse() {
            Ok(times @ 1..=Self::MOST) => Ok(Self::Times(times)),
            _ if same_name(text, "fit") => Ok(Self::Fit),
            _ => Err(SpellingError(format!(
                "`{}` is not fit, auto, or a whole number from 1 to {}",
                printable(text),
                Self::MOST
            ))),
        }
    }
}

impl fmt::Display for Factor {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fit => formatter.pad("fit"),
            Self::Times(times) => times.fmt(formatter),
        }
    }
}

/// A world, and how a board looks at it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sight {
    /// The board's.
    pub size: Size,
    /// The world's, if it is bounded.
    pub grid: Size,
    pub rule: Rule,
    pub edges: Edges,
    pub zoom: Factor,
    pub stride: Factor,
    pub follow: bool,
}

impl Sight {
    /// Whether HashLife can run the world.
    pub fn can_leap(&self) -> bool {
        self.edges == Edges::Infinite && self.rule.states() == 2
    }

    /// The box in which first cells are placed: a bounded world, or what the board covers.
    pub fn frame(&self) -> Size {
        if self.edges == Edges::Infinite { self.zoom.covered(self.size) } else { self.grid }
    }
}
