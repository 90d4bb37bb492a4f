//! Nothing folds back from above Nyquist into the audible band.

use lifesynth::unstable::piece::TrackSound;

use crate::measure::{Spectrum, decibels, hertz};
use crate::score::{Audio, PITCHED, Score, dry};

const C7: f64 = 96.0;

/// The level, against the whole note, of everything below 10 kHz that is in the sound at 48 kHz and
/// not in the sound at 192 kHz.
pub fn aliases(render: impl Fn(u32) -> Audio) -> f64 {
    let (usual, reference) = (Spectrum::of(&render(48_000)), Spectrum::of(&render(192_000)));
    let bins = (10_000.0 / usual.step) as usize;
    let is_absent = |&bin: &usize| {
        let near = &reference.amplitudes[bin.saturating_sub(1)..=bin + 1];
        near.iter().all(|amplitude| 3.0 * amplitude < usual.amplitudes[bin])
    };
    let power: f64 = (0..bins).filter(is_absent).map(|bin| usual.amplitudes[bin].powi(2)).sum();
    decibels(power.sqrt()) - usual.level(0.0, 24_000.0)
}

#[test]
fn aliases_are_60_decibels_under_the_brightest_c7() {
    for &voice in PITCHED {
        let mut worst = f64::MIN;
        for (colour, motion) in [(0.0, 0.0), (0.5, 0.3), (1.0, 0.0), (1.0, 1.0)] {
            // Under the limiter, which meets other peaks at the higher rate.
            let sound = TrackSound { level: -9.0, ..dry(voice) };
            let sound = TrackSound { brightness: 1.0, attack: 0.0, colour, motion, ..sound };
            // An octave down, FM has more room and uses it.
            for key in [C7, C7 - 5.0, C7 - 12.0, C7 - 24.0] {
                let score = Score::new(sound).play(0, 0.0, 1.0, key, 127);
                let level = aliases(|rate| score.render_at(rate, 0.16));
                assert!(level < -60.0, "{voice:?}, colour {colour}, key {key}: {level:.1} dB");
                worst = worst.max(level);
            }
        }
        println!("{voice:?}: {worst:.1} dB");
    }
}

#[test]
fn the_measure_catches_a_naive_saw_and_a_two_frame_polyblep() {
    let saw = |rate: u32, rounded: bool| {
        let step = hertz(C7) / f64::from(rate);
        let sample = |frame: u32| {
            let phase = (f64::from(frame) * step).fract();
            let near = |distance: f64| (1.0 - distance / step).max(0.0).powi(2);
            let rounding = if rounded { near(phase) - near(1.0 - phase) } else { 0.0 };
            (2.0 * phase - 1.0 + rounding) as f32
        };
        let left: Vec<f32> = (0..rate / 4).map(sample).collect();
        Audio { right: left.clone(), left, rate }
    };
    assert!(aliases(|rate| saw(rate, false)) > -30.0);
    assert!(aliases(|rate| saw(rate, true)) > -60.0);
}
