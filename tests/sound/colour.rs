//! Each track's own effects, and tape.

use lifesynth::unstable::piece::{MasterSound, TrackSound, Voice};
use lifesynth::unstable::synth::Stem;

use crate::aliases::aliases;
use crate::clicks::{EVENT, assert_smooth};
use crate::measure::{Spectrum, correlation, hertz, level, loudness, peak};
use crate::score::{Audio, PITCHED, Score, dry, moderate_line, pure};

fn tone(sound: TrackSound, key: f64) -> Audio {
    Score::new(sound).note(0.0, 3.0, key).render(2.5).part(0.5, 2.5)
}

fn tape(wear: f32) -> MasterSound {
    MasterSound { tape: wear, ..MasterSound::default() }
}

#[test]
fn drive_adds_harmonics_at_about_the_same_loudness_whatever_the_level() {
    let third = |drive, level| {
        let spectrum = Spectrum::of(&tone(TrackSound { drive, level, ..pure() }, 57.0));
        spectrum.level_at(660.0) - spectrum.level_at(220.0)
    };
    assert!(
        third(0.0, 0.0) < -90.0
            && third(0.2, 0.0) < third(1.0, 0.0) - 8.0
            && third(1.0, 0.0) > -18.0
    );
    assert!((third(0.5, 0.0) - third(0.5, -24.0)).abs() < 0.1);
    for voice in [Voice::Bass, Voice::Analog, Voice::Keys, Voice::Drums] {
        let change =
            loudness(&moderate_line(TrackSound { drive: 1.0, ..dry(voice) }).render(4.0)) + 20.0;
        assert!(change.abs() < 6.0, "{voice:?}: {change:.1} LU");
    }
}

#[test]
fn full_drive_keeps_aliases_60_decibels_down() {
    let mut worst = f64::MIN;
    for &voice in PITCHED {
        let sound = TrackSound { brightness: 1.0, attack: 0.0, drive: 1.0, ..dry(voice) };
        let level =
            aliases(|rate| Score::new(sound).play(0, 0.0, 1.0, 96.0, 127).render_at(rate, 0.16));
        assert!(level < -60.0, "{voice:?}: {level:.1} dB");
        worst = worst.max(level);
    }
    println!("worst with drive: {worst:.1} dB");
}

#[test]
fn the_cuts_fall_by_12_decibels_an_octave_from_their_frequency() {
    let (low, high) =
        (TrackSound { low_cut: 440.0, ..pure() }, TrackSound { high_cut: 440.0, ..pure() });
    for (sound, keys) in [(low, [93.0, 69.0, 45.0]), (high, [45.0, 69.0, 93.0])] {
        for (key, wanted) in keys.into_iter().zip([0.0, -3.0, -24.1]) {
            let change = level(&tone(sound, key)) - level(&tone(pure(), key));
            assert!((change - wanted).abs() < 0.3, "key {key}: {change:.1} dB");
        }
    }
}

#[test]
fn chorus_widens_and_is_safe_in_mono() {
    let width = |chorus| {
        let audio = tone(TrackSound { chorus, ..dry(Voice::Bass) }, 57.0);
        correlation(&audio.left, &audio.right)
    };
    assert!(width(0.0) > 0.99 && (0.2..0.85).contains(&width(1.0)), "{}", width(1.0));
}

#[test]
fn a_track_ducks_under_the_sidechain_and_comes_back() {
    let dip = |sidechain| {
        let score = Score::new(TrackSound { duck: 1.0, ..pure() }).note(0.0, 2.0, 69.0);
        let score = score.track(0.0, 1, TrackSound { sidechain, ..dry(Voice::Drums) });
        let stem = score.play(1, 0.5, 0.1, 36.0, 100).stem(Stem::Track(0), 1.0);
        [0.52, 0.92].map(|at| level(&stem.part(at, at + 0.05)) - level(&stem.part(0.3, 0.35)))
    };
    let ([during, after], [unmarked, _]) = (dip(true), dip(false));
    assert!(during < -10.0 && after > -1.5 && unmarked.abs() < 0.1, "{during} {after} {unmarked}");
}

#[test]
fn tape_wavers_about_the_pitch_and_hisses_only_under_music() {
    let audio = Score::new(pure()).master(0.0, tape(1.0)).note(0.0, 5.0, 81.0).render(9.0);
    let cents = |at: f64| {
        let heard = Spectrum::of(&audio.part(at, at + 0.1)).centroid(800.0, 960.0);
        1200.0 * (heard / hertz(81.0)).log2()
    };
    let all: Vec<f64> = (10..46).map(|tenth| cents(f64::from(tenth) / 10.0)).collect();
    let (mean, widest) =
        (all.iter().sum::<f64>() / 36.0, all.iter().fold(0.0, |most, it| it.abs().max(most)));
    assert!(mean.abs() < 2.0 && (8.0..20.0).contains(&widest), "{mean} {widest}");
    let spectrum = Spectrum::of(&audio.part(1.0, 2.0));
    let hiss = spectrum.level(5000.0, 12_000.0) - spectrum.level(0.0, 20_000.0);
    assert!((-55.0..-35.0).contains(&hiss), "{hiss}");
    assert!(peak(&audio.part(8.5, 9.0)) < -100.0);
}

#[test]
fn every_knob_may_jump_from_end_to_end() {
    let off = pure();
    for on in [
        TrackSound { drive: 1.0, ..off },
        TrackSound { chorus: 1.0, ..off },
        TrackSound { low_cut: 2000.0, ..off },
        TrackSound { high_cut: 200.0, ..off },
        TrackSound { duck: 1.0, sidechain: true, ..off },
    ] {
        for (from, to) in [(off, on), (on, off)] {
            assert_smooth(
                &format!("{to:?}"),
                &Score::new(from).note(0.0, 2.0, 50.0).track(EVENT, 0, to),
            );
        }
    }
    for (from, to) in [(0.0, 1.0), (1.0, 0.0)] {
        let score = Score::new(off).master(0.0, tape(from)).note(0.0, 2.0, 50.0);
        assert_smooth("tape", &score.master(EVENT, tape(to)));
    }
}
