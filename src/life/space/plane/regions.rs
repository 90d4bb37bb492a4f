//! Reads, counts and erases many cells of the plane at once.

use super::Plane;
use crate::life::bitmap::{Bitmap, count_bits, low_bits, set_bits, spliced, strip_extent};
use crate::life::geometry::Rect;
use crate::life::space::Layer;
use crate::life::space::tile::{Rows, SIDE, Tile};

impl Plane {
    /// One layer of an area.
    pub fn view(&self, area: Rect, layer: Layer) -> Bitmap {
        let mut view = Bitmap::new(area.size());
        for (mut rows, x) in view.strips_mut().zip((area.left..).step_by(64)) {
            let mut y = area.top;
            while !rows.is_empty() {
                let first = y as usize % SIDE;
                let (these, rest) = rows.split_at_mut(rows.len().min(SIDE - first));
                let [left, right] =
                    [0, 1].map(|dx| &self.tiles[self.find(((x >> 6) + dx, y >> 6))]);
                for (word, row) in these.iter_mut().zip(first..) {
                    let [left, right] = [left, right].map(|tile| tile.row(layer, self.phase, row));
                    *word = spliced(left, right, x as u32 % 64);
                }
                (y, rows) = (y + these.len() as i64, rest);
            }
        }
        view.trim();
        view
    }

    fn occupied(&self, tile: &Tile) -> Rows {
        match self.rule.states() {
            2 => tile.alive[self.phase],
            _ => std::array::from_fn(|row| tile.row(Layer::Occupied, self.phase, row)),
        }
    }

    /// Cells that are alive or fading.
    pub fn population(&self) -> u64 {
        self.tiles.iter().map(|tile| u64::from(count_bits(&self.occupied(tile)))).sum()
    }

    /// Cells that were born or died in the last step.
    pub fn turnover(&self) -> u64 {
        let changed = |tile: &Tile| -> Rows {
            std::array::from_fn(|row| tile.alive[0][row] ^ tile.alive[1][row])
        };
        self.tiles.iter().map(|tile| u64::from(count_bits(&changed(tile)))).sum()
    }

    /// The smallest rectangle around the cells that are alive or fading.
    pub fn extent(&self) -> Option<Rect> {
        let extent =
            |tile: &Tile| strip_extent(&self.occupied(tile), tile.area().left, tile.area().top);
        self.tiles.iter().filter_map(extent).reduce(Rect::union)
    }

    /// Each cell that is alive or fading, with its state.
    pub fn cells(&self) -> impl Iterator<Item = (i64, i64, u8)> {
        self.tiles.iter().flat_map(move |tile| {
            let area = tile.area();
            (0..SIDE).flat_map(move |row| {
                set_bits(tile.row(Layer::Occupied, self.phase, row)).map(move |column| {
                    let state = tile.state(self.phase, column, row);
                    (area.left + i64::from(column), area.top + row as i64, state)
                })
            })
        })
    }

    /// The rows that have cells in none of the `kept` areas: where each starts, and those cells.
    pub fn rows_outside(&self, kept: &[Rect]) -> Vec<(i64, i64, u64)> {
        let mut found = Vec::new();
        for tile in &self.tiles[1..] {
            let area = tile.area();
            if kept.iter().any(|kept| kept.covers(area)) {
                continue;
            }
            for (cells, y) in self.occupied(tile).into_iter().zip(area.top..) {
                let crossing = kept.iter().filter(|kept| (kept.top..kept.bottom).contains(&y));
                let outside = crossing.fold(cells, |cells, kept| {
                    cells & (low_bits(kept.left - area.left) | !low_bits(kept.right - area.left))
                });
                if outside != 0 {
                    found.push((area.left, y, outside));
                }
            }
        }
        found
    }

    /// Kills the cells of a row that [`Self::rows_outside`] gave.
    pub fn erase_row(&mut self, (left, y, cells): (i64, i64, u64)) {
        self.set_in_row(self.find((left >> 6, y >> 6)), y as usize % SIDE, cells, 0);
    }
}
