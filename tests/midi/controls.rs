//! Wheels, the controllers of notes, and drum maps, on their way to a synth.

use lifesynth::unstable::files::studio::Studio;
use lifesynth::unstable::midi::{Destination, DrumMap, Message, Outbox, Post, Routed, Tuning};
use lifesynth::unstable::music::Tick;
use lifesynth::unstable::piece::TrackRoute;
use lifesynth::unstable::protocol::EventKind;
use lifesynth::unstable::protocol::TrackControl::{self, Bend, Cc, Nrpn, Pressure};
use lifesynth::{Command, Event, Piece, Sequencer};

use crate::bench::*;

pub fn moved(control: TrackControl, value: u16) -> EventKind {
    EventKind::Control { track: 0, control, value }
}

fn bytes(messages: impl IntoIterator<Item = Message>) -> String {
    let hex =
        |it: Message| it.encode(&mut [0; 3]).iter().map(|byte| format!("{byte:02X}")).collect();
    messages.into_iter().map(hex).collect::<Vec<String>>().join(" ")
}

fn sent(destination: Destination, events: Vec<EventKind>) -> Vec<Routed> {
    routed(&[destination], (0..).zip(events).collect())
}

fn on_channel(channel: u8) -> EventKind {
    route(0, TrackRoute { channel: Some(channel), ..Default::default() })
}

#[test]
fn controls_go_to_the_tracks_channel_and_rest_there_when_it_leaves() {
    let controls = [(Bend, 16383), (Pressure, 5), (Cc(74), 6), (Cc(66), 127), (Nrpn(130), 257)];
    let mut events = vec![on_channel(3)];
    events.extend(controls.map(|(control, value)| moved(control, value)));
    events.extend([on_channel(3), on_channel(4), moved(Cc(1), 9)]);
    assert_eq!(
        bytes(sent(destination("", "a"), events).iter().map(|it| it.message)),
        "E27F7F D205 B24A06 B2427F B26301 B26202 B20602 B22601 E20040 D200 B24200 B30109"
    );
}

#[test]
fn the_wheel_adds_to_the_tuning_of_bent_notes_and_of_those_that_follow() {
    let events = [
        on_channel(1),
        EventKind::Microtonal(true),
        on(1, 0, 60.25),
        moved(Bend, 8192 + 4096),
        on(2, 0, 63.75),
        moved(Bend, 8192),
    ];
    for (count, wanted) in [(5, [61.25, 64.75]), (6, [60.25, 63.75])] {
        let mut synth = StrictSynth::default();
        sent(destination("", "a"), events[..count].to_vec())
            .iter()
            .for_each(|it| synth.take(it.message));
        assert_eq!(synth.pitches(), wanted);
    }
    let mpe = Destination { tuning: Tuning::Mpe, ..destination("", "a") };
    let last = sent(mpe, events[..4].to_vec()).pop().unwrap();
    assert_eq!(last.message, Message::Bend { channel: 0, value: 12288 });
}

#[test]
fn a_port_that_is_released_or_comes_back_has_its_bend_and_pedals_at_rest() {
    let run = |posts: &[Post]| {
        let (mut outbox, mut messages) = (Outbox::new(10), Vec::new());
        let mut port = |message| {
            messages.push(message);
            true
        };
        for post in posts {
            outbox.post(*post, &mut port);
            outbox.send_due(0, &mut |_, message| port(message));
        }
        bytes(messages)
    };
    let at = |bytes: &[u8]| Post::At(0, Message::parse(bytes).unwrap());
    let posts =
        [at(&[0xB1, 64, 127]), at(&[0xD1, 9]), at(&[0xB1, 74, 9]), Post::Release, Post::Release];
    assert_eq!(run(&posts), "B1407F D109 B14A09 D100 B14000");
    let missed = [at(&[0xE1, 0, 0]), Post::Lost, at(&[0xE1, 0, 64]), Post::Found];
    assert_eq!(run(&missed), "E10000 E10040 E10040");
}

/// What one bar of a still piece sends.
fn played(preset: &str) -> Vec<Routed> {
    let piece = Piece::from_toml(&format!("freeze = true\ngardener = 'off'\n{preset}")).unwrap();
    let mut events = Vec::new();
    Sequencer::new(&piece).advance_to(Tick(3840), &mut events);
    routed(&[destination("", "a")], events.into_iter().map(|it| (it.tick.0, it.kind)).collect())
}

#[test]
fn each_note_is_preceded_by_the_controllers_of_its_cell_and_step() {
    let sent = played(
        "size = '4x4'\npattern = \"x = 4, y = 4\\n3bo$2bo$bo$o!\"\nedges = 'dead'
         [[track]]\npick = 'all'\ncc = '74=row, 10=column, 71=10 20 30, 2=neighbours'",
    );
    let mut values = Vec::new();
    for (index, note) in
        sent.iter().enumerate().filter(|it| matches!(it.1.message, Message::NoteOn { .. }))
    {
        values.push(Vec::from_iter(sent[index - 4..index].iter().map(|it| match it.message {
            Message::Control { value, .. } if it.tick == note.tick => value,
            other => panic!("{other:?}"),
        })));
    }
    assert_eq!(values, [[0, 0, 10, 16], [42, 42, 20, 32], [85, 85, 30, 32], [127, 127, 10, 16]]);
}

