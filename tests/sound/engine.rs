//! What the audio callback relies on.

use assert_no_alloc::assert_no_alloc;
use lifesynth::unstable::music::Pitch;
use lifesynth::unstable::piece::{MasterSound, TrackSound, Voice};
use lifesynth::unstable::protocol::{EventKind, Note, NoteId};
use lifesynth::unstable::synth::{POLYPHONY, Stem, Synth, SynthEvent};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::measure::{Spectrum, difference, hertz, level, peak, true_peak};
use crate::recordings::{SAW, choice};
use crate::score::{Audio, RATE, Score, VOICES, dry, everything, frame, pure};

fn in_blocks(score: &Score, rate: u32, frames: usize, block: usize) -> Audio {
    score.drive(&mut Synth::new(rate), frames, |synth, left, right| {
        for (left, right) in left.chunks_mut(block).zip(right.chunks_mut(block)) {
            synth.process(left, right);
        }
    })
}

#[test]
fn the_sound_is_the_same_at_every_buffer_size() {
    for (rate, blocks) in [(48_000, &[1, 64, 441][..]), (22_050, &[7]), (96_000, &[100])] {
        let render = |block| in_blocks(&everything(), rate, frame(3.0, rate), block);
        let whole = render(4096);
        assert!(peak(&whole) > -2.0, "the limiter has its part too");
        for &block in blocks {
            assert!(render(block) == whole, "blocks of {block} at {rate} Hz");
        }
    }
}

#[test]
fn every_note_starts_on_its_exact_frame() {
    for voice in VOICES {
        for start in [0, 1, 63, 64, 1000] {
            let score = Score::new(dry(voice)).note(f64::from(start) / f64::from(RATE), 0.1, 60.0);
            let first = score.render(0.05).left.iter().position(|&sample| sample != 0.0);
            assert_eq!(first, Some(start as usize), "{voice:?}");
        }
    }
}

#[test]
fn nothing_is_allocated_or_freed_while_it_plays() {
    let mut score = everything();
    for note in 0..600 {
        score = score.play((note % VOICES.len()) as u8, 2.5, 0.1, (30 + note % 70) as f64, 100);
    }
    let (mut synth, events) = (Synth::new(RATE), score.timeline(RATE));
    let mut audio = Audio::silent(RATE, events.last().unwrap().0);
    assert_no_alloc(|| {
        let mut done = 0;
        for (at, event) in events.iter().cloned() {
            let (left, right) = (&mut audio.left[done..at], &mut audio.right[done..at]);
            synth.process_with_stems(left, right, &mut |_, _, _| {});
            synth.handle(event);
            done = at;
        }
    });
    assert!(peak(&audio) > -10.0);
}

#[test]
fn any_sample_rate_plays_as_loud_and_with_little_latency() {
    let usual = level(&everything().render(2.0));
    for rate in [8000, 11_025, 22_050, 44_100, 88_200, 192_000, 384_000] {
        assert!(Synth::new(rate).latency() * 500 < rate as usize, "2 ms or more at {rate} Hz");
        let audio = everything().render_at(rate, 2.0);
        assert!((level(&audio) - usual).abs() < 1.5 && peak(&audio) <= -1.0, "at {rate} Hz");
    }
    for rate in [0, u32::MAX] {
        Synth::new(rate).process(&mut [0.0; 100], &mut [0.0; 100]);
    }
}

#[test]
fn the_oldest_instruction_set_gives_the_same_sound() {
    let render = |mut synth| everything().drive(&mut synth, frame(2.0, RATE), Synth::process);
    let (best, baseline) = (render(Synth::new(RATE)), render(Synth::baseline(RATE)));
    assert!(level(&difference(&best, &baseline)) < level(&best) - 70.0);
}

#[test]
fn one_note_too_many_takes_the_place_of_the_least_audible() {
    let quiet = TrackSound { level: -30.0, ..pure() };
    let mut score = Score::new(quiet).track(0.0, 1, TrackSound { voice: Voice::Analog, ..quiet });
    score = score.play(0, 0.0, 9.0, 100.0, 60).play(0, 0.1, 9.0, 90.0, 20);
    for note in 0..POLYPHONY - 2 {
        score = score.play(1, 0.2, 9.0, 30.0 + note as f64 * 0.1, 100);
    }
    score = score.play(0, 0.6, 9.0, 80.0, 60);
    let mut most = 0;
    score.drive(&mut Synth::new(RATE), frame(0.7, RATE), |synth, left, right| {
        synth.process(left, right);
        most = most.max(synth.sounding_notes());
    });
    assert_eq!(most, POLYPHONY);
    let audio = score.stem(Stem::Track(0), 1.0);
    let sounding = |from, to| {
        let spectrum = Spectrum::of(&audio.part(from, to));
        [100.0, 90.0, 80.0].map(|key| spectrum.level_at(hertz(key)) > -90.0)
    };
    assert_eq!(sounding(0.3, 0.6), [true, true, false]);
    assert_eq!(sounding(0.7, 1.0), [true, false, true]);
}

