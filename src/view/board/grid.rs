//! Where the board's cells lie in the window.

use crate::life::Size;
use crate::piece::Region;
use crate::view::{Point, Rect};

/// Cells this many pixels apart or more are all one size; smaller ones share what room there is.
const EVEN_PITCH: f32 = 4.0;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Grid {
    pub area: Rect,
    /// From one cell to the next.
    pub pitch: f32,
    pub size: Size,
}

impl Grid {
    /// The largest grid in the middle of `room`, starting on a whole `pixel`.
    pub(super) fn fit(size: Size, room: Rect, pixel: f32) -> Self {
        let (columns, rows) = (size.width as f32, size.height as f32);
        let pixels = (room.width / columns).min(room.height / rows) / pixel;
        let pitch = pixel * if pixels >= EVEN_PITCH { pixels.floor() } else { pixels };
        let area = room.centred(pitch * columns, pitch * rows);
        let snap = |at: f32| (at / pixel).round() * pixel;
        Self { area: Rect { x: snap(area.x), y: snap(area.y), ..area }, pitch, size }
    }

    pub fn cell(&self, x: u32, y: u32) -> Rect {
        self.region(Region { left: x, top: y, width: 1, height: 1 })
    }

    pub(super) fn region(&self, region: Region) -> Rect {
        let [left, top, width, height] = [region.left, region.top, region.width, region.height]
            .map(|cells| cells as f32 * self.pitch);
        Rect::new(self.area.x + left, self.area.y + top, width, height)
    }

    /// The column and row at a point, counting on past the board's sides.
    pub fn place_at(&self, point: Point) -> (i32, i32) {
        // Clamped, so that the line to it has a bounded number of cells.
        let cells = |distance: f32| (distance / self.pitch).floor().clamp(-4096.0, 4096.0) as i32;
        (cells(point.x - self.area.x), cells(point.y - self.area.y))
    }

    /// The cell at a column and row, if it is on the board.
    pub fn on_board(&self, (x, y): (i32, i32)) -> Option<(u32, u32)> {
        let (x, y) = (u32::try_from(x).ok()?, u32::try_from(y).ok()?);
        (x < self.size.width && y < self.size.height).then_some((x, y))
    }
}