#[test]
fn the_controllers_of_notes_stay_within_the_cables_rate_and_drop_no_note() {
    let list: Vec<String> = (20..32).map(|number| format!("{number}=1 2 3")).collect();
    let piece = |cc: &str| {
        let track = format!("[[track]]\npick = 'lowest'\nrate = '1/32'\ncc = '{cc}'\n");
        let cells = "size = '8x8'\npattern = \"x = 8, y = 8\\n8o!\"\navoid-clashes = false";
        played(&format!("bpm = 120\n{cells}\n{}", track.repeat(8)))
    };
    let (plain, crowded) = (piece("none"), piece(&list.join(", ")));
    assert_eq!(notes(&plain), notes(&crowded));
    // Unthinned, these two seconds would be 3,584 messages. A cable carries 2,083.
    let count = crowded.iter().filter(|it| it.tick < Tick(3840)).count();
    assert!((1000..2083).contains(&count), "{count}");
}

fn machine(map: &str) -> Destination {
    Destination { drums: Some(map.parse().unwrap()), ..destination("", "a") }
}

#[test]
fn a_drum_map_gives_each_drum_its_key_and_channel() {
    let hits = |keys: &[u8]| {
        let notes = (0..).zip(keys).flat_map(|(id, key)| [on(id, 0, *key), off(id)]);
        [drums(0), route(0, TrackRoute::default())].into_iter().chain(notes).collect()
    };
    let struck = |map: &str, keys: &[u8]| {
        let all = notes(&sent(machine(map), hits(keys)));
        let words: Vec<&str> = all.split([' ', ',']).filter(|word| word.starts_with('+')).collect();
        assert_eq!(all.matches('-').count(), words.len());
        words.join(" ")
    };
    assert_eq!(struck("volca-sample", &[36, 39, 42, 46]), "+60@1 +60@3 +60@4 +60@5");
    assert_eq!(struck("digitakt, open hat=C4@7", &[36, 46]), "+0@10 +60@7");
    assert_eq!(struck("TR-8S", &[35, 45, 41, 81]), "+36@10 +43@10 +43@10", "the nearest, or none");
    assert_eq!(struck("general-midi, clap=40", &[39, 81]), "+40@10 +81@10");
    let pitched = sent(machine("volca-sample"), vec![on_channel(12), on(1, 0, 36)]);
    assert_eq!(notes(&pitched), "1 +36@12");

    let knob = vec![drums(0), on_channel(9), moved(Cc(7), 1)];
    assert_eq!(
        bytes(sent(machine("kick=1@2, hat=1"), knob).iter().map(|it| it.message)),
        "B10701 B80701"
    );
}

#[test]
fn every_drum_map_plays_the_usual_kit_and_is_documented_and_a_wrong_one_says_why() {
    for name in DrumMap::names() {
        let map: DrumMap = name.parse().unwrap();
        let triggers =
            [36, 38, 42, 46].map(|drum| map.trigger(drum).map(|it| (it.key, it.channel)).unwrap());
        assert_eq!(std::collections::BTreeSet::from(triggers).len(), 4, "{name}");
        assert!(include_str!("../../docs/midi.md").contains(&format!("`{name}`")), "{name}");
    }
    for (map, advice) in [
        ("tr8", "did you mean `tr-8s`"),
        ("kik=36", "did you mean `kick`"),
        ("kick=36@17", "a channel from 1 to 16"),
        ("kick=128", "a key"),
        ("kick snare=36", "one drum"),
        (",", "a drum map"),
    ] {
        let error = Studio::from_text(&format!("[[destination]]\ndrums = '{map}'")).unwrap_err();
        assert!(error.line() == Some(2) && error.to_string().contains(advice), "{error}");
    }
}

#[test]
fn a_change_of_piece_rests_the_wheel_on_its_bar_line() {
    let (mut sequencer, mut events) = (Sequencer::new(&preset("plain")), Vec::new());
    sequencer.advance_to(Tick(100), &mut events);
    sequencer.apply(Command::Control { track: 0, control: Bend, value: 0 }).unwrap();
    sequencer.apply(Command::Load(preset("waltz").into())).unwrap();
    assert!(sequencer.apply(Command::Control { track: 0, control: Cc(1), value: 128 }).is_err());
    sequencer.advance_to(Tick(8000), &mut events);
    events.retain(|event| matches!(event.kind, EventKind::Control { .. }));
    let moves: Vec<_> = events.into_iter().map(|event| (event.tick.0, event.kind)).collect();
    assert_eq!(moves, [(100, moved(Bend, 0)), (3840, moved(Bend, 8192))]);
}

#[test]
fn a_cell_that_lives_on_turns_its_controller_up_also_in_a_saved_piece() {
    let preset = "size = '4x4'\npattern = 'block'\ngeneration = '1/4'\ngardener = 'off'
                  [[track]]\npick = 'lowest'\nreach = 2\nswing = 1\ncc = '74=age'";
    let ages = |sequencer: &mut Sequencer, ticks: u64| {
        let mut events = Vec::new();
        sequencer.advance_to(sequencer.now() + ticks, &mut events);
        let age = |event: Event| match event.kind {
            EventKind::NoteOn(note) => Some(note.traits.unwrap().age),
            _ => None,
        };
        events.into_iter().filter_map(age).collect::<Vec<u8>>()
    };
    let piece = Piece::from_toml(preset).unwrap();
    let all = ages(&mut Sequencer::new(&piece), 3 * 3840);
    assert!(all.is_sorted() && all[0] < 32 && all.last() == Some(&127), "{all:?}");

    // A swung note has been planned, and has yet to start.
    let mut sequencer = Sequencer::new(&piece);
    ages(&mut sequencer, 1000);
    sequencer.apply(Command::Set("track.1.velocity".parse().unwrap(), 80.0.into())).unwrap();
    let saved = Piece::from_toml(&sequencer.saved().to_toml()).unwrap();
    assert_eq!(ages(&mut Sequencer::new(&saved), 3840)[0], all[1]);
}
