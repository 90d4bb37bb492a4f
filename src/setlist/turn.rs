//! One playing of one entry.

use std::sync::Arc;

use super::EntrySettings;
use crate::music::{BEAT, Length, Meter};
use crate::piece::Piece;

/// The length of a piece that has neither one of its own nor an arc.
const USUAL_BARS: u64 = 64;
/// The share by which a time may be stretched or cut to end with a phrase.
const LEEWAY: f64 = 0.1;

/// An entry with its piece, read and seeded: all that the sequencer needs to play it.
#[derive(Debug, Clone, PartialEq)]
pub struct Turn {
    /// Differs from that of every other turn in the run.
    pub serial: u64,
    /// Its entry's index, and the number of entries, when it was read.
    pub entry: usize,
    pub entries: usize,
    pub piece: Arc<Piece>,
    pub settings: EntrySettings,
}

impl Turn {
    /// How long it lasts when it is played as `piece`, which may have taken over another's tempo.
    pub fn bars(&self, piece: &Piece) -> u64 {
        let Some(length) = self.settings.length else {
            return piece.form.arc.map_or(USUAL_BARS, u64::from);
        };
        let bars = Self::in_bars(length, piece.music.bpm, piece.music.meter);
        let (phrase, into) = piece.form.phrase_at(bars);
        let ends = [bars - into, bars - into + piece.form.bars_of(phrase)];
        let is_near = |end: &u64| end.abs_diff(bars) as f64 <= LEEWAY * bars as f64;
        let nearest = ends.into_iter().filter(is_near).min_by_key(|end| end.abs_diff(bars));
        nearest.filter(|_| matches!(length, Length::Seconds(_))).unwrap_or(bars)
    }

    /// The nearest number of whole bars, and at least one.
    pub fn in_bars(length: Length, bpm: f64, meter: Meter) -> u64 {
        match length {
            Length::Bars(bars) => bars,
            Length::Seconds(seconds) => {
                ((seconds * bpm / 60.0 * BEAT as f64 / meter.bar() as f64).round() as u64).max(1)
            }
        }
    }
}
