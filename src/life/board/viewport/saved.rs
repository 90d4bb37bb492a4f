//! A viewport as a saved piece holds it. The names of its fields are part of the preset format.

use serde::{Deserialize, Serialize};

use super::Viewport;
use crate::life::board::MARGIN;
use crate::life::geometry::Rect;
use crate::life::limits::MAX_GENERATION;
use crate::life::space::{Layer, Space};
use crate::life::{Edges, Pattern};

/// Further than light travels in a century of playing, and far from any overflow.
const FARTHEST: u64 = 1 << 48;

#[derive(Serialize, Deserialize)]
pub struct SavedViewport {
    size: String,
    edges: String,
    /// Every cell of the world as RLE with its rule, and where the top left of that lies.
    cells: String,
    corner: (i64, i64),
    /// On the plane, the generation before as RLE from the margin's top left: `follow` compares
    /// with it.
    earlier: Option<String>,
    origin: (i64, i64),
    /// Left, top, right and bottom.
    home: Option<[i64; 4]>,
    starting: bool,
    follow: bool,
    generation: u64,
}

impl Viewport {
    pub(in crate::life::board) fn saved(&self) -> SavedViewport {
        let (cells, extent) = self.space.to_pattern();
        let earlier = || {
            let watched = self.window.grown(MARGIN.into());
            Pattern::of_bitmap(&self.space.view(watched, Layer::Earlier)).to_rle()
        };
        SavedViewport {
            size: self.size().to_string(),
            edges: self.edges().to_string(),
            cells: cells.with_rule(self.rule().clone()).to_rle(),
            corner: (extent.left, extent.top),
            earlier: (self.edges() == Edges::Infinite).then(earlier),
            origin: self.origin(),
            home: self.home.map(|home| [home.left, home.top, home.right, home.bottom]),
            starting: self.starting,
            follow: self.follow,
            generation: self.generation,
        }
    }
}

impl SavedViewport {
    /// `None` if it is not one that [`Viewport::saved`] could have made.
    pub fn restore(self) -> Option<Viewport> {
        let places = [self.corner.0, self.corner.1, self.origin.0, self.origin.1];
        let mut distances =
            places.iter().chain(self.home.iter().flatten()).map(|it| it.unsigned_abs());
        if self.generation > MAX_GENERATION || distances.any(|distance| distance > FARTHEST) {
            return None;
        }
        let cells = Pattern::parse(self.cells.as_bytes()).ok()?;
        let (size, edges) = (self.size.parse().ok()?, self.edges.parse().ok()?);
        let mut viewport = Viewport::new(size, cells.rule()?.clone(), edges);
        for (x, y, state) in cells.cells() {
            viewport.space.set(self.corner.0 + i64::from(x), self.corner.1 + i64::from(y), state);
        }
        if let Space::Plane(plane) = &mut viewport.space {
            let (left, top) =
                (self.origin.0 - i64::from(MARGIN), self.origin.1 - i64::from(MARGIN));
            for (x, y, _) in Pattern::parse(self.earlier?.as_bytes()).ok()?.cells() {
                plane.set_earlier(left + i64::from(x), top + i64::from(y));
            }
            viewport.pan(self.origin.0, self.origin.1);
        }
        viewport.home =
            self.home.map(|[left, top, right, bottom]| Rect { left, top, right, bottom });
        (viewport.starting, viewport.follow) = (self.starting, self.follow);
        viewport.generation = self.generation;
        Some(viewport)
    }
}
