//! Soft clipping that makes next to no aliases.

use super::{Clock, OnePole};

/// Only what lies below this is clipped, in hertz. The harmonics of the rest would fold back.
const BAND: f32 = 2200.0;

/// One channel through the curve x / √(1 + x²).
#[derive(Clone, Copy, Debug)]
pub struct Saturator {
    filters: [OnePole; 2],
    last: f32,
}

impl Saturator {
    pub fn new(clock: &Clock) -> Self {
        Self { filters: [OnePole::new(BAND * clock.frame_seconds()); 2], last: 0.0 }
    }

    /// What to add to `input` to clip it. An amplitude of `steady` comes out as large as it went
    /// in, and lies `hardness` along the curve.
    #[inline(always)]
    pub fn change(&mut self, input: f32, steady: f32, hardness: f32) -> f32 {
        let low = self.filters.iter_mut().fold(input, |sample, filter| filter.low(sample));
        let before = std::mem::replace(&mut self.last, low);
        // The curve's mean between the two samples, which is the slope of its integral.
        let integral = |sample: f32| (1.0 + (sample * hardness / steady).powi(2)).sqrt();
        let gain = (1.0 + hardness * hardness).sqrt() / (integral(low) + integral(before));
        (low + before) * (gain - 0.5)
    }
}
