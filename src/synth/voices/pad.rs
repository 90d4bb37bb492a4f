//! `pad`: seven drifting saws, with a filter and a vowel-like peak of its own on each side.

use fearless_simd::prelude::*;

use crate::synth::dsp::{
    Coefficients, Filters, LANES, Lfo, Oscillators, Ramps, RandomStream, Span, between, cents,
    ease, fade, load, mix,
};
use crate::synth::notes::{Model, Rows, Shape, Tone};

/// The saws on the left and on the right, beside a shared one at the true pitch: the multiple of
/// that pitch, and the share of the full detuning. No two beat at the same rate.
const SECTIONS: [[(f32, f32); 3]; 2] =
    [[(1.0, -1.0), (1.0, 0.58), (2.0, 0.31)], [(1.0, 0.87), (1.0, -0.45), (2.0, -0.37)]];
const VOWEL_Q: f32 = 3.0;

/// The sound on one side.
#[derive(Clone, Copy, Default)]
struct Section {
    oscillators: [Oscillators; 3],
    low_pass: Filters,
    vowel: Filters,
}

#[derive(Clone, Copy, Default)]
struct Drifts {
    pitches: [Lfo; 3],
    cutoff: Lfo,
    vowel: Lfo,
}

#[derive(Clone, Copy, Default)]
struct Controls {
    /// In hertz.
    cutoff: f32,
    vowel: f32,
    /// In cents.
    detune: f32,
    /// The levels of the detuned saws, of those an octave up, and of the vowel.
    levels: [f32; 3],
    /// The attack, in seconds.
    rise: f32,
    drifts: [Drifts; 2],
}

/// Eight notes of `pad`.
#[derive(Clone, Default)]
pub struct Pad {
    centre: Oscillators,
    sections: [Section; 2],
    levels: [Ramps; 3],
    controls: [Controls; LANES],
}

impl Model for Pad {
    const STEREO: bool = true;

    fn start(&mut self, lane: usize, tone: &Tone, random: &mut RandomStream) {
        let (controls, clock) = (&mut self.controls[lane], &tone.clock);
        controls.rise = between(0.12, 7.0, tone.timbre.attack.powf(0.7));
        let phase = random.unit();
        self.centre.set_phase(lane, phase);
        for (section, drifts) in self.sections.iter_mut().zip(&mut controls.drifts) {
            // A quarter cycle either way, the pair neither adds to the centre nor cancels it.
            section.oscillators[0].set_phase(lane, phase + 0.23 + random.within(0.07));
            section.oscillators[1].set_phase(lane, phase - 0.23 + random.within(0.07));
            section.oscillators[2].set_phase(lane, random.unit());
            *drifts = Drifts {
                pitches: [0.13, 0.21, 0.17].map(|hertz| Lfo::drifting(hertz, clock, random)),
                cutoff: Lfo::drifting(0.09, clock, random),
                vowel: Lfo::drifting(0.06, clock, random),
            };
        }
    }

    fn tune(&mut self, lane: usize, tone: &Tone) -> Shape {
        let (timbre, controls) = (&tone.timbre, &mut self.controls[lane]);
        let octaves = 0.45 * tone.octaves() + 5.2 * timbre.brightness + 1.1 * tone.force();
        controls.cutoff = 1.1 * tone.hertz + 160.0 * octaves.exp2();
        controls.vowel = between(520.0, 1150.0, timbre.brightness).max(2.2 * tone.hertz);
        let spread = (-0.2 * tone.octaves()).exp2().min(1.2);
        controls.detune = 0.8 + 21.0 * timbre.motion.powf(0.7) * spread;

        // Low notes lean on the centre, and stay steady and solid in mono.
        let ensemble = mix(0.3, 0.62, fade(-2.2, -0.3, tone.octaves()));
        let room = fade(0.25 * tone.ceiling(), 0.12 * tone.ceiling(), tone.hertz);
        let octave = 0.6 * fade(0.5, 1.0, timbre.colour) * room;
        let vowel = 1.5 * fade(0.0, 0.7, timbre.colour);
        controls.levels = [ensemble, octave, vowel / VOWEL_Q];
        let power = (1.0 + 2.0 * ensemble * ensemble + 0.7 * octave * octave)
            * (1.0 + vowel * mix(0.1, 0.45, timbre.brightness))
            * mix(0.7, 1.2, timbre.brightness);
        Shape {
            gain: 1.14 * tone.treble_trim() / power.sqrt(),
            attack: controls.rise,
            release: between(0.7, 20.0, timbre.decay),
            ..Shape::OPEN
        }
    }

    fn steer(&mut self, lane: usize, tone: &Tone) -> f32 {
        let (controls, at_once) = (&mut self.controls[lane], tone.is_new());
        let frequency = tone.per_frame(tone.hertz * tone.bend);
        self.centre.tune(lane, frequency);
        let depth = tone.timbre.motion.sqrt();
        // The filter goes on opening after the level has arrived.
        let bloom = ease(tone.age() / (0.4 + 1.5 * controls.rise)) - 1.0;
        let sides = self.sections.iter_mut().zip(&mut controls.drifts).zip(SECTIONS);
        for ((section, drifts), saws) in sides {
            let saws = section.oscillators.iter_mut().zip(&mut drifts.pitches).zip(saws);
            for ((oscillators, drift), (multiple, share)) in saws {
                let detune = controls.detune * (share + 0.25 * drift.advance());
                oscillators.tune(lane, frequency * multiple * cents(detune));
            }
            let octaves = 0.6 * bloom + 0.6 * depth * drifts.cutoff.advance();
            let cutoff = tone.per_frame(controls.cutoff * octaves.exp2());
            section.low_pass.aim(lane, Coefficients::new(cutoff, 0.75), at_once);
            let vowel = controls.vowel * (1.0 + 0.3 * depth * drifts.vowel.advance());
            section.vowel.aim(lane, Coefficients::new(tone.per_frame(vowel), VOWEL_Q), at_once);
        }
        for (ramps, level) in self.levels.iter_mut().zip(controls.levels) {
            ramps.aim(lane, level, at_once);
        }
        1.0
    }

    #[inline(always)]
    fn render<S: Simd>(&mut self, simd: S, span: &Span, _: u8, rows: &mut Rows) {
        self.centre.saw_on_both_sides(simd, span.frames, &mut rows.scratch);
        let [ensemble, octave, vowel] = &self.levels;
        for (section, frames) in self.sections.iter_mut().zip(&mut rows.scratch) {
            let [mut flat, mut sharp, mut high] = section.oscillators;
            let has_octave = !octave.is_zero();
            for (frame, &progress) in frames.iter_mut().zip(span.progress()) {
                let phases = [flat.advance(simd), sharp.advance(simd), high.advance(simd)];
                let pair = flat.saw(phases[0]) + sharp.saw(phases[1]);
                let mut sum = pair.mul_add(ensemble.at(simd, progress), *frame);
                if has_octave {
                    sum = high.saw(phases[2]).mul_add(octave.at(simd, progress), sum);
                }
                sum.store_array(frame);
            }
            section.oscillators = [flat, sharp, high];
            let (mut low_pass, mut peak) = (section.low_pass, section.vowel);
            for (frame, &progress) in frames.iter_mut().zip(span.progress()) {
                let soft = low_pass.run(load(simd, frame), progress).low;
                let band = peak.run(soft, progress).band;
                band.mul_add(vowel.at(simd, progress), soft).store_array(frame);
            }
            (section.low_pass, section.vowel) = (low_pass, peak);
        }
        rows.fill_from_sides(simd, span.frames);
    }
}
