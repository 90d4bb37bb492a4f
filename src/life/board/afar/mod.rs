//! A world that a board looks at from afar: each of the board's cells stands for a block of it,
//! and each step for many generations.

mod foresight;
mod lens;
mod metapixels;
mod picture;
mod saved;
mod sight;
mod stepping;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use foresight::{Foresight, Steps};
pub(super) use saved::SavedAfar;
pub use sight::{Factor, Sight};
pub(super) use stepping::Step;

use crate::life::geometry::Rect;
use crate::life::hash::Tree;
use crate::life::limits::{MAX_AFAR_TILES, MAX_SQUARES, MAX_TILE_STRIDE, MAX_WORLD_SIDE};
use crate::life::space::{Plane, Space};
use crate::life::{Bounds, Edges, MAX_BOARD_SIDE, Orientation, Pattern, Size, WorldError, stir};
use lens::Lens;

/// No cell, and no side of the board, gets further than this from the origin.
const FARTHEST: i64 = 1 << 60;
/// Generations in a step for each cell of a fitted zoom: a glider then crosses a block a step.
const FITTED_STRIDE: u64 = 4;
/// As a growing pattern is fitted again, its stride grows to at most this many times the first.
const MOST_QUICKENING: u64 = 16;

/// Cells along a side of the largest square that drawing one cell of the board changes.
const WIDEST_DRAWN: i64 = 32;

/// Cells that HashLife cannot run. They are equal only to their own clones, which is quick to tell.
#[derive(Clone, Debug)]
struct Stored(Arc<Space>);

impl PartialEq for Stored {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// It is a value: its next step depends on nothing else, and it forgets no cell.
#[derive(Clone, Debug, PartialEq)]
pub struct Afar {
    generation: u64,
    lens: Lens,
    sight: Sight,
    /// The zoom before any growth of the pattern changed it.
    first_zoom: u64,
    is_metapixels: bool,
    /// The live cells.
    tree: Tree,
    /// All the cells again, in a bounded world or under a rule of more than two states.
    stored: Option<Stored>,
    /// Cells changed by hand since the last step, which is where the work of that is done.
    edits: Arc<BTreeMap<(i64, i64), bool>>,
    /// The limit that has stopped it.
    limit: Option<WorldError>,
}

impl Afar {
    /// `pattern` lies in the middle, and each of the `others` at a place that counts in cells of
    /// the world from the board's top left.
    pub fn new(sight: &Sight, pattern: Option<&Pattern>, others: &[(Pattern, i32, i32)]) -> Self {
        let sight = Self::within_limits(sight);
        let pattern = pattern.filter(|it| sight.can_leap() || !it.is_vast());
        let tree = pattern.and_then(Pattern::tree).filter(|_| sight.can_leap());
        let own_box = pattern.map(|it| tree.map_or(Rect::new(0, 0, it.size()), |(_, area)| area));
        let is_bounded = sight.edges != Edges::Infinite;
        let frame = own_box.filter(|_| !is_bounded).unwrap_or(Rect::new(0, 0, sight.frame()));
        let lens = Lens::on(frame, sight.zoom, sight.size);
        let corner = if is_bounded { (0, 0) } else { lens.corner };
        let listed = pattern.filter(|_| tree.is_none()).map(|it| {
            let (left, top) = frame.size().centre(it.size());
            (it, i64::from(left), i64::from(top))
        });
        let others = others.iter().filter(|(it, ..)| !it.is_vast());
        let others =
            others.map(|(it, x, y)| (it, corner.0 + i64::from(*x), corner.1 + i64::from(*y)));
        let cells = listed.into_iter().chain(others).flat_map(|(it, left, top)| {
            it.cells().map(move |(x, y, state)| (left + i64::from(x), top + i64::from(y), state))
        });

        let mut afar = Self::empty(sight, lens);
        match tree {
            Some((tree, _)) => afar.tree = tree.with_cells(cells.map(|(x, y, it)| (x, y, it == 1))),
            None => afar.fill(cells),
        }
        afar.is_metapixels = pattern.and_then(Pattern::metapixels).is_some();
        afar.fit_anew();
        afar
    }

