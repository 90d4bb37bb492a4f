//! Loudness, peaks, DC and rumble.

use lifesynth::unstable::piece::{MasterSound, TrackSound, Voice};
use lifesynth::unstable::synth::POLYPHONY;

use crate::measure::{
    Spectrum, channel_level, decibels, difference, hertz, level, loudness, peak, true_peak,
};
use crate::score::{KNOBS, Score, VOICES, dry, moderate_line, pure, turned};

#[test]
fn every_voice_plays_a_line_at_minus_20_lufs() {
    for voice in VOICES {
        let loudness = loudness(&moderate_line(dry(voice)).render(8.0));
        println!("{voice:?}: {loudness:.1} LUFS");
        assert!((loudness + 20.0).abs() < 1.0, "{voice:?} is at {loudness:.1} LUFS");
    }
}

#[test]
fn no_end_of_a_knob_is_much_louder_or_quieter() {
    for voice in VOICES {
        for knob in KNOBS {
            for end in [0.0, 1.0] {
                let audio = moderate_line(turned(dry(voice), knob, end)).render(6.0);
                let change = loudness(&audio) + 20.0;
                // The slowest attack is several times as long as these notes.
                let least = if (knob.0, end) == ("attack", 1.0) { -12.0 } else { -3.0 };
                assert!(
                    (least..4.0).contains(&change),
                    "{voice:?} {} {end}: {change:.1} LU",
                    knob.0
                );
            }
        }
    }
}

#[test]
fn the_true_peak_stays_under_minus_one_with_every_note_at_full_velocity() {
    let loud = MasterSound { level: 12.0, delay_feedback: 1.0, ..MasterSound::default() };
    let mut worst = f64::MIN;
    for (voice, rate) in VOICES.into_iter().flat_map(|voice| [(voice, 44_100), (voice, 96_000)]) {
        let sound = TrackSound { level: 12.0, brightness: 1.0, attack: 0.0, ..dry(voice) };
        let mut score = Score::default().master(0.0, loud);
        for track in 0..16 {
            score = score.track(0.0, track, TrackSound { delay: 0.5, reverb: 0.5, ..sound });
        }
        for note in 0..POLYPHONY {
            let key = 24.0 + (note * 37 % 97) as f64;
            score = score.play((note % 16) as u8, 0.01, 1.0, key, 127);
        }
        let peak = true_peak(&score.render_at(rate, 0.6));
        assert!((-2.0..=-1.0).contains(&peak), "{voice:?} at {rate} Hz peaks at {peak:.2} dB");
        worst = worst.max(peak);
    }
    println!("worst: {worst:.2} dB");
}

#[test]
fn peaks_between_samples_are_limited_too() {
    // Hats are nearly all treble, and a tone at a quarter of the rate can peak 3 dB above its samples.
    let loud = MasterSound { level: 12.0, ..MasterSound::default() };
    let quarter = 69.0 + 12.0 * (11_025.0_f64 / 440.0).log2();
    for (voice, key) in [(Voice::Drums, 42.0), (Voice::Drums, 69.0), (Voice::Sine, quarter)] {
        let sound = TrackSound { level: 12.0, brightness: 1.0, motion: 0.0, ..dry(voice) };
        let mut score = Score::new(sound).master(0.0, loud);
        for hit in 0..20 {
            score = score.play(0, f64::from(hit) * 0.1003, 0.05, key, 127);
        }
        for rate in [44_100, 48_000] {
            let peak = true_peak(&score.render_at(rate, 2.0));
            assert!((-2.0..=-1.0).contains(&peak), "key {key} at {rate} Hz: {peak:.2} dB");
        }
    }
}

#[test]
fn the_limiter_does_not_distort_a_loud_bass_note() {
    let loud = MasterSound { level: 12.0, ..MasterSound::default() };
    let score = Score::new(TrackSound { level: 12.0, ..pure() }).master(0.0, loud);
    let spectrum = Spectrum::of(&score.play(0, 0.0, 3.0, 24.0, 127).render(2.0).part(1.0, 2.0));
    let distortion = spectrum.level(50.0, 20_000.0) - spectrum.level_at(hertz(24.0));
    assert!(distortion < -70.0, "{distortion:.1} dB");
}

#[test]
fn a_column_of_sixteen_plain_notes_is_pure() {
    let keys = [48, 50, 52, 53, 55, 57, 59, 60, 62, 64, 65, 67, 69, 71, 72, 74].map(f64::from);
    let sound = TrackSound { level: -9.0, ..pure() };
    let column =
        keys.iter().fold(Score::new(sound), |score, &key| score.play(0, 0.0, 0.45, key, 100));
    let audio = column.render(0.5);
    let spectrum = Spectrum::of(&audio.part(0.05, 0.45));
    assert!(spectrum.level(700.0, 24_000.0) - spectrum.level(100.0, 700.0) < -80.0);
    assert!(peak(&audio) < -1.5, "the limiter acted");
    assert!(level(&audio.part(0.49, 0.5)) < level(&audio) - 40.0, "it runs into the next step");
}

#[test]
fn no_voice_has_dc_or_rumble() {
    for voice in VOICES {
        for colour in [0.0, 0.5, 1.0] {
            let sound = TrackSound { voice, colour, delay: 0.3, ..TrackSound::default() };
            let audio = moderate_line(sound).render(8.0);
            let mean =
                audio.left.iter().copied().map(f64::from).sum::<f64>() / audio.left.len() as f64;
            assert!(decibels(mean.abs()) < -60.0, "{voice:?} has DC");
            let spectrum = Spectrum::of(&audio);
            let rumble = spectrum.level(0.0, 30.0) - spectrum.level(0.0, 24_000.0);
            assert!(rumble < -25.0, "{voice:?}, colour {colour}: {rumble:.1} dB under 30 Hz");
        }
    }
}

#[test]
fn level_and_pan_do_what_they_say_from_the_first_note() {
    let render =
        |sound, master| Score::new(sound).master(0.0, master).note(0.0, 1.0, 69.0).render(0.2);
    let usual = MasterSound::default();
    let centre = render(pure(), usual);
    for (quiet, master) in [(-6.0, 0.0), (0.0, -6.0)] {
        let audio =
            render(TrackSound { level: quiet, ..pure() }, MasterSound { level: master, ..usual });
        assert!((peak(&audio) - peak(&centre) + 6.0).abs() < 0.01);
        assert!((level(&difference(&centre, &audio)) - level(&centre) + 6.04).abs() < 0.01);
    }
    assert!(peak(&render(TrackSound { level: -60.0, ..pure() }, usual)) < -200.0);
    assert!(peak(&render(pure(), MasterSound { level: -60.0, ..usual })) < -200.0);

    let left = render(TrackSound { pan: -1.0, ..pure() }, usual);
    assert!(channel_level(&left.right) < -120.0);
    assert!((level(&left) - level(&centre)).abs() < 0.01, "pan keeps the power");
}
