//! A world, and the window on it that becomes a board. Nothing else in a board knows how the
//! world is stored or stepped.

mod saved;

pub(super) use saved::SavedViewport;

use super::{follow, margin};
use crate::life::bitmap::Bitmap;
use crate::life::creatures::Census;
use crate::life::geometry::Rect;
use crate::life::space::{Layer, Space};
use crate::life::{Edges, MAX_BOARD_SIDE, PLAYED_REACH, Pattern, Rule, Size};

/// The cells of a [`Board`](super::Board) without ages or creatures, which is also the cheap way
/// to look ahead. Positions count from the board's top left.
#[derive(Clone, Debug)]
pub struct Viewport {
    space: Space,
    /// The board's place in the space.
    window: Rect,
    /// Where the starting patterns lie. It has a margin of its own, wherever the window goes.
    home: Option<Rect>,
    /// Whether no step has been taken since the world was last empty.
    starting: bool,
    pub(super) follow: bool,
    /// Generations in a step.
    pub(super) stride: u64,
    pub(super) generation: u64,
}

impl Viewport {
    pub(super) fn new(size: Size, rule: Rule, edges: Edges) -> Self {
        let size = size.within(MAX_BOARD_SIDE);
        let (space, window) = (Space::played(size, rule, edges), Rect::new(0, 0, size));
        Self { space, window, home: None, starting: true, follow: false, stride: 1, generation: 0 }
    }

    /// A bounded world of a picture's cells.
    pub(super) fn showing(picture: &Bitmap, rule: Rule, edges: Edges, generation: u64) -> Self {
        let mut world = Self { generation, ..Self::new(picture.size(), rule, edges) };
        world.repaint(picture);
        world
    }

    pub(super) fn repaint(&mut self, picture: &Bitmap) {
        self.clear();
        picture.ones().for_each(|(x, y)| self.set(x, y, true));
    }

    pub(super) fn space(&self) -> &Space {
        &self.space
    }

    /// The board's size.
    pub fn size(&self) -> Size {
        self.window.size()
    }

    pub(super) fn rule(&self) -> &Rule {
        self.space.rule()
    }

    pub fn edges(&self) -> Edges {
        self.space.edges()
    }

    /// Where the board's top-left cell is in the world.
    pub(super) fn origin(&self) -> (i64, i64) {
        (self.window.left, self.window.top)
    }

    pub(super) fn pan(&mut self, dx: i64, dy: i64) {
        self.window = Rect::new(self.window.left + dx, self.window.top + dy, self.size());
    }

    /// The live cells, with a rim of one more on each side.
    pub(super) fn with_rim(&self) -> Bitmap {
        match &self.space {
            Space::Grid(grid) => grid.with_rim(),
            Space::Plane(plane) => plane.view(self.window.grown(1), Layer::Alive),
        }
    }

    pub(super) fn census(&self) -> Census {
        Census::take(&self.space, self.window)
    }

    /// The cells on the board and the rule, in a pattern as large as the board.
    pub(super) fn to_pattern(&self) -> Pattern {
        Pattern::new(self.size(), self.space.cells_in(self.window)).with_rule(self.rule().clone())
    }

    /// Advances by the board's stride.
    pub fn step(&mut self) {
        (0..self.stride).for_each(|_| self.advance());
    }

    fn advance(&mut self) {
        self.generation += 1;
        self.starting = false;
        let Space::Plane(plane) = &mut self.space else { return self.space.step() };
        if self.follow {
            self.window = follow::step(plane, self.window);
        } else {
            plane.step();
        }
        if plane.overflowed() {
            self.forget_far_cells();
        } else if self.generation.is_multiple_of(margin::SWEEP_EVERY) {
            margin::sweep(plane, [self.window, self.home.unwrap_or(self.window)]);
        }
    }

    /// Makes room on a plane that has run out of storage, and gives the area that is left.
    fn forget_far_cells(&mut self) -> Rect {
        let kept = self.window.grown(PLAYED_REACH.into());
        self.refill(self.space.rule().clone(), |x, y| kept.contains(x, y).then_some((x, y)));
        self.home = self.home.map(|_| kept);
        kept
    }

    /// Whether the infinite plane of a board has the storage for all of a pattern.
    pub fn has_room_for(pattern: &Pattern) -> bool {
        let rule = pattern.rule().cloned().unwrap_or_default();
        let mut space = Space::played(Size::default(), rule, Edges::Infinite);
        pattern.cells().all(|(x, y, state)| {
            space.set(x.into(), y.into(), state);
            !space.overflowed()
        })
    }

    /// The state of a cell; dead outside the board.
    #[inline]
    pub(super) fn state(&self, x: u32, y: u32) -> u8 {
        let (x, y) = (self.window.left + i64::from(x), self.window.top + i64::from(y));
        if self.window.contains(x, y) { self.space.state(x, y) } else { 0 }
    }

