//! Ways in which a pattern is not heard as its user expects.

use super::{Given, Piece};
use crate::life::{Board, Edges, Factor, Pattern, Wreck};

impl Piece {
    /// What its user should be told about a pattern that was `given`, once it has been fitted.
    pub(crate) fn pattern_warning(&self, given: Given) -> Option<String> {
        let (world, pattern) = (&self.world, &self.world.pattern.as_ref()?.cells);
        if !given.pattern || pattern.population() == 0 || !self.places.is_empty() {
            return None;
        }
        if !self.shows_any_of(pattern) && world.fill.is_none_or(|fill| fill == 0.0) {
            return Some(
                "warning: the board shows an empty part of the pattern, so it is silent; \
                 --set zoom=fit shows it whole, as the preset any-pattern does"
                    .to_owned(),
            );
        }
        let has_own_world = given.edges || pattern.bounds() != Ok(None);
        if has_own_world || world.edges == Edges::Infinite || world.is_afar() {
            return None;
        }
        let Wreck { period, generation } =
            Wreck::of(pattern, &world.rule, world.size, world.edges)?;
        Some(format!(
            "warning: the pattern has period {period}, but this {} board with {} edges destroys it \
             by generation {generation}; --edges infinite keeps it whole",
            world.size, world.edges
        ))
    }

    fn shows_any_of(&self, pattern: &Pattern) -> bool {
        let sight = self.world.sight();
        if self.world.is_afar() {
            return sight.zoom == Factor::Fit
                || Board::from_afar(&sight, Some(pattern), &[]).population() > 0;
        }
        let (left, top) = sight.size.centre(pattern.size());
        pattern.cells().any(|(x, y, _)| {
            let (x, y) = (i64::from(x) + i64::from(left), i64::from(y) + i64::from(top));
            Edges::Dead.resolve(x, y, sight.size).is_some()
        })
    }
}
