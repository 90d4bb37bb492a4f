//! `keys`: an FM electric piano. One carrier barks when struck hard; the other rings like a tine.

use std::f32::consts::TAU;

use fearless_simd::prelude::*;

use crate::synth::dsp::{
    Dice, LANES, Oscillators, Ramps, Span, between, cents, decay_factor, fade, mix, sine, transpose,
};
use crate::synth::notes::{Model, Rows, Shape, Succession, Tone};

/// The tine's first overtones, as a multiple of the note.
const TINE_RATIO: f32 = 7.02;
/// The levels of the carrier that barks and of the one that rings.
const BODY: f32 = 0.65;
const TINE: f32 = 0.45;
/// The tremolo's rate, in hertz. All notes share its phase, as they would share an amplifier.
const TREMOLO: f64 = 4.3;

#[derive(Clone, Copy, Default)]
struct Controls {
    /// This stroke's own hardness, as a factor.
    touch: f32,
    /// The depths of modulation at the strike, in cycles: by the note, its octave, and the tine.
    depths: [f32; 3],
    /// The envelopes of the bark and the tine, and what a period leaves of each.
    contours: [f32; 2],
    falls: [f32; 2],
}

/// Eight notes of `keys`.
#[derive(Clone, Default)]
pub struct Keys {
    /// The two carriers, and the tine's modulator.
    oscillators: [Oscillators; 3],
    depths: [Ramps; 3],
    tremolo: Ramps,
    controls: [Controls; LANES],
}

impl Model for Keys {
    const STEREO: bool = true;

    fn start(&mut self, lane: usize, _: &Tone, dice: &mut Dice) {
        for (oscillators, phase) in self.oscillators.iter_mut().zip([0.0, 0.0, dice.unit()]) {
            oscillators.set_phase(lane, phase);
        }
        self.controls[lane] =
            Controls { touch: dice.vary(0.08), contours: [1.0; 2], ..Controls::default() };
    }

    fn tune(&mut self, lane: usize, tone: &Tone) -> Shape {
        let (timbre, controls) = (&tone.timbre, &mut self.controls[lane]);
        let ring = between(1.3, 26.0, timbre.decay) * (-0.4 * tone.octaves()).exp2().min(1.8);
        let period = tone.clock.period();
        controls.falls = [decay_factor(period, 0.6 + 0.4 * ring), decay_factor(period, 0.55)];

        // The index falls up the keyboard, and always leaves the sidebands room under Nyquist.
        let hardness = between(0.35, 3.2, timbre.brightness) * (2.0 * tone.force()).exp2();
        let index = 1.45 * controls.touch * hardness * (-0.4 * tone.octaves()).exp2().min(1.7);
        let room = (tone.ceiling() / tone.hertz - 3.0).max(0.0) / 5.0;
        let index = index.min(room).min(5.0) / TAU;
        let reed = fade(0.4, 1.0, timbre.colour);
        let tine_room = fade(0.8 * tone.ceiling(), 0.3 * tone.ceiling(), TINE_RATIO * tone.hertz);
        let tine = mix(0.85, 0.05, timbre.colour) * hardness.sqrt() * controls.touch * tine_room;
        controls.depths = [index * (1.0 - 0.7 * reed), 0.6 * index * reed, tine / TAU];

        let frequency = tone.per_frame(tone.hertz);
        let detune = 5.0 * timbre.motion;
        let ratios = [cents(-0.4 * detune), cents(0.6 * detune), TINE_RATIO];
        for (oscillators, ratio) in self.oscillators.iter_mut().zip(ratios) {
            oscillators.tune(lane, frequency * ratio);
        }
        Shape {
            gain: 1.36 * (ring / 6.0).powf(-0.16) * tone.treble_trim(),
            attack: between(0.002, 0.6, timbre.attack * timbre.attack.sqrt()),
            decay: ring,
            sustain: 0.0,
            release: between(0.12, 6.0, timbre.decay * timbre.decay.sqrt()),
            ..Shape::OPEN
        }
    }

    fn steer(&mut self, lane: usize, tone: &Tone) -> f32 {
        let controls = &mut self.controls[lane];
        for (contour, fall) in controls.contours.iter_mut().zip(controls.falls) {
            *contour *= fall;
        }
        let [bark, tine] = controls.contours;
        let bark = mix(0.25, 1.0, bark);
        let depths = self.depths.iter_mut().zip(controls.depths);
        for ((ramps, depth), contour) in depths.zip([bark, bark, tine]) {
            ramps.aim(lane, depth * contour, tone.is_new());
        }
        let swing = (TAU * (tone.clock.now() * TREMOLO).fract() as f32).sin();
        self.tremolo.aim(lane, 0.65 * fade(0.1, 1.0, tone.timbre.motion) * swing, tone.is_new());
        1.0
    }

    #[inline(always)]
    fn render<S: Simd>(&mut self, simd: S, span: &Span, _: u8, rows: &mut Rows) {
        let [mut first, mut second, mut modulator] = self.oscillators;
        let [bark, reed, ping] = &self.depths;
        let [mids, sides] = &mut rows.scratch;
        for ((mid, side), &progress) in mids.iter_mut().zip(sides.iter_mut()).zip(span.progress()) {
            // Modulators locked to their carrier's phase make no DC.
            let phase = first.advance(simd);
            let bent = sine(phase).mul_add(bark.at(simd, progress), phase);
            let body = sine(sine(phase + phase).mul_add(reed.at(simd, progress), bent)) * BODY;
            let overtone = sine(modulator.advance(simd));
            let tine = sine(overtone.mul_add(ping.at(simd, progress), second.advance(simd))) * TINE;
            let sum = body + tine;
            sum.store_array(mid);
            sum.mul_add(self.tremolo.at(simd, progress), (body - tine) * 0.15).store_array(side);
        }
        self.oscillators = [first, second, modulator];
        transpose(simd, mids, span.frames, &mut rows.mid);
        transpose(simd, sides, span.frames, &mut rows.side);
    }

    fn succession(earlier: &Tone, later: &Tone) -> Succession {
        if earlier.is_unison(later) { Succession::Damp(0.1) } else { Succession::Overlap }
    }
}
