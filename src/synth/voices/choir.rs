//! `choir`: five singers on one note, through the formants of a vowel that slowly changes.

use fearless_simd::prelude::*;

use crate::synth::dsp::{
    COUNT, Coefficients, Filters, LANES, Lfo, Oscillators, Ramps, RandomStream, Span, between,
    cents, fade, load, mix,
};
use crate::synth::notes::{Model, Rows, Shape, Tone};

/// The first three formants in hertz, and the levels of the upper two against the first, of the
/// vowels in "too", "toe", "father", "pay" and "tea".
const VOWELS: [[f32; 5]; 5] = [
    [330.0, 740.0, 2550.0, 0.16, 0.02],
    [450.0, 820.0, 2700.0, 0.34, 0.04],
    [720.0, 1130.0, 2750.0, 0.55, 0.1],
    [450.0, 1850.0, 2650.0, 0.2, 0.15],
    [310.0, 2150.0, 2950.0, 0.11, 0.11],
];
/// Wider than one throat's, since no two singers' are alike.
const RESONANCES: [f32; 3] = [4.0, 7.0, 9.0];
/// On each side: the factor on the formants, and two singers' shares of the full detuning.
const SECTIONS: [(f32, [f32; 2]); 2] = [(0.965, [-1.0, 0.62]), (1.04, [0.9, -0.48])];
/// Harmonics that are counted towards a note's loudness.
const COUNTED: usize = 32;

#[derive(Clone, Copy, Default)]
struct Section {
    singers: [Oscillators; 2],
    formants: [Filters; 3],
}

#[derive(Clone, Copy, Default)]
struct Controls {
    /// Each singer's vibrato and drift, the shared one first.
    pitches: [[Lfo; 2]; 5],
    vowel: Lfo,
    /// The gain that keeps the note as loud in any vowel, and the vowel that it is for.
    evenness: (f32, f32),
}

/// Eight notes of `choir`.
#[derive(Clone, Default)]
pub struct Choir {
    centre: Oscillators,
    sections: [Section; 2],
    /// Of the three formants, and of the singers beside the shared one.
    levels: [Ramps; 4],
    controls: [Controls; LANES],
}

/// The frequencies of the formants, and the gains on the outputs of their filters.
fn formants(tone: &Tone, vowel: f32) -> ([f32; 3], [f32; 3]) {
    let at = vowel.clamp(0.0, 0.9999) * (VOWELS.len() - 1) as f32;
    let (from, to) = (VOWELS[at as usize], VOWELS[at as usize + 1]);
    let [first, second, third, middle, top] =
        std::array::from_fn(|it| mix(from[it], to[it], at.fract()));
    // Higher voices have smaller throats, and open the first formant up to the note.
    let size = mix(0.92, 1.12, fade(-1.5, 1.0, tone.octaves()));
    let first = (first * size).max(1.1 * tone.hertz);
    let hertz = [first, (second * size).max(1.5 * first), (third * size).max(2.0 * first)];
    let effort = between(0.25, 4.0, tone.timbre.brightness) * (1.6 * tone.force()).exp2();
    // A saw is weaker the higher a formant lies. Neighbours are opposed, or they would cancel.
    let gain =
        |index: usize, level: f32| level * RESONANCES[0] / RESONANCES[index] * hertz[index] / first;
    (hertz, [1.0, -gain(1, middle * effort.sqrt()), gain(2, top * effort)])
}

/// The power of a saw through those formants, against that of its fundamental alone.
fn power(tone: &Tone, (hertz, gains): ([f32; 3], [f32; 3])) -> f32 {
    let numbers = &COUNT[..COUNTED];
    let counted = numbers.partition_point(|it| it * tone.hertz < 5000.0).max(1);
    // The innermost loop is over the harmonics, and so runs in SIMD lanes.
    let mut sides = [[0.0; COUNTED]; 2];
    for (sums, (side, _)) in sides.iter_mut().zip(SECTIONS) {
        for (index, resonance) in RESONANCES.into_iter().enumerate() {
            for (sum, number) in sums.iter_mut().zip(&numbers[..counted.next_multiple_of(8)]) {
                let ratio = number * tone.hertz / (hertz[index] * side);
                let passed = gains[index] * if index == 0 { 1.0 } else { ratio };
                *sum +=
                    passed * passed / ((1.0 - ratio * ratio).powi(2) + (ratio / resonance).powi(2));
            }
        }
    }
    (0..counted).map(|it| (sides[0][it] + sides[1][it]) / (2.0 * numbers[it] * numbers[it])).sum()
}

/// The level of the singers beside the shared one. Low notes lean on that, and stay steady.
fn ensemble(tone: &Tone) -> f32 {
    mix(0.35, 0.7, fade(-2.2, -0.3, tone.octaves()))
}

