//! Judges a cluster by what it would do alone, so that a glider is one until it strikes.

use super::cluster::Member;
use super::{Cluster, Creature};
use crate::life::Edges;
use crate::life::bitmap::strip_extent;
use crate::life::geometry::Rect;
use crate::life::rule::Columns;
use crate::life::space::{Fading, Grid};

/// The longest period that is looked for.
const LONGEST_PERIOD: usize = 30;
/// Empty cells on each side. Whatever crosses them within one period is taken for chaos.
const ROOM: i64 = 8;
/// The longest side of a cluster that is tried; with its room it is one word wide.
pub const LONGEST_SIDE: u32 = 46;
const SIDE: usize = 64;

/// Recognises an oscillator for which `home` has room, or a spaceship.
pub fn judge(cluster: &Cluster, home: &Grid) -> Option<Creature> {
    let extent = Rect::around(cluster.cells.iter().map(|cell| cell.unrolled))?;
    if extent.size().width.max(extent.size().height) > LONGEST_SIDE {
        return None;
    }
    // A row and a column more on each side, for the neighbours of the outermost cells.
    let (area, rule) = (extent.grown(ROOM + 1), home.rule());
    let (mut alive, mut fading) = ([0; SIDE], Fading::new(rule, SIDE));
    let local = |(x, y): (i64, i64)| (x - area.left, y - area.top);
    for cell in &cluster.cells {
        let (x, y) = local(cell.unrolled);
        alive[y as usize] |= u64::from(cell.state == 1) << x;
        fading.set(y as usize, 1 << x, cell.state);
    }

    let (start, inside) = (strip_extent(&alive, 0, 0)?, Rect::new(0, 0, area.size()).grown(-2));
    let (mut now, mut envelope, mut earlier) = (start, start, [0; SIDE]);
    for _ in 0..LONGEST_PERIOD {
        let (mut next, rows) = ([0; SIDE], now.top as usize - 1..now.bottom as usize + 1);
        let (middle, nothing) = (&alive[rows.start - 1..rows.end + 1], &[0; SIDE]);
        rule.advance(Columns { left: nothing, middle, right: nothing }, &mut next[rows.clone()]);
        fading.advance(&alive, &mut next);
        now = strip_extent(&next[rows.clone()], 0, rows.start as i64)
            .filter(|now| inside.covers(*now))?;
        envelope = envelope.union(now);

        let (dx, dy) = (now.left - start.left, now.top - start.top);
        let has_moved_intact = |cell: &Member| {
            let (x, y) = local(cell.unrolled);
            Edges::Dead.resolve(x + dx, y + dy, area.size()).is_some_and(|(x, y)| {
                let is_alive = next[y as usize] >> x & 1 == 1;
                cell.state == if is_alive { 1 } else { fading.state(y as usize, x) }
            })
        };
        let occupied = || (0..SIDE).map(|y| (next[y] | fading.cells(y)).count_ones() as usize);
        if now.size() == start.size()
            && cluster.cells.iter().all(has_moved_intact)
            && occupied().sum::<usize>() == cluster.cells.len()
        {
            let envelope =
                Rect::new(area.left + envelope.left, area.top + envelope.top, envelope.size());
            return verdict((dx, dy) != (0, 0), extent, envelope, home);
        }
        // It has settled into something else.
        if rule.states() == 2 && next == earlier {
            return None;
        }
        (earlier, alive) = (alive, next);
    }
    None
}

/// On a small or walled grid a cluster may meet itself or an edge, and is then not alone.
fn verdict(moves: bool, extent: Rect, envelope: Rect, home: &Grid) -> Option<Creature> {
    let has_room = |area: Rect| match home.edges().are_joined() {
        true => home.size().holds(area.grown(1).size()),
        false => Rect::new(0, 0, home.size()).covers(area),
    };
    match moves {
        true => has_room(extent).then_some(Creature::Spaceship),
        false => has_room(envelope).then_some(Creature::Oscillator),
    }
}
