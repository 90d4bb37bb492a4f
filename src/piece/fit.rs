//! Lets a pattern decide whatever was not given with it: rule, size and edges.

use super::{Key, Piece, PieceError};
use crate::life::{Bounds, Edges, Factor, MAX_BOARD_SIDE, PLAYED_REACH, Size, Viewport};

/// Empty cells on each side of a pattern on a board that has grown for it.
const MARGIN: u32 = 2;
const LARGEST: Size = Size { width: MAX_BOARD_SIDE, height: MAX_BOARD_SIDE };
/// The window on a pattern that no board can hold, and the most that a fitted board grows to.
const WINDOW: Size = Size { width: 64, height: 64 };

/// Which keys were given together with the pattern, in one preset or on one command line.
#[derive(Debug, Clone, Copy, Default)]
pub struct Given {
    pub pattern: bool,
    pub rule: bool,
    pub size: bool,
    pub edges: bool,
    pub fill: bool,
}

impl Given {
    pub fn note(&mut self, key: Key) {
        match key {
            Key::PATTERN => self.pattern = true,
            Key::RULE => self.rule = true,
            Key::SIZE => self.size = true,
            Key::EDGES => self.edges = true,
            Key::FILL => self.fill = true,
            _ => {}
        }
    }
}

impl Piece {
    /// Drops the first cells other than the pattern, and any place saved among them.
    pub(crate) fn forget_cells(&mut self, keep_soup: bool) {
        self.world.fill = self.world.fill.filter(|_| keep_soup);
        self.places.clear();
        self.forget_saved_place();
    }

    /// Makes the piece open from its top.
    pub(crate) fn forget_saved_place(&mut self) {
        self.themes.clear();
        self.resume = Default::default();
    }

    /// Takes what `given` lacks from the pattern. Returns a notice if the board had to change.
    pub(crate) fn fit_pattern(&mut self, given: Given) -> Result<Option<String>, PieceError> {
        let world = &mut self.world;
        let Some(pattern) = world.pattern.as_ref().filter(|_| given.pattern) else {
            return Ok(None);
        };
        let pattern = pattern.cells.clone();
        if let Some(rule) = pattern.rule().filter(|_| !given.rule) {
            world.rule = rule.clone();
        }
        let bounds = match pattern.bounds() {
            Err(_) if given.edges => None,
            bounds => bounds.map_err(|refusal| PieceError::of(Key::PATTERN, refusal))?,
        };
        if let Some(Bounds { size, edges }) = bounds {
            world.edges = if given.edges { world.edges } else { edges };
            let zoom = world.sight().zoom;
            let largest = if zoom == Factor::Fit { WINDOW } else { LARGEST };
            if !given.size && largest.holds(zoom.blocks(size)) {
                world.size = zoom.blocks(size).within(MAX_BOARD_SIDE);
            } else if !given.size && world.edges != Edges::Infinite {
                world.zoom = world.zoom.or(Some(Factor::Fit));
            }
        }

        let (zoom, whole) = (world.sight().zoom, pattern.size());
        let is_free = !given.edges && bounds.is_none();
        if is_free && (zoom == Factor::Fit || world.is_afar() && !world.size.holds(whole)) {
            world.edges = Edges::Infinite;
        }
        let needed = pattern.metapixels().filter(|_| zoom == Factor::Fit);
        let needed = needed.unwrap_or(zoom.blocks(whole));
        if zoom == Factor::Fit && !WINDOW.holds(needed) {
            return Ok(Some(format!("the pattern is {whole}, so the board shows it from afar")));
        } else if given.size || world.size.holds(needed) {
            return Ok(None);
        }
        let grown = |side: u32, needed: u32, most: u32| match needed > side {
            true => (needed.min(most) + 2 * MARGIN).next_multiple_of(4).min(most).max(side),
            false => side,
        };
        let fits = LARGEST.holds(needed);
        let most = if fits { LARGEST } else { WINDOW };
        world.size = Size {
            width: grown(world.size.width, needed.width, most.width),
            height: grown(world.size.height, needed.height, most.height),
        };
        if !fits && !given.edges && (bounds.is_none() || world.zoom.is_none()) {
            world.edges = Edges::Infinite;
        }
        let size = world.size;
        if fits {
            return Ok(Some(format!("the pattern is {whole}, so the board grows to {size}")));
        }
        let loss = match world.is_afar() || Viewport::has_room_for(&pattern) {
            true => String::new(),
            false => format!("; only the cells within {PLAYED_REACH} of the board are played"),
        };
        let plane = if world.edges == Edges::Infinite { "the infinite plane" } else { "its world" };
        Ok(Some(format!(
            "the pattern is {whole}, so the board becomes a {size} window on {plane}{loss}; \
             --set zoom=fit shows it whole"
        )))
    }
}
