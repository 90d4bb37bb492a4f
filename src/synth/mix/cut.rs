//! A stereo low-pass or high-pass that a knob brings in and sweeps.

use fearless_simd::{f32x8, prelude::*};

use crate::synth::dsp::{
    BLOCK, Clock, Coefficients, Curve, Filters, Span, approach, between, fade, glide,
};

/// The time constant of each of the two smoothers on the knob, in seconds.
const GLIDE: f32 = 0.025;

/// 12 dB an octave for each of its `STAGES`, in the first two lanes.
#[derive(Clone)]
pub struct Cut<const STAGES: usize> {
    /// The cutoff from off to the far end, in hertz. It is a high-pass if that rises.
    range: (f32, f32),
    resonances: [f32; STAGES],
    /// From 0, off, to 1: as set, then smoothed once, then twice.
    amounts: [f32; 3],
    /// The share of the output that is filtered. At 0 the sound passes untouched.
    wet: Curve,
    filters: [Filters; STAGES],
}

impl<const STAGES: usize> Cut<STAGES> {
    pub fn new(range: (f32, f32), resonances: [f32; STAGES]) -> Self {
        let filters = [Filters::default(); STAGES];
        Self { range, resonances, amounts: [0.0; 3], wet: Curve::default(), filters }
    }

    /// Sets where it glides to, from 0 to 1.
    pub fn set_amount(&mut self, amount: f32) {
        self.amounts[0] = amount;
    }

    /// The same, in hertz.
    pub fn set_cutoff(&mut self, hertz: f32) {
        self.set_amount(((hertz / self.range.0).ln() / (self.range.1 / self.range.0).ln()).abs());
    }

    /// Whether it leaves the sound alone, and will go on doing so.
    pub fn is_off(&self) -> bool {
        self.amounts == [0.0; 3] && self.wet.is_zero()
    }

    /// Begins a control period. `at_once` ends the glide, and forgets what has passed through.
    pub fn steer(&mut self, clock: &Clock, at_once: bool) {
        if self.is_off() {
            return;
        }
        let [wanted, rough, smooth] = &mut self.amounts;
        let share = if at_once { 1.0 } else { glide(clock, GLIDE) };
        approach(rough, *wanted, share);
        approach(smooth, *rough, share);
        let cutoff = between(self.range.0, self.range.1, *smooth) / clock.rate();
        let afresh = at_once || self.wet.is_zero();
        for (filters, q) in self.filters.iter_mut().zip(self.resonances) {
            (0..2).for_each(|lane| filters.aim(lane, Coefficients::new(cutoff, q), afresh));
            filters.drop_residue();
        }
        let wet = fade(0.0, 0.06, *smooth);
        if at_once { self.wet = Curve::new(wet) } else { self.wet.aim(wet) }
    }

    #[inline(always)]
    pub fn run<S: Simd>(&mut self, simd: S, span: &Span, [left, right]: [&mut [f32]; 2]) {
        let is_silent = || left.iter().chain(&*right).fold(true, |all, it| all & (*it == 0.0));
        if self.wet.is_zero() || self.filters.iter().all(Filters::is_empty) && is_silent() {
            return;
        }
        let (is_high, dampings) = (self.range.1 > self.range.0, self.resonances.map(f32::recip));
        let (mut filters, mut cut) = (self.filters, [[0.0; BLOCK]; 2]);
        for (frame, ((left, right), &progress)) in
            (0..BLOCK).zip(left.iter().zip(&*right).zip(span.progress()))
        {
            let mut sound = f32x8::load_array(simd, [*left, *right, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]);
            for (filters, damping) in filters.iter_mut().zip(dampings) {
                let out = filters.run(sound, progress);
                sound = if is_high { out.band.mul_add(-damping, sound - out.low) } else { out.low };
            }
            (cut[0][frame], cut[1][frame]) = (sound[0], sound[1]);
        }
        self.filters = filters;
        for (samples, cut) in [left, right].into_iter().zip(&cut) {
            for ((sample, cut), &progress) in samples.iter_mut().zip(cut).zip(span.progress()) {
                *sample += (cut - *sample) * self.wet.at(progress);
            }
        }
    }
}
