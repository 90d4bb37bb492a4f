//! NaN, infinite, negative and huge numbers, wherever they can be typed or sent.

use lifesynth::unstable::control::perform::osc::{OscSettings, interpret};
use lifesynth::unstable::control::perform::{Device, Setup};
use lifesynth::unstable::files::studio::{AudioSettings, Studio};
use lifesynth::unstable::files::take::Take;
use lifesynth::unstable::midi::Destination;
use lifesynth::unstable::piece::{Kind, MasterSound, Param, Settings, TrackRoute, TrackSound};
use lifesynth::unstable::view::{WallSettings, WindowSettings};
use lifesynth::{Command, Piece, RenderOptions, Sequencer, Tick, render};
use rosc::{OscMessage, OscType};

use crate::support::Desk;

/// Keys whose text means whatever a user likes. `nan` and `inf` are forms, too.
const FREE_TEXT: [&str; 9] = [
    "dice",
    "about",
    "name",
    "destination",
    "form",
    "port",
    "audio.device",
    "wall.address",
    "target",
];

/// Numbers that a parameter must refuse.
fn wild(param: &Param) -> Vec<f64> {
    let always = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 1e300, -1e300];
    match param.kind {
        Kind::Number { min, max, .. } => [&always[..], &[min - 0.001, max + 0.001]].concat(),
        Kind::Whole { min, max } => [&always[..], &[min - 1.0, max + 1.0, min + 0.5]].concat(),
        _ if FREE_TEXT.contains(&param.key) => Vec::new(),
        _ => [&always[..], &[-1.0]].concat(),
    }
}

/// As TOML, and but for NaN and the infinities JSON, writes it.
fn written(number: f64) -> String {
    format!("{number:?}").to_lowercase()
}

/// The `refusal` must be of the value, and not of the way in which the test gave it.
fn assert_refused(param: &Param, number: f64, refusal: Option<impl ToString>) {
    let refusal = refusal.map(|it| it.to_string());
    let is_apt = |it: &String| it.contains(&format!("{}: ", param.key)) && !it.contains("twice");
    assert!(refusal.as_ref().is_some_and(is_apt), "{} = {number}: {refusal:?}", param.key);
}

#[test]
fn every_parameter_refuses_them_from_a_preset_the_library_and_osc() {
    let lists = "[[place]]\npattern = 'block'\n[[modulate]]\ntarget = 'space'\n[[theme]]\n";
    let mut piece = Piece::from_toml(lists).unwrap();
    let mut sequencer = Sequencer::new(&piece);
    assert_eq!(piece.keys().len(), Piece::reference().len());
    for key in piece.keys() {
        let (name, param) = (key.to_string(), key.param());
        for number in wild(param) {
            let table = key.section().list().map(|list| format!("[[{list}]]\n"));
            let text = format!("{}{} = {}", table.unwrap_or_default(), param.key, written(number));
            assert_refused(param, number, Piece::from_toml(&text).err());
            assert_refused(param, number, piece.set(&name, number).err());
            assert_refused(param, number, piece.set(&name, written(number)).err());
            assert_refused(param, number, sequencer.apply(Command::Set(key, number.into())).err());

            let addr = format!("/set/{}", name.replace('.', "/"));
            let message = OscMessage { addr, args: vec![OscType::Double(number)] };
            // What OSC lets through, the sequencer has refused above.
            let is_numeric = matches!(param.kind, Kind::Number { .. } | Kind::Whole { .. });
            assert!(interpret(&message, &sequencer.snapshot()).is_err() || !is_numeric, "{name}");
        }
    }
    assert_eq!(piece, Piece::from_toml(lists).unwrap());
}

#[test]
fn every_other_osc_address_refuses_them() {
    let snapshot = Sequencer::new(&Piece::preset("plain").unwrap()).snapshot();
    let counts = [("/cell", 3), ("/play", 3), ("/plant", 2), ("/chord", 2), ("/knob/bpm", 1)];
    let single = ["/scene", "/store-scene", "/mute", "/mute/1", "/clear"].map(|it| (it, 1));
    for (addr, count) in counts.into_iter().chain(single) {
        let ask = |args| interpret(&OscMessage { addr: addr.to_owned(), args }, &snapshot);
        assert!(ask(vec![OscType::Int(1); count]).is_ok(), "{addr}");
        for place in 0..count {
            for number in [f32::NAN, f32::INFINITY, -1.0, 1e30] {
                let mut args = vec![OscType::Int(1); count];
                args[place] = OscType::Float(number);
                assert!(ask(args).is_err(), "{addr}: {number} at {place}");
            }
        }
    }
}

