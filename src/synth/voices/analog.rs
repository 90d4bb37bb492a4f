//! `analog`: two detuned oscillators through a resonant low-pass with its own envelope.

use fearless_simd::prelude::*;

use crate::synth::dsp::{
    Coefficients, Filters, LANES, Lfo, Oscillators, Ramps, RandomStream, Span, between, cents,
    decay_factor, ease, fade, mix, transpose,
};
use crate::synth::notes::{Model, Rows, Shape, Tone};

/// The second oscillator is the weaker, so that their beating never cancels the fundamental.
const SECOND: f32 = 0.6;

#[derive(Clone, Copy, Default)]
struct Controls {
    /// This note's own error in cutoff, as a factor.
    tolerance: f32,
    /// The cutoff at rest, in hertz, and the octaves that the envelope adds.
    cutoff: f32,
    sweep: f32,
    q: f32,
    hollow: f32,
    /// Cents between the oscillators.
    detune: f32,
    /// The filter's envelope, what a period leaves of it, and the seconds it takes to open.
    contour: f32,
    fall: f32,
    rise: f32,
    drift: Lfo,
    pulse_width: Lfo,
}

/// Eight notes of `analog`.
#[derive(Clone, Default)]
pub struct Analog {
    oscillators: [Oscillators; 2],
    hollow: Ramps,
    width: Ramps,
    filters: Filters,
    controls: [Controls; LANES],
}

impl Model for Analog {
    const STEREO: bool = false;

    fn start(&mut self, lane: usize, tone: &Tone, random: &mut RandomStream) {
        // Nearly in phase, so that every note starts with the same weight.
        let phase = random.unit();
        self.oscillators[0].set_phase(lane, phase);
        self.oscillators[1].set_phase(lane, phase + random.within(0.12));
        self.controls[lane] = Controls {
            tolerance: random.vary(0.06),
            contour: 1.0,
            rise: between(0.002, 1.2, tone.timbre.attack),
            drift: Lfo::drifting(0.35, &tone.clock, random),
            pulse_width: Lfo::drifting(0.7, &tone.clock, random),
            ..Controls::default()
        };
    }

    fn tune(&mut self, lane: usize, tone: &Tone) -> Shape {
        let (timbre, controls) = (&tone.timbre, &mut self.controls[lane]);
        let octaves = 0.6 * tone.octaves() + 4.8 * timbre.brightness + 1.4 * tone.force();
        controls.cutoff = (0.8 * tone.hertz + 170.0 * octaves.exp2()) * controls.tolerance;
        controls.sweep = (1.0 + 1.5 * tone.velocity) * (1.0 - 0.35 * timbre.brightness);
        controls.fall = decay_factor(tone.clock.period(), between(0.25, 9.0, timbre.decay));
        controls.q = between(0.62, 3.0, timbre.colour);
        controls.hollow = fade(0.5, 1.0, timbre.colour);
        // Fewer cents higher up, where the same interval beats faster.
        controls.detune = 24.0 * timbre.motion * (-0.25 * tone.octaves()).exp2().min(1.3);

        let power = 1.0 + controls.hollow + controls.hollow * controls.hollow;
        // A resonance close above the note would lift it.
        let nearness = (tone.hertz / controls.cutoff).min(1.0);
        let lift = 1.0 + (controls.q - 0.9) * (0.06 + 0.5 * nearness * nearness);
        Shape {
            gain: mix(1.5, 0.95, timbre.decay) * tone.treble_trim() / (power.sqrt() * lift),
            attack: controls.rise,
            decay: between(0.7, 5.0, timbre.decay),
            sustain: mix(0.25, 0.9, timbre.decay),
            release: between(0.07, 5.0, timbre.decay),
            ..Shape::OPEN
        }
    }

    fn steer(&mut self, lane: usize, tone: &Tone) -> f32 {
        let controls = &mut self.controls[lane];
        let (motion, drift) = (tone.timbre.motion, controls.drift.advance());
        let frequency = tone.per_frame(tone.hertz * tone.bend);
        let detune = controls.detune * (1.0 + 0.3 * drift);
        self.oscillators[0].tune(lane, frequency * cents(-0.27 * detune));
        self.oscillators[1].tune(lane, frequency * cents(0.73 * detune));

        // The filter follows a slow attack, but is open from the start of a quick one.
        let opened = ease((tone.age() + 0.01) / controls.rise);
        if opened >= 1.0 {
            controls.contour *= controls.fall;
        }
        let octaves = controls.sweep * controls.contour * opened + 0.3 * motion * drift;
        let cutoff = (controls.cutoff * octaves.exp2()).min(16_000.0);
        self.filters.aim(
            lane,
            Coefficients::new(tone.per_frame(cutoff), controls.q),
            tone.is_new(),
        );
        self.hollow.aim(lane, controls.hollow, tone.is_new());
        self.width.aim(lane, 0.5 + 0.2 * motion * controls.pulse_width.advance(), tone.is_new());
        1.0
    }

    #[inline(always)]
    fn render<S: Simd>(&mut self, simd: S, span: &Span, _: u8, rows: &mut Rows) {
        let frames = &mut rows.scratch[0][..span.frames];
        let ([mut first, mut second], mut filters) = (self.oscillators, self.filters);
        // One loop, so that the oscillators work while the filter waits for its last frame.
        let frames = frames.iter_mut().zip(span.progress());
        if self.hollow.is_zero() {
            // Saws take half the work of pulses, and give the same result.
            for (frame, &progress) in frames {
                let (one, other) = (first.advance(simd), second.advance(simd));
                let both = second.saw(other).mul_add(SECOND, first.saw(one));
                filters.run(both, progress).low.store_array(frame);
            }
        } else {
            for (frame, &progress) in frames {
                let (width, hollow) =
                    (self.width.at(simd, progress), self.hollow.at(simd, progress));
                let (one, other) = (first.advance(simd), second.advance(simd));
                let one = first.pulse(one, width, hollow);
                let both = second.pulse(other, width, hollow).mul_add(SECOND, one);
                filters.run(both, progress).low.store_array(frame);
            }
        }
        (self.oscillators, self.filters) = ([first, second], filters);
        transpose(simd, &rows.scratch[0], span.frames, &mut rows.mid);
    }
}
