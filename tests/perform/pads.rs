//! Simulated pad grids and fader boxes.

use std::collections::BTreeSet;

use lifesynth::unstable::control::perform::Device;
use lifesynth::unstable::midi::Message;
use lifesynth::unstable::protocol::Request;
use lifesynth::{Command, Piece, Tick};

use crate::desk::{Desk, asking, device_on};

pub const MINI: &str = "Launchpad Mini MK3:Launchpad Mini MK3 LPMiniMK3 MI";

fn lights(desk: &mut Desk) -> Vec<[u8; 3]> {
    desk.controllers.lights(0, desk.now, &desk.sequencer.snapshot())
}

pub fn all_lights(desk: &mut Desk) -> Vec<[u8; 3]> {
    (0..10).flat_map(|_| lights(desk)).collect()
}

pub fn tap(desk: &mut Desk, status: u8, number: u8) -> Vec<Request> {
    desk.send(&[&[status, number, 127], &[status, number, 0]])
}

#[test]
fn devices_are_known_by_their_ports_on_each_system() {
    for (name, ports) in [
        (
            "Launchpad Mini MK3",
            &[MINI, "MIDIIN2 (2- LPMiniMK3 MIDI)", "Launchpad Mini MK3 MIDI 2"][..],
        ),
        ("Launchpad X", &["Launchpad X LPX MIDI Out", "MIDIOUT2 (LPX MIDI)"]),
        ("Launchpad Pro MK3", &["Launchpad Pro MK3 LPProMK3 MIDI", "LPProMK3 MIDI"]),
        ("Launchpad MK2", &["Launchpad MK2:Launchpad MK2 MIDI 1"]),
        ("Launchpad S", &["Launchpad S", "Launchpad Mini 4"]),
        ("APC mini", &["APC MINI:APC MINI MIDI 1"]),
        ("APC mini mk2", &["APC mini mk2", "APC mini mk2:APC mini mk2 APC mini mk2 Contr"]),
        ("nanoKONTROL2", &["nanoKONTROL2 SLIDER/KNOB", "nanoKONTROL2:nanoKONTROL2 _ CTRL"]),
        (
            "",
            &[
                "LPX MIDI",
                "LPMiniMK3 MIDI",
                "Launchpad Mini MK3 LPMiniMK3 DA",
                "Launchpad X LPX DAW In",
            ],
        ),
        (
            "",
            &["MIDIIN3 (LPProMK3 MIDI)", "APC mini mk2 Notes", "MIDIIN2 (APC mini mk2)", "Keystep"],
        ),
    ] {
        for port in ports {
            assert_eq!(device_on(port).as_ref().map_or("", Device::name), name, "{port}");
        }
    }
    let outputs = ["synth", "Launchpad MK2", "Launchpad MK2 #2"].map(String::from).to_vec();
    let second = device_on("Launchpad MK2").unwrap().output_for("Launchpad MK2 #2", outputs);
    assert_eq!(second.unwrap(), "Launchpad MK2 #2");
}

#[test]
fn each_grid_edits_and_lights_its_corners_and_plays_no_chords() {
    for (port, bottom_left, top_right, status, cell) in [
        (MINI, 11, 88, 0x90, 2),
        ("Launchpad X LPX MIDI In", 11, 88, 0x90, 2),
        ("LPProMK3 MIDI", 11, 88, 0x90, 2),
        ("Launchpad MK2", 11, 88, 0x90, 2),
        ("Launchpad S", 112, 7, 0x90, 60),
        ("APC MINI", 0, 63, 0x90, 1),
        ("APC mini mk2", 0, 63, 0x96, 2),
    ] {
        let mut desk = Desk::new("", port);
        all_lights(&mut desk);
        let asked = [tap(&mut desk, 0x90, top_right), desk.wait(100)].concat();
        assert_eq!(asked, asking([Command::SetCell { x: 7, y: 8, alive: true }]), "{port}");
        assert_eq!(all_lights(&mut desk), [[status, top_right, cell]], "{port}");
        for alive in [true, false] {
            let asked = tap(&mut desk, 0x90, bottom_left);
            assert_eq!(asked, asking([Command::SetCell { x: 0, y: 15, alive }]), "{port}");
        }
    }
}

