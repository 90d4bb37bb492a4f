//! Sizes, rectangles, rotation and mirroring.

use std::fmt;
use std::str::FromStr;

use crate::text::printable;

/// What may stand between the sides of a size.
const BETWEEN: [char; 4] = ['x', 'X', '×', ','];

/// A size, a kind of edges or a symmetry is misspelt. The message says what would be right.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SpellingError(pub(super) String);

/// A width and a height in cells, written `16x16`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Size {
    /// Columns.
    pub width: u32,
    /// Rows.
    pub height: u32,
}

impl Size {
    /// Where the top-left cell of `inner` goes to centre it. Odd cells fall as they do in Golly.
    pub(crate) fn centre(self, inner: Size) -> (i32, i32) {
        let offset = |outer: u32, inner: u32| (outer / 2) as i32 - (inner / 2) as i32;
        (offset(self.width, inner.width), offset(self.height, inner.height))
    }

    /// With each side brought within 1 to `most`.
    pub(crate) fn within(self, most: u32) -> Self {
        Self { width: self.width.clamp(1, most), height: self.height.clamp(1, most) }
    }

    /// Whether `inner` is neither wider nor higher.
    pub(crate) fn holds(self, inner: Size) -> bool {
        inner.width <= self.width && inner.height <= self.height
    }
}

impl FromStr for Size {
    type Err = SpellingError;

    /// Reads `32x16`, or one number for a square.
    fn from_str(text: &str) -> Result<Self, SpellingError> {
        let (width, height) = text.split_once(BETWEEN).unwrap_or((text, text));
        match (width.trim().parse(), height.trim().parse()) {
            (Ok(width @ 1..), Ok(height @ 1..)) => Ok(Self { width, height }),
            _ => Err(SpellingError(format!(
                "`{}` is not a size; give a width and a height of at least 1, such as 32x16",
                printable(text)
            ))),
        }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}x{}", self.width, self.height)
    }
}

/// A size that may have layers too, written `16x16x8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dimensions {
    pub face: Size,
    pub depth: Option<u32>,
}

impl Dimensions {
    pub(crate) fn of([width, height, depth]: [u32; 3]) -> Self {
        Self { face: Size { width, height }, depth: Some(depth) }
    }

    /// Columns, rows and layers of a 3D world. Without a depth, that is its shorter side.
    pub(crate) fn sides(self) -> [u32; 3] {
        let Size { width, height } = self.face;
        [width, height, self.depth.unwrap_or(width.min(height))]
    }
}

impl From<Size> for Dimensions {
    fn from(face: Size) -> Self {
        Self { face, depth: None }
    }
}

impl FromStr for Dimensions {
    type Err = SpellingError;

    fn from_str(text: &str) -> Result<Self, SpellingError> {
        let layered = text.rsplit_once(BETWEEN).filter(|(face, _)| face.contains(BETWEEN));
        match layered.map(|(face, depth)| (face.parse(), depth.trim().parse())) {
            Some((Ok(face), Ok(depth @ 1..))) => Ok(Self { face, depth: Some(depth) }),
            _ => text.parse::<Size>().map(Self::from),
        }
    }
}

impl fmt::Display for Dimensions {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.face)?;
        self.depth.map_or(Ok(()), |depth| write!(formatter, "x{depth}"))
    }
}

/// One of the eight ways to lay a pattern down: mirrored first, then turned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Orientation {
    /// Right angles, clockwise.
    pub quarter_turns: u8,
    /// Whether left and right change places.
    pub mirrored: bool,
}

impl Orientation {
    pub const CLOCKWISE: Self = Self { quarter_turns: 1, mirrored: false };
    /// Left and right change places.
    pub const MIRRORED: Self = Self { quarter_turns: 0, mirrored: true };
    /// Top and bottom change places.
    pub const FLIPPED: Self = Self { quarter_turns: 2, mirrored: true };

    /// The size that a box has afterwards.
    pub(crate) fn resize(self, size: Size) -> Size {
        match self.quarter_turns % 2 {
            0 => size,
            _ => Size { width: size.height, height: size.width },
        }
    }

    /// Where a cell of a box of `size` goes, counted from the top left before and after.
    pub(super) fn apply(self, x: i64, y: i64, size: Size) -> (i64, i64) {
        let (last_x, last_y) = (i64::from(size.width) - 1, i64::from(size.height) - 1);
        let x = if self.mirrored { last_x - x } else { x };
        match self.quarter_turns % 4 {
            0 => (x, y),
            1 => (last_y - y, x),
            2 => (last_x - x, last_y - y),
            _ => (y, last_x - x),
        }
    }
}

/// A rectangle of cells. `right` and `bottom` lie just outside it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Rect {
    pub left: i64,
    pub top: i64,
    pub right: i64,
    pub bottom: i64,
}

impl Rect {
    pub fn new(left: i64, top: i64, size: Size) -> Self {
        let (right, bottom) = (left + i64::from(size.width), top + i64::from(size.height));
        Self { left, top, right, bottom }
    }

    /// Placed as [`Size::centre`] would place it in a box with this middle.
    pub fn about((x, y): (i64, i64), size: Size) -> Self {
        Self::new(x - i64::from(size.width / 2), y - i64::from(size.height / 2), size)
    }

    /// The squares of 2^`level` that it touches.
    pub fn in_squares(self, level: u32) -> Self {
        let [right, bottom] = [self.right, self.bottom].map(|end| ((end - 1) >> level) + 1);
        Self { left: self.left >> level, top: self.top >> level, right, bottom }
    }

    /// The smallest rectangle that holds all of `cells`, if there are any.
    pub fn around(cells: impl IntoIterator<Item = (i64, i64)>) -> Option<Self> {
        let single = |(x, y)| Self { left: x, top: y, right: x + 1, bottom: y + 1 };
        cells.into_iter().map(single).reduce(Self::union)
    }

    /// Sides too long for a `Size` are cut to the longest that is not.
    pub fn size(self) -> Size {
        let side = |length: i64| length.clamp(0, u32::MAX.into()) as u32;
        Size { width: side(self.right - self.left), height: side(self.bottom - self.top) }
    }

    /// Whether a `Size` can hold its sides.
    pub fn has_size(self) -> bool {
        Self::new(self.left, self.top, self.size()) == self
    }

    pub fn moved(self, dx: i64, dy: i64) -> Self {
        let Self { left, top, right, bottom } = self;
        Self { left: left + dx, top: top + dy, right: right + dx, bottom: bottom + dy }
    }

    pub fn grown(self, by: i64) -> Self {
        let Self { left, top, right, bottom } = self;
        Self { left: left - by, top: top - by, right: right + by, bottom: bottom + by }
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    pub fn contains(self, x: i64, y: i64) -> bool {
        (self.left..self.right).contains(&x) && (self.top..self.bottom).contains(&y)
    }

    pub fn covers(self, other: Self) -> bool {
        self.union(other) == self
    }
}