    /// False for a fading cell, and outside the board.
    #[inline]
    pub fn is_alive(&self, x: u32, y: u32) -> bool {
        self.state(x, y) == 1
    }

    /// Makes a cell alive or dead. Nothing happens outside the board.
    pub fn set(&mut self, x: u32, y: u32, alive: bool) {
        let (x, y) = (self.window.left + i64::from(x), self.window.top + i64::from(y));
        if self.window.contains(x, y) {
            self.space.set(x, y, alive.into());
        }
    }

    /// Adds a pattern's cells, as [`Board::stamp`](super::Board::stamp) does.
    pub fn stamp(&mut self, pattern: &Pattern, left: i32, top: i32) {
        let (left, top) = (self.window.left + i64::from(left), self.window.top + i64::from(top));
        let mut kept = None::<Rect>;
        for (x, y, state) in pattern.cells() {
            let (x, y) = (left + i64::from(x), top + i64::from(y));
            if kept.is_none_or(|kept| kept.contains(x, y)) {
                self.space.set(x, y, state);
            }
            if self.space.overflowed() {
                kept = Some(self.forget_far_cells());
                // It may be the cell for which there was no room.
                if kept.is_some_and(|kept| kept.contains(x, y)) {
                    self.space.set(x, y, state);
                }
            }
        }
        if pattern.population() == 0 || self.space.edges() != Edges::Infinite {
            return;
        }
        // Later stamps never widen the home, or a night's gardening would make it endless.
        let extent = pattern.extent();
        let area = kept.unwrap_or(Rect::new(left + extent.left, top + extent.top, extent.size()));
        if self.starting {
            self.home = Some(self.home.map_or(area, |home| home.union(area)));
        } else if !self.size().holds(area.size()) {
            self.home = Some(area);
        }
    }

    pub(super) fn clear(&mut self) {
        self.space = Space::played(self.size(), self.space.rule().clone(), self.space.edges());
        (self.home, self.starting) = (None, true);
    }

    /// Moves every cell of the world, in positions that count from the board's top left.
    pub(super) fn rearrange(&mut self, moved: impl Fn(i64, i64) -> (i64, i64)) {
        let Rect { left, top, .. } = self.window;
        let moved = |x, y| {
            let (x, y) = moved(x - left, y - top);
            (x + left, y + top)
        };
        self.home = self.home.and_then(|home| {
            Rect::around([moved(home.left, home.top), moved(home.right - 1, home.bottom - 1)])
        });
        self.refill(self.space.rule().clone(), |x, y| Some(moved(x, y)));
    }

    /// Starts the space anew under `rule`, with each cell wherever `place` says.
    pub(super) fn refill(&mut self, rule: Rule, place: impl Fn(i64, i64) -> Option<(i64, i64)>) {
        let mut space = Space::played(self.size(), rule, self.space.edges());
        for (x, y, state) in self.space.cells() {
            // Where two cells land on one place, a live one wins.
            if let Some((x, y)) = place(x, y).filter(|&(x, y)| space.state(x, y) != 1) {
                space.set(x, y, state);
            }
        }
        self.space = space;
    }

    pub(super) fn view(&self, layer: Layer) -> Bitmap {
        self.space.view(self.window, layer)
    }

    /// Live cells on the board, without the fading.
    pub fn population(&self) -> u32 {
        match &self.space {
            Space::Grid(grid) => grid.count_alive(),
            Space::Plane(_) => self.view(Layer::Alive).count(),
        }
    }

    /// The column and row of each live cell on the board.
    pub fn live_cells(&self) -> Vec<(u32, u32)> {
        self.view(Layer::Alive).ones().collect()
    }

    /// Births and deaths on the board in the last generation.
    pub fn changes(&self) -> u32 {
        match &self.space {
            Space::Grid(grid) => grid.count_changes(),
            _ => self.view(Layer::Earlier).count_differences(&self.view(Layer::Alive)),
        }
    }

    /// Live cells in the part of a rectangle that is on the board.
    pub fn population_in(&self, left: u32, top: u32, width: u32, height: u32) -> u32 {
        let size = self.size();
        let width = width.min(size.width.saturating_sub(left));
        let height = height.min(size.height.saturating_sub(top));
        let (left, top) = (self.window.left + i64::from(left), self.window.top + i64::from(top));
        if width == 0 || height == 0 {
            return 0;
        }
        self.space.view(Rect::new(left, top, Size { width, height }), Layer::Alive).count()
    }

    /// A hash of the states of the cells on the board, the same on every platform.
    pub fn fingerprint(&self) -> u64 {
        self.space.fingerprint(self.window)
    }
}