#[test]
fn a_slow_device_gets_every_light_once_within_its_rate() {
    let mut desk = Desk::new("", "Launchpad S");
    let updates: Vec<_> = (0..30).map(|_| lights(&mut desk)).collect();
    assert!(updates.iter().all(|update| update.len() * 30 <= 400));
    let lamps: BTreeSet<_> = updates.concat().iter().map(|it| (it[0], it[1])).collect();
    assert_eq!((lamps.len(), updates.concat().len()), (80, 80));
    assert_eq!(device_on("Launchpad S").unwrap().farewell(), [[0xB0, 0, 0]]);
    let dark = device_on("APC MINI").unwrap().farewell();
    assert!(dark.len() == 81 && dark.iter().all(|message| message[2] == 0));
}

#[test]
fn the_playhead_moves_and_arrows_page_within_the_board() {
    let mut desk = Desk::new("", MINI);
    tap(&mut desk, 0x90, 12);
    tap(&mut desk, 0xB0, 96);
    all_lights(&mut desk);
    desk.sequencer.advance_to(Tick(970), &mut Vec::new());
    let changed = all_lights(&mut desk);
    assert_eq!(changed.len(), 16);
    assert!([[0x90, 11, 0], [0x90, 12, 3], [0x90, 22, 11]].iter().all(|it| changed.contains(it)));

    for arrow in [91, 91, 94, 94] {
        tap(&mut desk, 0xB0, arrow);
    }
    assert_eq!(tap(&mut desk, 0x90, 88), asking([Command::SetCell { x: 15, y: 0, alive: true }]));
}

#[test]
fn long_presses_store_scenes_and_clear() {
    let mut desk = Desk::new("", MINI);
    let hold = |desk: &mut Desk, status, number| {
        [desk.send(&[&[status, number, 127]]), desk.wait(800), desk.send(&[&[status, number, 0]])]
            .concat()
    };
    assert_eq!(hold(&mut desk, 0xB0, 79), asking([Command::StoreScene(2)]));
    assert!(all_lights(&mut desk).contains(&[0xB0, 79, 21]));
    assert_eq!(tap(&mut desk, 0xB0, 79), asking([Command::RecallScene(2)]));

    tap(&mut desk, 0xB0, 95);
    assert_eq!([tap(&mut desk, 0x90, 18), desk.wait(2000)].concat(), []);
    assert_eq!(hold(&mut desk, 0x90, 18), asking([Command::Clear]));
    assert_eq!(tap(&mut desk, 0x90, 17), [Request::Save]);
}

#[test]
fn what_waits_blinks_until_it_is_done() {
    // Mute, stamp, shift, rotate, mirror, step, next rule, reseed, restart and loop; then a scene.
    let pads = [81, 51, 41, 45, 46, 47, 32, 38, 13, 15].map(|pad| (0x90, pad));
    for (status, number) in pads.into_iter().chain([(0xB0, 89)]) {
        let mut desk = Desk::new("", MINI);
        desk.sequencer.apply(Command::StoreScene(1)).unwrap();
        desk.sequencer.apply(Command::Start).unwrap();
        desk.sequencer.advance_to(Tick(500), &mut Vec::new());
        tap(&mut desk, 0xB0, 95);
        tap(&mut desk, status, number);
        let changes = |desk: &mut Desk| {
            let updates = (0..6).flat_map(|_| [desk.wait(140)].map(|_| all_lights(desk)).concat());
            updates.filter(|light| light[..2] == [status, number]).count()
        };
        assert_eq!(changes(&mut desk), 6, "{number}");
        desk.sequencer.advance_to(Tick(4000), &mut Vec::new());
        assert!(changes(&mut desk) <= 1, "{number}");
    }
}

#[test]
fn of_the_pads_that_stamp_only_the_one_that_waits_blinks() {
    let mut desk = Desk::new("", MINI);
    desk.sequencer.apply(Command::Start).unwrap();
    desk.sequencer.advance_to(Tick(500), &mut Vec::new());
    tap(&mut desk, 0xB0, 95);
    all_lights(&mut desk);
    tap(&mut desk, 0x90, 51);
    let changed: Vec<_> = all_lights(&mut desk).iter().map(|light| light[1]).collect();
    assert_eq!(changed, [51]);
}

