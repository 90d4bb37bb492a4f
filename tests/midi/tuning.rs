use lifesynth::unstable::midi::{Destination, Message, Tuning};
use lifesynth::unstable::piece::{Mono, TrackRoute};
use lifesynth::unstable::protocol::EventKind;

use crate::bench::*;

const STEP: u64 = 100;

/// A walk through 19 equal steps to the octave, with `voices` notes sounding at any time.
fn walk(voices: u64, wanted: TrackRoute) -> (Vec<(u64, EventKind)>, Vec<f64>) {
    let pitches: Vec<f64> =
        (0..200).map(|at| 40.0 + f64::from(at * 7 % 57) * 12.0 / 19.0).collect();
    let mut events = vec![(0, EventKind::Microtonal(true)), (0, route(0, wanted))];
    for (id, pitch) in (0_u64..).zip(&pitches) {
        events.extend(id.checked_sub(voices).map(|old| (id * STEP, off(old))));
        events.push((id * STEP, on(id, 0, *pitch)));
    }
    (events, pitches)
}

/// Plays a walk, checks that the last `heard` notes sound within a cent at each step, and gives
/// the channels that it used, from 1.
fn channels_used(to: Destination, wanted: TrackRoute, voices: u64, heard: usize) -> Vec<u8> {
    let (events, pitches) = walk(voices, wanted);
    let (sent, mut synth) = (routed(&[to], events), StrictSynth::default());
    let mut used = std::collections::BTreeSet::new();
    for (step, messages) in sent.chunk_by(|a, b| a.tick == b.tick).enumerate() {
        messages.iter().for_each(|it| synth.take(it.message));
        used.extend(synth.down.iter().map(|(channel, _)| channel + 1));
        let is_near = |a: f64, b: f64| (a - b).abs() < 0.01;
        let sounding = synth.pitches();
        for wanted in &pitches[(step + 1).saturating_sub(heard)..=step] {
            assert!(sounding.iter().any(|it| is_near(*it, *wanted)), "{wanted} in {sounding:?}");
        }
        assert!(sounding.iter().all(|it| pitches.iter().any(|wanted| is_near(*it, *wanted))));
    }
    used.into_iter().collect()
}

#[test]
fn bends_rotate_over_every_channel_but_the_drums() {
    let used = channels_used(destination("", "a"), TrackRoute::default(), 6, 6);
    assert_eq!(used, [1, 2, 3, 4, 5, 6, 7, 8, 9, 11, 12, 13, 14, 15, 16]);
}

#[test]
fn with_too_few_channels_the_oldest_note_ends_and_none_is_bent_out_of_tune() {
    let four = Destination { channel: Some(3), channels: Some(4), ..destination("", "a") };
    assert_eq!(channels_used(four, TrackRoute::default(), 6, 4), [3, 4, 5, 6]);
    let one = Destination { channel: Some(3), bend_range: Some(24), ..destination("", "a") };
    assert_eq!(channels_used(one, TrackRoute::default(), 6, 1), [3]);
}

#[test]
fn a_mono_line_keeps_to_one_channel() {
    let legato = TrackRoute { mono: Mono::Legato, ..TrackRoute::default() };
    assert_eq!(channels_used(destination("", "a"), legato, 2, 1), [1]);
}

#[test]
fn mpe_declares_its_zone_and_gives_each_note_a_member_channel() {
    let mpe = Destination { tuning: Tuning::Mpe, channels: Some(7), ..destination("", "a") };
    assert_eq!(channels_used(mpe.clone(), TrackRoute::default(), 6, 6), [2, 3, 4, 5, 6, 7, 8]);
    let sent = routed(&[mpe], walk(1, TrackRoute::default()).0);
    let zone = [(101, 0), (100, 6), (6, 7)].map(|(controller, value)| Message::Control {
        channel: 0,
        controller,
        value,
    });
    assert_eq!(sent.iter().take(3).map(|it| it.message).collect::<Vec<_>>(), zone);
}

#[test]
fn a_bent_channel_is_centred_when_the_piece_returns_to_the_keys() {
    let mut events = vec![(0, EventKind::Microtonal(true)), (0, route(0, TrackRoute::default()))];
    events.extend([(0, on(1, 0, 60.3)), (9, off(1)), (9, EventKind::Microtonal(false))]);
    events.push((9, on(2, 0, 62)));
    let mut synth = StrictSynth::default();
    routed(&[destination("", "a")], events).iter().for_each(|it| synth.take(it.message));
    assert_eq!(synth.pitches(), [62.0]);
}

#[test]
fn a_note_on_its_key_ends_a_bent_one_on_its_channel_rather_than_detune_it() {
    let mut events = vec![(0, EventKind::Microtonal(true)), (0, route(0, TrackRoute::default()))];
    events.extend([(0, on(1, 0, 60.3)), (9, EventKind::Microtonal(false)), (9, on(2, 0, 62))]);
    let mut synth = StrictSynth::default();
    routed(&[destination("", "a")], events).iter().for_each(|it| synth.take(it.message));
    assert_eq!(synth.pitches(), [62.0]);
}

#[test]
fn a_synth_without_tuning_gets_the_nearest_keys_and_no_bend() {
    let plain = Destination { tuning: Tuning::Off, ..destination("", "a") };
    let sent = routed(&[plain], walk(1, TrackRoute::default()).0);
    assert!(notes(&sent).starts_with("0 +40@1, 100 -40@1, 100 +44@1, 200 -44@1, 200 +49@1"));
    assert_eq!(sent.len(), 399);
}
