//! What lies beyond the last row and column.

use std::fmt;
use std::str::FromStr;

use super::{Size, SpellingError};
use crate::text::{same_name, unknown_name};

/// What lies beyond the edges of a world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Edges {
    /// The opposite edge: a torus.
    #[default]
    Wrap,
    /// Cells that are always dead.
    Dead,
    /// More of the same: the infinite plane.
    Infinite,
    /// A Klein bottle: as `Wrap`, but crossing the top or bottom swaps left and right.
    Klein,
    /// A Klein bottle: as `Wrap`, but crossing a side swaps up and down.
    KleinSides,
}

impl Edges {
    /// The name of each kind.
    #[doc(hidden)]
    pub const NAMES: &[&str] = &["wrap", "dead", "infinite", "klein", "klein-sides"];
    const ALL: [Self; 5] = [Self::Wrap, Self::Dead, Self::Infinite, Self::Klein, Self::KleinSides];

    /// Whether what leaves by one edge returns by another.
    pub(crate) fn are_joined(self) -> bool {
        !matches!(self, Self::Dead | Self::Infinite)
    }

    /// The cell of a rectangle of `size` that a position stands for, if any.
    #[inline]
    pub(crate) fn resolve(self, x: i64, y: i64, size: Size) -> Option<(u32, u32)> {
        let (width, height) = (i64::from(size.width), i64::from(size.height));
        if (0..width).contains(&x) && (0..height).contains(&y) {
            return Some((x as u32, y as u32));
        }
        if !self.are_joined() {
            return None;
        }
        let (mut column, mut row) = (x.checked_rem_euclid(width)?, y.checked_rem_euclid(height)?);
        match self {
            Self::Klein if y.div_euclid(height) % 2 != 0 => column = width - 1 - column,
            Self::KleinSides if x.div_euclid(width) % 2 != 0 => row = height - 1 - row,
            _ => {}
        }
        Some((column as u32, row as u32))
    }
}

impl FromStr for Edges {
    type Err = SpellingError;

    fn from_str(text: &str) -> Result<Self, SpellingError> {
        let named = Self::NAMES.iter().copied().zip(Self::ALL);
        let mut named = named.chain([("torus", Self::Wrap), ("klein-bottle", Self::Klein)]);
        let found = named.find(|(name, _)| same_name(name, text)).map(|(_, edges)| edges);
        found.ok_or_else(|| SpellingError(unknown_name("kind of edges", text, Self::NAMES)))
    }
}

impl fmt::Display for Edges {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(Self::NAMES[*self as usize])
    }
}
