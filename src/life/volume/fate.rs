//! Whether cells in three dimensions come back, and so which creature each is part of.

use super::{Spot, Volume};
use crate::life::{Creature, Edges, Rule};

/// The longest period of a creature, and the free cells around it while it is run alone.
const LONGEST_PERIOD: u64 = 12;
const ROOM: u32 = 12;
const LARGEST_CREATURE: usize = 64;
/// A world of more cells than this would take too long to survey, and counts as chaos.
const MOST_SURVEYED: u64 = 8192;
/// Cells no farther apart than this share a neighbour.
const TOUCHING: i64 = 2;

impl Volume {
    /// The generations, up to `most`, after which the cells have their shape again, and how far
    /// they have then moved.
    pub fn voyage(&self, rule: &Rule, edges: Edges, most: u64) -> Option<(u64, [i64; 3])> {
        let ((shape, from), mut world) = (self.trimmed(), self.clone());
        (1..=most).find_map(|period| {
            world = world.stepped(rule, edges);
            let (now, to) = (world.population() == shape.population()).then(|| world.trimmed())?;
            let moved = std::array::from_fn(|axis| i64::from(to[axis]) - i64::from(from[axis]));
            (now == shape).then_some((period, moved))
        })
    }

    /// The cells that are part of a creature other than chaos. Each group is run alone.
    pub fn creatures(&self, rule: &Rule, edges: Edges) -> Vec<(Spot, Creature)> {
        let (mut left, mut found) = (self.clone(), Vec::new());
        let is_surveyed = self.population() <= MOST_SURVEYED;
        for first in self.cells().take_while(|_| is_surveyed) {
            let group = left.take_group(first, edges);
            if let Some(creature) = judge(&group, rule) {
                let spots = group.into_iter().filter_map(|place| self.resolve(place, edges));
                found.extend(spots.map(|spot| (spot, creature)));
            }
        }
        found
    }

    /// Removes the cells that hang together with `first`, and gives them with the edges unrolled.
    fn take_group(&mut self, first: Spot, edges: Edges) -> Vec<[i64; 3]> {
        let mut group = Vec::from_iter(self.get(first).then_some(first.map(i64::from)));
        self.set(first, false);
        let (mut visited, reach) = (0, || -TOUCHING..=TOUCHING);
        while let Some(&[x, y, z]) = group.get(visited) {
            for (y, z) in reach().flat_map(|deeper| reach().map(move |down| (y + down, z + deeper)))
            {
                let row = self.resolve([0, y, z], edges).and_then(|spot| self.index(spot));
                if row.is_none_or(|row| self.rows[row] == 0) {
                    continue;
                }
                for place in reach().map(|right| [x + right, y, z]) {
                    if let Some(spot) = self.resolve(place, edges).filter(|spot| self.get(*spot)) {
                        self.set(spot, false);
                        group.push(place);
                    }
                }
            }
            visited += 1;
        }
        group
    }
}

fn judge(group: &[[i64; 3]], rule: &Rule) -> Option<Creature> {
    let span = |axis: usize| {
        let along = || group.iter().map(|place| place[axis]);
        along().min().zip(along().max()).filter(|_| group.len() <= LARGEST_CREATURE)
    };
    let spans = [span(0)?, span(1)?, span(2)?];
    let placed =
        |place: &[i64; 3]| std::array::from_fn(|at| (place[at] - spans[at].0) as u32 + ROOM);
    let sides = spans.map(|(first, last)| (last - first) as u32 + 1 + 2 * ROOM);
    Some(
        match Volume::of(sides, group.iter().map(placed)).voyage(
            rule,
            Edges::Dead,
            LONGEST_PERIOD,
        )? {
            (1, [0, 0, 0]) => Creature::Still,
            (_, [0, 0, 0]) => Creature::Oscillator,
            _ => Creature::Spaceship,
        },
    )
}
