//! `sampler` and `grains` with single recordings and kits.

use lifesynth::unstable::music::Pitch;
use lifesynth::unstable::piece::{SampleChoice, TrackSound, Voice};
use lifesynth::unstable::protocol::{EventKind, Note, NoteId};
use lifesynth::unstable::sample::{Recording, Sample};

use crate::clicks::click;
use crate::measure::{Spectrum, correlation, hertz, level, peak};
use crate::recordings::{RECORDED_RATE, choice, loaded, mono, sine};
use crate::score::{Audio, Score, dry};

fn steady(voice: Voice, choice: SampleChoice) -> Score {
    Score::new(TrackSound { motion: 0.0, ..dry(voice) }).sample(0.0, 0, choice)
}

fn pitch(audio: &Audio) -> f64 {
    Spectrum::of(audio).centroid(20.0, 20_000.0)
}

#[test]
fn a_recording_is_tuned_by_its_own_pitch_unless_one_is_given() {
    let flat = choice(&loaded(vec![mono(sine(431.0, 1.0))]));
    let heard = |choice| pitch(&steady(Voice::Sampler, choice).note(0.0, 1.0, 62.5).render(0.5));
    assert!((heard(flat.clone()) - hertz(62.5)).abs() < 0.1);
    let given = SampleChoice { pitch: Some(Pitch(50.0)), ..flat };
    assert!((heard(given) - 431.0 * (12.5_f64 / 12.0).exp2()).abs() < 0.1);
}

#[test]
fn a_quiet_recording_is_as_loud_as_any_and_a_cut_off_one_ends_without_a_click() {
    let play = |gain: f32| {
        let samples = sine(110.0, 0.5023).iter().map(|it| gain * it).collect();
        steady(Voice::Sampler, choice(&loaded(vec![mono(samples)])))
            .note(0.0, 1.0, 45.0)
            .render(0.8)
    };
    let (loud, quiet) = (play(2.0), play(0.01));
    assert!((level(&loud) - level(&quiet)).abs() < 0.01);
    assert_eq!(click(&loud, 0.49), None);
    assert!(peak(&loud.part(0.7, 0.8)) < -80.0);
}

#[test]
fn a_stereo_recording_keeps_its_sides() {
    let sides = vec![sine(440.0, 1.0), sine(660.0, 1.0)];
    let stereo = loaded(vec![Recording::sound(sides, RECORDED_RATE as f32, Some(69.0), None)]);
    let Audio { left, right, rate } =
        steady(Voice::Sampler, choice(&stereo)).note(0.0, 1.0, 69.0).render(0.5);
    for (side, wanted) in [(left, 440.0), (right, 660.0)] {
        assert!((pitch(&Audio { left: side, right: Vec::new(), rate }) - wanted).abs() < 0.1);
    }
}

#[test]
fn a_kit_plays_each_file_whole_and_as_recorded_and_its_hats_choke() {
    let tones = [100.0, 300.0, 900.0, 2700.0];
    let files = loaded(tones.map(|it| mono(sine(it, 0.6))).into());
    let kit = SampleChoice { drums: "kick snare hat open-hat".parse().ok(), ..choice(&files) };
    let hit = |key| steady(Voice::Drums, kit.clone()).note(0.0, 0.01, key);
    for (key, wanted) in [36.0, 38.0, 42.0, 46.0].into_iter().zip(tones) {
        let audio = hit(key).render(0.5);
        assert!((pitch(&audio) - wanted).abs() < 0.1, "key {key}");
        assert!((level(&audio.part(0.4, 0.5)) - level(&audio.part(0.1, 0.2))).abs() < 0.1);
    }
    let open = |then| {
        Spectrum::of(&hit(46.0).note(0.1, 0.01, then).render(0.5).part(0.3, 0.5)).level_at(2700.0)
    };
    assert!(open(42.0) < open(38.0) - 60.0);
}

#[test]
fn a_built_in_voice_stands_in_until_a_sample_is_loaded() {
    let waiting = choice(&Sample::new(["large.sf2"]));
    let kit = SampleChoice { drums: Some(Default::default()), ..waiting.clone() };
    for (voice, choice, stand_in) in [
        (Voice::Sampler, &waiting, Voice::Piano),
        (Voice::Grains, &waiting, Voice::Pad),
        (Voice::Drums, &kit, Voice::Drums),
    ] {
        let play = |score: Score| score.note(0.0, 0.1, 48.0).render(0.2);
        let heard = play(Score::new(dry(voice)).sample(0.0, 0, choice.clone()));
        assert!(peak(&heard) > -40.0 && heard == play(Score::new(dry(stand_in))), "{voice:?}");
    }
}

#[test]
fn a_column_is_a_place_in_the_recording_and_a_quiet_place_is_lifted() {
    let quiet: Vec<f32> = sine(900.0, 2.0).iter().map(|it| 0.2 * it).collect();
    let samples = [sine(300.0, 2.0), sine(600.0, 2.0), quiet].concat();
    let files =
        loaded(vec![Recording::sound(vec![samples], RECORDED_RATE as f32, Some(62.37), None)]);
    let cloud = |place: f32| {
        let mut note = Note::new(NoteId(0), 0, Voice::Grains, Pitch(62.37), 90);
        note.pan = place;
        let score = Score::new(TrackSound { spread: 0.0, ..dry(Voice::Grains) }).sample(
            0.0,
            0,
            choice(&files),
        );
        score.event(0.0, EventKind::NoteOn(note)).render(4.0).part(0.5, 4.0)
    };
    let first = level(&cloud(-0.67));
    for (place, wanted) in [(-0.67, 300.0), (0.0, 600.0), (0.67, 900.0)] {
        let audio = cloud(place);
        assert!(
            (pitch(&audio) - wanted).abs() < 3.0 && (level(&audio) - first).abs() < 1.5,
            "{place}"
        );
        assert!((0.2..0.98).contains(&correlation(&audio.left, &audio.right)));
    }
}

#[test]
fn a_recording_of_a_few_frames_or_of_silence_plays_safely_at_any_pitch() {
    for (samples, repeat) in
        [(vec![0.5], None), (vec![0.5, -0.5, 0.1], Some(1..2)), (vec![0.0; 900], None)]
    {
        let files = loaded(vec![Recording::sound(vec![samples], 192_000.0, None, repeat)]);
        for voice in [Voice::Sampler, Voice::Grains] {
            let notes = [-12.0, 60.0, 107.0, 127.0].into_iter();
            let score =
                notes.fold(steady(voice, choice(&files)), |score, key| score.note(0.0, 0.1, key));
            assert!(peak(&score.render(0.2)) < -1.0);
        }
    }
}
