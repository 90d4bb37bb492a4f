//! Turns ticks into seconds.

use super::{BEAT, Tick};

/// The last change of tempo. Every time is measured from it, so rounding never adds up.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TempoMap {
    tick: Tick,
    seconds: f64,
    bpm: f64,
}

impl TempoMap {
    /// Starts with tick zero at second zero.
    pub fn new(bpm: f64) -> Self {
        Self { tick: Tick(0), seconds: 0.0, bpm }
    }

    pub fn bpm(&self) -> f64 {
        self.bpm
    }

    /// Changes the tempo from `tick` on.
    pub fn set_bpm(&mut self, tick: Tick, bpm: f64) {
        *self = Self { tick, seconds: self.seconds_at(tick), bpm };
    }

    /// The time of a tick at or after the last change.
    pub fn seconds_at(&self, tick: Tick) -> f64 {
        self.seconds + (tick - self.tick) as f64 * 60.0 / (self.bpm * BEAT as f64)
    }

    /// The nearest frame to a tick at or after the last change.
    #[cfg(any(test, feature = "unstable"))]
    pub fn frame_at(&self, tick: Tick, sample_rate: u32) -> u64 {
        (self.seconds_at(tick) * f64::from(sample_rate)).round() as u64
    }

    /// The nearest tick to a time at or after the last change.
    pub fn tick_at(&self, seconds: f64) -> Tick {
        self.tick + ((seconds - self.seconds) * self.bpm * BEAT as f64 / 60.0).round() as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_beat_is_on_its_frame_after_a_day() {
        // 133 beats are exactly a minute, though no single beat is a whole number of frames.
        let day = Tick::from_beats(133 * 60 * 24);
        assert_eq!(TempoMap::new(133.0).frame_at(day, 44_100), 44_100 * 86_400);
    }

    #[test]
    fn a_change_keeps_the_time_already_passed() {
        let mut map = TempoMap::new(120.0);
        map.set_bpm(Tick::from_beats(4), 60.0);
        assert_eq!(map.seconds_at(Tick::from_beats(5)), 3.0);
        assert_eq!(map.tick_at(3.0), Tick::from_beats(5));
    }
}
