//! Voices that are written in fundsp.

use assert_no_alloc::assert_no_alloc;
use lifesynth::fundsp::prelude32::*;
use lifesynth::unstable::piece::TrackSound;
use lifesynth::unstable::synth::Synth;
use lifesynth::{Graph, Piece, RenderOptions, render};

use crate::clicks::{EVENT, click};
use crate::files::read;
use crate::measure::{Spectrum, channel_level, difference, hertz, level, peak};
use crate::score::{Audio, RATE, Score, frame, pure};

fn play(graph: &Graph, score: &Score, seconds: f64, block: usize) -> (Audio, Synth) {
    let mut synth = Synth::new(RATE);
    synth.host(0, graph);
    let audio = score.drive(&mut synth, frame(seconds, RATE), |synth, left, right| {
        left.chunks_mut(block)
            .zip(right.chunks_mut(block))
            .for_each(|(left, right)| synth.process(left, right));
    });
    (audio, synth)
}

#[test]
fn a_bare_oscillator_is_in_tune_on_time_as_loud_as_a_voice_and_free_of_clicks() {
    let graph = Graph::new(sine).unwrap();
    let score = Score::new(pure()).note(0.1, EVENT - 0.1, 57.3);
    let (audio, synth) = play(&graph, &score, 0.8, 4096);
    assert_eq!(
        audio.left.iter().position(|it| *it != 0.0),
        Some(frame(0.1, RATE) + synth.latency())
    );
    let held = audio.part(0.2, 0.5);
    assert!((Spectrum::of(&held).mean_near(hertz(57.3)) - hertz(57.3)).abs() < 0.05);
    assert!((level(&held) - level(&score.render(0.5).part(0.2, 0.5))).abs() < 0.1);
    assert_eq!((click(&audio, 0.1), click(&audio, EVENT)), (None, None));
    assert_eq!(synth.sounding_notes(), 0);
    assert!([1, 100].iter().all(|block| play(&graph, &score, 0.8, *block).0 == audio));
}

#[test]
fn each_input_reaches_the_graph_and_each_output_its_side() {
    let sound =
        TrackSound { brightness: 0.2, colour: 0.3, attack: 0.1, decay: 0.9, motion: 0.5, ..pure() };
    let score = Score::new(sound).play(0, 0.0, 1.0, 69.0, 127);
    for (input, wanted) in [(1, 1.0), (2, 1.0), (3, 0.2), (4, 0.3), (5, 0.1), (6, 0.9), (7, 0.5)] {
        let pitch = move || map(move |note: &Frame<f32, U8>| note[0] + 1000.0 * note[input]);
        let (audio, _) =
            play(&Graph::new(move || pitch() >> sine() | zero()).unwrap(), &score, 0.3, 64);
        let heard = Spectrum::of(&audio).centroid(0.0, 20_000.0);
        assert!((heard - 440.0 - 1000.0 * wanted).abs() < 0.5, "input {input}: {heard}");
        assert!(channel_level(&audio.right) < -120.0);
    }
    assert!(Graph::new(sink).is_err() && Graph::new(|| multisink::<U9>() | zero()).is_err());
}

#[test]
fn a_gated_envelope_works_for_every_note_and_too_many_notes_allocate_nothing() {
    let graph = Graph::new(|| {
        (saw() * adsr_live(0.005, 0.05, 0.5, 0.01))
            >> (pass() & delay(0.01))
            >> lowpass_hz(2000.0, 1.0)
    })
    .unwrap();
    let quiet = TrackSound { level: -20.0, decay: 0.4, ..pure() };
    let (twice, _) =
        play(&graph, &Score::new(quiet).note(0.0, 0.2, 57.0).note(1.0, 0.2, 57.0), 1.3, 64);
    assert!((level(&twice.part(0.0, 0.2)) - level(&twice.part(1.0, 1.2))).abs() < 0.5);
    assert!(level(&twice.part(0.25, 0.3)) < level(&twice.part(0.1, 0.2)) - 50.0);

    let crowd = (0..100)
        .fold(Score::new(quiet), |score, it| score.note(0.0, 1.0, 30.0 + 0.5 * f64::from(it)));
    let (mut synth, events) = (play(&graph, &Score::default(), 0.0, 1).1, crowd.timeline(RATE));
    let mut audio = Audio::silent(RATE, 200);
    assert_no_alloc(|| {
        for (_, event) in events.iter().filter(|(at, _)| *at == 0) {
            synth.handle(event.clone());
            synth.process(&mut audio.left, &mut audio.right);
        }
    });
    assert!(synth.sounding_notes() == 32 && peak(&audio) > -40.0);
}

#[test]
fn a_render_gives_a_graph_the_track_of_its_name() {
    let folder = tempfile::tempdir().unwrap();
    let text = "length = 1\n[[track]]\nname = 'low'\n[[track]]\nname = 'high'";
    let rendered = |name: &str, muted: &str| {
        let (mut piece, mut options) =
            (Piece::from_toml(text).unwrap(), RenderOptions::default().with_float_samples());
        piece.set(&format!("track.{muted}.mute"), true).unwrap();
        options
            .voices
            .extend((!name.is_empty()).then(|| (name.to_owned(), Graph::new(square).unwrap())));
        let path = folder.path().join("a.wav");
        render(&piece, &path, &options).map(|()| read(&path).0.part(0.0, 2.0))
    };
    assert!(rendered("High", "high").unwrap() == rendered("", "high").unwrap());
    assert!(
        level(&difference(&rendered("High", "low").unwrap(), &rendered("", "low").unwrap()))
            > -40.0
    );
    assert!(rendered("hihg", "low").unwrap_err().to_string().contains("did you mean `high`"));
}
