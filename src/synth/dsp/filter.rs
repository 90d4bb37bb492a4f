//! Filters that stay stable and quiet while they are swept.

use std::f32::consts::{PI, TAU};

use fearless_simd::{f32x4, f32x8, prelude::*};

use super::{Clock, Lanes, Ramps, Row, load};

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

    /// Forgets what is far too faint to hear, which would otherwise never reach zero.
    pub fn drop_residue(&mut self) {
        if self.band.iter().chain(&self.low).all(|state| state.abs() < 1e-10) {
            (self.band, self.low) = Default::default();
        }
    }

    /// Whether silence would leave it as it is.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        (self.band, self.low) == Default::default()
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
}

/// Gentle filters of both sides at once: a high-pass, and `LOWS` low-passes.
#[derive(Clone, Copy, Debug)]
pub struct Band<const LOWS: usize> {
    /// Those of the high-pass and of the low-passes, as in [`OnePole`].
    shares: [f32; 2],
    high: [f32; 4],
    lows: [[f32; 4]; LOWS],
}

impl<const LOWS: usize> Band<LOWS> {
    /// It passes nothing until it is tuned.
    pub const SILENT: Self = Self { shares: [0.0; 2], high: [0.0; 4], lows: [[0.0; 4]; LOWS] };

    /// Moves the bottom and the top of the band, in cycles a frame.
    pub fn tune(&mut self, bottom: f32, top: f32) {
        self.shares = [bottom, top].map(|cutoff| OnePole::new(cutoff).share);
    }

    /// Forgets what has passed through.
    pub fn clear(&mut self) {
        *self = Self { shares: self.shares, ..Self::SILENT };
    }

    /// Filters the first `frames` of both rows, in place.
    #[inline(always)]
    pub fn run<S: Simd>(&mut self, simd: S, frames: usize, [left, right]: &mut [Row; 2]) {
        let Self { shares: [bottom, top], mut high, mut lows } = *self;
        for (left, right) in left.iter_mut().zip(&mut right[..frames]) {
            let mut sound = f32x4::load_array(simd, [*left, *right, 0.0, 0.0]);
            for low in &mut lows {
                sound = f32x4::load_array(simd, *low).mul_add(1.0 - top, sound * top);
                *low = sound.to_array();
            }
            high = f32x4::load_array(simd, high).mul_add(1.0 - bottom, sound * bottom).to_array();
            [*left, *right, ..] = (sound - f32x4::load_array(simd, high)).to_array();
        }
        (self.high, self.lows) = (high, lows);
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
