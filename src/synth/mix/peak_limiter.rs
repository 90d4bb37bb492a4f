//! The master chain's limiter by itself, for a finished mix.

use fearless_simd::Level;
use fundsp::audionode::AudioNode;
use fundsp::buffer::BufferArray;
use fundsp::typenum::U2;

use super::limiter::{CEILING, Limiter};
use crate::synth::dsp::{BLOCK, Clock, FlushToZero};

pub struct PeakLimiter {
    limiter: Limiter,
    before: f32,
    after: f32,
}

impl PeakLimiter {
    /// The highest true peak that it lets through, before the second gain.
    pub const CEILING: f32 = CEILING;

    /// The sound is multiplied by `before` on its way in, and by `after` on its way out.
    pub fn new(sample_rate: u32, before: f32, after: f32) -> Self {
        Self { limiter: Limiter::new(Clock::new(sample_rate as f32), Level::new()), before, after }
    }

    /// In frames.
    pub fn latency(&self) -> usize {
        self.limiter.delay()
    }

    /// Works in place, on two channels of one length.
    pub fn process(&mut self, left: &mut [f32], right: &mut [f32]) {
        let _flush = FlushToZero::enable();
        let (mut input, mut output) = (BufferArray::<U2>::new(), BufferArray::<U2>::new());
        let scale = |to: &mut [f32], from: &[f32], gain: f32| {
            to.iter_mut().zip(from).for_each(|(to, from)| *to = from * gain);
        };
        for (left, right) in left.chunks_mut(BLOCK).zip(right.chunks_mut(BLOCK)) {
            scale(input.channel_f32_mut(0), left, self.before);
            scale(input.channel_f32_mut(1), right, self.before);
            self.limiter.process(left.len(), &input.buffer_ref(), &mut output.buffer_mut());
            scale(left, output.channel_f32(0), self.after);
            scale(right, output.channel_f32(1), self.after);
        }
    }
}