    fn within_limits(sight: &Sight) -> Sight {
        let grid = if sight.edges == Edges::Infinite { Size::default() } else { sight.grid };
        Sight {
            size: sight.size.within(MAX_BOARD_SIDE),
            grid: grid.within(MAX_WORLD_SIDE),
            ..sight.clone()
        }
    }

    fn empty(sight: Sight, lens: Lens) -> Self {
        let (tree, stored, edits, limit) = Default::default();
        Self {
            generation: 0,
            lens,
            sight,
            first_zoom: 1,
            is_metapixels: false,
            tree,
            stored,
            edits,
            limit,
        }
    }

    /// Replaces all the cells.
    fn fill(&mut self, cells: impl Iterator<Item = (i64, i64, u8)>) {
        (self.edits, self.limit) = Default::default();
        let Sight { grid, rule, edges, .. } = self.sight.clone();
        if self.sight.can_leap() {
            let tree =
                Tree::of_cells(cells.filter(|it| it.2 == 1).map(|(x, y, _)| (x, y)), MAX_SQUARES);
            self.limit = tree.is_none().then_some(WorldError::TooIntricate(MAX_SQUARES));
            self.tree = tree.unwrap_or_default();
            return;
        }
        let mut space = match edges {
            Edges::Infinite => Space::Plane(Plane::new(rule).limited_to(MAX_AFAR_TILES)),
            _ => Space::new(grid, rule, edges),
        };
        cells.for_each(|(x, y, state)| space.set(x, y, state));
        self.store(space);
    }

    fn store(&mut self, space: Space) {
        let alive = space.cells().filter(|(.., state)| *state == 1).map(|(x, y, _)| (x, y));
        self.tree = Tree::of_cells(alive, usize::MAX).unwrap_or_default();
        self.limit = space.overflowed().then_some(WorldError::TooManyTiles(MAX_AFAR_TILES));
        self.stored = Some(Stored(Arc::new(space)));
    }

    fn edits(&self) -> impl Iterator<Item = (i64, i64, bool)> {
        self.edits.iter().map(|((x, y), alive)| (*x, *y, *alive))
    }

    /// A copy of the stored cells, with the edits.
    fn edited_space(&self) -> Option<Space> {
        let mut space = Space::clone(&self.stored.as_ref()?.0);
        self.edits().for_each(|(x, y, alive)| space.set(x, y, alive.into()));
        Some(space)
    }

    pub fn sight(&self) -> &Sight {
        &self.sight
    }

    /// Whether it looks at its world just as `sight` asks.
    pub fn has_sight(&self, sight: &Sight) -> bool {
        self.sight == Self::within_limits(sight)
    }

    /// The same world from a generation of this number on.
    pub fn at_generation(self, generation: u64) -> Self {
        Self { generation, ..self }
    }

    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// The cells of the world that the board shows.
    pub fn area(&self) -> Rect {
        self.lens.area()
    }

    pub fn zoom(&self) -> u64 {
        self.lens.zoom.unsigned_abs()
    }

    pub fn stride(&self) -> u64 {
        let stride = match (self.sight.stride, self.zoom().min(MOST_QUICKENING * self.first_zoom)) {
            (Factor::Times(stride), _) => stride,
            _ if self.is_metapixels && self.lens.zoom >= metapixels::SIDE => metapixels::PERIOD,
            (_, 1) => 1,
            (_, zoom) => FITTED_STRIDE * zoom,
        };
        stride.min(if self.sight.can_leap() { Factor::MOST } else { MAX_TILE_STRIDE })
    }

    pub fn limit(&self) -> Option<&WorldError> {
        self.limit.as_ref()
    }

