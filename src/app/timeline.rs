//! Turns the sequencer's ticks into the piece's seconds.

use crate::music::{TempoMap, Tick};

/// A tempo map that starts at any tick and time, so that an outside clock can move it.
#[derive(Debug, Clone, Copy)]
pub struct Timeline {
    tick: Tick,
    seconds: f64,
    map: TempoMap,
}

impl Timeline {
    pub fn new(tick: Tick, seconds: f64, bpm: f64) -> Self {
        Self { tick, seconds, map: TempoMap::new(bpm) }
    }

    pub fn set_bpm(&mut self, tick: Tick, bpm: f64) {
        self.map.set_bpm(Tick(tick - self.tick), bpm);
    }

    /// A tick before the last change gets the time of that change.
    pub fn seconds_at(&self, tick: Tick) -> f64 {
        self.seconds + self.map.seconds_at(Tick(tick - self.tick))
    }

    /// The nearest tick, and none before the last change.
    pub fn tick_at(&self, seconds: f64) -> Tick {
        self.tick + self.map.tick_at(seconds - self.seconds).0
    }
}
