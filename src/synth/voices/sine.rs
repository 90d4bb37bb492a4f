//! `sine`: the clean reference. With brightness up to a half and no motion it is one pure tone.

use fearless_simd::prelude::*;

use crate::synth::dsp::{
    LANES, Lfo, Oscillators, Ramps, RandomStream, Span, between, cents, fade, mix, sine, transpose,
};
use crate::synth::notes::{Model, Rows, Shape, Tone};

/// How many harmonics above the fundamental brightness can bring in, like an organ's drawbars.
const OVERTONES: usize = 4;
/// Their levels at colour 0, octaves, and at colour 1, a hollow reed.
const OCTAVES: [f32; OVERTONES] = [0.6, 0.1, 0.3, 0.0];
const REED: [f32; OVERTONES] = [0.05, 0.55, 0.05, 0.3];

#[derive(Clone, Copy, Default)]
struct Controls {
    overtones: [f32; OVERTONES],
    vibrato: Lfo,
}

/// Eight notes of `sine`.
#[derive(Clone, Default)]
pub struct Sine {
    oscillators: Oscillators,
    overtones: [Ramps; OVERTONES],
    controls: [Controls; LANES],
}

impl Model for Sine {
    const STEREO: bool = false;

    fn start(&mut self, lane: usize, tone: &Tone, random: &mut RandomStream) {
        self.oscillators.set_phase(lane, 0.0);
        self.controls[lane].vibrato = Lfo::drifting(4.8, &tone.clock, random);
    }

    fn tune(&mut self, lane: usize, tone: &Tone) -> Shape {
        let timbre = &tone.timbre;
        let drawn = (2.0 * timbre.brightness - 1.0).max(0.0) * (1.0 + tone.force());
        let mut power = 1.0;
        for (index, level) in self.controls[lane].overtones.iter_mut().enumerate() {
            let hertz = tone.hertz * (index + 2) as f32;
            let room = fade(tone.ceiling(), 0.6 * tone.ceiling(), hertz);
            *level = drawn * room * mix(OCTAVES[index], REED[index], timbre.colour);
            power += *level * *level;
        }
        Shape {
            gain: power.sqrt().recip(),
            attack: between(0.004, 1.5, timbre.attack),
            release: between(0.03, 8.0, timbre.decay),
            ..Shape::OPEN
        }
    }

    fn steer(&mut self, lane: usize, tone: &Tone) -> f32 {
        let controls = &mut self.controls[lane];
        // As a player would, it lets the note settle before the vibrato begins.
        let depth = 22.0 * tone.timbre.motion.powi(2) * fade(0.15, 0.7, tone.age());
        let hertz = tone.hertz * tone.bend * cents(depth * controls.vibrato.advance());
        self.oscillators.tune(lane, tone.per_frame(hertz));
        for (ramps, level) in self.overtones.iter_mut().zip(controls.overtones) {
            ramps.aim(lane, level, tone.is_new());
        }
        1.0
    }

    #[inline(always)]
    fn render<S: Simd>(&mut self, simd: S, span: &Span, _: u8, rows: &mut Rows) {
        let mut oscillators = self.oscillators;
        for (frame, &progress) in rows.scratch[0].iter_mut().zip(span.progress()) {
            let phase = oscillators.advance(simd);
            let twice_cosine = sine(phase + 0.25) * 2.0;
            let mut sum = sine(phase);
            // Chebyshev's recurrence gives each harmonic from the two below it.
            let (mut lower, mut harmonic) = (sum, sum * twice_cosine);
            for level in &self.overtones {
                sum = harmonic.mul_add(level.at(simd, progress), sum);
                (lower, harmonic) = (harmonic, harmonic.mul_sub(twice_cosine, lower));
            }
            sum.store_array(frame);
        }
        self.oscillators = oscillators;
        transpose(simd, &rows.scratch[0], span.frames, &mut rows.mid);
    }
}
