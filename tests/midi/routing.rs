use lifesynth::unstable::midi::{Destination, Message, Routed, Router};
use lifesynth::unstable::music::Tick;
use lifesynth::unstable::piece::{Mono, Output, Source, TrackRoute};
use lifesynth::unstable::protocol::{Event, EventKind, Transport};

use crate::bench::*;

fn usual() -> TrackRoute {
    TrackRoute::default()
}

fn to(name: &str) -> TrackRoute {
    TrackRoute { destination: Some(name.into()), ..usual() }
}

fn on_channel(channel: u8) -> TrackRoute {
    TrackRoute { channel: Some(channel), ..usual() }
}

#[test]
fn tracks_take_their_own_channels_and_nothing_but_notes_is_sent_unasked() {
    let routes = [route(0, usual()), route(2, usual()), drums(3), route(3, usual())];
    let played = [on(1, 0, 60), on(2, 2, 62), on(3, 3, 36)];
    let sent = routed(
        &[destination("", "a")],
        routes.into_iter().chain(played).map(|it| (0, it)).collect(),
    );
    assert_eq!(notes(&sent), "0 +60@1, 0 +62@3, 0 +36@10");
    assert_eq!(sent.len(), 3);
}

#[test]
fn a_pitched_tenth_track_and_its_program_keep_off_the_drum_channel_unless_it_is_asked_for() {
    for (tracks, drum_track, asked, channel) in [
        (10, None, None, 11),
        (12, None, None, 13),
        (16, Some(2), None, 3),
        (16, None, None, 16),
        (10, Some(9), None, 10),
        (10, None, Some(10), 10),
    ] {
        let tenth = TrackRoute { program: Some(7), channel: asked, ..usual() };
        let routes = (0..tracks).map(|it| route(it, if it == 9 { tenth.clone() } else { usual() }));
        let events = drum_track.map(drums).into_iter().chain(routes).chain([on(1, 9, 60)]);
        let sent = routed(&[destination("", "a")], events.map(|it| (0, it)).collect());
        let channels: Vec<_> = sent.iter().map(|it| it.message.channel().unwrap() + 1).collect();
        assert_eq!(channels, [channel; 2], "{tracks} tracks");
    }
}

#[test]
fn a_note_ends_where_it_began_after_its_track_has_moved() {
    let studio = [
        Destination { channel: Some(5), offset: -20.0, ..destination("bass", "a") },
        destination("pad", "b"),
    ];
    let events = vec![
        (0, route(0, to("Bass"))),
        (0, on(1, 0, 40)),
        (10, route(0, to("pad"))),
        (20, on(2, 0, 40)),
        (30, off(1)),
        (40, off(2)),
    ];
    let sent = routed(&studio, events);
    assert_eq!(notes(&sent), "0 +40@5, 20 +40@1, 30 -40@5, 40 -40@1");
    let ways: Vec<_> = sent.iter().map(|it| (it.port, it.offset)).collect();
    assert_eq!(ways, [(0, -0.02), (1, 0.0), (0, -0.02), (1, 0.0)]);
}

#[test]
fn on_a_shared_key_neither_note_cuts_the_other() {
    let play = |first_ends, second_ends| {
        let mut ends = [(first_ends, off(1)), (second_ends, off(2))];
        ends.sort_by_key(|(tick, _)| *tick);
        let mut events = vec![(0, route(0, on_channel(1))), (0, route(1, on_channel(1)))];
        events.extend([(0, on(1, 0, 60)), (100, on(2, 1, 60))].into_iter().chain(ends));
        notes(&routed(&[destination("", "a")], events))
    };
    assert_eq!(play(200, 300), "0 +60@1, 100 -60@1, 100 +60@1, 300 -60@1");
    assert_eq!(play(400, 300), "0 +60@1, 100 -60@1, 100 +60@1, 400 -60@1");
}

