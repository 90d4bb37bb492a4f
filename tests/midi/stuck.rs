//! Random commands and keyboards at the real sequencer, through the router, to synths that forgive nothing.

use std::sync::Arc;
use std::time::Duration;

use lifesynth::unstable::control::perform::{Controllers, Reply, Setup};
use lifesynth::unstable::files::studio::Studio;
use lifesynth::unstable::midi::{Destination, Message, Outbox, Post, Router, Tuning};
use lifesynth::unstable::music::Tick;
use lifesynth::unstable::piece::Piece;
use lifesynth::unstable::protocol::{Command, Request};
use lifesynth::unstable::sequencer::Sequencer;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::bench::{StrictSynth, destination, preset};

const MOST_NOTES: u8 = 3;
/// The bend of half a semitone, which is the most that tunes a note.
const TUNING: u16 = 2048;
/// Channels 1 to 3 play those tracks, and 4 has pads and knobs.
const KEYBOARD: &str = "
keyboard = [
  { channel = 1, mode = 'play', track = 1 },
  { channel = 2, mode = 'play', track = 2 },
  { channel = 3, mode = 'play', track = 3 },
  { channel = 4, mode = 'transpose', momentary = true },
]
map = [
  { channel = 4, control = 'cc 64', target = 'send * cc 64' },
  { channel = 4, control = 'cc 1', target = 'send 2 nrpn 300' },
  { channel = 4, control = 'cc 66', target = 'temp' },
  { channel = 4, control = 'note 59', target = 'fill' },
  { channel = 4, control = 'bend', target = 'send 3 bend' },
  { channel = 4, control = 'note 58', target = 'set track.1.channel 7', mode = 'momentary' },
]";

