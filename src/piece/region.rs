//! The part of the board that a track hears.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use crate::text::Invalid;

/// A rectangle of cells, counted from the top left of the board. It is never empty.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Region {
    pub left: u32,
    pub top: u32,
    pub width: u32,
    pub height: u32,
}

impl Region {
    pub fn contains(&self, x: u32, y: u32) -> bool {
        (self.left..self.left + self.width).contains(&x)
            && (self.top..self.top + self.height).contains(&y)
    }

    /// The row, from the bottom of the region, of a `y` that is in it.
    pub fn row_of(&self, y: u32) -> u32 {
        self.top + self.height - 1 - y
    }

    /// The board's `y` of a row counted from the bottom of the region.
    pub fn y_of(&self, row: u32) -> u32 {
        self.top + self.height - 1 - row
    }
}

/// Some columns or rows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// From 1, with both ends: `5-12`.
    Cells(u32, u32),
    /// Shares of the board, which suit any size: `50-100%`.
    Percent(u32, u32),
}

impl Extent {
    /// The cells, from 0, along a side of `length`. `None` if they are not all on it.
    pub fn along(self, length: u32) -> Option<Range<u32>> {
        match self {
            Self::Cells(first, last) => (last <= length).then_some(first - 1..last),
            Self::Percent(from, to) => {
                let cell = |percent: u32| (length * percent + 50) / 100;
                let first = cell(from).min(length.checked_sub(1)?);
                Some(first..cell(to).max(first + 1))
            }
        }
    }
}

impl FromStr for Extent {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let numbers = text.trim().replace('%', "");
        let (first, last) = (numbers.split_once(['-', '–']))
            .or(numbers.split_once(' '))
            .unwrap_or((&numbers, &numbers));
        match (first.trim().parse(), last.trim().parse(), text.contains('%')) {
            (Ok(first @ 1..), Ok(last), false) if first <= last => Ok(Self::Cells(first, last)),
            (Ok(from), Ok(to @ ..=100), true) if from < to => Ok(Self::Percent(from, to)),
            _ => Err(Invalid::is_not(text, "a range from 1 such as \"5-12\", \"50-100%\" or all")),
        }
    }
}

impl fmt::Display for Extent {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Cells(first, last) => write!(out, "{first}-{last}"),
            Self::Percent(from, to) => write!(out, "{from}-{to}%"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Extent;

    #[test]
    fn shares_suit_any_board_and_cells_do_not() {
        let along = |text: &str, length| text.parse::<Extent>().unwrap().along(length);
        assert_eq!(along("5-12", 16), Some(4..12));
        assert_eq!(along("3", 16), Some(2..3));
        assert_eq!(along("5-17", 16), None);
        assert_eq!(along("50%-100%", 16), Some(8..16));
        assert_eq!(along("75-100%", 1), Some(0..1));
        for text in ["0-4", "9-3", "50-101%", "x"] {
            assert!(text.parse::<Extent>().is_err(), "{text}");
        }
    }
}
