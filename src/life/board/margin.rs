//! Forgets what strays too far from a board on the infinite plane.

use crate::life::bitmap::set_bits;
use crate::life::geometry::Rect;
use crate::life::space::Plane;

/// Cells that are kept on every side of a board on the infinite plane.
pub const MARGIN: u32 = 64;
/// Generations from one sweep to the next.
pub const SWEEP_EVERY: u64 = 8;
/// Cells this near to the board are never taken with an object that leaves.
const SAFE: i64 = MARGIN as i64 / 2;
/// Cells that one sweep traces. More than this is a front of chaos, which is simply cut.
const MOST_TRACED: usize = 512;
/// Cells no farther apart than this can affect one another, and so belong together.
const REACH: i64 = 2;

/// Removes each object that has a cell beyond the margins of both `areas`.
///
/// It goes whole, because part of a glider would leave debris for the next to hit.
pub fn sweep(plane: &mut Plane, areas: [Rect; 2]) {
    let strays = plane.rows_outside(&areas.map(|area| area.grown(MARGIN.into())));
    let safe = areas.map(|area| area.grown(SAFE));
    let cells = |&(left, y, cells)| set_bits(cells).map(move |x| (left + i64::from(x), y));
    let mut pending: Vec<(i64, i64)> = strays.iter().flat_map(cells).take(MOST_TRACED).collect();
    strays.into_iter().for_each(|row| plane.erase_row(row));

    for _ in 0..MOST_TRACED {
        let Some((x, y)) = pending.pop() else { break };
        for y in y - REACH..=y + REACH {
            for x in x - REACH..=x + REACH {
                if plane.state(x, y) != 0 && !safe.iter().any(|safe| safe.contains(x, y)) {
                    plane.set(x, y, 0);
                    pending.push((x, y));
                }
            }
        }
    }
}
