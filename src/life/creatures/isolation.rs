//! Judges a cluster by what it would do alone, so that a glider is one until it strikes.

use super::{Cluster, Creature};
use crate::life::Edges;
use crate::life::geometry::Rect;
use crate::life::space::{Grid, Layer};

/// The longest period that is looked for.
const LONGEST_PERIOD: usize = 30;
/// Empty cells on each side. Whatever crosses them within one period is taken for chaos.
const ROOM: i64 = 8;
/// The longest side of a cluster that is tried; with its room it is one word wide.
const LONGEST_SIDE: u32 = 46;

/// Recognises an oscillator for which `home` has room, or a spaceship.
pub fn judge(cluster: &Cluster, home: &Grid) -> Option<Creature> {
    let extent = Rect::around(cluster.cells.iter().map(|cell| cell.unrolled))?;
    if extent.size().width.max(extent.size().height) > LONGEST_SIDE {
        return None;
    }
    let area = extent.grown(ROOM);
    let mut alone = Grid::new(area.size(), home.rule().clone(), Edges::Dead);
    let local = |(x, y): (i64, i64)| (x - area.left, y - area.top);
    for cell in &cluster.cells {
        let (x, y) = local(cell.unrolled);
        alone.set(x as u32, y as u32, cell.state);
    }

    let (start, live_cells) = (alone.live_extent()?, alone.count_alive());
    let inside = Rect::new(0, 0, area.size()).grown(-1);
    let mut envelope = start;
    for _ in 0..LONGEST_PERIOD {
        alone.step();
        let now = alone.live_extent().filter(|now| inside.covers(*now))?;
        envelope = envelope.union(now);
        if now.size() != start.size() || alone.count_alive() != live_cells {
            continue;
        }
        let (dx, dy) = (now.left - start.left, now.top - start.top);
        let has_moved_intact = cluster.cells.iter().all(|cell| {
            let (x, y) = local(cell.unrolled);
            let moved = Edges::Dead.resolve(x + dx, y + dy, area.size());
            moved.is_some_and(|(x, y)| alone.state(x, y) == cell.state)
        });
        if has_moved_intact && alone.whole(Layer::Occupied).count() as usize == cluster.cells.len()
        {
            let envelope =
                Rect::new(area.left + envelope.left, area.top + envelope.top, envelope.size());
            return verdict((dx, dy) != (0, 0), extent, envelope, home);
        }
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