#[test]
fn mono_hands_over_in_the_order_of_its_mode() {
    let play = |mono| {
        let events = vec![
            (0, route(0, TrackRoute { mono, ..usual() })),
            (0, on(1, 0, 60)),
            (0, on(9, 0, 72)),
            (100, on(2, 0, 62)),
            (150, off(1)),
            (150, off(9)),
            (200, off(2)),
            (200, on(3, 0, 64)),
            (300, on(4, 0, 64)),
            (350, off(3)),
            (400, off(4)),
        ];
        notes(&routed(&[destination("", "a")], events)).replace("@1", "")
    };
    assert_eq!(
        play(Mono::Retrigger),
        "0 +60, 100 -60, 100 +62, 200 -62, 200 +64, 300 -64, 300 +64, 400 -64"
    );
    assert_eq!(play(Mono::Legato), "0 +60, 100 +62, 100 -60, 200 +64, 200 -62, 400 -64");
}

#[test]
fn the_cap_ends_the_oldest_note_and_thins_a_chord() {
    let mut events = vec![(0, route(0, usual())), (0, on(1, 0, 60)), (0, on(2, 0, 64))];
    events.extend([(0, on(3, 0, 67)), (10, on(4, 0, 72))]);
    events.extend((1..=4).map(|id| (20, off(id))));
    let studio = [Destination { most_notes: Some(2), ..destination("", "a") }];
    assert_eq!(
        notes(&routed(&studio, events)).replace("@1", ""),
        "0 +60, 0 +64, 10 -60, 10 +72, 20 -64, 20 -72"
    );
}

#[test]
fn a_track_goes_to_the_synth_a_destination_or_both() {
    let way = |studio: &[Destination], wanted: TrackRoute| {
        let (mut router, mut sent) = (Router::new(studio), Vec::new());
        let fallback = router.fallback(&wanted);
        for kind in [route(0, wanted), on(1, 0, 60)] {
            router.handle(&Event::new(Tick(0), kind), &mut sent);
        }
        (router.reaches_synth(0), sent.first().map(|it| it.port), fallback)
    };
    let studio = [destination("moog", "a"), destination("", "b")];
    let output = |output, route| TrackRoute { output, ..route };
    assert_eq!(way(&studio, usual()), (true, Some(1), None));
    assert_eq!(way(&studio, to("moog")), (false, Some(0), None));
    assert_eq!(way(&studio, output(Output::Both, to("moog"))), (true, Some(0), None));
    assert_eq!(way(&studio, output(Output::Synth, to("moog"))), (true, None, None));
    assert_eq!(way(&studio, output(Output::Midi, usual())), (false, Some(1), None));

    let (is_heard, port, fallback) = way(&studio[..1], output(Output::Midi, to("mog")));
    assert_eq!((is_heard, port), (true, None));
    assert!(fallback.unwrap().ends_with("built-in voice plays; did you mean `moog`?"));
    assert!(matches!(way(&[], output(Output::Midi, usual())), (true, None, Some(_))));
}

#[test]
fn bank_program_and_controllers_are_sent_once_and_again_to_a_port_that_returns() {
    let controllers = Some("7=90".parse().unwrap());
    let patch = TrackRoute { bank: Some(130), program: Some(5), controllers, ..on_channel(2) };
    let control = |controller, value| Message::Control { channel: 1, controller, value };
    let wanted = [
        control(0, 1),
        control(32, 2),
        Message::Program { channel: 1, program: 4 },
        control(7, 90),
    ];

    let (mut router, mut sent) = (Router::new(&[destination("", "a")]), Vec::new());
    for tick in [0, 960] {
        router.handle(&Event::new(Tick(tick), route(0, patch.clone())), &mut sent);
    }
    assert_eq!(sent.drain(..).map(|it| it.message).collect::<Vec<_>>(), wanted);
    router.reconnect(0, &mut sent);
    assert_eq!(sent.iter().map(|it| it.message).collect::<Vec<_>>(), wanted);
}