#[test]
fn the_nanokontrol_has_tracks_and_macros_and_yields_to_a_mapping() {
    let mut desk = Desk::new("map = [{ control = 'cc 16', target = 'nothing' }]", "nanoKONTROL2");
    [0, 16, 23].into_iter().for_each(|controller| desk.turn(controller, &[0, 127]));
    assert_eq!(["track.1.level", "density", "force"].map(|it| desk.get(it)), ["6", "0.5", "1"]);
    tap(&mut desk, 0xB0, 48);
    assert!(desk.get("track.1.mute") == "true" && all_lights(&mut desk).contains(&[0xB0, 48, 127]));
    assert_eq!(
        [tap(&mut desk, 0xB0, 49), desk.send(&[&[0xB0, 1, 0], &[0xB0, 1, 127]])].concat(),
        []
    );
}

#[test]
fn a_wrong_device_file_says_why() {
    for (text, advice) in [
        ("prots = ['x']", "line 2: unknown key `prots`; did you mean `ports`"),
        ("enter = 'F0 80 F7'", "one MIDI message in hex"),
        ("ports = ['']", "text in quotes"),
        ("grid = { columns = 8, rows = 8, first = 100 }", "a note of its own"),
        ("grid = { columns = 8, rows = 2, row-step = 4 }", "a note of its own"),
        ("[buttons]\n'cc 1' = 'undoo'", "did you mean `undo`"),
        ("colours.tracks = []", "a list of colours"),
        ("version = 2", "newer lifesynth"),
    ] {
        let error = Device::from_toml(&format!("name = 'x'\n{text}")).unwrap_err().to_string();
        assert!(error.contains(advice), "{error}");
    }
}

#[test]
fn the_step_page_edits_and_shows_the_selected_tracks_rhythm() {
    let mut desk = Desk::new("", MINI);
    let piece = Piece::from_toml(&"[[track]]\nrhythm = 'x...'\n".repeat(10)).unwrap();
    desk.sequencer.apply(Command::Load(piece.into())).unwrap();
    for (status, number) in [(0xB0, 95), (0xB0, 94), (0x90, 82), (0x90, 52), (0x90, 51), (0x90, 55)]
    {
        tap(&mut desk, status, number);
    }
    assert_eq!([desk.get("track.1.rhythm"), desk.get("track.2.rhythm")], ["x...", "Xx.."]);
    let lit = all_lights(&mut desk);
    let wanted = [(82, 3), (51, 5), (52, 21), (53, 1), (55, 0)];
    assert!(wanted.iter().all(|(pad, colour)| lit.contains(&[0x90, *pad, *colour])), "{lit:?}");
    for (pad, rhythm) in [(14, "Xx.. ."), (18, ".Xx. ."), (16, "3 in 5")] {
        tap(&mut desk, 0x90, pad);
        assert_eq!(desk.get("track.2.rhythm"), rhythm);
    }

    // Two fingers at once, on the tenth track.
    tap(&mut desk, 0x90, 82);
    let snapshot = desk.sequencer.snapshot();
    for key in [53, 54] {
        let press = Message::NoteOn { channel: 0, key, velocity: 127 };
        desk.controllers.receive(0, press, desk.now, &snapshot, &mut desk.reply);
    }
    desk.send(&[&[0x80, 53, 0], &[0x80, 54, 0]]);
    assert_eq!(desk.get("track.10.rhythm"), "x.xx");
    desk.sequencer.apply(Command::Start).unwrap();
    desk.sequencer.advance_to(desk.sequencer.now() + 970, &mut Vec::new());
    assert!(all_lights(&mut desk).contains(&[0x90, 52, 3]), "the step that plays");

    tap(&mut desk, 0xB0, 93);
    assert_eq!(tap(&mut desk, 0x90, 17), [Request::Save], "back on the controls");
}

#[test]
fn pads_hold_a_track_and_keep_fill_and_temp_until_they_are_let_go_or_unplugged() {
    let mut desk = Desk::new("", "LPProMK3 MIDI");
    tap(&mut desk, 0xB0, 97);
    tap(&mut desk, 0x90, 61);
    assert!(desk.get("track.1.hold") == "true" && all_lights(&mut desk).contains(&[0x90, 61, 21]));
    // The page is left while the pad is down.
    let asked = desk.send(&[&[0x90, 11, 127], &[0xB0, 97, 127], &[0x90, 11, 0], &[0xB0, 95, 127]]);
    let fill = |is_on| Command::Fill(Some(is_on));
    assert_eq!(asked, asking([fill(true), fill(false), Command::Temp(true)]));
    desk.controllers.disconnect(0, &mut desk.reply);
    assert_eq!(desk.wait(1), asking([Command::Temp(false)]));
}
