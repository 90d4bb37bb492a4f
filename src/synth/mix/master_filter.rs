//! The master filter: one knob that closes a low-pass to the left and a high-pass to the right.

use fearless_simd::{Level, Simd};
use fundsp::Frame;
use fundsp::audionode::AudioNode;
use fundsp::buffer::{BufferMut, BufferRef};
use fundsp::typenum::U2;

use super::cut::Cut;
use crate::synth::dsp::{Clock, Span, tick_by_block, vectorise};

/// The resonance of the two filters in a row. The second's gives a sweep its voice.
const RESONANCES: [f32; 2] = [0.6, 1.5];

/// The master filter.
#[derive(Clone)]
pub struct MasterFilter {
    clock: Clock,
    level: Level,
    low_pass: Cut<2>,
    high_pass: Cut<2>,
}

impl MasterFilter {
    /// An open filter.
    pub fn new(clock: Clock, level: Level) -> Self {
        let low_pass = Cut::new((18_000.0, 110.0), RESONANCES);
        Self { clock, level, low_pass, high_pass: Cut::new((16.0, 5000.0), RESONANCES) }
    }

    /// Sets where it glides to, from -1 to 1.
    pub fn set_position(&mut self, position: f32) {
        self.low_pass.set_amount((-position).max(0.0));
        self.high_pass.set_amount(position.max(0.0));
    }

    /// Ends the glide, and forgets what has passed through.
    pub fn settle(&mut self) {
        self.steer(true);
    }

    fn steer(&mut self, at_once: bool) {
        self.low_pass.steer(&self.clock, at_once);
        self.high_pass.steer(&self.clock, at_once);
    }

    #[inline(always)]
    fn run<S: Simd>(&mut self, simd: S, span: &Span, output: &mut BufferMut) {
        self.low_pass.run(simd, span, span.outputs(output));
        self.high_pass.run(simd, span, span.outputs(output));
    }
}

impl AudioNode for MasterFilter {
    const ID: u64 = 0x11fe_0005;
    type Inputs = U2;
    type Outputs = U2;

    fn reset(&mut self) {
        self.settle();
    }

    fn tick(&mut self, input: &Frame<f32, U2>) -> Frame<f32, U2> {
        tick_by_block(self, input)
    }

    fn process(&mut self, size: usize, input: &BufferRef, output: &mut BufferMut) {
        for side in 0..2 {
            output.channel_f32_mut(side).copy_from_slice(input.channel_f32(side));
        }
        let mut offset = 0;
        while let Some(span) = self.clock.next_span(&mut offset, size) {
            if span.opens {
                self.steer(false);
            }
            vectorise!(self.level, simd => self.run(simd, &span, output));
        }
    }
}
