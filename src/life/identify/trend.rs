//! Finds when the counts of a world fall into a rhythm that will last.

use crate::life::geometry::Rect;
use crate::life::space::Plane;

/// A rhythm must last at least this many generations.
const SHORTEST: usize = 128;
/// And at least this many of its periods.
const REPEATS: usize = 4;
/// And long enough for a glider, at this many generations a cell, to cross the whole pattern
/// and hit something.
const CROSSING: usize = 4;

/// The population of each generation, and the number of cells that changed on leaving it.
pub struct Trend {
    counts: Vec<[i64; 2]>,
    /// The longer side of the pattern at each generation that was examined.
    spans: Vec<(usize, usize)>,
    examine_at: usize,
}

impl Trend {
    pub fn new(extent: Rect) -> Self {
        Self { counts: Vec::new(), spans: vec![(0, span(extent))], examine_at: SHORTEST }
    }

    /// Notes a step from `population` to `plane`. Once the counts have long been periodic, apart
    /// from steady growth, gives the generation since which they are, and the period.
    pub fn record(&mut self, population: u64, plane: &Plane) -> Option<(usize, usize)> {
        self.counts.push([population as i64, plane.turnover() as i64]);
        let now = self.counts.len();
        if now < self.examine_at {
            return None;
        }
        self.examine_at = now + now / 8;
        let span_now = span(plane.extent()?);
        let is_spreading = self.spans.iter().all(|&(_, span)| span < span_now);
        self.spans.push((now, span_now));

        let changes = self.counts.windows(2).rev();
        let changes: Vec<_> = changes.map(|pair| [0, 1].map(|n| pair[1][n] - pair[0][n])).collect();
        let (length, period) = longest_periodic_start(&changes)?;
        let onset = changes.len() - length;
        let &(_, span_then) = self.spans.iter().find(|&&(generation, _)| generation >= onset)?;
        // Periodic from the start and going nowhere, it is an oscillator that has yet to return.
        let is_certain = length >= SHORTEST + CROSSING * span_then && (onset > 0 || is_spreading);
        is_certain.then_some((onset, period))
    }
}

fn span(extent: Rect) -> usize {
    extent.size().width.max(extent.size().height) as usize
}

/// The length and shortest period of the longest start of `values` that has [`REPEATS`] periods.
///
/// This is the Z algorithm, which finds in linear time how far each shift of a sequence
/// matches the sequence itself.
fn longest_periodic_start<T: PartialEq>(values: &[T]) -> Option<(usize, usize)> {
    let mut matched = vec![0; values.len()];
    let (mut start, mut end) = (0, 0);
    let mut best: Option<(usize, usize)> = None;
    for shift in 1..values.len() {
        let known = if shift < end { matched[shift - start].min(end - shift) } else { 0 };
        let pairs = values[known..].iter().zip(&values[shift + known..]);
        matched[shift] = known + pairs.take_while(|(first, second)| first == second).count();
        let length = shift + matched[shift];
        if length > end {
            (start, end) = (shift, length);
        }
        if length >= REPEATS * shift && best.is_none_or(|(longest, _)| length > longest) {
            best = Some((length, shift));
        }
    }
    best
}
