//! The small changes that a gardener can try.

use super::{Case, Change};
use crate::life::{Board, Creature, Edges, Pattern, Viewport};
use crate::music::Dice;
use crate::piece::{Gardening, Region};

/// Cells of the board for each extra handful that one remedy sows or prunes.
const CELLS_A_HANDFUL: u32 = 768;
const MOST_HANDFULS: u32 = 24;
/// Rolls spent on finding a live cell, before any cell will do.
const SEARCH_ROLLS: u64 = 48;

/// Heads down and to the right.
const GLIDER: &[(i64, i64)] = &[(0, -1), (1, 0), (-1, 1), (0, 1), (1, 1)];
const R_PENTOMINO: &[(i64, i64)] = &[(0, -1), (1, -1), (-1, 0), (0, 0), (0, 1)];
/// Block, tub, boat and beehive.
const STILL_LIFES: &[&[(i64, i64)]] = &[
    &[(0, 0), (1, 0), (0, 1), (1, 1)],
    &[(0, -1), (-1, 0), (1, 0), (0, 1)],
    &[(-1, -1), (0, -1), (-1, 0), (1, 0), (0, 1)],
    &[(0, -1), (1, -1), (-1, 0), (2, 0), (0, 1), (1, 1)],
];
/// Blinker and toad.
const OSCILLATORS: &[&[(i64, i64)]] =
    &[&[(-1, 0), (0, 0), (1, 0)], &[(0, 0), (1, 0), (2, 0), (-1, 1), (0, 1), (1, 1)]];

#[derive(Debug, Default)]
pub struct Remedy {
    pub changes: Vec<Change>,
    /// What it plants for a track that lacks it.
    pub creature: Option<Creature>,
}

/// A remedy in the making.
struct Bed<'a> {
    world: &'a Viewport,
    edges: Edges,
    changes: Vec<Change>,
}

impl Bed<'_> {
    fn whole(&self) -> Region {
        let size = self.world.size();
        Region { left: 0, top: 0, width: size.width, height: size.height }
    }

    fn set(&mut self, x: i64, y: i64, alive: bool) {
        let cell = self.edges.resolve(x, y, self.world.size());
        let Some((x, y)) = cell.filter(|(x, y)| self.world.is_alive(*x, *y) != alive) else {
            return;
        };
        if !self.changes.contains(&Change { x, y, alive }) {
            self.changes.push(Change { x, y, alive });
        }
    }

    /// Plants a shape around a cell, flipped by the signs in `heading`.
    fn plant(&mut self, shape: &[(i64, i64)], (x, y): (i64, i64), heading: (i64, i64)) {
        shape.iter().for_each(|(across, down)| {
            self.set(x + across * heading.0, y + down * heading.1, true)
        });
    }

    fn live_cell(&self, dice: Dice) -> (i64, i64) {
        let mut tries = (0..SEARCH_ROLLS).map(|roll| any_cell(self.whole(), dice.with(roll)));
        let live = tries.find(|(x, y)| self.world.is_alive(*x as u32, *y as u32));
        live.unwrap_or_else(|| any_cell(self.whole(), dice))
    }

    /// Up to five cells around a cell.
    fn sprinkle(&mut self, (x, y): (i64, i64), dice: Dice) {
        for seed in 0..3 + dice.below(3) {
            let spot = dice.with(seed.into()).below(9);
            self.set(x + i64::from(spot % 3) - 1, y + i64::from(spot / 3) - 1, true);
        }
    }

    fn prune(&mut self, (x, y): (i64, i64), dice: Dice) {
        let reach = i64::from(1 + dice.below(2));
        for down in -reach..=reach {
            (-reach..=reach).for_each(|across| self.set(x + across, y + down, false));
        }
    }
}

fn any_cell(region: Region, dice: Dice) -> (i64, i64) {
    let x = region.left + dice.about("x").below(region.width);
    (x.into(), (region.top + dice.about("y").below(region.height)).into())
}

fn any_heading(dice: Dice) -> (i64, i64) {
    let sign = |axis| if dice.about(axis).chance(0.5) { 1 } else { -1 };
    (sign("across"), sign("down"))
}

fn one_of<T: Copy>(choices: &[T], dice: Dice) -> T {
    choices[dice.below(choices.len() as u32) as usize]
}

/// The remedy to try at one trial.
pub(super) fn propose(case: &Case, trial: u32) -> Remedy {
    let (needs, untended, dice) = (&case.needs, &case.untended, case.dice.with(trial.into()));
    if needs.mode == Gardening::Reseed {
        return Remedy { changes: reseed(case, dice), creature: None };
    }
    let mut bed = Bed { world: &case.world, edges: needs.edges, changes: Vec::new() };
    let is_otherwise_well = !(untended.is_sparse || untended.is_crowded || untended.is_doomed);
    if !needs.lacking.is_empty() && (is_otherwise_well || !trial.is_multiple_of(3)) {
        let (region, creature) = one_of(&needs.lacking, dice.about("track"));
        let shape = match creature {
            Creature::Spaceship => GLIDER,
            Creature::Still => one_of(STILL_LIFES, dice),
            Creature::Oscillator => one_of(OSCILLATORS, dice),
            _ => R_PENTOMINO,
        };
        bed.plant(shape, any_cell(region, dice), any_heading(dice));
        return Remedy { changes: bed.changes, creature: Some(creature) };
    }

    let whole = bed.whole();
    let is_barren = f64::from(case.world.population()) < needs.least / 2.0;
    let handfuls = 1
        + u32::from(is_barren)
        + (whole.width * whole.height / CELLS_A_HANDFUL).min(MOST_HANDFULS);
    for handful in 0..handfuls {
        let dice = dice.with(handful.into());
        let (live, heading) = (bed.live_cell(dice.about("live")), any_heading(dice));
        let open = any_cell(untended.starving.unwrap_or(whole), dice);
        match dice.about("remedy").below(4) {
            0..3 if untended.is_crowded => bed.prune(live, dice),
            0 => bed.sprinkle(live, dice),
            1 => bed.sprinkle(open, dice),
            2 => bed.plant(R_PENTOMINO, open, heading),
            // Sent into the ash from a few cells away.
            _ => bed.plant(GLIDER, (live.0 - 4 * heading.0, live.1 - 4 * heading.1), heading),
        }
    }
    Remedy { changes: bed.changes, creature: None }
}

/// The changes that turn the board into a new soup in the middle of its population band.
fn reseed(case: &Case, dice: Dice) -> Vec<Change> {
    let (needs, size) = (&case.needs, case.world.size());
    let fill = (needs.least + needs.most) / 2.0 / f64::from(size.width * size.height);
    let mut soup = vec![false; (size.width * size.height) as usize];
    for (x, y, _) in Pattern::soup(size, fill, needs.symmetry, dice.bits()).cells() {
        soup[(y * size.width + x) as usize] = true;
    }
    let change = |(index, alive)| Change { x: index % size.width, y: index / size.width, alive };
    let changes = (0..).zip(soup).map(change);
    changes.filter(|change| case.world.is_alive(change.x, change.y) != change.alive).collect()
}

/// A few cells beside a live one, from which a returning phrase takes another turn.
pub fn nudge(board: &Board, dice: Dice) -> Vec<Change> {
    let mut bed = Bed { world: board.viewport(), edges: board.edges(), changes: Vec::new() };
    bed.sprinkle(bed.live_cell(dice), dice);
    bed.changes
}
