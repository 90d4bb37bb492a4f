//! OSC addresses, and packets that are not OSC.

use lifesynth::unstable::control::perform::osc::{Endpoint, decode, interpret};
use lifesynth::unstable::protocol::{Learnable, Request};
use lifesynth::{Command, Piece, Sequencer};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rosc::OscType::{self, Float, Int};
use rosc::{OscBundle, OscMessage, OscPacket};

use crate::desk::asking;

pub fn message(address: &str, args: &[OscType]) -> OscPacket {
    OscPacket::Message(OscMessage { addr: address.to_owned(), args: args.to_vec() })
}

fn ask(address: &str, args: &[OscType]) -> Result<Vec<Request>, String> {
    let snapshot = Sequencer::new(&Piece::preset("plain").unwrap()).snapshot();
    let messages = decode(&rosc::encoder::encode(&message(address, args)).unwrap()).unwrap();
    interpret(&messages[0], &snapshot).map_err(|error| error.to_string())
}

#[test]
fn addresses_become_commands() {
    let key = |text: &str| text.parse().unwrap();
    for (address, args, command) in [
        ("/set/reverb/decay", &[Float(0.3)][..], Command::Set(key("reverb.decay"), 0.3.into())),
        ("/set", &["scale".into(), "dorian".into()], Command::Set(key("scale"), "dorian".into())),
        ("/set/scale/dorian", &[], Command::Set(key("scale"), "dorian".into())),
        ("/set/scale/dorian", &[Float(1.0)], Command::Set(key("scale"), "dorian".into())),
        ("/set/track/1/rate/1/8", &[Int(1)], Command::Set(key("track.1.rate"), "1/8".into())),
        ("/set/bpm/90", &[true.into()], Command::Set(key("bpm"), 90.0.into())),
        (
            "/momentary/bpm/90",
            &[Float(0.0)],
            Command::Momentary { key: key("bpm"), value: 90.0.into(), is_down: false },
        ),
        (
            "/send/sine/cc/74",
            &[Float(1.0)],
            Command::Control { track: 0, control: "cc 74".parse().unwrap(), value: 127 },
        ),
        ("/knob/track/*/pan", &[Float(0.25)], Command::Turn(key("track.1.pan"), 0.25)),
        ("/next/track/1/voice", &[], Command::Nudge(key("track.1.voice"), 1)),
        ("/scene", &[Float(3.0)], Command::RecallScene(3)),
        ("/scene/3", &[Float(1.0)], Command::RecallScene(3)),
        ("/mute/1", &[Int(0)], Command::Set(key("track.1.mute"), false.into())),
        ("/fill", &[Float(1.0)], Command::Fill(Some(true))),
        ("/fill", &[], Command::Fill(None)),
        ("/temp", &[Float(0.0)], Command::Temp(false)),
        ("/hold/1", &[Int(1)], Command::Set(key("track.1.hold"), true.into())),
        ("/loop", &[], Command::ToggleLoop),
        ("/chord", &[Int(57), "C4".into()], Command::HoldChord(vec![57, 60])),
        ("/cell", &[Int(1), Int(1), Int(1)], Command::SetCell { x: 0, y: 15, alive: true }),
        ("/play", &[Int(1), Int(60), Int(0)], Command::Play { track: 0, key: 60, velocity: 0 }),
    ] {
        assert_eq!(ask(address, args), Ok(asking([command])), "{address}");
    }
    assert_eq!(ask("/clear", &[Float(0.0)]), Ok(vec![]), "the release of a button");
    assert_eq!(ask("/set/scale/dorian", &[Float(0.0)]), Ok(vec![]));
    let learnt = ask("/learn/track/1/pan", &[Float(1.0)]);
    assert_eq!(learnt, Ok(vec![Request::Learn(Some(Learnable::Param(key("track.1.pan"))))]));
}