impl Model for Choir {
    const STEREO: bool = true;

    fn start(&mut self, lane: usize, tone: &Tone, random: &mut RandomStream) {
        let (clock, phase) = (&tone.clock, random.unit());
        self.centre.set_phase(lane, phase);
        for section in &mut self.sections {
            // A quarter cycle either way, a pair neither adds to the centre nor cancels it.
            for (singer, offset) in section.singers.iter_mut().zip([0.23, -0.23]) {
                singer.set_phase(lane, phase + offset + random.within(0.05));
            }
        }
        let mut pitch = || [5.2, 0.3].map(|hertz| Lfo::drifting(hertz, clock, random));
        let pitches = std::array::from_fn(|_| pitch());
        self.controls[lane] =
            Controls { pitches, vowel: Lfo::drifting(0.08, clock, random), ..Controls::default() };
    }

    fn tune(&mut self, lane: usize, tone: &Tone) -> Shape {
        self.controls[lane].evenness.1 = f32::MAX;
        Shape {
            gain: 1.41 * tone.treble_trim() / (1.0 + 2.0 * ensemble(tone).powi(2)).sqrt(),
            attack: between(0.07, 5.0, tone.timbre.attack.powf(0.8)),
            release: between(0.35, 10.0, tone.timbre.decay),
            ..Shape::OPEN
        }
    }

    fn steer(&mut self, lane: usize, tone: &Tone) -> f32 {
        let (controls, at_once) = (&mut self.controls[lane], tone.is_new());
        let (depth, frequency) =
            (tone.timbre.motion.sqrt(), tone.per_frame(tone.hertz * tone.bend));
        let vibrato = 22.0 * depth * mix(0.3, 1.0, fade(0.1, 0.9, tone.age()));
        let mut wandering = controls
            .pitches
            .each_mut()
            .map(|[quick, slow]| vibrato * quick.advance() + 5.0 * depth * slow.advance())
            .into_iter();
        let mut sung = |detune: f32| frequency * cents(detune + wandering.next().unwrap_or(0.0));
        self.centre.tune(lane, sung(0.0));

        // The mouth opens as the note begins.
        let opening = 0.2 * (1.0 - fade(0.0, 0.5, tone.age()));
        let vowel = tone.timbre.colour + depth * (0.24 * controls.vowel.advance() - opening);
        let (hertz, gains) = formants(tone, vowel);
        if (vowel - controls.evenness.1).abs() > 0.001 {
            controls.evenness = (power(tone, (hertz, gains)).sqrt().recip(), vowel);
        }
        for (section, (size, shares)) in self.sections.iter_mut().zip(SECTIONS) {
            for (singer, share) in section.singers.iter_mut().zip(shares) {
                singer.tune(lane, sung(share * (0.8 + 11.0 * depth)));
            }
            for ((filter, hertz), q) in section.formants.iter_mut().zip(hertz).zip(RESONANCES) {
                filter.aim(lane, Coefficients::new(tone.per_frame(hertz * size), q), at_once);
            }
        }
        let levels =
            gains.map(|gain| gain * controls.evenness.0).into_iter().chain([ensemble(tone)]);
        self.levels
            .iter_mut()
            .zip(levels)
            .for_each(|(ramps, level)| ramps.aim(lane, level, at_once));
        1.0
    }

    #[inline(always)]
    fn render<S: Simd>(&mut self, simd: S, span: &Span, _: u8, rows: &mut Rows) {
        // In short passes, since the whole voice needs several times the registers that there are.
        let [first, second, third, ensemble] = &self.levels;
        self.centre.saw_on_both_sides(simd, span.frames, &mut rows.scratch);
        for (section, frames) in self.sections.iter_mut().zip(&mut rows.scratch) {
            let [mut one, mut other] = section.singers;
            for (frame, &progress) in frames.iter_mut().zip(span.progress()) {
                let phases = [one.advance(simd), other.advance(simd)];
                let pair = one.saw(phases[0]) + other.saw(phases[1]);
                pair.mul_add(ensemble.at(simd, progress), *frame).store_array(frame);
            }
            let mut formants = section.formants;
            for (frame, &progress) in frames.iter_mut().zip(span.progress()) {
                let source = load(simd, frame);
                let sum = formants[0].run(source, progress).low * first.at(simd, progress);
                let sum =
                    formants[1].run(source, progress).band.mul_add(second.at(simd, progress), sum);
                formants[2]
                    .run(source, progress)
                    .band
                    .mul_add(third.at(simd, progress), sum)
                    .store_array(frame);
            }
            *section = Section { singers: [one, other], formants };
        }
        rows.fill_from_sides(simd, span.frames);
    }
}
