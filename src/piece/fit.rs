//! Lets a pattern decide whatever was not given with it: rule, size and edges.

use super::{Key, Piece, PieceError, WorldSettings};
use crate::life::{
    Bounds, Dimensions, Edges, Factor, MAX_3D_SIDE, MAX_BOARD_SIDE, PLAYED_REACH, Pattern, Rule,
    Size, Viewport,
};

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
    pub places: bool,
}

impl Given {
    pub fn note(&mut self, key: Key) {
        match key {
            Key::PATTERN => self.pattern = true,
            Key::RULE => self.rule = true,
            Key::SIZE => self.size = true,
            Key::EDGES => self.edges = true,
            Key::FILL => self.fill = true,
            _ => self.places |= key.of_item(0) == Key::PLACE_PATTERN,
        }
    }
}

impl WorldSettings {
    /// As [`Piece::fit_pattern`], under a 3D rule.
    fn fit_layers(&mut self, pattern: Option<&Pattern>, given: Given) -> Option<String> {
        let bounds = pattern.and_then(|pattern| pattern.bounds().ok()?);
        if !given.edges {
            let own = Some(self.edges).filter(|edges| *edges == Edges::Dead);
            self.edges = bounds.map(|bounds| bounds.edges).or(own).unwrap_or(Edges::Wrap);
        }
        let (pattern, own) = (pattern.filter(|_| !given.size)?, self.size.sides());
        if bounds.is_some() {
            self.size = pattern.dimensions();
            return None;
        }
        let grown = |axis: usize| match pattern.sides()[axis] {
            needed if needed > own[axis] => needed.saturating_add(2 * MARGIN).min(MAX_3D_SIDE),
            _ => own[axis],
        };
        let sides = Some([0, 1, 2].map(grown)).filter(|sides| *sides != own)?;
        self.size = Dimensions::of(sides);
        Some(format!(
            "the pattern is {}, so the board grows to {}",
            pattern.dimensions(),
            self.size
        ))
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
        let pattern = world.pattern.as_ref().filter(|_| given.pattern).map(|it| it.cells.clone());
        let has_layers = given.size && world.size.depth.is_some();
        let mut placed =
            self.places.iter().filter_map(|place| place.pattern.as_ref()?.cells.rule());
        let has_layers = has_layers || given.places && placed.any(Rule::is_3d);
        let rule = pattern.as_ref().and_then(|pattern| pattern.rule().cloned());
        let rule = rule.or_else(|| (has_layers && !world.rule.is_3d()).then(Rule::usual_in_3d));
        if let Some(rule) = rule.filter(|_| !given.rule) {
            world.rule = rule;
        }
        if world.rule.is_3d() {
            return Ok(world.fit_layers(pattern.as_deref(), given));
        }
        let Some(pattern) = pattern else { return Ok(None) };
        let bounds = match pattern.bounds() {
            Err(_) if given.edges => None,
            bounds => bounds.map_err(|refusal| PieceError::of(Key::PATTERN, refusal))?,
        };
        if let Some(Bounds { size, edges }) = bounds {
            world.edges = if given.edges { world.edges } else { edges };
            let zoom = world.sight().zoom;
            let largest = if zoom == Factor::Fit { WINDOW } else { LARGEST };
            if !given.size && largest.holds(zoom.blocks(size)) {
                world.size.face = zoom.blocks(size).within(MAX_BOARD_SIDE);
            } else if !given.size && world.edges != Edges::Infinite {
                world.zoom = world.zoom.or(Some(Factor::Fit));
            }
        }

        let (zoom, whole) = (world.sight().zoom, pattern.size());
        let is_free = !given.edges && bounds.is_none();
        if is_free && (zoom == Factor::Fit || world.is_afar() && !world.size.face.holds(whole)) {
            world.edges = Edges::Infinite;
        }
        let needed = pattern.metapixels().filter(|_| zoom == Factor::Fit);
        let needed = needed.unwrap_or(zoom.blocks(whole));
        if zoom == Factor::Fit && !WINDOW.holds(needed) {
            return Ok(Some(format!("the pattern is {whole}, so the board shows it from afar")));
        } else if given.size || world.size.face.holds(needed) {
            return Ok(None);
        }
        let grown = |side: u32, needed: u32, most: u32| match needed > side {
            true => (needed.min(most) + 2 * MARGIN).next_multiple_of(4).min(most).max(side),
            false => side,
        };
        let fits = LARGEST.holds(needed);
        let most = if fits { LARGEST } else { WINDOW };
        world.size.face = Size {
            width: grown(world.size.face.width, needed.width, most.width),
            height: grown(world.size.face.height, needed.height, most.height),
        };
        if !fits && !given.edges && (bounds.is_none() || world.zoom.is_none()) {
            world.edges = Edges::Infinite;
        }
        let size = world.size.face;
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
