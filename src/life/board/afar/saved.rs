//! A world seen from afar, as a saved piece holds it. The names of the fields are part of the
//! preset format.

use serde::{Deserialize, Serialize};

use super::{Afar, FARTHEST, Factor, Lens, Sight};
use crate::life::hash::Tree;
use crate::life::limits::MAX_GENERATION;
use crate::life::pattern::tree_to_macrocell;
use crate::life::{Pattern, Rule, Size};

#[derive(Serialize, Deserialize)]
pub struct SavedAfar {
    /// Every cell, as macrocell or RLE, and where the top left of the box around them lies.
    cells: String,
    corner: (i64, i64),
    grid: String,
    edges: String,
    zoom: String,
    stride: String,
    follow: bool,
    origin: (i64, i64),
    anchor: (i64, i64),
    /// The side of a block now, and when the pattern was first fitted.
    block: u64,
    first_block: u64,
    is_metapixels: bool,
    generation: u64,
}

impl Afar {
    pub fn saved(&self) -> SavedAfar {
        let Sight { grid, rule, edges, zoom, stride, follow, .. } = &self.sight;
        let (cells, extent) = match self.edited_space() {
            Some(space) => {
                let (pattern, extent) = space.to_pattern();
                (pattern.with_rule(rule.clone()).to_rle(), extent)
            }
            None => {
                let tree = self.tree.with_cells(self.edits());
                (tree_to_macrocell(&tree, None), tree.extent().unwrap_or_default())
            }
        };
        SavedAfar {
            cells,
            corner: (extent.left, extent.top),
            grid: grid.to_string(),
            edges: edges.to_string(),
            zoom: zoom.to_string(),
            stride: stride.to_string(),
            follow: *follow,
            origin: self.lens.corner,
            anchor: self.lens.anchor,
            block: self.zoom(),
            first_block: self.first_zoom,
            is_metapixels: self.is_metapixels,
            generation: self.generation,
        }
    }
}

impl SavedAfar {
    /// `None` if it is not one that [`Afar::saved`] could have made.
    pub fn restore(self, size: Size, rule: Rule) -> Option<Afar> {
        let places = [self.corner, self.origin, self.anchor].into_iter().flat_map(<[i64; 2]>::from);
        let is_sound = places.into_iter().all(|at| (-FARTHEST..=FARTHEST).contains(&at))
            && [self.block, self.first_block].iter().all(|it| (1..=Factor::MOST).contains(it))
            && self.generation <= MAX_GENERATION;
        let sight = Afar::within_limits(&Sight {
            size,
            grid: self.grid.parse().ok().filter(|_| is_sound)?,
            rule,
            edges: self.edges.parse().ok()?,
            zoom: self.zoom.parse().ok()?,
            stride: self.stride.parse().ok()?,
            follow: self.follow,
        });
        let lens = Lens { corner: self.origin, anchor: self.anchor, zoom: self.block as i64, size };
        let mut afar = Afar {
            generation: self.generation,
            first_zoom: self.first_block,
            is_metapixels: self.is_metapixels,
            ..Afar::empty(sight, lens)
        };
        let cells = Pattern::parse(self.cells.as_bytes()).ok()?;
        match cells.tree() {
            Some((tree, _)) if afar.sight.can_leap() => afar.tree = Tree::clone(tree),
            Some(_) => return None,
            None => afar.fill(cells.cells().map(|(x, y, state)| {
                (self.corner.0 + i64::from(x), self.corner.1 + i64::from(y), state)
            })),
        }
        Some(afar)
    }
}
