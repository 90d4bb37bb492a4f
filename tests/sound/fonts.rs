//! `sampler` with SoundFonts.

use lifesynth::unstable::piece::{SampleChoice, TrackSound, Voice};
use lifesynth::unstable::sample::Generator::*;

use crate::measure::{Spectrum, channel_level, hertz, level, peak};
use crate::recordings::{Settings, choice, font, range, read};
use crate::score::{Audio, Score, dry};

const LOOPED: [(lifesynth::unstable::sample::Generator, i16); 2] =
    [(SampleModes, 1), (SampleID, 0)];

fn chosen(programs: &[(u16, u16, Settings, &[Settings])]) -> SampleChoice {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("font.sf2");
    std::fs::write(&path, font(programs)).unwrap();
    choice(&read(&path))
}

fn steady(choice: SampleChoice) -> Score {
    Score::new(TrackSound { motion: 0.0, ..dry(Voice::Sampler) }).sample(0.0, 0, choice)
}

/// A score whose one looped zone has these settings, as its instrument's global ones.
fn with(settings: Settings) -> Score {
    steady(chosen(&[(0, 0, &[], &[settings, &LOOPED])]))
}

fn key_of(audio: &Audio) -> f64 {
    69.0 + 12.0 * (Spectrum::of(audio).centroid(20.0, 20_000.0) / 440.0).log2()
}

fn level_at(audio: &Audio, at: f64) -> f64 {
    level(&audio.part(at - 0.0125, at + 0.0125))
}

#[test]
fn keys_and_velocities_choose_zones_and_a_preset_adds_to_its_instrument() {
    let zones: &[Settings] = &[
        &[(SampleModes, 1), (CoarseTune, 1)],
        &[(KeyRange, range(0, 59)), (SampleID, 0)],
        &[(KeyRange, range(60, 127)), (VelRange, range(0, 63)), (CoarseTune, 3), (SampleID, 0)],
        &[
            (KeyRange, range(60, 127)),
            (VelRange, range(64, 127)),
            (OverridingRootKey, 62),
            (SampleID, 0),
        ],
    ];
    let score = steady(chosen(&[(0, 0, &[(KeyRange, range(40, 127)), (FineTune, 25)], zones)]));
    let play = |key, velocity| score.clone().play(0, 0.0, 1.0, key, velocity).render(0.3);
    for (key, velocity, wanted) in [(59.4, 90, 60.65), (60.0, 63, 63.25), (60.0, 64, 68.25)] {
        assert!((key_of(&play(key, velocity)) - wanted).abs() < 0.01, "key {key} at {velocity}");
    }
    assert!(peak(&play(39.0, 90)) < -200.0);
}

#[test]
fn bank_and_program_choose_the_sound() {
    let tuned = [0, 1, 2, 3].map(|semitones| [(CoarseTune, semitones)]);
    let zones: &[Settings] = &[&LOOPED];
    let places = [(128, 0), (0, 4), (8, 4), (0, 2)];
    let programs: Vec<_> =
        places.iter().zip(&tuned).map(|(it, tuned)| (it.0, it.1, &tuned[..], zones)).collect();
    let font = chosen(&programs);
    for (bank, program, wanted) in [
        (None, None, 3),
        (None, Some(5), 1),
        (Some(8), Some(5), 2),
        (Some(1024), None, 2),
        (Some(128), None, 0),
    ] {
        let audio =
            steady(SampleChoice { bank, program, ..font.clone() }).note(0.0, 1.0, 60.0).render(0.2);
        assert_eq!(key_of(&audio).round(), f64::from(60 + wanted), "{bank:?} {program:?}");
    }
}

#[test]
fn a_loop_is_pure_for_as_long_as_it_is_held_and_may_end_with_the_key() {
    let held = with(&[]).note(0.0, 9.0, 76.0).render(3.0);
    let late = Spectrum::of(&held.part(2.0, 3.0));
    assert!(late.level(0.0, 20_000.0) - late.level_at(hertz(76.0)) < 0.001);
    assert!(late.level(1000.0, 20_000.0) < late.level_at(hertz(76.0)) - 60.0);
    assert!((level_at(&held, 2.9) - level_at(&held, 0.1)).abs() < 0.1);

    let ringing = |mode| {
        let zone = [(SampleModes, mode), (ReleaseVolEnv, 4000), (SampleID, 0)];
        let audio = steady(chosen(&[(0, 0, &[], &[&zone])])).note(0.0, 0.5, 69.0).render(1.0);
        [0.4, 0.58, 0.9].map(|at| level_at(&audio, at) > -60.0)
    };
    assert_eq!([0, 1, 3].map(ringing), [[false; 3], [true; 3], [true, true, false]]);
}

