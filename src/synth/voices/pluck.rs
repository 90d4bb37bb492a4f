//! `pluck`: a stiff, lossy string on a wooden body, modelled mode by mode.

use std::f32::consts::PI;

use super::resonator::{MODES, Mode, Modes};
use super::struck::Body;
use crate::synth::dsp::{RandomStream, between, fade, mix};
use crate::synth::notes::Tone;

/// How many of the lowest harmonics also swing in the string's other plane.
const TWINS: usize = 5;
/// The body's resonances: hertz, the lift they give the string, and their own ring in seconds.
const BODY: [(f32, f32, f32); 3] = [(104.0, 0.3, 0.12), (212.0, 0.4, 0.08), (437.0, 0.35, 0.05)];
const HARMONICS: usize = MODES - TWINS - BODY.len();
/// Up to here every harmonic has a mode. Above, where the ear cannot part them, one mode of a low
/// string may stand for several.
const RESOLVED: usize = 28;

/// The body of `pluck`.
#[derive(Clone, Default)]
pub struct Pluck;

impl Body for Pluck {
    const GAIN: f32 = 1.22;
    const RESTRIKE: f32 = 0.08;

    fn ring(tone: &Tone) -> f32 {
        between(0.7, 17.0, tone.timbre.decay) * (-0.45 * tone.octaves()).exp2().min(1.9)
    }

    fn release(tone: &Tone) -> f32 {
        // From a palm mute to a harp, which nobody damps.
        between(0.15, 40.0, tone.timbre.decay)
    }

    fn strike(tone: &Tone, random: &mut RandomStream, modes: &mut Modes) {
        let (timbre, ring) = (&tone.timbre, Self::ring(tone));
        // From the middle of a gut string, which is hollow, to the bridge of a steel one.
        let position = between(0.42, 0.07, timbre.colour) * random.vary(0.07);
        let stiffness = between(8e-6, 9e-5, timbre.colour);
        let octaves = 0.4 * tone.octaves() + 2.0 * tone.force();
        let hardness = between(500.0, 9000.0, timbre.brightness) * octaves.exp2();
        // Nepers a second that a mode at 1 kHz loses, beside what they all lose.
        let friction = between(3.5, 0.5, 0.6 * timbre.brightness + 0.4 * timbre.colour);
        let stride = (7000.0 / tone.hertz - RESOLVED as f32) / (HARMONICS - RESOLVED) as f32;
        // An odd stride meets odd and even harmonics alike.
        let stride = (stride.max(1.0) as usize) | 1;

        for index in 1..=HARMONICS {
            let skipped = index.saturating_sub(RESOLVED);
            let number = (index + skipped * (stride - 1)) as f32;
            let stretch = (1.0 + stiffness * number * number) / (1.0 + stiffness);
            let hertz = tone.hertz * number * stretch.sqrt();
            if hertz > tone.ceiling() {
                break;
            }
            let share = if skipped > 0 { (stride as f32).sqrt() } else { 1.0 };
            let top = fade(HARMONICS as f32 + 1.0, HARMONICS as f32 - 12.0, index as f32);
            let spectrum = (PI * number * position).sin() / (PI * position).sin().max(0.45)
                * number.powf(-1.25);
            let softness =
                (1.0 + (tone.hertz / hardness).powi(2)) / (1.0 + (hertz / hardness).powi(2));
            let level = spectrum * softness * share * top * lift(hertz) * random.vary(0.12);
            let loss = friction * ((hertz / 1000.0).powf(1.4) - (tone.hertz / 1000.0).powf(1.4));
            let life = 1.0 / (1.0 + 0.04 * (number - 1.0) + loss * ring / 6.9);
            let side = random.within(0.35) * fade(1.0, 4.0, number);
            if index > TWINS {
                modes.add(Mode { hertz, level, ring: life, side });
                continue;
            }
            // One plane gives its energy to the bridge quickly and the other lingers, a little
            // out of tune: the double decay and slow beating of a real string.
            let beat = timbre.motion * mix(0.6, 1.6, random.unit()) * number.sqrt();
            modes.add(Mode { hertz, level, ring: life, side });
            let (level, side) = (0.45 * level, side + random.within(0.5) * timbre.motion);
            modes.add(Mode { hertz: hertz + beat, level, ring: 0.45 * life, side });
        }
        for (hertz, _, seconds) in BODY {
            let level = 0.07 * tone.velocity * random.vary(0.3);
            modes.add(Mode { hertz, level, ring: seconds / ring, side: random.within(0.3) });
        }
    }
}

/// How much the body favours a frequency.
fn lift(hertz: f32) -> f32 {
    let peak = |(centre, lift, _): (f32, f32, f32)| {
        lift / (1.0 + (4.0 * (hertz / centre - centre / hertz)).powi(2))
    };
    1.0 + BODY.into_iter().map(peak).sum::<f32>()
}