#[test]
fn every_note_ends_and_leaves_true_silence() {
    for voice in VOICES {
        let score =
            Score::new(TrackSound { voice, decay: 0.3, delay: 0.5, ..TrackSound::default() });
        let short = MasterSound { reverb_decay: 0.3, delay_time: 0.125, ..MasterSound::default() };
        let mut synth = Synth::new(RATE);
        let score = score.master(0.0, short).note(0.0, 0.5, 49.0);
        let audio = score.drive(&mut synth, frame(12.0, RATE), Synth::process);
        assert_eq!(synth.sounding_notes(), 0, "{voice:?}");
        // Tails pass through the subnormal range, where they would be slow if they were let in.
        assert!(!audio.samples().any(f32::is_subnormal), "{voice:?}");
        assert!(audio.part(11.9, 12.0).samples().all(|sample| sample == 0.0), "{voice:?}");
    }
}

#[test]
fn only_sound_events_reach_the_synth() {
    let note = |track, key, velocity| {
        SynthEvent::from_event(&EventKind::NoteOn(Note::new(
            NoteId(0),
            track,
            Voice::Keys,
            Pitch(key),
            velocity,
        )))
    };
    assert!(note(15, 60.0, 1).is_some_and(|event| event.is_note_on()));
    assert!(!SynthEvent::from_event(&EventKind::NoteOff(NoteId(0))).unwrap().is_note_on());
    for refused in [note(16, 60.0, 90), note(0, f64::NAN, 90), note(0, 1e9, 90), note(0, 60.0, 0)] {
        assert!(refused.is_none());
    }
    for event in [EventKind::End, EventKind::Tempo(0.0), EventKind::Tempo(f64::NAN)] {
        assert!(SynthEvent::from_event(&event).is_none());
    }
}

/// Mostly the ends of a knob and the way between; sometimes what no knob should send.
fn knob(low: f32, high: f32) -> impl Strategy<Value = f32> {
    let wild = prop::sample::select(&[f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 1e30, -5.0][..]);
    prop_oneof![6 => low..high, 2 => Just(low), 2 => Just(high), 1 => wild]
}

fn any_event() -> impl Strategy<Value = EventKind> {
    let voice = || prop::sample::select(&VOICES[..]);
    let note = (0..40_u64, 0..3_u8, voice(), -12.0..140.0, any::<u8>(), knob(-1.0, 1.0)).prop_map(
        |(id, track, voice, key, velocity, pan)| {
            let mut note = Note::new(NoteId(id), track, voice, Pitch(key), velocity);
            note.pan = pan;
            EventKind::NoteOn(note)
        },
    );
    let amounts = || prop::array::uniform8(knob(0.0, 1.0).boxed());
    let track = (0..3_u8, voice(), knob(-60.0, 12.0), knob(-1.0, 1.0), amounts(), amounts())
        .prop_map(
            |(
                track,
                voice,
                level,
                pan,
                [spread, delay, reverb, brightness, colour, attack, decay, motion],
                [drive, chorus, duck, low, high, sidechain, ..],
            )| {
                let sound = TrackSound {
                    voice,
                    level,
                    pan,
                    spread,
                    delay,
                    reverb,
                    brightness,
                    colour,
                    attack,
                    decay,
                    motion,
                    drive,
                    chorus,
                    duck,
                    low_cut: 20.0 * 100_f32.powf(low),
                    high_cut: 200.0 * 100_f32.powf(high),
                    sidechain: sidechain > 0.5,
                };
                EventKind::TrackSound { track, sound }
            },
        );
    let times = (knob(0.125, 4.0), knob(0.3, 30.0));
    let master = (knob(-60.0, 12.0), knob(-1.0, 1.0), times, amounts(), any::<bool>()).prop_map(
        |(level, filter, (delay_time, reverb_decay), amounts, reverb_freeze)| {
            let [delay_feedback, delay_tone, reverb_tone, reverb_shimmer, tape, ..] = amounts;
            EventKind::MasterSound(MasterSound {
                level,
                filter,
                tape,
                delay_time,
                delay_feedback,
                delay_tone,
                reverb_decay,
                reverb_tone,
                reverb_shimmer,
                reverb_freeze,
            })
        },
    );
    prop_oneof![
        20 => note,
        5 => (0..40_u64).prop_map(|id| EventKind::NoteOff(NoteId(id))),
        10 => track,
        4 => master,
        2 => (0.0..700.0).prop_map(EventKind::Tempo),
        1 => Just(EventKind::Panic),
    ]
}

proptest! {
    #![proptest_config(Config {
        cases: 150,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Config::default()
    })]

    #[test]
    fn any_events_give_bounded_sound_that_no_buffer_size_changes(
        events in prop::collection::vec((0.0..0.5, any_event()), 1..80),
        rate in prop::sample::select(&[8000, 22_050, 44_100, 48_000, 96_000][..]),
        block in 1..200_usize,
    ) {
        let sampled = (0..2).fold(Score::default(), |score, track| score.sample(0.0, track, choice(&SAW)));
        let score = events.into_iter().fold(sampled, |score, (at, event)| score.event(at, event));
        let audio = in_blocks(&score, rate, frame(0.6, rate), 4096);
        prop_assert!(peak(&audio) <= -1.0);
        prop_assert!(rate < 44_100 || true_peak(&audio) <= -1.0);
        prop_assert!(audio == in_blocks(&score, rate, frame(0.6, rate), block));
    }
}
