//! The infinite plane: tiles where there are cells, computed only where something happens.

use rustc_hash::FxHashMap;

use super::Layer;
use super::tile::{Change, DIRECTIONS, Rows, SIDE, Tile};
use crate::life::Rule;
use crate::life::bitmap::{Bitmap, count_bits, low_bits, set_bits, spliced, strip_extent};
use crate::life::geometry::Rect;
use crate::life::limits::MAX_PLANE_MEGABYTES;
use crate::life::rule::Columns;

/// The tile that stands for all those that do not exist, and stays empty.
const VOID: usize = 0;
/// Tiles that may be added before idle ones are looked for, at the least.
const SLACK: usize = 16;

/// A tile sleeps while it and the cells around it are as they were two generations before.
#[derive(Clone, Debug)]
pub struct Plane {
    rule: Rule,
    tiles: Vec<Tile>,
    index: FxHashMap<(i64, i64), u32>,
    /// The tiles that the next step computes.
    awake: Vec<u32>,
    /// Those of the last step; kept for its allocation.
    computed: Vec<u32>,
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
            computed: Vec::new(),
            phase: 0,
            tidy_at: SLACK,
            most_tiles: (MAX_PLANE_MEGABYTES << 20) / Tile::bytes(&rule),
            overflowed: false,
            rule,
        }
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

    fn find(&self, place: (i64, i64)) -> usize {
        self.index.get(&place).map_or(VOID, |&tile| tile as usize)
    }

    fn find_or_add(&mut self, place: (i64, i64)) -> usize {
        match self.find(place) {
            VOID if self.tiles.len() < self.most_tiles => {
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

    fn set_in_row(&mut self, index: usize, row: usize, cells: u64, state: u8) {
        if index == VOID {
            return;
        }
        let tile = &mut self.tiles[index];
        let alive = &mut tile.alive[self.phase][row];
        *alive = if state == 1 { *alive | cells } else { *alive & !cells };
        tile.fading.set(row, cells, state);
        tile.disturbed = true;
        self.wake_around(index, Change::in_row(row, cells));
    }

    #[inline]
    fn wake(&mut self, tile: usize) {
        if tile != VOID && !std::mem::replace(&mut self.tiles[tile].awake, true) {
            self.awake.push(tile as u32);
        }
    }

    #[inline]
    fn wake_around(&mut self, tile: usize, change: Change) {
        self.wake(tile);
        for direction in set_bits(change.reaches()) {
            let mut neighbour = self.tiles[tile].neighbours[direction as usize] as usize;
            if neighbour == VOID {
                let ((x, y), (dx, dy)) = (self.tiles[tile].place, DIRECTIONS[direction as usize]);
                neighbour = self.find_or_add((x + dx, y + dy));
            }
            self.wake(neighbour);
        }
    }

    pub fn step(&mut self) {
        let computed = std::mem::replace(&mut self.awake, std::mem::take(&mut self.computed));
        computed.iter().for_each(|&tile| self.tiles[tile as usize].awake = false);
        let (mut columns, mut next) = ([[0; SIDE + 2]; 3], [0; SIDE]);
        for &tile in &computed {
            self.gather(tile as usize, &mut columns);
            let [left, middle, right] = &columns;
            self.rule.advance(Columns { left, middle, right }, &mut next);
            self.store(tile as usize, &mut next);
        }
        self.computed = computed;
        self.computed.clear();
        self.phase ^= 1;
        if self.tiles.len() >= self.tidy_at {
            self.tidy();
        }
    }

    /// Copies a tile and those to its sides, each with the row above and the row below.
    #[inline]
    fn gather(&self, tile: usize, columns: &mut [[u64; SIDE + 2]; 3]) {
        let [north_west, north, north_east, west, east, south_west, south, south_east] =
            self.tiles[tile].neighbours;
        let stacks = [
            [north_west, west, south_west],
            [north, tile as u32, south],
            [north_east, east, south_east],
        ];
        let rows = |tile: u32| &self.tiles[tile as usize].alive[self.phase];
        for (column, [above, beside, below]) in columns.iter_mut().zip(stacks) {
            column[0] = rows(above)[SIDE - 1];
            column[1..=SIDE].copy_from_slice(rows(beside));
            column[SIDE + 1] = rows(below)[0];
        }
    }

    #[inline]
    fn store(&mut self, index: usize, next: &mut Rows) {
        let tile = &mut self.tiles[index];
        let fading = tile.fading.advance(&tile.alive[self.phase], next);
        let change = Change::between(&tile.alive[self.phase ^ 1], next);
        let disturbed = std::mem::replace(&mut tile.disturbed, fading);
        if change.columns != 0 || disturbed || fading {
            tile.alive[self.phase ^ 1] = *next;
            self.wake_around(index, change);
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
            if self.tiles[tile].awake {
                self.awake.push(tile as u32);
            }
        }
        let kept = self.tiles.len();
        self.tidy_at = kept + kept.min((self.most_tiles - kept) / 2).max(SLACK);
    }

    /// One layer of an area.
    pub fn view(&self, area: Rect, layer: Layer) -> Bitmap {
        let mut view = Bitmap::new(area.size());
        for (mut rows, x) in view.strips_mut().zip((area.left..).step_by(64)) {
            let mut y = area.top;
            while !rows.is_empty() {
                let first = y as usize % SIDE;
                let (these, rest) = rows.split_at_mut(rows.len().min(SIDE - first));
                let [left, right] =
                    [0, 1].map(|dx| &self.tiles[self.find(((x >> 6) + dx, y >> 6))]);
                for (word, row) in these.iter_mut().zip(first..) {
                    let [left, right] = [left, right].map(|tile| tile.row(layer, self.phase, row));
                    *word = spliced(left, right, x as u32 % 64);
                }
                (y, rows) = (y + these.len() as i64, rest);
            }
        }
        view.trim();
        view
    }

    fn occupied(&self, tile: &Tile) -> Rows {
        match self.rule.states() {
            2 => tile.alive[self.phase],
            _ => std::array::from_fn(|row| tile.row(Layer::Occupied, self.phase, row)),
        }
    }

    /// Cells that are alive or fading.
    pub fn population(&self) -> u64 {
        self.tiles.iter().map(|tile| u64::from(count_bits(&self.occupied(tile)))).sum()
    }

    /// Cells that were born or died in the last step.
    pub fn turnover(&self) -> u64 {
        let changed = |tile: &Tile| -> Rows {
            std::array::from_fn(|row| tile.alive[0][row] ^ tile.alive[1][row])
        };
        self.tiles.iter().map(|tile| u64::from(count_bits(&changed(tile)))).sum()
    }

    /// The smallest rectangle around the cells that are alive or fading.
    pub fn extent(&self) -> Option<Rect> {
        let extent =
            |tile: &Tile| strip_extent(&self.occupied(tile), tile.area().left, tile.area().top);
        self.tiles.iter().filter_map(extent).reduce(Rect::union)
    }

    /// Each cell that is alive or fading, with its state.
    pub fn cells(&self) -> impl Iterator<Item = (i64, i64, u8)> {
        self.tiles.iter().flat_map(move |tile| {
            let area = tile.area();
            (0..SIDE).flat_map(move |row| {
                set_bits(tile.row(Layer::Occupied, self.phase, row)).map(move |column| {
                    let state = tile.state(self.phase, column, row);
                    (area.left + i64::from(column), area.top + row as i64, state)
                })
            })
        })
    }

    /// The rows that have cells in none of the `kept` areas: where each starts, and those cells.
    pub fn rows_outside(&self, kept: &[Rect]) -> Vec<(i64, i64, u64)> {
        let mut found = Vec::new();
        for tile in &self.tiles[1..] {
            let area = tile.area();
            if kept.iter().any(|kept| kept.covers(area)) {
                continue;
            }
            for (cells, y) in self.occupied(tile).into_iter().zip(area.top..) {
                let crossing = kept.iter().filter(|kept| (kept.top..kept.bottom).contains(&y));
                let outside = crossing.fold(cells, |cells, kept| {
                    cells & (low_bits(kept.left - area.left) | !low_bits(kept.right - area.left))
                });
                if outside != 0 {
                    found.push((area.left, y, outside));
                }
            }
        }
        found
    }

    /// Kills the cells of a row that [`Self::rows_outside`] gave.
    pub fn erase_row(&mut self, (left, y, cells): (i64, i64, u64)) {
        self.set_in_row(self.find((left >> 6, y >> 6)), y as usize % SIDE, cells, 0);
    }
}