#[test]
fn a_take_refuses_them() {
    let desk = Desk::new();
    let refusal = |line: String| {
        desk.write("a.take", format!("{{\"lifesynth-take\":1}}\n{line}\n"));
        Take::open(&desk.path("a.take")).err()
    };
    let settings = [
        ("master", MasterSound::PARAMS),
        ("sound", TrackSound::PARAMS),
        ("route", TrackRoute::PARAMS),
    ];
    for (event, params) in settings {
        for (param, number) in
            params.iter().flat_map(|it| wild(it).into_iter().map(move |n| (it, n)))
        {
            let value = if number.is_finite() { written(number) } else { format!("\"{number}\"") };
            let set = format!(r#""set":{{"{}":{value}}}"#, param.key);
            assert_refused(
                param,
                number,
                refusal(format!(r#"{{"tick":0,"event":"{event}","track":1,{set}}}"#)),
            );
        }
    }
    for line in [
        r#"{"tick":1,"event":"note","id":1,"track":1,"pitch":1,"velocity":1,"pan":1,"cell":[1,1],"voice":"pad"}"#,
        r#"{"tick":1,"event":"tempo","bpm":1}"#,
        r#"{"tick":1,"event":"beat","bar":1,"beat":1}"#,
        r#"{"tick":1,"event":"play","place":1}"#,
        r#"{"tick":1,"event":"signal","source":"wave","value":1}"#,
    ] {
        assert!(refusal(line.to_owned()).is_none(), "{line}");
        for (at, _) in line.match_indices('1') {
            for number in ["NaN", "1e999", "-2", "1e30"] {
                let line = format!("{}{number}{}", &line[..at], &line[at + 1..]);
                assert!(refusal(line.clone()).is_some(), "{line}");
            }
        }
    }
}

#[test]
fn studio_and_controller_files_refuse_them() {
    let read = |text: &str| -> Result<Setup, String> {
        let studio = Studio::from_text(text).map_err(|error| error.to_string())?;
        studio.read_with(Setup::read).map_err(|error| error.to_string())
    };
    for (table, params) in [
        ("", AudioSettings::PARAMS),
        ("", WindowSettings::PARAMS),
        ("", WallSettings::PARAMS),
        ("[osc]", OscSettings::PARAMS),
        ("[[destination]]", Destination::PARAMS),
        ("[[keyboard]]", read("[[keyboard]]").unwrap().zones[0].params()),
    ] {
        for param in params {
            for number in wild(param) {
                let text = format!("{table}\n{} = {}", param.key, written(number));
                assert_refused(param, number, read(&text).err());
            }
        }
    }
    assert!(read("wall.size = '257x1'").unwrap_err().contains("limit of 256x256"));

    let mapping = "[[map]]\ncontrol = 'cc 1'\ntarget = 'bpm'\n";
    let grid = ["columns", "rows", "first", "row-step", "channel"].map(|key| format!("grid.{key}"));
    let traits = ["version", "rate", "colours.off", "colours.tracks"].map(str::to_owned);
    for (number, is_fine) in
        [("1", true), ("nan", false), ("inf", false), ("-99", false), ("1e30", false)]
    {
        for key in ["channel", "from", "to", "curve"] {
            assert_eq!(
                read(&format!("{mapping}{key} = {number}")).is_ok(),
                is_fine,
                "{key} = {number}"
            );
        }
        for key in grid.iter().chain(&traits) {
            let number = if is_fine && key == "rate" { "100" } else { number };
            let device = Device::from_toml(&format!("name = 'pads'\n{key} = {number}"));
            assert_eq!(device.is_ok(), is_fine, "{key} = {number}");
        }
    }
}

#[test]
fn every_option_that_takes_a_number_refuses_them() {
    let desk = Desk::new();
    let is_numeric = |value: &str| {
        !["NAME", "FILE", "HOST", "TARGET", "KEY", "|"].iter().any(|word| value.contains(word))
            && value != "<PORT>"
    };
    let mut count = 0;
    for call in [
        "play --no-window --no-audio --set length=0.1s",
        "render --set length=1 -o a.png",
        "find --set length=1",
        "show",
        "evolve glider",
        "identify glider",
        "test-note",
    ] {
        let help = desk.output(&format!("{} --help", call.split(' ').next().unwrap()));
        let words: Vec<&str> = help.split_whitespace().collect();
        for pair in words.windows(2) {
            if !(pair[0].starts_with("--") && pair[1].starts_with('<') && is_numeric(pair[1])) {
                continue;
            }
            for number in ["nan", "inf", "-1", "1e30", "99999999999999999999999"] {
                let output = desk.run(&format!("{call} {}={number}", pair[0]));
                let message = String::from_utf8_lossy(&output.stderr);
                let is_refused = output.status.code() == Some(2) && message.contains(number);
                assert!(is_refused, "{call} {}={number}: {message}", pair[0]);
            }
            count += 1;
        }
    }
    assert!(count >= 40, "{count}");
    assert_eq!(desk.files(), [""; 0]);
}

#[test]
fn the_rest_of_the_library_refuses_them() {
    let (desk, piece) = (Desk::new(), Piece::preset("plain").unwrap());
    for (sample_rate, from_bar) in [(0, 1), (u32::MAX, 1), (48_000, 0), (48_000, u64::MAX)] {
        let mut options = RenderOptions::default();
        (options.sample_rate, options.from_bar) = (sample_rate, from_bar);
        assert!(render(&piece, desk.path("a.wav"), &options).is_err(), "{options:?}");
    }
    let cell = Command::SetCell { x: u32::MAX, y: 0, alive: true };
    for command in [cell, Command::Locate(Tick(u64::MAX))] {
        assert!(Sequencer::new(&piece).apply(command).is_err());
    }
}
