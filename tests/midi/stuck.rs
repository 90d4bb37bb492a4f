//! Random commands at the real sequencer, through the router, to synths that forgive nothing.

use std::sync::Arc;

use lifesynth::unstable::midi::{Destination, Router, Tuning};
use lifesynth::unstable::music::Tick;
use lifesynth::unstable::piece::Piece;
use lifesynth::unstable::protocol::Command;
use lifesynth::unstable::sequencer::Sequencer;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::bench::{StrictSynth, destination, preset};

const MOST_NOTES: u8 = 3;

#[derive(Debug, Clone)]
enum Step {
    Wait(u64),
    Command(Command),
    Set(usize, &'static str, &'static str),
    Turn(Index, f64),
    Load(Index),
}

fn step() -> impl Strategy<Value = Step> {
    let plain = select(vec![
        Command::Start,
        Command::Start,
        Command::Stop,
        Command::Restart,
        Command::Panic,
        Command::Reseed,
        Command::Undo,
        Command::ToggleLoop,
        Command::StoreScene(1),
        Command::RecallScene(1),
        Command::HoldChord(vec![62, 65, 69]),
        Command::FollowChords,
        Command::End,
    ]);
    let settings = select(vec![
        ("destination", "capped"),
        ("destination", "shared"),
        ("destination", "mpe"),
        ("destination", "none"),
        ("output", "synth"),
        ("output", "auto"),
        ("channel", "1"),
        ("channel", "auto"),
        ("mono", "legato"),
        ("mono", "retrigger"),
        ("mono", "off"),
        ("mute", "true"),
        ("mute", "false"),
        ("length", "4"),
        ("voice", "drums"),
        ("voice", "pad"),
        ("scale", "scala 240.0 480.0 720.0 960.0 2/1"),
        ("scale", "dorian"),
        ("transpose", "5"),
    ]);
    let played = (0..3_u8, 58..62_u8, select(vec![0, 90]))
        .prop_map(|(track, key, velocity)| Command::Play { track, key, velocity });
    prop_oneof![
        8 => (0..2000_u64).prop_map(Step::Wait),
        2 => plain.prop_map(Step::Command),
        2 => played.prop_map(Step::Command),
        1 => (0..20_000_u64).prop_map(|place| Step::Command(Command::Locate(Tick(place)))),
        6 => (1..4_usize, settings).prop_map(|(track, (key, value))| Step::Set(track, key, value)),
        2 => (any::<Index>(), 0.0..1.0).prop_map(|(key, position)| Step::Turn(key, position)),
        1 => any::<Index>().prop_map(Step::Load),
    ]
}

/// The command for a step, unless the piece lacks its track.
fn command(step: Step, piece: &Piece) -> Option<Command> {
    Some(match step {
        Step::Wait(_) => return None,
        Step::Command(command) => command,
        Step::Set(_, key @ ("scale" | "transpose"), value) => {
            let (key, mut changed) = (piece.key(key).unwrap(), piece.clone());
            changed.set(&key.to_string(), value).unwrap();
            Command::Set(key, value.into())
        }
        Step::Set(track, key, value) if piece.key(&format!("track.{track}.mute")).is_ok() => {
            Command::Set(piece.key(&format!("track.{track}.{key}")).unwrap(), value.into())
        }
        Step::Set(..) => return None,
        Step::Turn(key, position) => Command::Turn(*key.get(&piece.keys()), position),
        Step::Load(name) => {
            let names: Vec<&str> = Piece::preset_names().collect();
            Command::Load(Arc::new(preset(name.get::<&str>(&names))))
        }
    })
}

/// Gives the count of notes that each port's synth played.
fn play(steps: Vec<Step>) -> [usize; 3] {
    let mut router = Router::new(&[
        destination("", "a"),
        Destination { channel: Some(1), offset: 30.0, ..destination("shared", "a") },
        Destination { most_notes: Some(MOST_NOTES), ..destination("capped", "b") },
        Destination { tuning: Tuning::Mpe, channels: Some(4), ..destination("mpe", "c") },
    ]);
    let mut sequencer = Sequencer::new(&preset("garden"));
    let mut synths: [StrictSynth; 3] = Default::default();
    let (mut events, mut routed) = (Vec::new(), Vec::new());
    for step in steps.into_iter().chain([Step::Command(Command::Stop), Step::Wait(1)]) {
        let wait = if let Step::Wait(ticks) = step { ticks } else { 0 };
        // A refused command must leave no note on either.
        let _ = command(step, sequencer.piece()).map(|command| sequencer.apply(command));
        sequencer.advance_to(sequencer.now() + wait, &mut events);
        events.drain(..).for_each(|event| router.handle(&event, &mut routed));
        router.advance_to(sequencer.now(), &mut routed);
        routed.drain(..).for_each(|it| synths[it.port].take(it.message));
        assert!(synths[1].down.len() <= MOST_NOTES.into());
    }
    synths.iter().for_each(|synth| assert!(synth.down.is_empty(), "{:?} hang", synth.down));
    synths.map(|synth| synth.struck)
}

#[test]
fn no_note_is_ever_left_on_struck_twice_or_released_twice() {
    let config = Config {
        cases: 200,
        max_shrink_iters: 50,
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        ..Config::default()
    };
    let struck = std::cell::RefCell::new([0; 3]);
    let outcome = TestRunner::new(config).run(&prop::collection::vec(step(), 50..200), |steps| {
        struck.borrow_mut().iter_mut().zip(play(steps)).for_each(|(all, more)| *all += more);
        Ok(())
    });
    outcome.unwrap();
    assert!(struck.borrow().iter().all(|count| *count > 300), "too few notes: {struck:?}");
}
