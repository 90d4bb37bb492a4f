//! Groups cells that lie near one another, across joined edges too.

use crate::life::bitmap::{Bitmap, low_bits, set_bits};
use crate::life::geometry::Rect;
use crate::life::space::Grid;
use crate::life::{Edges, Size};

const ONE_CELL: Size = Size { width: 1, height: 1 };
/// Most clusters have no more, and so are allocated once.
const USUAL_CELLS: usize = 16;

/// A cell that is alive or fading.
#[derive(Clone, Copy)]
pub struct Member {
    pub x: u32,
    pub y: u32,
    /// Where it lies when the edges are unrolled, so that the cluster is in one piece.
    pub unrolled: (i64, i64),
    pub state: u8,
}

pub struct Cluster {
    pub cells: Vec<Member>,
}

impl Cluster {
    /// Splits `cells` into groups that are more than `reach` apart, and gives those that have a
    /// cell in `wanted`.
    pub fn all(grid: &Grid, mut cells: Bitmap, reach: i64, wanted: Rect) -> Vec<Self> {
        let mut clusters = Vec::new();
        for (x, y) in cells.clone().ones() {
            if cells.get(x, y) && wanted.contains(x.into(), y.into()) {
                clusters.extend(Self::around((x, y), grid, &mut cells, reach, |_| true).ok());
            }
        }
        clusters
    }

    /// Moves the group of one of `cells` out of them. At a member that is not `admitted` it stops,
    /// and the error is what it had moved by then.
    pub fn around(
        (x, y): (u32, u32),
        grid: &Grid,
        cells: &mut Bitmap,
        reach: i64,
        mut admitted: impl FnMut(&Member) -> bool,
    ) -> Result<Self, Self> {
        let mut cluster = Self { cells: Vec::with_capacity(USUAL_CELLS) };
        cluster.take(grid, cells, (x, y), (x.into(), y.into()));
        let (mut visited, mut checked) = (0, 0);
        while let Some(&member) = cluster.cells.get(visited) {
            cluster.take_around(grid, cells, member, reach);
            if !cluster.cells[checked..].iter().all(&mut admitted) {
                return Err(cluster);
            }
            (visited, checked) = (visited + 1, cluster.cells.len());
        }
        Ok(cluster)
    }

    /// Moves the cells within `reach` of a member out of `cells`, row by row.
    #[inline]
    fn take_around(&mut self, grid: &Grid, cells: &mut Bitmap, member: Member, reach: i64) {
        let (x, y) = member.unrolled;
        let square = Rect::new(member.x.into(), member.y.into(), ONE_CELL).grown(reach);
        let is_plain = Rect::new(0, 0, grid.size()).covers(square)
            && (!matches!(grid.edges(), Edges::Klein | Edges::KleinSides)
                || member.unrolled == (member.x.into(), member.y.into()));
        if !is_plain {
            return (y - reach..=y + reach)
                .for_each(|row| self.take_row(grid, cells, x - reach, x + reach, row));
        }
        // No edge is crossed or upturned, so whole rows of the square can be read at once.
        let (left, top) = (square.left as u32, square.top as u32);
        let mut take = |cells: &mut Bitmap, across: u32, down: u32| {
            let unrolled = (x - reach + i64::from(across), y - reach + i64::from(down));
            self.take(grid, cells, (left + across, top + down), unrolled);
        };
        if reach == 2 {
            let square = cells.small_square(left, top);
            return set_bits(square).for_each(|bit| take(cells, bit % 8, bit / 8));
        }
        for down in set_bits(cells.rows_with_cells(square)) {
            let row = cells.row(left, top + down) & low_bits(2 * reach + 1);
            set_bits(row).for_each(|across| take(cells, across, down));
        }
    }

    #[inline(always)]
    fn take(&mut self, grid: &Grid, cells: &mut Bitmap, (x, y): (u32, u32), unrolled: (i64, i64)) {
        cells.set(x, y, false);
        let state = if grid.rule().states() == 2 { 1 } else { grid.state(x, y) };
        self.cells.push(Member { x, y, unrolled, state });
    }

    /// Moves the cells from `first` to `last` of an unrolled row out of `cells`.
    #[inline]
    fn take_row(&mut self, grid: &Grid, cells: &mut Bitmap, mut first: i64, last: i64, y: i64) {
        let width = i64::from(grid.size().width);
        while first <= last {
            let edge =
                if (0..width).contains(&first) { 0 } else { first.div_euclid(width) * width };
            let end = last.min(edge + width - 1);
            self.take_span(grid, cells, first, end, y);
            first = end + 1;
        }
    }

    /// As [`Self::take_row`], for a span that crosses no edge. A twist may have reversed it.
    #[inline]
    fn take_span(&mut self, grid: &Grid, cells: &mut Bitmap, first: i64, last: i64, row: i64) {
        let resolve = |x| grid.edges().resolve(x, row, grid.size());
        let Some(((start, y), (end, _))) = resolve(first).zip(resolve(last)) else { return };
        let left = start.min(end);
        for x in set_bits(cells.row(left, y) & low_bits(last - first + 1)).map(|bit| left + bit) {
            self.take(grid, cells, (x, y), (first + i64::from(x.abs_diff(start)), row));
        }
    }

    /// Whether any of its cells is among `cells`.
    pub fn touches(&self, cells: &Bitmap) -> bool {
        self.cells.iter().any(|cell| cells.get(cell.x, cell.y))
    }

    pub fn live_cells(&self) -> impl Iterator<Item = &Member> {
        self.cells.iter().filter(|cell| cell.state == 1)
    }
}
