//! The fades of a live run: in from its start, and out towards its end.

use crate::engine::{SHORTEST_FADE, Scheduler};

#[derive(Debug, Clone, Copy, Default)]
pub struct LiveFades {
    /// Seconds.
    fade_in: Option<f64>,
    fade_out: Option<f64>,
    /// The second at which the music first played, and at which its end came in sight.
    started: Option<f64>,
    foreseen: Option<f64>,
}

impl LiveFades {
    pub fn new(fade_in: Option<f64>, fade_out: Option<f64>) -> Self {
        Self { fade_in, fade_out, ..Self::default() }
    }

    /// Whether the run ends in silence, with no tail.
    pub fn fades_out(&self) -> bool {
        self.fade_out.is_some()
    }

    /// How far up the sound is at the first tick not yet computed, from 0 to 1.
    pub fn level(&mut self, scheduler: &Scheduler) -> f32 {
        let now = scheduler.computed();
        if scheduler.sequencer().is_playing() {
            self.started.get_or_insert(now);
        }
        let risen = self
            .fade_in
            .filter(|length| *length > 0.0)
            .map(|length| (now - self.started.unwrap_or(now)) / length);
        let left = self.fade_out.and_then(|length| {
            let coming = || Some(scheduler.timeline().seconds_at(scheduler.sequencer().finish()?));
            let end = scheduler.finished().map(|(_, seconds)| seconds).or_else(coming);
            self.foreseen = end.map(|_| self.foreseen.unwrap_or(now));
            // A fade that is longer than what is left takes all of that.
            Some((end? - now) / length.min(end? - self.foreseen?).max(SHORTEST_FADE))
        });
        risen.into_iter().chain(left).fold(1.0, f64::min).max(0.0) as f32
    }
}
