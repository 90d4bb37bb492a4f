//! What the audio callback runs, stepped by hand.

use std::sync::Arc;

use assert_no_alloc::assert_no_alloc;
use lifesynth::unstable::engine::{Faults, Feed, Renderer};
use lifesynth::unstable::midi::{Message, Outbox, Post};
use lifesynth::unstable::music::{Pitch, Tick};
use lifesynth::unstable::piece::{Piece, TrackSound, Voice};
use lifesynth::unstable::protocol::{EventKind, Note, NoteId};
use lifesynth::unstable::sequencer::Sequencer;
use lifesynth::unstable::synth::SynthEvent;

use crate::music::onsets;

const RATE: u32 = 48_000;

fn event(kind: EventKind) -> SynthEvent {
    SynthEvent::from_event(&kind).unwrap()
}

fn on(id: u64) -> SynthEvent {
    event(EventKind::NoteOn(Note::new(NoteId(id), 0, Voice::Sine, Pitch(81.0), 127)))
}

fn off(id: u64) -> SynthEvent {
    event(EventKind::NoteOff(NoteId(id)))
}

fn dry_renderer() -> (Renderer, Feed, Arc<Faults>) {
    let faults = Arc::<Faults>::default();
    let (renderer, mut feed) = Renderer::new(RATE, faults.clone());
    let sound = TrackSound {
        voice: Voice::Sine,
        reverb: 0.0,
        attack: 0.0,
        decay: 0.0,
        ..Default::default()
    };
    feed.send_now(event(EventKind::TrackSound { track: 0, sound }));
    (renderer, feed, faults)
}

/// The left channel, made in buffers of `size` with the allocator watching.
fn run(renderer: &mut Renderer, frames: usize, size: usize) -> Vec<f32> {
    let (mut left, mut right) = (vec![0.0; frames], vec![0.0; frames]);
    for (left, right) in left.chunks_mut(size).zip(right.chunks_mut(size)) {
        assert_no_alloc(|| renderer.process(left, right));
    }
    left
}

#[test]
fn every_preset_sounds_the_same_at_any_buffer_size_and_never_allocates() {
    for name in Piece::preset_names() {
        let mut events = Vec::new();
        Sequencer::new(&Piece::preset(name).unwrap()).advance_to(Tick::from_beats(32), &mut events);
        let [first, rest @ ..] = [1, 64, 441, 4096].map(|size| {
            let (mut renderer, mut feed) = Renderer::new(RATE, Arc::default());
            for sent in &events {
                let frame = 500 + sent.tick.0 as i64;
                SynthEvent::from_event(&sent.kind)
                    .into_iter()
                    .for_each(|it| feed.send_at(frame, it));
            }
            run(&mut renderer, 32_000, size)
        });
        assert!(first.iter().any(|sample| sample.abs() > 1e-4), "{name} is silent");
        assert!(rest.iter().all(|other| *other == first), "{name}");
    }
}

#[test]
fn a_note_sounds_from_its_frame_despite_the_limiter() {
    let (mut renderer, mut feed, faults) = dry_renderer();
    feed.send_at(10_007, on(1));
    let first = run(&mut renderer, 12_000, 441).iter().position(|sample| *sample != 0.0).unwrap();
    // A sine starts from zero, so its own first sample may be silent.
    assert!((10_007..=10_009).contains(&first), "{first}");
    assert_eq!(faults.summary(), None);
}

#[test]
fn a_late_note_is_played_and_counted_and_a_prompt_one_overtakes_those_that_wait() {
    let (mut renderer, mut feed, faults) = dry_renderer();
    run(&mut renderer, 1000, 100);
    feed.send_at(500, on(1));
    feed.send_at(2000, off(1));
    feed.send_at(900_000, on(2));
    assert_eq!(onsets(&run(&mut renderer, 48_000, 100)).len(), 1);
    feed.send_now(on(3));
    assert_eq!(onsets(&run(&mut renderer, 256, 256)).len(), 1);
    assert_eq!(faults.summary().unwrap(), "1 late note");
}

#[test]
fn cancelling_drops_waiting_notes_and_spares_later_ones() {
    let (mut renderer, mut feed, _) = dry_renderer();
    feed.send_at(5000, on(1));
    feed.cancel();
    feed.send_at(9000, on(2));
    assert!(matches!(onsets(&run(&mut renderer, 12_000, 128))[..], [9000..9100]));
}

#[test]
fn a_full_ring_drops_notes_but_never_a_note_off() {
    let (mut renderer, mut feed, faults) = dry_renderer();
    feed.send_at(1000, on(1));
    (0..10_000).for_each(|_| feed.send_at(2000, event(EventKind::Tempo(100.0))));
    feed.send_at(2000, on(2));
    feed.send_at(2000, off(1));
    assert_eq!(onsets(&run(&mut renderer, 4000, 128)).len(), 1);
    feed.flush();
    assert!(run(&mut renderer, 48_000, 128)[40_000..].iter().all(|sample| sample.abs() < 1e-4));
    assert_eq!(faults.summary().unwrap(), "1 dropped note");
}

#[test]
fn a_fade_reaches_silence_without_a_click() {
    let (mut renderer, mut feed, _) = dry_renderer();
    feed.send_at(200, on(1));
    let steepest =
        |samples: &[f32]| samples.windows(2).map(|it| (it[1] - it[0]).abs()).fold(0.0, f32::max);
    let before = steepest(&run(&mut renderer, 9600, 128)[4800..]);
    feed.fade_out(0.08);
    let faded = run(&mut renderer, 4800, 128);
    assert!(steepest(&faded) <= before * 1.01 && faded[3900..].iter().all(|it| *it == 0.0));
}

#[test]
fn the_outbox_that_jack_runs_in_its_callback_never_allocates() {
    let (mut outbox, mut sent) = (Outbox::new(i64::MAX), 0);
    assert_no_alloc(|| {
        for post in [Post::Cancel, Post::Lost, Post::Found, Post::Silence, Post::Release] {
            for time in (0..).take_while(|time| *time < 100_000) {
                let (channel, key) = (time as u8 % 16, time as u8 % 127);
                if outbox.has_room() {
                    let note = Message::NoteOn { channel, key, velocity: 1 };
                    outbox.post(Post::At(time, note), &mut |_| true);
                }
            }
            outbox.send_due(99, &mut |_, _| {
                sent += 1;
                true
            });
            outbox.post(post, &mut |_| true);
        }
    });
    assert!(sent >= 300);
}
