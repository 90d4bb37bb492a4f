//! `mallet`: from a xylophone, through a marimba, to the bronze bars of a gamelan.

use super::resonator::Modes;
use super::struck::{Body, Partial, Stroke, knock};
use crate::synth::dsp::{RandomStream, between, fade, mix};
use crate::synth::notes::Tone;

/// A bar carved so that its first overtone is a twelfth.
const XYLOPHONE: &[Partial] =
    &[(3.0, 0.9, 0.4), (6.16, 0.6, 0.18), (10.3, 0.5, 0.09), (14.2, 0.3, 0.05)];

/// A bar carved deeper, for a double octave.
const MARIMBA: &[Partial] =
    &[(3.99, 0.85, 0.24), (9.9, 0.8, 0.08), (17.1, 0.6, 0.035), (24.6, 0.4, 0.02)];

/// A plain bar, whose overtones are those of no string or pipe.
const GAMELAN: &[Partial] = &[
    (2.756, 0.65, 0.4),
    (4.7, 0.15, 0.12),
    (5.404, 0.55, 0.17),
    (8.933, 0.45, 0.08),
    (13.34, 0.35, 0.04),
];

/// The body of `mallet`.
#[derive(Clone, Default)]
pub struct Mallet;

impl Body for Mallet {
    const GAIN: f32 = 1.6;
    const RESTRIKE: f32 = 0.25;

    fn ring(tone: &Tone) -> f32 {
        let colour = tone.timbre.colour;
        let material = mix(0.6, 1.0, fade(0.0, 0.5, colour)) + 2.2 * fade(0.5, 1.0, colour);
        between(0.4, 6.5, tone.timbre.decay) * material * (-0.5 * tone.octaves()).exp2().min(2.0)
    }

    fn strike(tone: &Tone, random: &mut RandomStream, modes: &mut Modes) {
        let timbre = &tone.timbre;
        let octaves = 0.55 * tone.octaves() + 2.2 * tone.force();
        let hardness = between(280.0, 6500.0, timbre.brightness) * octaves.exp2();
        // A gamelan's paired bars beat about six times a second, and so does a vibraphone's fan.
        let stroke =
            Stroke { hardness, beat: mix(2.0, 7.0, timbre.motion), twin: 0.55 * timbre.motion };
        stroke.excite([XYLOPHONE, MARIMBA, GAMELAN], tone, random, modes);
        let level = mix(0.08, 0.25, timbre.brightness) * tone.velocity;
        knock(
            (0.5 * hardness).clamp(300.0, 2200.0),
            level,
            0.035 / Self::ring(tone),
            random,
            modes,
        );
    }
}
