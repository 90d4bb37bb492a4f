//! A rectangle of bits.

use std::hash::{Hash, Hasher};

use super::geometry::Rect;
use super::simd::vectorised;
use super::{Edges, Size};

/// One bit a cell, in upright strips 64 cells wide, the lowest bit leftmost.
///
/// The rows of a strip are adjacent in memory, so that a loop down it runs in SIMD lanes
/// however narrow the bitmap is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Bitmap {
    size: Size,
    words: Vec<u64>,
}

impl Bitmap {
    pub fn new(size: Size) -> Self {
        Self { size, words: vec![0; size.width.div_ceil(64) as usize * size.height as usize] }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn words(&self) -> &[u64] {
        &self.words
    }

    /// Whoever writes here keeps the bits beyond the width clear, or calls [`Self::trim`].
    pub fn words_mut(&mut self) -> &mut [u64] {
        &mut self.words
    }

    pub fn strips(&self) -> impl Iterator<Item = &[u64]> {
        self.words.chunks_exact(self.size.height.max(1) as usize)
    }

    pub fn strips_mut(&mut self) -> impl DoubleEndedIterator<Item = &mut [u64]> {
        self.words.chunks_exact_mut(self.size.height.max(1) as usize)
    }

    /// The word that holds a cell.
    #[inline]
    pub fn index(&self, x: u32, y: u32) -> usize {
        (x / 64) as usize * self.size.height as usize + y as usize
    }

    /// False outside.
    #[inline]
    pub fn get(&self, x: u32, y: u32) -> bool {
        x < self.size.width
            && y < self.size.height
            && self.words[self.index(x, y)] >> (x % 64) & 1 == 1
    }

    /// The cell must lie inside.
    #[inline]
    pub fn set(&mut self, x: u32, y: u32, on: bool) {
        let index = self.index(x, y);
        self.words[index] = self.words[index] & !(1 << (x % 64)) | u64::from(on) << (x % 64);
    }

    /// The 64 cells from one inside the bitmap rightwards.
    #[inline]
    pub fn row(&self, x: u32, y: u32) -> u64 {
        let index = self.index(x, y);
        let next = self.words.get(index + self.size.height as usize);
        spliced(self.words[index], next.copied().unwrap_or(0), x % 64)
    }

    /// The five by five cells from one that far inside, a byte for each row.
    #[inline]
    pub fn small_square(&self, left: u32, top: u32) -> u64 {
        let in_strip = |x: u32, place: &dyn Fn(u64) -> u64| {
            let rows = self.words[self.index(x, top)..][..5].iter().enumerate();
            rows.fold(0, |square, (row, word)| square | (place(*word) & 0b1_1111) << (8 * row))
        };
        let (offset, own) = (left % 64, in_strip(left, &|word| word >> (left % 64)));
        if offset < 60 { own } else { own | in_strip(left + 64, &|word| word << (64 - offset)) }
    }

    /// A bit for each row of `area` that has a cell set. It lies inside, and is at most 64 square.
    #[inline]
    pub fn rows_with_cells(&self, area: Rect) -> u64 {
        let (left, top, height) = (area.left as u32, area.top as u32, area.size().height as usize);
        let in_strip = |x: u32, columns: u64| {
            let rows = self.words[self.index(x, top)..][..height].iter().enumerate();
            rows.fold(0, |found, (row, word)| found | u64::from(word & columns != 0) << row)
        };
        let columns = u128::from(low_bits(area.right - area.left)) << (left % 64);
        match (columns >> 64) as u64 {
            0 => in_strip(left, columns as u64),
            beyond => in_strip(left, columns as u64) | in_strip(left + 64, beyond),
        }
    }

    /// Clears the bits of the last strip that lie beyond the width.
    pub fn trim(&mut self) {
        let kept = low_bits(i64::from(self.size.width.wrapping_sub(1) % 64) + 1);
        self.strips_mut().next_back().into_iter().flatten().for_each(|word| *word &= kept);
    }

    /// Combines each word with that of a bitmap of the same size.
    pub fn combined(mut self, other: &Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        let pairs = self.words.iter_mut().zip(&other.words);
        pairs.for_each(|(word, other)| *word = combine(*word, *other));
        self
    }

    /// A copy with the cells moved right and down. Those that leave it are lost.
    pub fn moved(&self, dx: i64, dy: i64) -> Self {
        let mut moved = Self::new(self.size);
        let place = |(x, y)| Edges::Dead.resolve(i64::from(x) + dx, i64::from(y) + dy, self.size);
        self.ones().filter_map(place).for_each(|(x, y)| moved.set(x, y, true));
        moved
    }

    pub fn count(&self) -> u32 {
        count_bits(&self.words)
    }

    /// The cells in which it differs from a bitmap of the same size.
    pub fn count_differences(&self, other: &Self) -> u32 {
        let differences = self.words.iter().zip(&other.words).map(|(own, other)| own ^ other);
        vectorised(
            #[inline(always)]
            || differences.fold(0, |sum: u32, word| sum.wrapping_add(word.count_ones())),
        )
    }

    /// A copy of an area that lies inside.
    pub fn part(&self, area: Rect) -> Self {
        let mut part = Self::new(area.size());
        for (rows, x) in part.strips_mut().zip((area.left as u32..).step_by(64)) {
            let first = self.index(x, area.top as u32);
            let left = &self.words[first..];
            // Past the last strip any words serve, since what they give is trimmed.
            let right = left.get(self.size.height as usize..).filter(|it| !it.is_empty());
            for ((row, left), right) in rows.iter_mut().zip(left).zip(right.unwrap_or(left)) {
                *row = spliced(*left, *right, x % 64);
            }
        }
        part.trim();
        part
    }

    /// The cells that are set, strip by strip.
    pub fn ones(&self) -> impl Iterator<Item = (u32, u32)> {
        self.strips().zip(0..).flat_map(|(rows, strip): (_, u32)| {
            let rows = rows.iter().zip(0..);
            rows.flat_map(move |(&word, y)| set_bits(word).map(move |x| (strip * 64 + x, y)))
        })
    }
}

impl Hash for Bitmap {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.words.iter().for_each(|&word| hasher.write_u64(word));
    }
}

/// The 64 cells that start `offset` cells into `left` and run on into `right`.
#[inline]
pub(super) fn spliced(left: u64, right: u64, offset: u32) -> u64 {
    left >> offset | right << 1 << (63 - offset)
}

/// A word with its lowest `count` bits set; none below 0 and all above 64.
#[inline]
pub(super) fn low_bits(count: i64) -> u64 {
    if count >= 64 { u64::MAX } else { (1 << count.max(0)) - 1 }
}

/// The positions of the set bits, lowest first.
#[inline]
pub(super) fn set_bits(mut word: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros());
        word &= word.wrapping_sub(1);
        lowest
    })
}

pub(super) fn count_bits(words: &[u64]) -> u32 {
    vectorised(
        #[inline(always)]
        || words.iter().fold(0, |sum: u32, word| sum.wrapping_add(word.count_ones())),
    )
}

/// The smallest rectangle around the cells of a strip whose first cell is at `left`, `top`.
pub(super) fn strip_extent(rows: &[u64], left: i64, top: i64) -> Option<Rect> {
    let columns = rows.iter().fold(0, |all, row| all | row);
    Some(Rect {
        top: top + rows.iter().position(|&row| row != 0)? as i64,
        bottom: top + rows.iter().rposition(|&row| row != 0)? as i64 + 1,
        left: left + i64::from(columns.trailing_zeros()),
        right: left + 64 - i64::from(columns.leading_zeros()),
    })
}
