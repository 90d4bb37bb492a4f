//! `bass`: one note at a time, with glide. A sine carries the weight, under a four-pole filter.

use fearless_simd::prelude::*;

use crate::synth::dsp::{
    Coefficients, Filters, LANES, Lfo, Oscillators, Ramps, RandomStream, Span, between,
    decay_factor, fade, load, mix, sine, transpose,
};
use crate::synth::notes::{Handover, Model, Rows, Shape, Succession, Tone};

/// The level of the sine, which bypasses the filter, and of the wave that goes through it.
const SINE: f32 = 0.75;
const WAVE: f32 = 0.85;

#[derive(Clone, Copy, Default)]
struct Controls {
    hertz: f32,
    /// Octaves still to glide, and what a period leaves of them.
    bend: f32,
    glide: f32,
    /// This note's own error in cutoff, as a factor.
    tolerance: f32,
    /// The cutoff at rest, in hertz, and the octaves that the envelope adds.
    cutoff: f32,
    sweep: f32,
    q: f32,
    /// The filter's envelope, and what a period leaves of it.
    contour: f32,
    fall: f32,
    wobble: Lfo,
}

/// Eight notes of `bass`, from as many tracks.
#[derive(Clone, Default)]
pub struct Bass {
    oscillators: Oscillators,
    hollow: Ramps,
    filters: [Filters; 2],
    controls: [Controls; LANES],
}

impl Model for Bass {
    const STEREO: bool = false;

    fn start(&mut self, lane: usize, tone: &Tone, random: &mut RandomStream) {
        self.oscillators.set_phase(lane, 0.0);
        self.controls[lane] = Controls {
            hertz: tone.hertz,
            tolerance: random.vary(0.07),
            contour: random.vary(0.05),
            wobble: Lfo::drifting(0.55, &tone.clock, random),
            ..Controls::default()
        };
    }

    fn tune(&mut self, lane: usize, tone: &Tone) -> Shape {
        let (timbre, controls) = (&tone.timbre, &mut self.controls[lane]);
        let period = tone.clock.period();
        let octaves = 0.5 * (tone.octaves() + 2.0) + 4.4 * timbre.brightness + 1.3 * tone.force();
        controls.cutoff = (1.6 * tone.hertz + 70.0 * octaves.exp2()) * controls.tolerance;
        controls.sweep = (0.6 + 1.4 * tone.velocity) * mix(0.8, 1.3, timbre.colour);
        controls.q = 0.9 + 3.0 * fade(0.4, 1.0, timbre.colour);
        controls.fall = decay_factor(period, between(0.25, 4.0, timbre.decay));
        controls.glide = decay_factor(period, 1e-4 + 0.7 * timbre.motion * timbre.motion);
        let hollow = hollow(tone);
        Shape {
            gain: mix(1.2, 0.85, timbre.decay) * tone.treble_trim()
                / (mix(0.9, 1.1, timbre.brightness) * (1.0 + 0.4 * hollow)),
            attack: between(0.004, 0.8, timbre.attack * timbre.attack.sqrt()),
            decay: between(1.0, 6.0, timbre.decay),
            sustain: mix(0.4, 0.95, timbre.decay),
            release: between(0.06, 2.0, timbre.decay),
            ..Shape::OPEN
        }
    }

    fn steer(&mut self, lane: usize, tone: &Tone) -> f32 {
        let (controls, at_once) = (&mut self.controls[lane], tone.is_new());
        controls.bend *= controls.glide;
        let ratio = controls.bend.exp2();
        controls.hertz = tone.hertz * ratio;
        self.oscillators.tune(lane, tone.per_frame(controls.hertz * tone.bend));

        controls.contour *= controls.fall;
        let wobble = 0.7 * tone.timbre.motion.powi(2) * controls.wobble.advance();
        let cutoff = controls.cutoff * ratio * (controls.sweep * controls.contour + wobble).exp2();
        for (filters, q) in self.filters.iter_mut().zip([0.65, controls.q]) {
            filters.aim(lane, Coefficients::new(tone.per_frame(cutoff.min(14_000.0)), q), at_once);
        }
        self.hollow.aim(lane, hollow(tone), at_once);
        1.0
    }

    #[inline(always)]
    fn render<S: Simd>(&mut self, simd: S, span: &Span, _: u8, rows: &mut Rows) {
        let (mut oscillators, [mut first, mut second]) = (self.oscillators, self.filters);
        let is_saw = self.hollow.is_zero();
        let [waves, sines] = &mut rows.scratch;
        for ((wave, under), &progress) in waves.iter_mut().zip(&mut *sines).zip(span.progress()) {
            let phase = oscillators.advance(simd);
            if is_saw {
                oscillators.saw(phase).store_array(wave);
            } else {
                oscillators.pulse(phase, 0.5, self.hollow.at(simd, progress)).store_array(wave);
            }
            // The sine lags as the filter makes the wave lag, so that the two add.
            (sine(phase - 0.07) * SINE).store_array(under);
        }
        for ((wave, under), &progress) in waves.iter_mut().zip(&*sines).zip(span.progress()) {
            let filtered = second.run(first.run(load(simd, wave), progress).low, progress).low;
            filtered.mul_add(WAVE, *under).store_array(wave);
        }
        (self.oscillators, self.filters) = (oscillators, [first, second]);
        transpose(simd, &rows.scratch[0], span.frames, &mut rows.mid);
    }

    /// The latest note sounds, and of a chord the lowest.
    fn succession(earlier: &Tone, later: &Tone) -> Succession {
        if earlier.is_new() && earlier.hertz < later.hertz {
            Succession::Refuse
        } else {
            Succession::Replace
        }
    }

    fn take_over(&mut self, lane: usize, from: Handover) {
        self.oscillators.set_phase(lane, from.phase);
        let controls = &mut self.controls[lane];
        controls.bend = (from.hertz / controls.hertz).log2();
    }

    fn hand_over(&self, lane: usize) -> Handover {
        Handover { phase: self.oscillators.phase(lane), hertz: self.controls[lane].hertz }
    }
}

/// A square at colour 0, and a saw from the middle up.
fn hollow(tone: &Tone) -> f32 {
    fade(0.5, 0.0, tone.timbre.colour)
}
