//! Golly's bounded grids, which follow a rule after a colon.

use super::PatternError;
use crate::life::{Edges, Orientation, Size};
use crate::text::printable;

/// The size and the edges of a bounded world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Bounds {
    /// Columns and rows.
    pub size: Size,
    /// What lies beyond them.
    pub edges: Edges,
}

impl Bounds {
    /// Reads what follows the colon, such as `T64,32`. With no side bounded, there is no grid.
    pub(super) fn parse(suffix: &str) -> Result<Option<Self>, PatternError> {
        let refusal = |kind| PatternError::UnsupportedGrid { suffix: printable(suffix), kind };
        let unknown = || refusal("of an unknown kind");
        let text: String = suffix.split_whitespace().collect::<String>().to_ascii_uppercase();
        let (letter, sides) = text.split_at_checked(1).ok_or_else(unknown)?;
        let (width, height) = sides.split_once(',').unwrap_or((sides, sides));
        let edges = match letter {
            "T" if sides.contains(['+', '-']) => return Err(refusal("a shifted torus")),
            "K" if sides.contains(['+', '-']) => return Err(refusal("a shifted Klein bottle")),
            "C" => return Err(refusal("a cross-surface")),
            "S" => return Err(refusal("a sphere")),
            "T" => Edges::Wrap,
            "P" => Edges::Dead,
            "K" if width.ends_with('*') => Edges::Klein,
            "K" => Edges::KleinSides,
            _ => return Err(unknown()),
        };
        let side = |side: &str| side.trim_end_matches('*').parse().map_err(|_| unknown());
        match (side(width)?, side(height)?, edges) {
            (0, 0, Edges::Wrap | Edges::Dead) => Ok(None),
            (0, _, Edges::Wrap) | (_, 0, Edges::Wrap) => Err(refusal("an infinite cylinder")),
            (0, _, _) | (_, 0, _) => Err(refusal("an infinite strip")),
            (width, height, _) => Ok(Some(Self { size: Size { width, height }, edges })),
        }
    }

    /// The colon and what follows it.
    pub(super) fn suffix(self) -> String {
        let Size { width, height } = self.size;
        match self.edges {
            Edges::Wrap => format!(":T{width},{height}"),
            Edges::Dead => format!(":P{width},{height}"),
            Edges::Klein => format!(":K{width}*,{height}"),
            Edges::KleinSides => format!(":K{width},{height}*"),
            Edges::Infinite => String::new(),
        }
    }

    pub(super) fn oriented(self, orientation: Orientation) -> Self {
        let edges = match (self.edges, orientation.quarter_turns % 2) {
            (Edges::Klein, 1) => Edges::KleinSides,
            (Edges::KleinSides, 1) => Edges::Klein,
            (edges, _) => edges,
        };
        Self { size: orientation.resize(self.size), edges }
    }
}
