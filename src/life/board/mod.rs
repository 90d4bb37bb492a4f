//! The rectangle of a world that is seen and heard.

mod afar;
mod distant;
mod follow;
mod footprint;
mod history;
mod margin;
mod saved;
mod shades;
mod stack;
mod viewport;

use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

pub use afar::{Factor, Foresight, Sight, Steps};
pub use margin::MARGIN;
pub use shades::Shades;
pub use viewport::Viewport;

use super::bitmap::Bitmap;
use super::creatures::{Census, Hindsight};
use super::geometry::Rect;
use super::limits::MAX_NEAR_STRIDE;
use super::space::Layer;
use super::volume::Volume;
use super::{Creature, Edges, Orientation, Pattern, Rule, Size};
use afar::Afar;
pub use footprint::Footprint;
use history::History;
use saved::SavedBoard;
use stack::Solid;

/// What a board knows about one cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cell {
    /// 0 is dead and 1 alive; higher states are fading.
    pub state: u8,
    /// Generations that it has survived: 0 when newborn, or not alive.
    pub age: u16,
    /// Live cells in the rule's neighbourhood, across the edges too.
    pub neighbours: u8,
    /// It came alive in the last step, or has been drawn or stamped since.
    pub born: bool,
    /// It stopped being alive in the last step.
    pub died: bool,
}

impl Cell {
    /// False for a fading cell.
    pub fn is_alive(self) -> bool {
        self.state == 1
    }
}

/// What is seen and heard of a world: the cells in its viewport, with their history and creatures.
/// Clones share everything until one changes.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(into = "SavedBoard", try_from = "SavedBoard")]
pub struct Board(Arc<State>);

#[derive(Clone, Debug)]
struct State {
    world: Viewport,
    history: History,
    source: Source,
    derived: Derived,
}

/// Where a board's cells come from. Unless that is its own `world`, that one only holds a picture,
/// and stands in for the real one in any look ahead.
#[derive(Clone, Debug)]
enum Source {
    Near,
    Afar(Box<Afar>, Hindsight),
    /// A 3D world seen from the front, with the history of each layer.
    Stack(Arc<Solid>, Vec<History>),
    /// One layer of a stack, which is only read.
    Layer(Arc<Solid>, u32),
}

/// What is worked out on first use.
#[derive(Clone, Debug, Default)]
struct Derived {
    /// The live cells with a rim of one more on each side.
    rimmed: OnceLock<Bitmap>,
    census: OnceLock<Census>,
    behind: OnceLock<Shades>,
    overview: OnceLock<Option<Shades>>,
    layers: OnceLock<Vec<OnceLock<Board>>>,
}

impl Board {
    /// An empty board. Each side is brought within 1 to [`MAX_BOARD_SIDE`](super::MAX_BOARD_SIDE).
    pub fn new(size: Size, rule: Rule, edges: Edges) -> Self {
        let world = Viewport::new(size, rule, edges);
        let history = History::new(world.size());
        Self::of(world, history, Source::Near)
    }

    fn of(world: Viewport, history: History, source: Source) -> Self {
        Self(Arc::new(State { world, history, source, derived: Derived::default() }))
    }

    /// The parts that change. What was worked out from them is forgotten.
    fn edit(&mut self) -> (&mut Viewport, &mut History, &mut Source) {
        let state = Arc::make_mut(&mut self.0);
        state.derived = Derived::default();
        (&mut state.world, &mut state.history, &mut state.source)
    }

    /// Whether its own cells and rule do not decide its future: from afar, or in 3D.
    pub fn is_picture(&self) -> bool {
        !matches!(self.0.source, Source::Near)
    }

    /// Columns and rows.
    pub fn size(&self) -> Size {
        self.0.world.size()
    }

    /// The rule in force.
    pub fn rule(&self) -> &Rule {
        self.0.world.rule()
    }

    /// What lies beyond the board.
    pub fn edges(&self) -> Edges {
        self.0.world.edges()
    }

    /// How many generations have passed.
    pub fn generation(&self) -> u64 {
        self.0.world.generation
    }

    /// Renumbers this generation, for a copy that follows another board.
    pub fn set_generation(&mut self, generation: u64) {
        self.edit().0.generation = generation;
    }

