//! The master filter: one knob that closes a low-pass to the left and a high-pass to the right.

use fearless_simd::{Level, Simd, f32x8, prelude::*};
use fundsp::Frame;
use fundsp::audionode::AudioNode;
use fundsp::buffer::{BufferMut, BufferRef};
use fundsp::typenum::U2;

use crate::synth::dsp::{
    Clock, Coefficients, Curve, Filters, Span, approach, between, fade, glide, tick_by_block,
    vectorise,
};

/// The time constant of each of the two smoothers on the knob, in seconds.
const GLIDE: f32 = 0.025;
/// The resonance of the two filters in a row. The second's gives a sweep its voice.
const RESONANCES: [f32; 2] = [0.6, 1.5];

/// One direction of the knob: 24 dB an octave, in the first two lanes.
#[derive(Clone, Default)]
struct Half {
    /// From 0, open, to 1: as set, then smoothed once, then twice.
    amounts: [f32; 3],
    /// The share of the output that is filtered. At 0 the sound passes untouched.
    wet: Curve,
    filters: [Filters; 2],
}

impl Half {
    fn steer(&mut self, clock: &Clock, range: (f32, f32), at_once: bool) {
        let [wanted, rough, smooth] = &mut self.amounts;
        if *wanted == 0.0 && *rough == 0.0 && self.wet.is_zero() {
            return;
        }
        let share = if at_once { 1.0 } else { glide(clock, GLIDE) };
        approach(rough, *wanted, share);
        approach(smooth, *rough, share);
        let cutoff = between(range.0, range.1, *smooth) / clock.rate();
        let afresh = at_once || self.wet.is_zero();
        for (filters, q) in self.filters.iter_mut().zip(RESONANCES) {
            (0..2).for_each(|lane| filters.aim(lane, Coefficients::new(cutoff, q), afresh));
        }
        let wet = fade(0.0, 0.06, *smooth);
        if at_once { self.wet = Curve::new(wet) } else { self.wet.aim(wet) }
    }

    #[inline(always)]
    fn run<S: Simd, const HIGH: bool>(&mut self, simd: S, span: &Span, sides: [&mut [f32]; 2]) {
        let ([left, right], mut filters) = (sides, self.filters);
        for ((left, right), &progress) in left.iter_mut().zip(right).zip(span.progress()) {
            let dry = f32x8::load_array(simd, [*left, *right, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]);
            let mut sound = dry;
            for (filters, q) in filters.iter_mut().zip(RESONANCES) {
                let out = filters.run(sound, progress);
                sound = if HIGH { sound - out.low - out.band * q.recip() } else { out.low };
            }
            let mixed = (sound - dry).mul_add(self.wet.at(progress), dry);
            (*left, *right) = (mixed[0], mixed[1]);
        }
        self.filters = filters;
    }
}

/// The master filter.
#[derive(Clone)]
pub struct MasterFilter {
    clock: Clock,
    level: Level,
    low_pass: Half,
    high_pass: Half,
}

impl MasterFilter {
    /// An open filter.
    pub fn new(clock: Clock, level: Level) -> Self {
        Self { clock, level, low_pass: Half::default(), high_pass: Half::default() }
    }

    /// Sets where it glides to, from -1 to 1.
    pub fn set_position(&mut self, position: f32) {
        self.low_pass.amounts[0] = (-position).max(0.0);
        self.high_pass.amounts[0] = position.max(0.0);
    }

    /// Ends the glide, and forgets what has passed through.
    pub fn settle(&mut self) {
        self.steer(true);
    }

    fn steer(&mut self, at_once: bool) {
        self.low_pass.steer(&self.clock, (18_000.0, 110.0), at_once);
        self.high_pass.steer(&self.clock, (16.0, 5000.0), at_once);
    }

    #[inline(always)]
    fn run<S: Simd>(&mut self, simd: S, span: &Span, output: &mut BufferMut) {
        if !self.low_pass.wet.is_zero() {
            self.low_pass.run::<S, false>(simd, span, span.outputs(output));
        }
        if !self.high_pass.wet.is_zero() {
            self.high_pass.run::<S, true>(simd, span, span.outputs(output));
        }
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
