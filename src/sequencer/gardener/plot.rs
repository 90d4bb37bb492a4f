//! A board on which creatures are planted where nothing will disturb them.

use super::Change;
use crate::life::{Board, Edges, Footprint, Orientation, Pattern, Rule, Size, Viewport};
use crate::music::Dice;

/// Places that are tried for one creature.
const TRIES: u64 = 16;
/// Cells within this of one another may interact.
const REACH: i64 = 2;
/// The side of the empty world in which a creature's path is worked out.
const ROOM: u32 = 64;

/// A creature's cells about its middle, and every place that it will cover.
pub struct Seedling {
    cells: Vec<(i64, i64)>,
    path: Vec<(i64, i64)>,
}

impl Seedling {
    /// A pattern of the library, in any orientation and phase.
    pub fn named(name: &str, dice: Dice, generations: u64) -> Self {
        let turned = Orientation {
            quarter_turns: dice.about("turn").below(4) as u8,
            mirrored: dice.about("mirror").chance(0.5),
        };
        let pattern = Pattern::named(name).unwrap_or_default().oriented(turned);
        Self::grown(
            pattern.cells().map(|(x, y, _)| (x.into(), y.into())),
            dice.about("phase").below(4).into(),
            generations,
        )
    }

    /// `cells` after `phase` generations, with their path over so many `generations` more.
    pub fn grown(cells: impl Iterator<Item = (i64, i64)>, phase: u64, generations: u64) -> Self {
        let size = Size { width: ROOM, height: ROOM };
        let mut world = Board::new(size, Rule::default(), Edges::Dead).viewport().clone();
        let mut cells = cells.peekable();
        let (first, half) = (cells.peek().copied().unwrap_or_default(), i64::from(ROOM / 2));
        let inside = cells
            .filter_map(|(x, y)| Edges::Dead.resolve(x - first.0 + half, y - first.1 + half, size));
        inside.for_each(|(x, y)| world.set(x, y, true));
        (0..phase).for_each(|_| world.step());

        let live = world.live_cells();
        let middle = |of: fn(&(u32, u32)) -> u32| {
            let all = || live.iter().map(of);
            i64::from(all().min().unwrap_or(0) + all().max().unwrap_or(0)) / 2
        };
        let centre = (middle(|cell| cell.0), middle(|cell| cell.1));
        let about_centre = |(x, y): (u32, u32)| (i64::from(x) - centre.0, i64::from(y) - centre.1);
        let mut path = Vec::new();
        for _ in 0..=generations {
            path.extend(world.live_cells().into_iter().map(about_centre));
            world.step();
        }
        path.sort_unstable();
        path.dedup();
        Self { cells: live.into_iter().map(about_centre).collect(), path }
    }

    /// The way that it travels along each axis: -1, 0 or 1.
    pub fn heading(&self) -> (i64, i64) {
        let (across, down) = self.path.iter().fold((0, 0), |sum, (x, y)| (sum.0 + x, sum.1 + y));
        let count = self.path.len().max(1) as i64;
        ((across / count).signum(), (down / count).signum())
    }
}

pub struct Plot {
    pub world: Viewport,
    pub changes: Vec<Change>,
    /// For each cell, whether it is among the changes, and whether it is within reach of a seedling's path.
    is_changed: Vec<bool>,
    is_reserved: Vec<bool>,
    /// Where the cells that were there first will go.
    trodden: Footprint,
}

/// The places within reach of one.
fn around((x, y): (i64, i64)) -> impl Iterator<Item = (i64, i64)> {
    (y - REACH..=y + REACH).flat_map(move |y| (x - REACH..=x + REACH).map(move |x| (x, y)))
}

impl Plot {
    pub fn new(world: Viewport) -> Self {
        let size = world.size();
        Self {
            world,
            changes: Vec::new(),
            is_changed: vec![false; (size.width * size.height) as usize],
            is_reserved: vec![false; (size.width * size.height) as usize],
            trodden: Footprint::new(size),
        }
    }

    fn cell(&self, (x, y): (i64, i64)) -> Option<(u32, u32)> {
        self.world.edges().resolve(x, y, self.world.size())
    }

    pub fn set(&mut self, place: (i64, i64), alive: bool) {
        if let Some((x, y)) = self.cell(place).filter(|(x, y)| self.world.is_alive(*x, *y) != alive)
        {
            self.world.set(x, y, alive);
            let index = (y * self.world.size().width + x) as usize;
            if std::mem::replace(&mut self.is_changed[index], true) {
                self.changes.retain(|change| (change.x, change.y) != (x, y));
            }
            self.changes.push(Change { x, y, alive });
        }
    }

    fn reserve(&mut self, place: (i64, i64)) {
        for place in around(place) {
            if let Some((x, y)) = self.cell(place) {
                self.is_reserved[(y * self.world.size().width + x) as usize] = true;
            }
        }
    }

    /// Whether a place is on the board, and nothing will come within reach of it.
    fn is_free(&self, place: (i64, i64)) -> bool {
        let width = self.world.size().width;
        self.cell(place).is_some_and(|(x, y)| !self.is_reserved[(y * width + x) as usize])
            && !around(place)
                .filter_map(|it| self.cell(it))
                .any(|(x, y)| self.trodden.contains(x, y))
    }

    /// Notes where the present cells go in so many generations, and gives their mean births and
    /// deaths in one.
    pub fn survey(&mut self, generations: u64) -> f64 {
        let (mut world, mut changes) = (self.world.clone(), 0);
        for _ in 0..generations {
            self.trodden.add(&world);
            world.step();
            changes += world.changes();
        }
        f64::from(changes) / generations.max(1) as f64
    }

    pub fn any_place(&self, dice: Dice) -> (i64, i64) {
        let size = self.world.size();
        (dice.about("x").below(size.width).into(), dice.about("y").below(size.height).into())
    }

    /// Plants a seedling with its middle at a place, whatever is in its way.
    pub fn plant_at(&mut self, seedling: &Seedling, (left, top): (i64, i64)) {
        seedling.cells.iter().for_each(|(x, y)| self.set((left + x, top + y), true));
        seedling.path.iter().for_each(|(x, y)| self.reserve((left + x, top + y)));
    }

    /// Plants a seedling at the first of some places from which its path is clear, and gives that.
    pub fn plant(
        &mut self,
        seedling: &Seedling,
        place: impl Fn(&Self, u64) -> (i64, i64),
    ) -> Option<(i64, i64)> {
        let is_clear = |(left, top): &(i64, i64)| {
            seedling.path.iter().all(|(x, y)| self.is_free((left + x, top + y)))
        };
        let found = (0..TRIES).map(|attempt| place(self, attempt)).find(is_clear)?;
        self.plant_at(seedling, found);
        Some(found)
    }
}
