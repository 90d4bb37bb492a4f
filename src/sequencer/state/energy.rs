//! How much is happening on the board: its births and deaths in a bar.

use serde::{Deserialize, Serialize};

use crate::life::Board;
use crate::piece::Piece;
use crate::sequencer::gardener::energy_of;

/// Generations that are counted at most.
const MOST_GENERATIONS: u64 = 8;
/// The rise from one bar to the next that is an eruption, and the least level that it must reach.
const LEAP: f64 = 0.12;
const LEAST_ERUPTION: f64 = 0.55;

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Energy {
    /// From 0 for a still board to 1 for a full soup.
    pub level: f64,
    /// Whether it leaps in this bar.
    pub erupts: bool,
    /// Whether it has leapt since the letter of the form last changed.
    pub has_erupted: bool,
}

impl Energy {
    /// On a bar line: looks ahead over the generations of the bar, so that the music is as busy as
    /// the board is about to be. A picture has no future of its own, and gives its last step.
    pub fn measure(&mut self, board: &Board, piece: &Piece, generations: u64) {
        let mut world = board.viewport().clone();
        let generations = generations.clamp(1, MOST_GENERATIONS);
        let step = |_| {
            world.step();
            f64::from(world.changes())
        };
        let changes = match board.is_picture() {
            true => f64::from(board.births() + board.deaths()),
            false => (0..generations).map(step).sum::<f64>() / generations as f64,
        };
        let level = energy_of(changes, piece);
        // A board that starts as a soup has not erupted.
        self.erupts = self.level > 0.0 && level >= LEAST_ERUPTION && level - self.level >= LEAP;
        (self.level, self.has_erupted) = (level, self.has_erupted || self.erupts);
    }
}
