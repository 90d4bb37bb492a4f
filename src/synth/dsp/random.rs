//! Repeatable randomness, for the small differences between one note and the next.

use fundsp::math::rnd1;

/// A stream of random numbers that its seed decides.
#[derive(Clone, Debug)]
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