#[test]
fn address_patterns_reach_each_key_or_track_that_they_match() {
    let tracks = ["kick", "bass", "hats"].map(|name| format!("[[track]]\nname = '{name}'\n"));
    let snapshot = Sequencer::new(&Piece::from_toml(&tracks.concat()).unwrap()).snapshot();
    let reached = |address: &str| {
        let message = OscMessage { addr: address.to_owned(), args: vec![Float(1.0)] };
        let key = |request| match request {
            Request::Command(
                Command::Set(key, _) | Command::Turn(key, _) | Command::Nudge(key, _),
            ) => key.to_string(),
            other => format!("{other:?}"),
        };
        let requests = interpret(&message, &snapshot).map_err(|error| error.to_string())?;
        Ok::<_, String>(requests.into_iter().map(key).collect::<Vec<_>>().join(" "))
    };
    for (address, keys) in [
        ("/set/track/[12]/level", "track.1.level track.2.level"),
        ("/knob/track/[!2]/pan", "track.1.pan track.3.pan"),
        ("/knob/track/[2-9]/p?n", "track.2.pan track.3.pan"),
        ("/set/track/{kick,hats}/voice/bell", "track.1.voice track.3.voice"),
        ("/next/track/*s/voice", "track.2.voice track.3.voice"),
        ("/knob/{space,echo}", "space echo"),
        ("/{mute,solo}/[13]", "track.1.mute track.3.mute track.1.solo track.3.solo"),
    ] {
        assert_eq!(reached(address).as_deref(), Ok(keys), "{address}");
    }
    for address in [
        "/set/track/[45]/level",
        "/set/track/[/level",
        "/set/track/[9-1]/pan",
        "/*",
        "/q?it",
        "/knob/track/[bas]/pan",
    ] {
        assert!(reached(address).unwrap_err().contains("matches no"), "{address}");
    }
    assert!(reached("/set/track/?/destination").unwrap_err().contains("over the network"));
    assert!(reached("/momentary/track/1/name/x").unwrap_err().contains("over the network"));
}

#[test]
fn every_parameter_has_an_address_unless_it_is_local() {
    let piece = Piece::preset("plain").unwrap();
    for key in piece.keys() {
        let value = key.param().show(&piece.get(key));
        let answer = ask(&format!("/set/{}", key.to_string().replace('.', "/")), &[value.into()]);
        assert_eq!(answer.is_ok(), key.param().remote, "{key}: {answer:?}");
    }
}

#[test]
fn files_and_wild_numbers_are_refused() {
    let file = || OscType::from(concat!(env!("CARGO_MANIFEST_DIR"), "/presets/plain.toml"));
    for (address, args, reason) in [
        ("/preset", &[file()][..], "unknown preset"),
        ("/stamp", &["glider.rle".into()], "unknown pattern"),
        ("/set/pattern", &["9999o!".into()], "unknown pattern"),
        ("/set/scale", &["just.scl".into()], "scale"),
        ("/set/keymap", &["white.kbm".into()], "keymap"),
        ("/save", &["other.toml".into()], "true or false"),
        ("/save/other.toml", &[], "of the form `save`"),
        ("/learn", &["set track.1.destination x".into()], "over the network"),
        ("/set", &["track.sine.destination".into(), "x".into()], "over the network"),
        ("/set/bpm", &[Float(f32::NAN)], "from 1 to 600"),
        ("/knob/bpm", &[Float(f32::INFINITY)], "from 0 to 1"),
        ("/cell", &[Int(17), Int(1), Int(1)], "a column from 1 to 16"),
        ("/play", &[Int(0), Int(60), Int(1)], "a track from 1 to 16"),
    ] {
        let error = ask(address, args).unwrap_err();
        assert!(error.contains(reason), "{error}");
    }
}

#[test]
fn a_bare_port_is_on_loopback() {
    assert_eq!("9000".parse::<Endpoint>().unwrap().to_string(), "127.0.0.1:9000");
    assert!(["", "65536", "-1", "name:9000"].iter().all(|it| it.parse::<Endpoint>().is_err()));
}

fn bundle(content: Vec<OscPacket>) -> OscPacket {
    OscPacket::Bundle(OscBundle { timetag: (0, 1).into(), content })
}

#[test]
fn bundles_keep_their_order_to_any_depth_that_fits() {
    let deep = (0..190).fold(message("/b", &[]), |inner, _| bundle(vec![inner]));
    let bytes =
        rosc::encoder::encode(&bundle(vec![message("/a", &[]), deep, message("/c", &[])])).unwrap();
    let addresses: Vec<String> = decode(&bytes).unwrap().into_iter().map(|it| it.addr).collect();
    assert_eq!(addresses, ["/a", "/b", "/c"]);
    assert_eq!(decode(&bytes[..bytes.len() - 1]), None);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_damaged_packet_panics(damage in prop::collection::vec((0..112_usize, any::<u8>()), 1..4)) {
        let cell = message("/cell", &[Int(1), Float(2.0), true.into()]);
        let whole = bundle(vec![cell, message("/set/track/1/range", &["C3-C5".into()]), message("/chord", &[Int(3)])]);
        let mut bytes = rosc::encoder::encode(&whole).unwrap();
        let length = bytes.len();
        damage.into_iter().for_each(|(at, byte)| bytes[at % length] = byte);
        let mut sequencer = Sequencer::new(&Piece::preset("plain").unwrap());
        for message in decode(&bytes).unwrap_or_default() {
            for request in interpret(&message, &sequencer.snapshot()).unwrap_or_default() {
                if let Request::Command(command) = request {
                    let _ = sequencer.apply(command);
                }
            }
        }
    }
}
