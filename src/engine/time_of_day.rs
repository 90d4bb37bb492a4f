//! Tells the time of day to a piece that writes it on its board.

use crate::piece::{DocumentId, Piece};
use crate::protocol::Command;

const MINUTES_A_DAY: i64 = 24 * 60;
/// Seconds. It keeps rounding from delaying a minute that begins exactly on a tick.
const ROUNDING: f64 = 1e-9;

/// The time of day as a function of the scheduler's seconds.
#[derive(Debug, Clone, Default)]
pub struct TimeOfDay {
    /// A minute after midnight, and the scheduler's second at which it began.
    known: Option<(i64, f64)>,
    /// The minute that was told last, and the document that heard it.
    told: Option<(i64, Option<DocumentId>)>,
}

impl TimeOfDay {
    pub fn set(&mut self, seconds: f64, after_midnight: f64) {
        self.known = Some(((after_midnight / 60.0) as i64, seconds - after_midnight % 60.0));
    }

    /// Keeps the time of day when the scheduler's count starts again from zero at `seconds`.
    pub fn count_from(&mut self, seconds: f64) {
        self.known.iter_mut().for_each(|(_, began)| *began -= seconds);
    }

    /// The command that tells a new minute, or the present one to a piece that has just started.
    pub fn command(&mut self, piece: &Piece, seconds: f64) -> Option<Command> {
        let now = self.known.filter(|_| piece.world.clock).map(|(minute, began)| {
            let passed = ((seconds - began + ROUNDING) / 60.0).floor() as i64;
            ((minute + passed).rem_euclid(MINUTES_A_DAY), piece.document)
        });
        let before = std::mem::replace(&mut self.told, now);
        let (minute, _) = self.told.as_ref().filter(|_| self.told != before)?;
        Some(Command::Time { hour: (minute / 60) as u8, minute: (minute % 60) as u8 })
    }
}
