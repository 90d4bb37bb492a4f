//! What comes down a wire: MIDI and OSC.

use std::sync::{Arc, LazyLock};

use lifesynth::Command;
use lifesynth::unstable::control::perform::osc::{decode, interpret};
use lifesynth::unstable::control::perform::{Device, Reply, Setup};
use lifesynth::unstable::files::studio::Studio;
use lifesynth::unstable::midi::{ClockSettings, Cue, Follow, Follower, Loss, Message};
use lifesynth::unstable::protocol::Request;
use rosc::{OscMessage, OscPacket, OscType};

use super::room::Room;
use super::stage::{BEAT, Stage, small_piece};
use super::{Verdict, fit_to_show};

static SETUP: LazyLock<Setup> = LazyLock::new(|| {
    let studio = Studio::from_text(include_str!("../cases/studio/controls.toml")).unwrap();
    studio.read_with(Setup::read).unwrap()
});
static DEVICES: LazyLock<Vec<Arc<Device>>> =
    LazyLock::new(|| Device::built_in().unwrap().into_iter().map(Arc::new).collect());

/// A byte that chooses the device, the way to follow a clock and whether to learn. Then four for
/// each message: its length in two bits under the wait before it, and its bytes.
pub fn midi(bytes: &[u8]) -> Verdict {
    let (&choices, records) = bytes.split_first().ok_or("no bytes")?;
    let mut room = Room::new(&SETUP, DEVICES.get(usize::from(choices & 15)).cloned());
    let settings = ClockSettings {
        input: None,
        follow: if choices & 16 == 0 { Follow::Position } else { Follow::Tempo },
        lost: if choices & 32 == 0 { Loss::Stop } else { Loss::Run },
        ..ClockSettings::default()
    };
    if choices & 64 != 0 {
        let targets = ["density", "mute 1", "scale"].map(|target| target.parse().unwrap());
        room.controllers.learn(targets, &mut Reply::default());
    }
    let (mut follower, mut cues) = (Follower::new(settings, 120.0), Vec::new());
    for [head, data @ ..] in records.as_chunks::<4>().0 {
        room.wait(u64::from(head >> 2).pow(2) / 4);
        follower.check(room.now.as_secs_f64(), &mut cues);
        let data = &data[..usize::from(head & 3)];
        if let Some(message) = Message::parse(data) {
            assert_eq!(Message::parse(message.encode(&mut [0; 3])), Some(message));
            follower.receive(room.now.as_secs_f64(), message, &mut cues);
            room.receive(message);
        }
        if follower.next_jump().is_some() && choices & 128 != 0 {
            follower.foresee_jump();
        }
        assert!(follower.bpm().is_normal() && follower.bpm() > 0.0, "{}", follower.bpm());
        assert!(follower.anchor().is_none_or(|(_, time)| time.is_finite()));
        for cue in cues.drain(..) {
            room.stage.ask(match cue {
                Cue::Go => Command::Start,
                // Seeking replays the piece, so a far place would only make the run long.
                Cue::Locate(place) => Command::Locate(lifesynth::Tick(place.0 % (16 * BEAT))),
                Cue::Halt(_) | Cue::Lost => Command::Stop,
            });
        }
    }
    room.leave().finish();
    Ok(())
}

/// One packet.
pub fn osc(bytes: &[u8]) -> Verdict {
    perform(&decode(bytes).ok_or("this is not OSC")?)
}

/// Messages as lines of an address and its arguments, since few mutations of a packet keep its
/// alignment and reach the addresses behind it.
pub fn address(bytes: &[u8]) -> Verdict {
    let argument = |word: &str| match (word.parse(), word.parse(), word.parse()) {
        (Ok(whole), ..) => OscType::Int(whole),
        (_, Ok(long), _) => OscType::Long(long),
        (.., Ok(number)) => OscType::Float(number),
        _ => word.parse().map_or(OscType::String(word.replace('~', " ")), OscType::Bool),
    };
    let mut messages = Vec::new();
    for line in str::from_utf8(bytes)?.lines() {
        let mut words = line.split(' ');
        let addr = words.next().unwrap_or_default().to_owned();
        let packet = OscPacket::Message(OscMessage { addr, args: words.map(argument).collect() });
        messages.extend(decode(&rosc::encoder::encode(&packet)?).unwrap_or_default());
    }
    perform(&messages)
}

fn perform(messages: &[OscMessage]) -> Verdict {
    let (mut stage, mut verdict) = (Stage::new(&small_piece()), Ok(()));
    for message in messages {
        let requests = interpret(message, &stage.sequencer.snapshot()).unwrap_or_else(|refusal| {
            fit_to_show(&refusal.to_string());
            verdict = Err(refusal.into());
            Vec::new()
        });
        for request in requests {
            if let Request::Command(Command::Set(key, _) | Command::Turn(key, _)) = &request {
                assert!(key.param().remote, "{key}");
            }
            stage.ask(request);
        }
        stage.play(BEAT / 2);
    }
    stage.finish();
    verdict
}
