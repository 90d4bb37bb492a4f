//! The infinite plane: tiles where there are cells, computed only where something happens.

mod regions;

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::tile::{Change, DIRECTIONS, SIDE, Tile, stretch};
use crate::life::Rule;
use crate::life::bitmap::set_bits;
use crate::life::limits::MAX_PLANE_MEGABYTES;
use crate::life::rule::Columns;

/// The tile that stands for all those that do not exist, and stays empty.
const VOID: usize = 0;
/// Tiles that may be added before idle ones are looked for, at the least.
const SLACK: usize = 16;

/// A row of a tile sleeps while it and the cells around it are as they were two generations before.
#[derive(Clone, Debug)]
pub struct Plane {
    rule: Rule,
    tiles: Vec<Tile>,
    index: FxHashMap<(i64, i64), u32>,
    /// The tiles that the next step computes.
    awake: Vec<u32>,
    /// Those of the step under way, with their rows; kept for its allocation.
    due: Vec<(u32, u64)>,
    /// Which of a tile's two generations is the present.
    phase: usize,
    tidy_at: usize,
    most_tiles: usize,
    overflowed: bool,
}

impl Plane {
    pub fn new(rule: Rule) -> Self {
        Self {
            tiles: vec![Tile::new((0, 0), &rule)],
            index: FxHashMap::default(),
            awake: Vec::new(),
            due: Vec::new(),
            phase: 0,
            tidy_at: SLACK,
            most_tiles: (MAX_PLANE_MEGABYTES << 20) / Tile::bytes(&rule),
            overflowed: false,
            rule,
        }
    }

    pub fn limited_to(self, most_tiles: usize) -> Self {
        Self { most_tiles, ..self }
    }

    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// Whether a tile was refused for want of storage, since when the cells have been wrong.
    pub fn overflowed(&self) -> bool {
        self.overflowed
    }

    /// The cells for which there is storage: no fewer than the population.
    pub fn capacity(&self) -> u64 {
        (self.tiles.len() * SIDE * SIDE) as u64
    }

    /// About how many cells the next step computes.
    pub fn cells_awake(&self) -> u64 {
        let rows = self.awake.iter().map(|&tile| stretch(self.tiles[tile as usize].awake).len());
        (rows.sum::<usize>() * SIDE) as u64
    }

    fn find(&self, place: (i64, i64)) -> usize {
        self.index.get(&place).map_or(VOID, |&tile| tile as usize)
    }

    fn find_or_add(&mut self, place: (i64, i64)) -> usize {
        match self.find(place) {
            VOID if self.tiles.len() < self.most_tiles => {
                if self.tiles.len() == self.tiles.capacity() {
                    // Doubling would reach past the limit on storage.
                    let count = self.tiles.len();
                    self.tiles.reserve_exact(count.min(self.most_tiles - count));
                }
                self.tiles.push(Tile::new(place, &self.rule));
                self.link(self.tiles.len() - 1);
                self.tiles.len() - 1
            }
            found => {
                self.overflowed |= found == VOID;
                found
            }
        }
    }

    /// Enters a tile in the index, and joins it to its neighbours there.
    fn link(&mut self, tile: usize) {
        let (x, y) = self.tiles[tile].place;
        self.index.insert((x, y), tile as u32);
        for (direction, (dx, dy)) in DIRECTIONS.into_iter().enumerate() {
            let neighbour = self.find((x + dx, y + dy));
            self.tiles[tile].neighbours[direction] = neighbour as u32;
            if neighbour != VOID {
                self.tiles[neighbour].neighbours[7 - direction] = tile as u32;
            }
        }
    }

    pub fn state(&self, x: i64, y: i64) -> u8 {
        self.tiles[self.find((x >> 6, y >> 6))].state(self.phase, x as u32 % 64, y as usize % SIDE)
    }

    pub fn set(&mut self, x: i64, y: i64, state: u8) {
        let place = (x >> 6, y >> 6);
        let tile = if state == 0 { self.find(place) } else { self.find_or_add(place) };
        self.set_in_row(tile, y as usize % SIDE, 1 << (x & 63), state);
    }

    /// Makes a cell alive in the generation before the present one.
    pub fn set_earlier(&mut self, x: i64, y: i64) {
        let (index, row) = (self.find_or_add((x >> 6, y >> 6)), y as usize % SIDE);
        if index != VOID {
            self.tiles[index].alive[self.phase ^ 1][row] |= 1 << (x & 63);
            self.tiles[index].disturbed = true;
            self.wake(index, 1 << row);
        }
    }

