//! Ways in which a pattern is not heard as its user expects.

use std::collections::BTreeSet;

use super::{Given, Piece};
use crate::life::{Board, Edges, Factor, Pattern, Wreck};

impl Piece {
    /// What its user should be told about a pattern that was `given`, once it has been fitted.
    pub(crate) fn pattern_warning(&self, given: Given) -> Option<String> {
        let (world, pattern) = (&self.world, &self.world.pattern.as_ref()?.cells);
        if !given.pattern || pattern.population() == 0 || !self.places.is_empty() {
            return None;
        }
        if world.rule.is_3d() {
            return self.layer_warning(pattern);
        } else if !self.shows_any_of(pattern) && world.fill.is_none_or(|fill| fill == 0.0) {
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
            Wreck::of(pattern, &world.rule, world.size.face, world.edges)?;
        Some(format!(
            "warning: the pattern has period {period}, but this {} board with {} edges destroys it \
             by generation {generation}; --edges infinite keeps it whole",
            world.size.face, world.edges
        ))
    }

    fn layer_warning(&self, pattern: &Pattern) -> Option<String> {
        let (size, pattern) = (self.world.size, pattern.fitted_in(self.world.size).ok()?);
        let front = size.sides()[2] / 2 - pattern.sides()[2] / 2;
        let layers: BTreeSet<u32> = pattern.spots().map(|[.., z]| front + z).collect();
        let is_heard = (0..self.tracks.len()).any(|track| layers.contains(&self.layer_of(track)));
        let (first, last) = (layers.first().filter(|_| !is_heard)? + 1, layers.last()? + 1);
        Some(format!(
            "warning: the pattern starts in layers {first} to {last}, where no track hears it; \
             --set track.1.layer={first} does"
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