    /// Where the board's top-left cell is on the infinite plane; (0, 0) at first, and if bounded.
    pub fn origin(&self) -> (i64, i64) {
        self.0.world.origin()
    }

    /// Changes the rule. Cells in fading states that it lacks are dead.
    pub fn set_rule(&mut self, rule: Rule) {
        if rule != *self.rule() {
            self.edit().0.refill(rule, |x, y| Some((x, y)));
            // Its creatures may be others now.
            self.change_stack(false, Volume::clone);
        }
    }

    /// Advances by its stride. From afar that may take long, and [`Self::step_with`] does not.
    pub fn step(&mut self) {
        if let Some(step) = self.afar().and_then(|afar| afar.next(&mut || true)) {
            return self.show(step, true);
        } else if self.step_stack() {
            return;
        }
        let (world, history, _) = self.edit();
        let (from, shown) = (world.origin(), (world.stride > 1).then(|| world.view(Layer::Alive)));
        world.step();
        move_history(history, from, world);
        let earlier = match shown {
            Some(shown) => shown.moved(from.0 - world.origin().0, from.1 - world.origin().1),
            None => world.view(Layer::Earlier),
        };
        history.advance(earlier, world.view(Layer::Alive));
    }

    /// A dead cell with no neighbours outside the board.
    pub fn cell(&self, x: u32, y: u32) -> Cell {
        let State { world, history, derived, .. } = &*self.0;
        if !self.contains(x, y) {
            return Cell::default();
        }
        let rimmed = derived.rimmed.get_or_init(|| world.with_rim());
        let rows = [0, 1, 2].map(|down| rimmed.row(x, y + down));
        Cell {
            state: if self.rule().states() == 2 {
                rows[1] as u8 >> 1 & 1
            } else {
                world.state(x, y)
            },
            age: history.age(x, y),
            neighbours: self.rule().count_neighbours(rows),
            born: history.born.get(x, y),
            died: history.died.get(x, y),
        }
    }

    /// What a cell is part of. The first call after a change surveys the whole board.
    pub fn creature(&self, x: u32, y: u32) -> Creature {
        let State { world, source, derived, .. } = &*self.0;
        let census = match source {
            Source::Near => derived.census.get_or_init(|| world.census()),
            Source::Afar(_, past) => derived
                .census
                .get_or_init(|| past.census(world.space(), Rect::new(0, 0, self.size()))),
            Source::Stack(solid, all) => return solid.creature(world, (x, y), 0..all.len() as u32),
            Source::Layer(solid, z) => return solid.creature(world, (x, y), *z..z + 1),
        };
        census.creature(x, y)
    }

    /// False for a fading cell, and outside the board.
    pub fn is_alive(&self, x: u32, y: u32) -> bool {
        self.0.world.is_alive(x, y)
    }

    fn contains(&self, x: u32, y: u32) -> bool {
        x < self.size().width && y < self.size().height
    }

    /// Makes a cell alive or dead. Nothing happens if it is so already, or is outside the board.
    /// In a stack, rows count on through the layers.
    pub fn set(&mut self, x: u32, y: u32, alive: bool) {
        let is_change = self.contains(x, y) && self.0.world.state(x, y) != u8::from(alive);
        if !self.set_in_stack(x, y, alive) && is_change {
            let (world, history, source) = self.edit();
            if let Source::Afar(afar, _) = source {
                afar.draw(x, y, alive);
            }
            world.set(x, y, alive);
            history.restart(x, y, alive);
        }
    }

    /// Adds a pattern's cells, with its top-left corner at `left`, `top`. It wraps at joined
    /// edges, is cut at dead ones, and on the infinite plane may reach beyond the board.
    pub fn stamp(&mut self, pattern: &Pattern, left: i32, top: i32) {
        if self.change_afar(|afar| afar.stamp(pattern, left, top)) {
            return;
        } else if let Source::Stack(..) = self.0.source {
            return self.stamp_in(pattern, (left, top), None);
        }
        let (world, history, _) = self.edit();
        let before = world.view(Layer::Alive);
        world.stamp(pattern, left, top);
        history.redraw(before, &world.view(Layer::Alive));
    }

