//! `keys`: an FM electric piano. One carrier barks when struck hard; the other pings like a tine.

use std::f32::consts::TAU;

use fearless_simd::prelude::*;

use crate::synth::dsp::{
    LANES, Oscillators, Ramps, RandomStream, Span, between, decay_factor, fade, load, mix, sine,
    transpose,
};
use crate::synth::notes::{Model, Rows, Shape, Succession, Tone};

/// The ping lies at this multiple of the note, or for low notes at one near this many hertz.
const PING: (f32, f32) = (7.0, 1300.0);
/// The levels of the carrier that barks and of the one that pings.
const BODY: f32 = 0.65;
const TINE: f32 = 0.45;
/// The tremolo's rate, in hertz. All notes share its phase, as they would share an amplifier.
const TREMOLO: f64 = 4.3;

#[derive(Clone, Copy, Default)]
struct Controls {
    /// This stroke's own hardness, as a factor.
    touch: f32,
    /// The frequency of the ping.
    ping: f32,
    /// The depths of modulation at the strike, in cycles: of the barking carrier by its modulator,
    /// of that modulator by the note, of the carrier by the octave, and of the other by the ping.
    depths: [f32; 4],
    /// The envelopes of the bark and the tine, and what a period leaves of each.
    contours: [f32; 2],
    falls: [f32; 2],
}

/// Eight notes of `keys`.
#[derive(Clone, Default)]
pub struct Keys {
    /// The note, and the ping.
    oscillators: [Oscillators; 2],
    depths: [Ramps; 4],
    tremolo: Ramps,
    controls: [Controls; LANES],
}

impl Model for Keys {
    const STEREO: bool = true;

    fn start(&mut self, lane: usize, _: &Tone, random: &mut RandomStream) {
        for (oscillators, phase) in self.oscillators.iter_mut().zip([0.0, random.unit()]) {
            oscillators.set_phase(lane, phase);
        }
        self.controls[lane] =
            Controls { touch: random.vary(0.08), contours: [1.0; 2], ..Controls::default() };
    }

    fn tune(&mut self, lane: usize, tone: &Tone) -> Shape {
        let (timbre, controls) = (&tone.timbre, &mut self.controls[lane]);
        let ring = between(1.3, 26.0, timbre.decay) * (-0.4 * tone.octaves()).exp2().min(1.8);
        let period = tone.clock.period();
        controls.falls = [decay_factor(period, 0.6 + 0.4 * ring), decay_factor(period, 0.55)];

        // The index falls up the keyboard, and always leaves the sidebands room under Nyquist.
        let hardness = between(0.35, 3.2, timbre.brightness) * (2.0 * tone.force()).exp2();
        let index = 1.6 * controls.touch * hardness * (-0.45 * tone.octaves()).exp2().min(2.0);
        let index = index.min((tone.ceiling() / tone.hertz - 3.0).max(0.0) / 7.0);
        // Past 1.8 the fundamental would cancel, so a harder stroke sharpens the modulator instead.
        let bark = 1.8 * index / (index * index + 1.5).sqrt();
        let edge = (0.3 * index).min(1.7);
        let reed = fade(0.5, 1.0, timbre.colour);
        // Slightly sharp, as a tine's overtones are, so that they beat with the harmonics.
        let ping = tone.hertz * (PING.1 / tone.hertz).round().max(PING.0) + 2.5;
        let room = fade(0.8 * tone.ceiling(), 0.3 * tone.ceiling(), ping);
        let tine = mix(0.85, 0.05, timbre.colour) * hardness.sqrt() * controls.touch * room;
        let depths = [bark * (1.0 - 0.65 * reed), edge, (0.5 * bark + 0.4 * edge) * reed, tine];
        controls.depths = depths.map(|radians| radians / TAU);
        controls.ping = ping;

        // What the bark takes from the fundamental no longer adds to the other carrier's.
        let balance = (1.0 + 0.07 * depths[0] * depths[0]) * (ring / 6.0).powf(-0.16);
        Shape {
            gain: 1.15 * balance * tone.treble_trim(),
            attack: between(0.002, 0.6, timbre.attack * timbre.attack.sqrt()),
            decay: ring,
            sustain: 0.0,
            release: between(0.12, 6.0, timbre.decay * timbre.decay.sqrt()),
            ..Shape::OPEN
        }
    }

    fn steer(&mut self, lane: usize, tone: &Tone) -> f32 {
        let controls = &mut self.controls[lane];
        for (oscillators, hertz) in self.oscillators.iter_mut().zip([tone.hertz, controls.ping]) {
            oscillators.tune(lane, tone.per_frame(hertz * tone.bend));
        }
        for (contour, fall) in controls.contours.iter_mut().zip(controls.falls) {
            *contour *= fall;
        }
        let [bark, tine] = controls.contours;
        let bark = mix(0.25, 1.0, bark);
        let depths = self.depths.iter_mut().zip(controls.depths);
        for ((ramps, depth), contour) in depths.zip([bark, bark, bark, tine]) {
            ramps.aim(lane, depth * contour, tone.is_new());
        }
        let swing = (TAU * (tone.clock.now() * TREMOLO).fract() as f32).sin();
        self.tremolo.aim(lane, 0.65 * fade(0.1, 1.0, tone.timbre.motion) * swing, tone.is_new());
        1.0
    }

    #[inline(always)]
    fn render<S: Simd>(&mut self, simd: S, span: &Span, _: u8, rows: &mut Rows) {
        let [bark, edge, reed, strike] = self.depths;
        let [mids, sides] = &mut rows.scratch;
        // A pass for each sine of a chain, or the processor would mostly wait for the one before.
        let [mut note, mut ping] = self.oscillators;
        for ((body, tine), &progress) in mids.iter_mut().zip(&mut *sides).zip(span.progress()) {
            // Modulators locked to their carrier's phase make no DC.
            let phase = note.advance(simd);
            sine(phase).mul_add(edge.at(simd, progress), phase).store_array(body);
            sine(ping.advance(simd)).mul_add(strike.at(simd, progress), phase).store_array(tine);
        }
        let (mut again, has_reed) = (self.oscillators[0], !reed.is_zero());
        for (body, &progress) in mids.iter_mut().zip(span.progress()) {
            let phase = again.advance(simd);
            let bent = if has_reed {
                sine(phase + phase).mul_add(reed.at(simd, progress), phase)
            } else {
                phase
            };
            sine(load(simd, body)).mul_add(bark.at(simd, progress), bent).store_array(body);
        }
        for ((mid, side), &progress) in mids.iter_mut().zip(&mut *sides).zip(span.progress()) {
            let (body, tine) = (sine(load(simd, mid)) * BODY, sine(load(simd, side)) * TINE);
            let sum = body + tine;
            sum.store_array(mid);
            sum.mul_add(self.tremolo.at(simd, progress), (body - tine) * 0.15).store_array(side);
        }
        self.oscillators = [note, ping];
        transpose(simd, mids, span.frames, &mut rows.mid);
        transpose(simd, sides, span.frames, &mut rows.side);
    }

    fn succession(earlier: &Tone, later: &Tone) -> Succession {
        if earlier.is_unison(later) { Succession::Damp(0.1) } else { Succession::Overlap }
    }
}
