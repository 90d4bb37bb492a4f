//! `piano`: stiff strings in unisons, struck by a hammer that goes from felt to bright.

use std::f32::consts::PI;

use super::resonator::{Mode, Modes};
use super::struck::{Body, knock};
use crate::synth::dsp::{RandomStream, between, fade, mix};
use crate::synth::notes::Tone;

/// Partials that have two modes each, and all that are tried. The rest of the modes are noises.
const PAIRED: u8 = 12;
const PARTIALS: u8 = 46;
/// Where the hammer strikes, as a share of the string. Partials near its inverse are weak.
const HAMMER_PLACE: f32 = 0.12;
/// Strings in step give their sound up quickly, and what is left of them rings on: the level of
/// that aftersound, and the ring of the first sound as a share of its own.
const AFTERSOUND: f32 = 0.3;
const FIRST_SOUND: f32 = 0.22;
/// `decay` from which the dampers lift, and at which they are quite off the strings.
const PEDAL: (f32, f32) = (0.55, 0.9);

/// The body of `piano`.
#[derive(Clone, Default)]
pub struct Piano;

/// B in the law that partial n lies at n √(1 + B n²). Short treble strings are the stiffest.
fn stiffness(tone: &Tone) -> f32 {
    1e-4 * (0.9 + 2.3 * (1.5 * tone.octaves()).exp2() + 0.1 * (-tone.octaves()).exp2())
}

/// How fast a string loses a frequency, against the lowest.
fn loss(hertz: f32) -> f32 {
    1.0 + (hertz / 900.0).powf(1.25)
}

impl Body for Piano {
    const GAIN: f32 = 1.24;
    const RESTRIKE: f32 = 0.15;

    fn ring(tone: &Tone) -> f32 {
        between(5.0, 36.0, tone.timbre.decay) * (-0.7 * tone.octaves()).exp2().min(2.2)
    }

    fn release(tone: &Tone) -> f32 {
        // The top strings have no dampers.
        let open = fade(PEDAL.0, PEDAL.1, tone.timbre.decay).max(fade(2.3, 2.5, tone.octaves()));
        between(mix(0.2, 0.7, tone.timbre.decay), 30.0, open)
    }

    fn strike(tone: &Tone, random: &mut RandomStream, modes: &mut Modes) {
        let timbre = &tone.timbre;
        let octaves = 0.45 * tone.octaves() + 1.9 * tone.force() + 1.3 * (timbre.colour - 0.5);
        let hardness = between(520.0, 4600.0, timbre.brightness) * octaves.exp2();
        let reach =
            |hertz: f32| (1.0 + (hertz / hardness).powi(2)).powf(mix(-1.3, -0.8, timbre.colour));
        let (stiffness, place) = (stiffness(tone), HAMMER_PLACE * random.vary(0.04));
        // Between the strings of the unison, in hertz at the fundamental.
        let beat = tone.hertz * mix(0.0002, 0.005, timbre.motion.powi(2)) * random.vary(0.25);

        for number in (1..=PARTIALS).map(f32::from) {
            let ratio = number * ((1.0 + stiffness * number * number) / (1.0 + stiffness)).sqrt();
            let hertz = tone.hertz * ratio;
            let struck = ((PI * place * number).sin().abs() + 0.08) / ((PI * place).sin() + 0.08);
            let level = struck / number * reach(hertz) / reach(tone.hertz);
            let level = if number > 1.0 { level * random.vary(0.2) } else { level };
            let (ring, side) = (loss(tone.hertz) / loss(hertz), random.within(0.3));
            if number <= f32::from(PAIRED) {
                let (hertz, level) = (hertz + 0.5 * beat * ratio, level * AFTERSOUND);
                modes.add(Mode { hertz, level, ring, side: -1.5 * side });
            }
            let ring = ring * mix(FIRST_SOUND, 0.85, fade(7.0, 14.0, number));
            modes.add(Mode { hertz: hertz - 0.1 * beat * ratio, level, ring, side });
        }

        // Felt hides the strings and not the action, so a soft piano thuds the more.
        let thud = mix(0.3, 0.1, timbre.colour) * (0.35 * tone.octaves()).exp2().min(2.0);
        let pitch = (0.25 * hardness).clamp(170.0, 900.0);
        knock(pitch, thud, 0.09 / Self::ring(tone), random, modes);
        // With the pedal down, the stroke also stirs the open bass strings.
        let rumble = 0.035 * fade(PEDAL.0, PEDAL.1, timbre.decay);
        knock(120.0, rumble, (1.5 / Self::ring(tone)).min(0.5), random, modes);
    }
}
