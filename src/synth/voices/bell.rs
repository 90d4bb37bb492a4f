//! `bell`: from a music box's tine, through a handbell, to a church bell with its minor third.

use super::resonator::Modes;
use super::struck::{Body, Partial, Stroke, knock};
use crate::synth::dsp::{RandomStream, between, mix};
use crate::synth::notes::Tone;

/// A bar clamped at one end, and the octave that the comb and case add.
const MUSIC_BOX: &[Partial] =
    &[(2.0, 0.1, 0.45), (3.0, 0.03, 0.24), (6.267, 0.7, 0.16), (17.55, 0.8, 0.04)];

/// Tuned to the octave and twelfth, so that it sits in any chord; only the top is clangorous.
const HANDBELL: &[Partial] = &[
    (2.0, 0.24, 0.62),
    (3.0, 0.5, 0.42),
    (4.02, 0.14, 0.24),
    (5.38, 0.3, 0.15),
    (6.85, 0.16, 0.11),
    (8.21, 0.24, 0.075),
    (11.3, 0.2, 0.045),
    (14.9, 0.16, 0.03),
];

/// Hum, tierce, quint, nominal and the partials above them.
const CHURCH_BELL: &[Partial] = &[
    (0.5, 0.3, 1.4),
    (1.2, 0.42, 0.6),
    (1.5, 0.14, 0.24),
    (2.0, 0.75, 0.48),
    (2.51, 0.17, 0.18),
    (2.67, 0.2, 0.16),
    (3.0, 0.5, 0.27),
    (4.15, 0.42, 0.15),
    (5.43, 0.32, 0.1),
    (6.8, 0.26, 0.07),
    (8.22, 0.2, 0.05),
    (9.7, 0.15, 0.035),
];

/// The body of `bell`.
#[derive(Clone, Default)]
pub struct Bell;

impl Body for Bell {
    const GAIN: f32 = 1.15;
    const RESTRIKE: f32 = 1.5;

    fn ring(tone: &Tone) -> f32 {
        let size = (-0.35 * tone.octaves()).exp2().min(1.5);
        between(1.2, 24.0, tone.timbre.decay) * size * mix(0.75, 1.25, tone.timbre.colour)
    }

    fn strike(tone: &Tone, random: &mut RandomStream, modes: &mut Modes) {
        let timbre = &tone.timbre;
        let octaves = 0.5 * tone.octaves() + 2.0 * tone.force();
        let hardness = between(450.0, 11_000.0, timbre.brightness) * octaves.exp2();
        let beat = mix(0.3, 3.5, timbre.motion * timbre.motion);
        let stroke = Stroke { hardness, beat, twin: 0.45 * timbre.motion.sqrt() };
        stroke.excite([MUSIC_BOX, HANDBELL, CHURCH_BELL], tone, random, modes);
        let level = 0.12 * timbre.brightness * tone.velocity;
        knock(hardness.clamp(1200.0, 4000.0), level, 0.025 / Self::ring(tone), random, modes);
    }
}