    /// Kills every cell of the world. The generation and the origin stay.
    pub fn clear(&mut self) {
        if self.change_afar(Afar::clear) || self.change_stack(false, |it| Volume::new(it.sides())) {
            return;
        }
        let (world, history, _) = self.edit();
        world.clear();
        *history = History::new(world.size());
    }

    /// Moves the cells, with their ages. Edges act as they do on a stamp.
    pub fn shift(&mut self, dx: i32, dy: i32) {
        let (dx, dy) = (i64::from(dx), i64::from(dy));
        if !self.change_afar(|afar| afar.shift(dx, dy)) {
            self.rearrange(|x, y| (x + dx, y + dy));
        }
    }

    /// Mirrors and turns the cells about the middle of the board. Edges act as they do on a stamp.
    pub fn orient(&mut self, orientation: Orientation) {
        if self.change_afar(|afar| afar.orient(orientation)) {
            return;
        }
        let (size, turned) = (self.size(), orientation.resize(self.size()));
        // Rounding towards zero lets the opposite turn undo this one.
        let left = (i64::from(size.width) - i64::from(turned.width)) / 2;
        let top = (i64::from(size.height) - i64::from(turned.height)) / 2;
        self.rearrange(|x, y| {
            let (x, y) = orientation.apply(x, y, size);
            (left + x, top + y)
        });
    }

    fn rearrange(&mut self, moved: impl Fn(i64, i64) -> (i64, i64)) {
        let (size, edges) = (self.size(), self.edges());
        let in_layer = |[x, y, z]: [u32; 3]| {
            let (x, y) = moved(x.into(), y.into());
            edges.resolve(x, y, size).map(|(x, y)| [x, y, z])
        };
        if self.change_stack(false, |it| Volume::of(it.sides(), it.cells().filter_map(in_layer))) {
            return;
        }
        let (world, history, _) = self.edit();
        world.rearrange(&moved);
        history.rearrange(|x, y| {
            let (x, y) = moved(x, y);
            edges.resolve(x, y, size)
        });
    }

    /// Moves the board over its world, if it [can](Self::can_pan).
    pub fn pan(&mut self, dx: i32, dy: i32) {
        if !self.change_afar(|afar| afar.pan(dx.into(), dy.into())) && self.can_pan() {
            let (world, history, _) = self.edit();
            let before = world.origin();
            world.pan(dx.into(), dy.into());
            move_history(history, before, world);
        }
    }

    /// Whether each step on the infinite plane moves the board towards the action.
    pub fn set_follow(&mut self, follow: bool) {
        if follow != self.0.world.follow {
            self.edit().0.follow = follow;
        }
    }

    /// Sets the generations in a step, unless it is seen from afar.
    pub fn set_stride(&mut self, stride: u64) {
        let stride = stride.clamp(1, MAX_NEAR_STRIDE);
        if stride != self.0.world.stride && !self.is_afar() {
            self.edit().0.stride = stride;
        }
    }

    /// Live cells on the board, without the fading.
    pub fn population(&self) -> u32 {
        self.0.world.population()
    }

    /// Cells on the board that are [`born`](Cell::born).
    pub fn births(&self) -> u32 {
        self.0.history.born.count()
    }

    /// Cells on the board that have just [`died`](Cell::died).
    pub fn deaths(&self) -> u32 {
        self.0.history.died.count()
    }

    /// A hash of the states of the cells on the board, equal to that of its viewport.
    pub fn fingerprint(&self) -> u64 {
        self.0.world.fingerprint()
    }

    /// The cells on the board and the rule, in a pattern as large as the board.
    pub fn to_pattern(&self) -> Pattern {
        self.stack_to_pattern().unwrap_or_else(|| self.0.world.to_pattern())
    }

    /// The world without ages or creatures. A copy of it is the cheap way to look ahead.
    pub fn viewport(&self) -> &Viewport {
        &self.0.world
    }
}

/// Keeps each cell's history with it when the window moves. Cells that come into view have none.
fn move_history(history: &mut History, from: (i64, i64), world: &Viewport) {
    let to = world.origin();
    if from != to {
        let (dx, dy) = (from.0 - to.0, from.1 - to.1);
        history.rearrange(|x, y| Edges::Dead.resolve(x + dx, y + dy, world.size()));
    }
}