#[derive(Debug, Clone)]
enum Step {
    Wait(u64),
    Command(Command),
    Set(usize, &'static str, &'static str),
    Turn(Index, f64),
    Load(Index),
    Keyboard(Message),
    Replug,
    /// Sets every track's `output`.
    Outputs(&'static str),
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
        Command::Fill(None),
        Command::Fill(Some(true)),
        Command::Fill(Some(false)),
        Command::ToggleTemp,
        Command::ToggleTemp,
    ]);
    let settings = select(vec![
        ("destination", "capped"),
        ("destination", "shared"),
        ("destination", "mpe"),
        ("destination", "machine"),
        ("cc", "74=row, 71=1 2 3, 10=wave"),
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
        ("hold", "true"),
        ("hold", "false"),
        ("transpose-steps", "2"),
        ("length", "4"),
        ("voice", "drums"),
        ("voice", "pad"),
        ("scale", "scala 240.0 480.0 720.0 960.0 2/1"),
        ("scale", "dorian"),
        ("transpose", "5"),
    ]);
    let played = (0..3_u8, 58..62_u8, select(vec![0, 90]))
        .prop_map(|(track, key, velocity)| Command::Play { track, key, velocity });
    let keyboard = (0..4_u8, 58..62_u8, select(vec![0, 127]), 0..9_usize).prop_map(
        |(channel, key, value, kind)| {
            let control = |controller| Message::Control { channel, controller, value };
            [
                Message::NoteOn { channel, key, velocity: 90 },
                Message::NoteOff { channel, key },
                Message::Bend { channel, value: u16::from(value) * 129 },
                Message::Pressure { channel, value },
                Message::KeyPressure { channel, key, value },
                control(1),
                control(64),
                control(66),
                control(123),
            ][kind]
        },
    );
    prop_oneof![
        8 => keyboard.prop_map(Step::Keyboard),
        1 => select(vec![Step::Replug, Step::Outputs("synth")]),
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
        Step::Wait(_) | Step::Keyboard(_) | Step::Replug | Step::Outputs(_) => return None,
        Step::Command(command) => command,
        Step::Set(_, key @ ("scale" | "transpose" | "transpose-steps"), value) => {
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
    let and_back = |step: Step| {
        let back = matches!(step, Step::Outputs(_)).then_some(Step::Outputs("auto"));
        std::iter::once(step).chain(back)
    };
    let steps: Vec<Step> = steps.into_iter().flat_map(and_back).collect();
    let drums = Some("volca-sample".parse().unwrap());
    let mut router = Router::new(&[
        destination("", "a"),
        Destination { channel: Some(1), offset: 30.0, ..destination("shared", "a") },
        Destination { most_notes: Some(MOST_NOTES), ..destination("capped", "b") },
        Destination { tuning: Tuning::Mpe, channels: Some(4), ..destination("mpe", "c") },
        Destination { drums, ..destination("machine", "a") },
    ]);
    let mut sequencer = Sequencer::new(&preset("garden"));
    let setup = Studio::from_text(KEYBOARD).unwrap().read_with(Setup::read).unwrap();
    let (mut controllers, mut reply) = (Controllers::new(&setup), Reply::default());
    controllers.connect(0, "keys", None);
    // The second of each pair is behind a port's outbox, and is cut off by quitting.
    let mut synths: [(StrictSynth, StrictSynth); 3] = Default::default();
    let mut outboxes = [(); 3].map(|()| Outbox::new(0));
    let (mut events, mut routed, last) = (Vec::new(), Vec::new(), steps.len());
    for (index, step) in
        steps.into_iter().chain([Step::Command(Command::Stop), Step::Wait(1)]).enumerate()
    {
        let wait = if let Step::Wait(ticks) = step { ticks } else { 0 };
        let was_loading = wait > 0 && is_loading(&sequencer);
        match step {
            Step::Keyboard(message) => {
                controllers.receive(0, message, Duration::ZERO, &sequencer.snapshot(), &mut reply);
            }
            Step::Replug => {
                controllers.disconnect(0, &mut reply);
                controllers.connect(0, "keys", None);
            }
            Step::Outputs(output) => {
                for track in 1..=16 {
                    let set = command(Step::Set(track, "output", output), sequencer.piece());
                    reply.requests.extend(set.map(Request::from));
                }
            }
            _ => {}
        }
        let rests = matches!(
            step,
            Step::Replug | Step::Outputs(_) | Step::Command(Command::Stop | Command::Panic)
        ) || matches!(step, Step::Load(_)) && !sequencer.is_playing();
        let requests =
            reply.requests.drain(..).chain(command(step, sequencer.piece()).map(Request::from));
        for request in requests {
            let Request::Command(command) = request else { continue };
            // A refused command must leave no note on either.
            let _ = sequencer.apply(command);
        }
        sequencer.advance_to(sequencer.now() + wait, &mut events);
        events.drain(..).for_each(|event| router.handle(&event, &mut routed));
        router.advance_to(sequencer.now(), &mut routed);
        for sent in routed.drain(..) {
            let ((synth, quitting), outbox) = (&mut synths[sent.port], &mut outboxes[sent.port]);
            synth.take(sent.message);
            // The mod wheel and key pressure are left to the stop that quitting begins with.
            let is_left = matches!(
                sent.message,
                Message::Control { controller: 1, .. } | Message::KeyPressure { .. }
            );
            if index < last && !is_left {
                outbox.post(Post::At(0, sent.message), &mut |_| true);
                outbox.send_due(0, &mut |_, message| taken(quitting, message));
            }
        }
        assert!(synths[1].0.down.len() <= MOST_NOTES.into());
        let rests = rests || was_loading && !is_loading(&sequencer);
        for (synth, _) in synths.iter().filter(|_| rests) {
            assert_eq!(synth.restless(TUNING), [0_u8; 0], "after step {index}");
        }
    }
    for ((synth, quitting), outbox) in synths.iter_mut().zip(&mut outboxes) {
        outbox.post(Post::Release, &mut |message| taken(quitting, message));
        assert!(synth.down.is_empty(), "{:?} hang", synth.down);
        assert!(quitting.down.is_empty() && quitting.restless(0).is_empty());
    }
    synths.map(|(synth, _)| synth.struck)
}

fn is_loading(sequencer: &Sequencer) -> bool {
    sequencer.snapshot().pending.iter().any(|command| matches!(command, Command::Load(_)))
}

fn taken(synth: &mut StrictSynth, message: Message) -> bool {
    synth.take(message);
    true
}

#[test]
fn no_note_is_ever_left_on_or_struck_twice_and_no_wheel_or_pedal_is_left_off_its_rest() {
    let config = Config {
        cases: 150,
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
