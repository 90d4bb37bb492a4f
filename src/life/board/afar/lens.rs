//! Which block of the world each cell of a board stands for.

use super::Factor;
use crate::life::Size;
use crate::life::geometry::Rect;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lens {
    /// The world's cell at the board's top left.
    pub corner: (i64, i64),
    /// A place at which blocks meet at any zoom, so that they keep to a machine's own grid.
    pub anchor: (i64, i64),
    /// The side of a block.
    pub zoom: i64,
    pub size: Size,
}

impl Lens {
    /// With a box in its middle, whose top left corner becomes the anchor.
    pub fn on(area: Rect, zoom: Factor, size: Size) -> Self {
        let (left, top) = size.centre(zoom.blocks(area.size()));
        let (anchor, zoom) = ((area.left, area.top), zoom.times() as i64);
        Self { corner: anchor, anchor, zoom, size }.panned(-i64::from(left), -i64::from(top))
    }

    /// The cells of the world that it shows.
    pub fn area(self) -> Rect {
        let ((left, top), (right, bottom)) =
            (self.corner, self.place_of(self.size.width.into(), self.size.height.into()));
        Rect { left, top, right, bottom }
    }

    /// The top left of a block.
    pub fn place_of(self, x: i64, y: i64) -> (i64, i64) {
        let along =
            |start: i64, blocks: i64| start.saturating_add(blocks.saturating_mul(self.zoom));
        let [x, y] = [along(self.corner.0, x), along(self.corner.1, y)];
        (x.clamp(-super::FARTHEST, super::FARTHEST), y.clamp(-super::FARTHEST, super::FARTHEST))
    }

    /// The block that holds a cell of the world, which may be off the board.
    pub fn block_of(self, x: i64, y: i64) -> (i64, i64) {
        ((x - self.corner.0).div_euclid(self.zoom), (y - self.corner.1).div_euclid(self.zoom))
    }

    /// The top left of the block in the middle of the board.
    pub fn middle(self) -> (i64, i64) {
        self.place_of((self.size.width / 2).into(), (self.size.height / 2).into())
    }

    pub fn panned(self, dx: i64, dy: i64) -> Self {
        Self { corner: self.place_of(dx, dy), ..self }
    }

    /// At another zoom, with a cell of the world in the block at a place on the board.
    pub fn showing(self, zoom: i64, (x, y): (i64, i64), at: (u32, u32)) -> Self {
        let lens = Self { corner: self.anchor, zoom, ..self };
        let (x, y) = lens.block_of(x, y);
        lens.panned(x - i64::from(at.0), y - i64::from(at.1))
    }

    /// With all of `area` in its middle, at the least zoom that is a round multiple of `unit`.
    pub fn fitted(self, area: Rect, unit: i64) -> Self {
        let (width, height) = (i64::from(self.size.width), i64::from(self.size.height));
        let least = ((area.right - area.left) / width).max((area.bottom - area.top) / height);
        let mut units = (least / unit).max(1);
        loop {
            // Three binary digits, so that blocks are made of whole squares of a tree.
            let round = 1 << units.ilog2().saturating_sub(2);
            units = (units + round - 1) / round * round;
            let zoom = units.saturating_mul(unit).min(Factor::MOST as i64);
            let lens = Self { corner: self.anchor, zoom, ..self };
            let (first, last) = (
                lens.block_of(area.left, area.top),
                lens.block_of(area.right - 1, area.bottom - 1),
            );
            let (across, down) = (last.0 - first.0 + 1, last.1 - first.1 + 1);
            if across <= width && down <= height || zoom == Factor::MOST as i64 {
                return lens
                    .panned(first.0 + across / 2 - width / 2, first.1 + down / 2 - height / 2);
            }
            units += 1;
        }
    }
}
