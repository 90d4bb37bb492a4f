//! Forgets what strays too far from a board on the infinite plane.

use crate::life::bitmap::set_bits;
use crate::life::geometry::Rect;
use crate::life::space::Plane;

/// Cells that are kept on every side of a board on the infinite plane.
pub const MARGIN: u32 = 64;
/// Generations from one sweep to the next.
pub const SWEEP_EVERY: u64 = 8;
/// Cells this near to the board are never taken with an object that leaves.
const SAFE: i64 = MARGIN as i64 / 4;
/// Cells that one sweep traces. More than this is a front of chaos, which is simply cut.
const MOST_TRACED: usize = 512;
/// In the outer half of the margin, cells this far apart go together, as a loafer's parts must.
const OUTER_REACH: i64 = 4;
/// Nearer the board only those that share a neighbour do, so a dense stream parts between ships.
const INNER_REACH: i64 = 2;

/// Removes each object that has a cell beyond the margins of both `areas`.
///
/// It goes whole, because part of a glider would leave debris for the next to hit.
pub fn sweep(plane: &mut Plane, areas: [Rect; 2]) {
    let strays = plane.rows_outside(&areas.map(|area| area.grown(MARGIN.into())));
    let within = |distance, x, y| areas.iter().any(|area| area.grown(distance).contains(x, y));
    let cells = |&(left, y, cells)| set_bits(cells).map(move |x| (left + i64::from(x), y));
    let mut pending: Vec<(i64, i64)> = strays.iter().flat_map(cells).take(MOST_TRACED).collect();
    strays.into_iter().for_each(|row| plane.erase_row(row));

    for _ in 0..MOST_TRACED {
        let Some((x, y)) = pending.pop() else { break };
        let reach = if within(2 * SAFE, x, y) { INNER_REACH } else { OUTER_REACH };
        for y in y - reach..=y + reach {
            for x in x - reach..=x + reach {
                if plane.state(x, y) != 0 && !within(SAFE, x, y) {
                    plane.set(x, y, 0);
                    pending.push((x, y));
                }
            }
        }
    }
}