    fn set_in_row(&mut self, index: usize, row: usize, cells: u64, state: u8) {
        if index == VOID {
            return;
        }
        let tile = &mut self.tiles[index];
        let alive = &mut tile.alive[self.phase][row];
        *alive = if state == 1 { *alive | cells } else { *alive & !cells };
        tile.fading.set(row, cells, state);
        tile.disturbed = true;
        self.wake_around(index, Change { rows: 1 << row, columns: cells });
    }

    #[inline]
    fn wake(&mut self, tile: usize, rows: u64) {
        if tile != VOID {
            if self.tiles[tile].awake == 0 {
                self.awake.push(tile as u32);
            }
            self.tiles[tile].awake |= rows;
        }
    }

    #[inline]
    fn wake_around(&mut self, tile: usize, change: Change) {
        self.wake(tile, change.rows_reached(0));
        for direction in set_bits(change.reaches()) {
            let ((x, y), (dx, dy)) = (self.tiles[tile].place, DIRECTIONS[direction as usize]);
            let neighbour = match self.tiles[tile].neighbours[direction as usize] as usize {
                VOID => self.find_or_add((x + dx, y + dy)),
                neighbour => neighbour,
            };
            self.wake(neighbour, change.rows_reached(dy));
        }
    }

    pub fn step(&mut self) {
        let mut due = std::mem::take(&mut self.due);
        let rows = |tile: u32| (tile, std::mem::take(&mut self.tiles[tile as usize].awake));
        due.extend(self.awake.drain(..).map(rows));
        let has_fading = self.rule.states() > 2;
        let (mut stacks, mut next) = ([[0; SIDE + 2]; 3], [0; SIDE]);
        for (tile, rows) in due.drain(..) {
            let rows = if has_fading { 0..SIDE } else { stretch(rows) };
            let next = &mut next[rows.clone()];
            self.rule.advance(self.surroundings(tile, rows.clone(), &mut stacks), next);
            self.store(tile as usize, rows, next);
        }
        self.due = due;
        self.phase ^= 1;
        if self.tiles.len() >= self.tidy_at {
            self.tidy();
        }
    }

    /// Some rows of a tile and the cells around them. Where those run into the tiles above or
    /// below, they are first put together in `stacks`.
    #[inline]
    fn surroundings<'a>(
        &'a self,
        tile: u32,
        rows: Range<usize>,
        stacks: &'a mut [[u64; SIDE + 2]; 3],
    ) -> Columns<'a> {
        let [north_west, north, north_east, west, east, south_west, south, south_east] =
            self.tiles[tile as usize].neighbours;
        let alive = |tile: u32| &self.tiles[tile as usize].alive[self.phase];
        let column = |stack: &'a mut [u64; SIDE + 2], above, beside, below| {
            if rows.start > 0 && rows.end < SIDE {
                return &alive(beside)[rows.start - 1..=rows.end];
            }
            (stack[0], stack[SIDE + 1]) = (alive(above)[SIDE - 1], alive(below)[0]);
            stack[1..=SIDE].copy_from_slice(alive(beside));
            &stack[rows.start..rows.end + 2]
        };
        let [left, middle, right] = stacks;
        Columns {
            left: column(left, north_west, west, south_west),
            middle: column(middle, north, tile, south),
            right: column(right, north_east, east, south_east),
        }
    }

    /// Makes `next` the coming generation of some rows, and wakes what that can affect.
    #[inline]
    fn store(&mut self, index: usize, rows: Range<usize>, next: &mut [u64]) {
        let tile = &mut self.tiles[index];
        let fading = tile.fading.advance(&tile.alive[self.phase], next);
        let disturbed = std::mem::replace(&mut tile.disturbed, fading);
        let stored = &mut tile.alive[self.phase ^ 1][rows.clone()];
        if let Some(change) = Change::between(stored, next, rows.start) {
            stored.copy_from_slice(next);
            self.wake_around(index, change);
        }
        if disturbed || fading {
            self.wake(index, u64::MAX);
        }
    }

    /// Forgets idle tiles. It runs when their number has doubled, so costs little for each.
    fn tidy(&mut self) {
        let mut position = 0..;
        self.tiles.retain(|tile| position.next() == Some(VOID) || !tile.is_idle());
        self.index.clear();
        self.awake.clear();
        for tile in 1..self.tiles.len() {
            self.link(tile);
            if self.tiles[tile].awake != 0 {
                self.awake.push(tile as u32);
            }
        }
        let kept = self.tiles.len();
        self.tidy_at = kept + kept.min((self.most_tiles - kept) / 2).max(SLACK);
    }
}