    /// Live cells in the whole world at the last step.
    pub fn population(&self) -> u64 {
        self.tree.population()
    }

    /// All of a bounded world, or the box around the cells at the last step.
    pub fn whole(&self) -> Option<Rect> {
        match self.sight.edges {
            Edges::Infinite => self.tree.extent(),
            _ => Some(Rect::new(0, 0, self.sight.grid)),
        }
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        self.tree.bytes() + self.stored.as_ref().map_or(0, |it| it.0.bytes())
    }

    /// As [`Tree::sample`], with the edits. A count is a change, which wraps for one erased.
    pub fn sample(&self, area: Rect, level: u32, mut add: impl FnMut(i64, i64, u64)) {
        self.tree.sample(area, level, &mut add);
        for (x, y, alive) in self.edits().filter(|it| area.contains(it.0 >> level, it.1 >> level)) {
            add(x >> level, y >> level, if alive { 1 } else { 1u64.wrapping_neg() });
        }
    }

    /// Takes another way of looking, about the middle of the board. False if that is of another
    /// kind of world.
    pub fn look(&mut self, sight: &Sight) -> bool {
        let (old, new) = (&self.sight, Self::within_limits(sight));
        let keeps_cells = old.rule == new.rule || old.can_leap() && new.can_leap();
        if !keeps_cells || (old.edges, old.grid) != (new.edges, new.grid) {
            return false;
        }
        let is_aimed = (old.zoom, old.size) == (new.zoom, new.size);
        if *old != new && self.limit.is_some() && new.can_leap() {
            // Another rule or a shorter stride may get further.
            self.limit = None;
        }
        self.sight = new;
        if !is_aimed {
            let (middle, size) = (self.lens.middle(), self.sight.size);
            let zoom = self.sight.zoom.times() as i64;
            self.lens =
                Lens { size, ..self.lens }.showing(zoom, middle, (size.width / 2, size.height / 2));
            self.fit_anew();
        }
        true
    }

    pub fn pan(&mut self, dx: i64, dy: i64) {
        self.lens = self.lens.panned(dx, dy);
    }

    fn fit_anew(&mut self) {
        if self.sight.zoom == Factor::Fit {
            self.whole().inspect(|whole| self.fit(*whole));
        }
        self.first_zoom = self.zoom();
    }

    fn fit(&mut self, area: Rect) {
        self.lens = match self.is_metapixels {
            true => self.lens.fitted(area.grown(-2 * metapixels::OVERHANG), metapixels::SIDE),
            false => self.lens.fitted(area, 1),
        };
    }

    /// Fills a block with soup, or empties it; of a large block, only the middle.
    pub fn draw(&mut self, x: u32, y: u32, alive: bool) {
        let ((left, top), zoom) = (self.lens.place_of(x.into(), y.into()), self.lens.zoom);
        let side = zoom.min(WIDEST_DRAWN);
        let span = |start: i64| start + (zoom - side) / 2..start + (zoom + side) / 2;
        for (x, y) in span(top).flat_map(|y| span(left).map(move |x| (x, y))) {
            let is_sown = zoom <= 2 || stir(stir(self.generation, x as u64), y as u64) >> 63 == 1;
            self.set(x, y, alive && is_sown);
        }
    }

    /// Adds a pattern at its real size, with its middle where it would be if its cells were blocks.
    pub fn stamp(&mut self, pattern: &Pattern, left: i32, top: i32) {
        let (across, down) = (pattern.size().width / 2, pattern.size().height / 2);
        let (across, down, half) = (i64::from(across), i64::from(down), self.lens.zoom / 2);
        let (left, top) = self.lens.place_of(i64::from(left) + across, i64::from(top) + down);
        for (x, y, _) in pattern.cells().filter(|(.., state)| *state == 1) {
            self.set(left + half - across + i64::from(x), top + half - down + i64::from(y), true);
        }
    }

