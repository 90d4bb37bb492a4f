//! Every pitched voice is in tune.

use lifesynth::unstable::piece::{TrackSound, Voice};

use crate::measure::{Spectrum, hertz};
use crate::score::{PITCHED, Score, dry};

/// Checks a note's mean fundamental, and gives its error in cents.
fn check(sound: TrackSound, key: f64, rate: u32) -> f64 {
    let wanted = hertz(key);
    let length = if key < 48.0 { 1.0 } else { 0.25 };
    let score = Score::new(TrackSound { motion: 0.0, ..sound }).note(0.0, 2.0, key);
    let spectrum = Spectrum::of(&score.render_at(rate, length + 0.05).part(0.05, length + 0.05));
    let cents = 1200.0 * (spectrum.mean_near(wanted) / wanted).log2();
    let case = format!("{:?}, colour {}, key {key} at {rate} Hz", sound.voice, sound.colour);
    assert!(cents.abs() <= 2.0, "{case} is {cents:.2} cents out");
    let share = spectrum.level_at(wanted) - spectrum.level(0.0, 20_000.0);
    assert!(share > -14.0, "{case}: the fundamental is at {share:.1} dB");
    cents.abs()
}

#[test]
fn every_voice_is_within_two_cents_from_c1_to_c7() {
    let mut worst = 0.0_f64;
    for &voice in PITCHED {
        for rate in [44_100, 48_000, 96_000] {
            for key in (24..=96).step_by(6) {
                worst = worst.max(check(dry(voice), key.into(), rate));
            }
        }
    }
    println!("worst: {worst:.2} cents");
}

#[test]
fn any_colour_and_any_tuning_stay_in_tune_at_the_extreme_rates() {
    for &voice in PITCHED {
        for (colour, rate) in [(0.0, 22_050), (1.0, 192_000)] {
            for key in [31.37, 60.5, 88.81] {
                check(TrackSound { colour, ..dry(voice) }, key, rate);
            }
        }
    }
}

#[test]
fn a_note_above_nyquist_is_silent_and_does_not_fold_back() {
    let audio = Score::new(dry(Voice::Sine)).note(0.0, 0.1, 127.0).render_at(22_050, 0.1);
    assert!(audio.samples().all(|sample| sample == 0.0));
}
