//! The two ways in which a pattern holds its cells.

use std::sync::Arc;

use crate::life::geometry::Rect;
use crate::life::hash::Tree;

#[derive(Clone, Debug, Eq)]
pub enum Cells {
    /// Column, row and state, row by row. None is dead, and all lie in the pattern's box.
    Listed(Arc<Vec<(u32, u32, u8)>>),
    /// With the smallest rectangle around its cells, which is the pattern's box.
    Tree(Tree, Rect),
}

impl Cells {
    pub fn listed(mut cells: Vec<(u32, u32, u8)>) -> Self {
        cells.sort_unstable_by_key(|&(x, y, _)| u64::from(y) << 32 | u64::from(x));
        cells.dedup_by_key(|&mut (x, y, _)| (x, y));
        cells.shrink_to_fit();
        Self::Listed(Arc::new(cells))
    }

    pub fn count(&self) -> u64 {
        match self {
            Self::Listed(cells) => cells.len() as u64,
            Self::Tree(tree, _) => tree.population(),
        }
    }

    /// Leaves out any that lie beyond the largest box.
    pub fn iter(&self) -> impl Iterator<Item = (u32, u32, u8)> {
        let (listed, tree) = match self {
            Self::Listed(cells) => (&cells[..], None),
            Self::Tree(tree, extent) => (&[][..], Some((tree, *extent))),
        };
        let of_tree = tree.into_iter().flat_map(|(tree, extent)| {
            let frame = Rect::new(extent.left, extent.top, extent.size());
            let cells = tree.cells().filter(move |(x, y)| frame.contains(*x, *y));
            cells.map(move |(x, y)| ((x - frame.left) as u32, (y - frame.top) as u32, 1))
        });
        listed.iter().copied().chain(of_tree)
    }
}

impl Default for Cells {
    fn default() -> Self {
        Self::Listed(Arc::default())
    }
}

impl PartialEq for Cells {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Listed(cells), Self::Listed(others)) => cells == others,
            (Self::Tree(tree, extent), Self::Tree(other, its)) => {
                tree == other || tree.shape_hash(*extent) == other.shape_hash(*its)
            }
            _ => self.count() == other.count() && self.iter().eq(other.iter()),
        }
    }
}
