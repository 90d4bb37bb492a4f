//! Repeatable randomness, for noise and for the small differences between one note and the next.

use fearless_simd::{f32x8, i32x8, prelude::*, u32x8};
use fundsp::math::rnd1;

use super::LANES;

/// A stream of random numbers that its seed decides.
#[derive(Clone, Debug, Default)]
pub struct RandomStream(u64);

impl RandomStream {
    /// Streams with different seeds do not overlap within their first 65,536 numbers.
    pub fn new(seed: u64) -> Self {
        Self(seed.wrapping_add(1) << 16)
    }

    /// A number from 0 to 1.
    pub fn unit(&mut self) -> f32 {
        self.0 = self.0.wrapping_add(1);
        rnd1(self.0) as f32
    }

    /// A number from `-reach` to `reach`.
    pub fn within(&mut self, reach: f32) -> f32 {
        (2.0 * self.unit() - 1.0) * reach
    }

    /// A factor that differs from 1 by at most `share`.
    pub fn vary(&mut self, share: f32) -> f32 {
        1.0 + self.within(share)
    }
}

/// White noise with a power of 1 in each lane, by Marsaglia's xorshift.
#[derive(Clone, Copy, Debug, Default)]
pub struct WhiteNoise([u32; LANES]);

impl WhiteNoise {
    /// Its values lie evenly within this of zero.
    pub const PEAK: f32 = 1.732;

    /// A lane is silent until it is seeded.
    pub fn seed(&mut self, lane: usize, random: &mut RandomStream) {
        self.0[lane] = (random.unit() * u32::MAX as f32) as u32 | 1;
    }

    /// The next frame.
    #[inline(always)]
    pub fn advance<S: Simd>(&mut self, simd: S) -> f32x8<S> {
        let mut bits = u32x8::load_array(simd, self.0);
        bits ^= bits << 13;
        bits ^= bits >> 17;
        bits ^= bits << 5;
        self.0 = bits.to_array();
        let signed: i32x8<S> = bits.cast_signed();
        signed.to_float::<f32x8<S>>() * (Self::PEAK / i32::MAX as f32)
    }
}
