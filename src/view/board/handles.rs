//! The handles by which the selected track's region is dragged.

use crate::life::Size;
use crate::piece::Region;
use crate::view::{Drawing, Frame, HitTarget, Rect};

const CORNER: f32 = 7.0;
const GRIP: (f32, f32) = (28.0, 5.0);
/// How far outside a handle it can be taken hold of.
const REACH: f32 = 3.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Handle {
    /// Moves the whole region.
    Grip,
    Corner {
        is_right: bool,
        is_low: bool,
    },
}

impl Handle {
    /// A region once this handle has moved by so many cells. It stays on the board, and not empty.
    pub fn dragged(self, region: Region, (right, down): (i32, i32), board: Size) -> Region {
        let along = |start: u32, length: u32, by: i32, side: u32, is_end: Option<bool>| {
            let (moved, end) = (|at: u32| at.saturating_add_signed(by), start + length);
            match is_end {
                None => (moved(start).min(side.saturating_sub(length)), length),
                Some(true) => (start, moved(end).min(side).max(start + 1) - start),
                Some(false) => (moved(start).min(end - 1), end - moved(start).min(end - 1)),
            }
        };
        let (is_right, is_low) = match self {
            Self::Grip => (None, None),
            Self::Corner { is_right, is_low } => (Some(is_right), Some(is_low)),
        };
        let (left, width) = along(region.left, region.width, right, board.width, is_right);
        let (top, height) = along(region.top, region.height, down, board.height, is_low);
        Region { left, top, width, height }
    }
}

pub(super) fn draw(drawing: &mut Drawing, frame: Frame) {
    let Some(track) = frame.selected_track().filter(|_| frame.state.held.is_none()) else { return };
    let colour = frame.palette.track(frame.state.track);
    let area = drawing.grid.region(frame.state.dragged_region.unwrap_or(track.region));
    if frame.state.dragged_region.is_some() {
        drawing.block(area, colour.faded(0.08));
        drawing.frame(area, 1.0, colour);
    }
    // They lie outside the region, so that its own cells can all be drawn on.
    let around = area.inset(-2.0, -2.0);
    let at = |x, y, (width, height)| Rect::new(x, y, 0.0, 0.0).centred(width, height);
    let mut handles = vec![(Handle::Grip, at(around.centre().x, around.y, GRIP))];
    for (is_right, is_low) in [(false, false), (true, false), (false, true), (true, true)] {
        let x = if is_right { around.right() } else { around.x };
        let y = if is_low { around.bottom() } else { around.y };
        handles.push((Handle::Corner { is_right, is_low }, at(x, y, (CORNER, CORNER))));
    }
    for (handle, place) in handles {
        let is_hovered =
            drawing.offer(place.inset(-REACH, -REACH), HitTarget::Handle(handle), || {
                let verb = if handle == Handle::Grip { "move" } else { "resize" };
                format!("Drag to {verb} the part of the board that {} hears.", track.name)
            });
        drawing.rounded(place, 2.0, if is_hovered { frame.palette.text } else { colour });
    }
}