/// The tick, port and channel of each program change.
fn programs(sent: &[Routed]) -> Vec<(u64, usize, u8)> {
    let changes = sent.iter().filter_map(|it| match it.message {
        Message::Program { channel, .. } => Some((it.tick.0, it.port, channel + 1)),
        _ => None,
    });
    changes.collect()
}

#[test]
fn a_program_goes_to_the_drum_channel_only_if_the_drums_own_route_has_it() {
    let studio = [destination("", "a")];
    let mut events = vec![(0, route(0, TrackRoute { program: Some(5), ..usual() })), (9, drums(0))];
    assert_eq!(programs(&routed(&studio, events.clone())), [(0, 0, 1), (9, 0, 10)]);
    events.push((9, route(0, usual())));
    assert_eq!(programs(&routed(&studio, events)), [(0, 0, 1)]);
}

#[test]
fn a_virtual_port_alone_is_set_up_again_after_a_pause_but_not_after_a_jump() {
    let studio = [destination("daw", "virtual"), destination("moog", "a")];
    let patched = |name| TrackRoute { program: Some(5), ..to(name) };
    let mut events = vec![(0, route(0, patched("daw"))), (0, route(1, patched("moog")))];
    for (stop, start) in [(100, 100), (200, 240), (1000, 2000)] {
        events.push((stop, EventKind::Transport(Transport::Stopped { at: Tick(0) })));
        events.push((start, EventKind::Transport(Transport::Playing { from: Tick(0) })));
    }
    assert_eq!(programs(&routed(&studio, events)), [(0, 0, 1), (0, 1, 2), (2000, 0, 1)]);
}

#[test]
fn controllers_move_again_soon_after_more_notes_than_a_cable_could_carry() {
    let moving = TrackRoute { controllers: Some("74=wave".parse().unwrap()), ..usual() };
    let mut events = vec![(0, route(0, moving))];
    events.extend((0..3840).flat_map(|tick| [(tick, on(tick, 0, 60)), (tick, off(tick))]));
    events.push((3840, EventKind::Signal { source: Source::Wave, value: 1.0 }));
    let last = routed(&[destination("", "a")], events).pop().unwrap();
    assert_eq!(last.message, Message::Control { channel: 0, controller: 74, value: 127 });
}

#[test]
fn a_flood_of_modulation_is_thinned_keeps_its_last_value_and_lets_notes_go_first() {
    let controllers = Some("74=wave, 71=drift".parse().unwrap());
    let moving = TrackRoute { controllers, ..usual() };
    let mut events: Vec<_> = (0..8).map(|track| (0, route(track, moving.clone()))).collect();
    // At 120 BPM these ticks are two seconds, with a chord of eight on each beat.
    for tick in 0..3840 {
        let value = (tick % 128) as f32 / 127.0;
        let signal = |source| (tick, EventKind::Signal { source, value });
        events.extend([Source::Wave, Source::Drift].map(signal));
        if tick % 960 == 0 {
            let key = 60.0 + (tick / 960) as f64;
            events.extend((0..8).map(|track| (tick, on(tick + u64::from(track), track, key))));
        }
    }
    let sent = routed(&[destination("", "a")], events);
    let controls = sent.iter().filter_map(|it| match it.message {
        Message::Control { channel, controller, value } => {
            Some((it.tick.0, (channel, controller), value))
        }
        _ => None,
    });
    let count = controls.clone().filter(|(tick, ..)| *tick < 3840).count();
    assert!((300..=400).contains(&count), "{count} in two seconds");
    // Eight notes take 7.7 ms of a DIN cable, which is 14 ticks.
    assert!(controls.clone().all(|(tick, ..)| tick >= 3840 || tick % 960 >= 14));
    let last: std::collections::BTreeMap<_, _> =
        controls.map(|(_, at, value)| (at, value)).collect();
    assert_eq!(last.into_values().collect::<Vec<_>>(), [127; 16]);
}
