//! A slow oscillator, stepped once a control period.

use super::{Clock, RandomStream};

/// Swings between -1 and 1, nearly as a sine does.
#[derive(Clone, Copy, Debug, Default)]
pub struct Lfo {
    /// From -1 to 1 over a cycle.
    phase: f32,
    step: f32,
}

impl Lfo {
    /// Starts anywhere in its cycle, and runs within 30% of `hertz`, so that no two keep step.
    pub fn drifting(hertz: f32, clock: &Clock, random: &mut RandomStream) -> Self {
        Self { phase: random.within(1.0), step: 2.0 * hertz * random.vary(0.3) * clock.period() }
    }

    /// Its value for the next period.
    #[inline]
    pub fn advance(&mut self) -> f32 {
        self.phase += self.step;
        if self.phase >= 1.0 {
            self.phase -= 2.0;
        }
        4.0 * self.phase * (1.0 - self.phase.abs())
    }
}
