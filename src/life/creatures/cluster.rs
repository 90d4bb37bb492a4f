//! Groups cells that lie near one another, across joined edges too.

use crate::life::bitmap::{Bitmap, low_bits, set_bits};
use crate::life::geometry::Rect;
use crate::life::space::Grid;
use crate::life::{Edges, Size};

const ONE_CELL: Size = Size { width: 1, height: 1 };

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
            if !cells.get(x, y) || !wanted.contains(x.into(), y.into()) {
                continue;
            }
            let mut cluster = Self { cells: Vec::new() };
            cluster.take_span(grid, &mut cells, x.into(), x.into(), y.into());
            let mut visited = 0;
            while let Some(&member) = cluster.cells.get(visited) {
                cluster.take_around(grid, &mut cells, member, reach);
                visited += 1;
            }
            clusters.push(cluster);
        }
        clusters
    }

    /// Moves the cells within `reach` of a member out of `cells`.
    #[inline]
    fn take_around(&mut self, grid: &Grid, cells: &mut Bitmap, member: Member, reach: i64) {
        let (x, y) = member.unrolled;
        let square = Rect::new(member.x.into(), member.y.into(), ONE_CELL).grown(reach);
        // Most rows are empty by now, which is quick to see where no edge is crossed or upturned.
        let is_plain =
            Rect::new(0, 0, grid.size()).covers(square) && grid.edges() != Edges::KleinSides;
        let rows = match is_plain {
            true => cells.rows_with_cells(square),
            false => low_bits(2 * reach + 1),
        };
        for row in set_bits(rows) {
            self.take_row(grid, cells, x - reach, x + reach, y - reach + i64::from(row));
        }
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
            cells.set(x, y, false);
            let unrolled = (first + i64::from(x.abs_diff(start)), row);
            self.cells.push(Member { x, y, unrolled, state: grid.state(x, y) });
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
