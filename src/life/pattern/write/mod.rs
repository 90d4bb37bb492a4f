//! Writes patterns as text.

mod macrocell;
mod rle;
mod rle3;

pub(in crate::life) use macrocell::of_tree as tree_to_macrocell;

use super::{Bounds, Pattern};

impl Pattern {
    /// The pattern in the format that suits it: macrocell if it is held as a tree, and else RLE.
    #[doc(hidden)]
    pub fn to_text(&self) -> String {
        if self.is_a_tree() { self.to_macrocell() } else { self.to_rle() }
    }

    /// The rule with the bounded grid after it, if it has either.
    fn rule_and_grid(&self) -> Option<String> {
        let bounds = self.bounds().ok().flatten();
        let rule = self.rule.clone().or(bounds.map(|_| Default::default()))?;
        Some(format!("{rule}{}", bounds.map(Bounds::suffix).unwrap_or_default()))
    }
}