    fn set(&mut self, x: i64, y: i64, alive: bool) {
        let place = match self.sight.edges {
            Edges::Infinite => Some((x, y)),
            edges => edges.resolve(x, y, self.sight.grid).map(|(x, y)| (x.into(), y.into())),
        };
        let Some((x, y)) = place else { return };
        let edits = Arc::make_mut(&mut self.edits);
        match self.tree.is_alive(x, y) == alive {
            true => edits.remove(&(x, y)),
            false => edits.insert((x, y), alive),
        };
    }

    pub fn clear(&mut self) {
        self.is_metapixels = false;
        self.fill(std::iter::empty());
    }

    /// Moves the cells by whole blocks.
    pub fn shift(&mut self, dx: i64, dy: i64) {
        let zoom = self.lens.zoom;
        let by = |blocks: i64| blocks.saturating_mul(zoom).clamp(-FARTHEST, FARTHEST);
        match self.edited_space().filter(|_| self.sight.edges != Edges::Infinite) {
            Some(space) => self.fill(space.cells().map(|(x, y, it)| (x + by(dx), y + by(dy), it))),
            None => self.pan(-dx, -dy),
        }
    }

    /// Mirrors and turns a bounded world about its middle, and the plane about that of the board.
    pub fn orient(&mut self, orientation: Orientation) {
        let is_bounded = self.sight.edges != Edges::Infinite;
        let frame = if is_bounded { self.sight.grid } else { Size::default() };
        let (left, top) = frame.centre(orientation.resize(frame));
        let moved = |(x, y): (i64, i64)| {
            let (x, y) = orientation.apply(x, y, frame);
            (x + i64::from(left), y + i64::from(top))
        };
        match self.edited_space() {
            Some(space) => self.fill(space.cells().map(|(x, y, state)| {
                let (x, y) = moved((x, y));
                (x, y, state)
            })),
            None => {
                self.tree = self.tree.with_cells(self.edits()).oriented(orientation);
                self.edits = Arc::default();
            }
        }
        if !is_bounded {
            let area = self.area();
            let corners = [(area.left, area.top), (area.right - 1, area.bottom - 1)];
            let turned = Rect::around(corners.map(moved)).unwrap_or(area);
            let size = self.lens.size;
            let (left, top) = size.centre(orientation.resize(size));
            let corner = (turned.left, turned.top);
            // The anchor is a corner of cells, which turns about (0, 0) exactly.
            let (x, y) = self.lens.anchor;
            let anchor = orientation.apply(x, y, Size { width: 1, height: 1 });
            self.lens =
                Lens { corner, anchor, ..self.lens }.panned(-i64::from(left), -i64::from(top));
        }
    }

    /// The box of `size` around the middle of the board, or of a bounded world.
    pub fn around_middle(&self, size: Size) -> Rect {
        let Size { width, height } = self.sight.grid;
        match self.sight.edges {
            Edges::Infinite => Rect::about(self.lens.middle(), size),
            _ => Rect::about(((width / 2).into(), (height / 2).into()), size),
        }
    }

    /// The live cells of an area.
    pub fn cells_in(&self, area: Rect) -> Pattern {
        let mut cells = Vec::new();
        self.tree.with_cells(self.edits()).sample(area, 0, &mut |x, y, _| cells.push((x, y, 1)));
        Pattern::within(area, cells.into_iter())
    }

    /// The whole world with its rule.
    pub fn to_pattern(&self) -> Pattern {
        let pattern = match self.edited_space() {
            None => Pattern::of_tree(self.tree.with_cells(self.edits())),
            Some(space) if self.sight.edges == Edges::Infinite => space.to_pattern().0,
            Some(space) => Pattern::within(Rect::new(0, 0, self.sight.grid), space.cells())
                .with_bounds(Bounds { size: self.sight.grid, edges: self.sight.edges }),
        };
        pattern.with_rule(self.sight.rule.clone())
    }
}
