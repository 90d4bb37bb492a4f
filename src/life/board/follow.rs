//! Moves the window on the infinite plane after the action.

use super::MARGIN;
use crate::life::geometry::Rect;
use crate::life::space::{Layer, Plane};

/// The action may stray this fraction of a side from the middle before the window moves.
const LEEWAY: i64 = 6;

/// Steps the plane, and gives the window moved by at most one cell each way.
///
/// The action is the cells that differ from two generations before, which leaves out still lifes
/// and blinkers. The window goes after the middle of the action in it, or else the nearest.
pub fn step(plane: &mut Plane, window: Rect) -> Rect {
    let watched = window.grown(MARGIN.into());
    let before = plane.view(watched, Layer::Earlier);
    plane.step();
    let action = before.combined(&plane.view(watched, Layer::Alive), |before, now| before ^ now);

    // Offsets from the middle are in half cells, so that even sides need no rounding.
    let (width, height) = (window.right - window.left, window.bottom - window.top);
    let offset = |at: u32, side: i64| 2 * (i64::from(at) - i64::from(MARGIN)) + 1 - side;
    let offsets = || action.ones().map(|(x, y)| (offset(x, width), offset(y, height)));
    let inside = offsets().filter(|(x, y)| x.abs() < width && y.abs() < height);
    let target = match inside.fold((0, 0, 0), |sum, (x, y)| (sum.0 + x, sum.1 + y, sum.2 + 1)) {
        (_, _, 0) => offsets().min_by_key(|(x, y)| x * x + y * y).unwrap_or((0, 0)),
        (x, y, count) => (x / count, y / count),
    };
    let pull = |offset: i64, side: i64| {
        if offset.abs() > (2 * side / LEEWAY).max(2) { offset.signum() } else { 0 }
    };
    Rect::new(
        window.left + pull(target.0, width),
        window.top + pull(target.1, height),
        window.size(),
    )
}
