//! Filters that stay stable and quiet while they are swept.

use std::f32::consts::{PI, TAU};

use fearless_simd::{f32x8, prelude::*};

use super::{Clock, Lanes, Ramps, load};

/// The coefficients of a trapezoidal state-variable filter. Any blend of two is stable.
#[derive(Clone, Copy, Debug)]
pub struct Coefficients([f32; 3]);

impl Coefficients {
    /// For a cutoff in cycles a frame, which is kept below Nyquist, and a resonance `q`.
    #[inline]
    pub fn new(cutoff: f32, q: f32) -> Self {
        // The tangent of the angle as a ratio (Padé), so that one division serves for all.
        let angle = PI * cutoff.min(0.45);
        let square = angle * angle;
        let above = angle * (105.0 - 10.0 * square);
        let below = 105.0 - square * (45.0 - square);
        let scale = q / (q * (below * below + above * above) + above * below);
        Self([below * below * scale, above * below * scale, above * above * scale])
    }

    /// The share of white noise's power that passes the band-pass, scaled to a peak of 1.
    pub fn noise_share(&self, q: f32) -> f32 {
        self.0[1] / q
    }
}

/// A two-pole state-variable filter in each lane.
#[derive(Clone, Copy, Debug, Default)]
pub struct Filters {
    coefficients: [Ramps; 3],
    band: Lanes,
    low: Lanes,
}

/// What a filter gives for one frame.
pub struct Filtered<S: Simd> {
    /// The low-pass.
    pub low: f32x8<S>,
    /// The band-pass, whose peak is `q` high.
    pub band: f32x8<S>,
}

impl Filters {
    /// Begins a period in which `lane` sweeps to `target`, or starts afresh there if `at_once`.
    #[inline]
    pub fn aim(&mut self, lane: usize, target: Coefficients, at_once: bool) {
        for (ramps, coefficient) in self.coefficients.iter_mut().zip(target.0) {
            ramps.aim(lane, coefficient, at_once);
        }
        if at_once {
            (self.band[lane], self.low[lane]) = (0.0, 0.0);
        }
    }

    /// Filters one frame.
    #[inline(always)]
    pub fn run<S: Simd>(&mut self, input: f32x8<S>, progress: f32) -> Filtered<S> {
        let simd = input.simd;
        let keep = self.coefficients[0].at(simd, progress);
        let cross = self.coefficients[1].at(simd, progress);
        let direct = self.coefficients[2].at(simd, progress);
        let (old_band, old_low) = (load(simd, &self.band), load(simd, &self.low));
        let drive = input - old_low;
        let band = cross.mul_add(drive, keep * old_band);
        let low = direct.mul_add(drive, cross.mul_add(old_band, old_low));
        self.band = band.mul_sub(2.0, old_band).to_array();
        self.low = low.mul_sub(2.0, old_low).to_array();
        Filtered { low, band }
    }
}

/// A gentle filter of one channel, 6 dB an octave.
#[derive(Clone, Copy, Debug, Default)]
pub struct OnePole {
    share: f32,
    state: f32,
}

impl OnePole {
    /// For a cutoff in cycles a frame.
    pub fn new(cutoff: f32) -> Self {
        let mut filter = Self::default();
        filter.tune(cutoff);
        filter
    }

    /// Moves the cutoff, in cycles a frame.
    pub fn tune(&mut self, cutoff: f32) {
        self.share = 1.0 - (-TAU * cutoff).exp();
    }

    /// Forgets what has passed through.
    pub fn clear(&mut self) {
        self.state = 0.0;
    }

    /// One sample of the low-pass.
    #[inline(always)]
    pub fn low(&mut self, input: f32) -> f32 {
        self.state = self.state * (1.0 - self.share) + input * self.share;
        self.state
    }

    /// One sample of the high-pass.
    #[inline(always)]
    pub fn high(&mut self, input: f32) -> f32 {
        input - self.low(input)
    }
}

/// Rises at once to each peak, and falls slowly.
#[derive(Clone, Copy, Debug)]
pub struct Follower {
    kept: f32,
    level: f32,
}

impl Follower {
    /// For a fall with this time constant, in seconds.
    pub fn new(clock: &Clock, fall: f32) -> Self {
        Self { kept: (-clock.frame_seconds() / fall).exp(), level: 0.0 }
    }

    /// Takes the size of a sample, and gives the level.
    #[inline(always)]
    pub fn follow(&mut self, size: f32) -> f32 {
        self.level = size.max(self.level * self.kept);
        self.level
    }
}