#[test]
fn the_level_follows_each_stage_of_its_envelope() {
    let full = level_at(&with(&[]).note(0.0, 1.0, 69.0).render(0.2), 0.1);
    // A quarter, a half and a quarter of a second; then 96 dB in 2 s, down to -24, and 96 in 1 s.
    let stages = [
        (DelayVolEnv, -2400),
        (AttackVolEnv, -1200),
        (HoldVolEnv, -2400),
        (DecayVolEnv, 1200),
        (SustainVolEnv, 250),
        (ReleaseVolEnv, 0),
    ];
    let audio = with(&stages).note(0.0, 2.0, 69.0).render(2.5);
    assert!(peak(&audio.part(0.0, 0.24)) < -200.0);
    for (at, wanted) in [(0.5, -6.0), (0.9, 0.0), (1.25, -12.0), (1.9, -24.0), (2.25, -48.0)] {
        assert!((level_at(&audio, at) - full - wanted).abs() < 0.3, "at {at} s");
    }
}

#[test]
fn velocity_attenuation_pan_and_the_filter_follow_the_format() {
    let play = |settings: Settings, velocity| {
        with(settings).play(0, 0.0, 1.0, 69.0, velocity).render(0.3).part(0.1, 0.3)
    };
    let full = level(&play(&[], 60));
    assert!((level(&play(&[], 30)) - full + 12.04).abs() < 0.05);
    assert!((level(&play(&[(InitialAttenuation, 250)], 60)) - full + 10.0).abs() < 0.05);
    assert!(channel_level(&play(&[(Pan, -500)], 60).right) < -120.0);
    // Two octaves under the note, and at it with 12 dB of resonance, half of which is taken back.
    assert!((level(&play(&[(InitialFilterFc, 4500)], 60)) - full + 24.1).abs() < 0.2);
    assert!(
        (level(&play(&[(InitialFilterFc, 6900), (InitialFilterQ, 120)], 60)) - full - 3.0).abs()
            < 0.2
    );
}

#[test]
fn the_second_envelope_and_the_vibrato_move_the_pitch() {
    let falling = with(&[(ModEnvToPitch, 1200), (DecayModEnv, 0), (SustainModEnv, 750)])
        .note(0.0, 2.0, 60.0)
        .render(1.5);
    assert!((key_of(&falling.part(0.48, 0.52)) - 66.0).abs() < 0.1);
    assert!((key_of(&falling.part(1.0, 1.5)) - 63.0).abs() < 0.01);

    // One cycle a second, whose top comes after a quarter.
    let wavering = with(&[(VibLfoToPitch, 100), (FreqVibLFO, -3638)]);
    let top = |score: Score| key_of(&score.note(0.0, 1.0, 81.0).render(0.3).part(0.23, 0.27));
    assert!((top(wavering.clone().track(0.0, 0, dry(Voice::Sampler))) - 82.0).abs() < 0.06);
    assert!((top(wavering) - 81.0).abs() < 0.01, "no motion is no vibrato");
}

#[test]
fn notes_of_an_exclusive_class_stop_each_other_but_layers_do_not() {
    let zones: &[Settings] =
        &[&[(ExclusiveClass, 1)], &LOOPED, &[(CoarseTune, 7), LOOPED[0], LOOPED[1]]];
    let audio =
        steady(chosen(&[(0, 0, &[], zones)])).note(0.0, 2.0, 60.0).note(0.3, 2.0, 72.0).render(0.8);
    let spectrum = Spectrum::of(&audio.part(0.5, 0.8));
    assert_eq!(
        [60.0, 67.0, 72.0, 79.0].map(|key| spectrum.level_at(hertz(key)) > -70.0),
        [false, false, true, true]
    );
}
