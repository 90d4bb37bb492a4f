//! Knobs and buttons, MIDI learn, and the table of actions.

use std::time::Duration;

use lifesynth::Command;
use lifesynth::unstable::control::perform::{ACTIONS, NamedAction, Taps, Throttle, name_of};
use lifesynth::unstable::protocol::Request;

use crate::desk::{Desk, asking, setup};

pub fn mapped(keys: &str) -> Desk {
    Desk::new(&format!("map = [{{ {keys} }}]"), "knobs")
}

#[test]
fn a_knob_picks_its_parameter_up_and_lets_go_when_something_else_moves_it() {
    let mut desk = mapped("control = 'cc 7', target = 'density'");
    desk.turn(7, &[0, 20, 40]);
    assert_eq!(desk.get("density"), "0.5");
    let monitor = desk.controllers.take_monitor().unwrap();
    assert_eq!(monitor, "cc 7 = 40 → density (turn up to pick it up) · knobs, channel 1");
    desk.turn(7, &[90, 127]);
    assert_eq!(desk.get("density"), "1");
    desk.wait(1000);
    desk.turn(7, &[126, 0]);
    assert_eq!(desk.get("density"), "0");

    desk.wait(1000);
    desk.set("density", 0.8);
    desk.turn(7, &[1, 2]);
    assert_eq!(desk.get("density"), "0.8");
}

#[test]
fn each_endless_encoding_counts_clicks_and_stops_at_the_ends_of_its_range() {
    for (mode, up_three, down_one) in
        [("twos-complement", 3, 127), ("binary-offset", 67, 63), ("sign-magnitude", 3, 65)]
    {
        let keys = format!("control = 'cc 7', target = 'transpose', mode = '{mode}', to = 7");
        let mut desk = mapped(&keys);
        desk.turn(7, &[up_three, down_one, up_three]);
        assert_eq!(desk.get("transpose"), "5", "{mode}");
        desk.turn(7, &[up_three, up_three, down_one]);
        assert_eq!(desk.get("transpose"), "6", "{mode}");
    }
}

#[test]
fn a_fourteen_bit_knob_is_fine_and_never_steps_back() {
    let mut desk = mapped("control = 'cc14 1', target = 'density', mode = 'jump'");
    let mut last = 1.0;
    desk.send(&[&[0xB0, 1, 127], &[0xB0, 33, 127]]);
    for value in (8000..8500_u16).rev().step_by(37) {
        for bytes in [[0xB0, 1, (value >> 7) as u8], [0xB0, 33, value as u8 & 127]] {
            desk.send(&[&bytes]);
            let now: f64 = desk.get("density").parse().unwrap();
            assert!(now <= last, "{now} after {last}");
            last = now;
        }
        assert!((last - f64::from(value) / 16383.0).abs() < 1e-4);
    }
}

#[test]
fn one_wheel_drives_several_targets_through_ranges_and_curves() {
    let mut desk = Desk::new(
        "map = [{ control = 'bend', target = 'master.filter', from = 1, to = -1 },
                { control = 'bend', target = 'track.*.delay', curve = 0.5 },
                { control = 'pressure', channel = 2, target = 'track.sine.pan' },
                { control = 'pressure 60', port = 'other', target = 'space' }]",
        "keys",
    );
    desk.set("track.1.name", "sine");
    desk.send(&[&[0xE0, 0, 96], &[0xD1, 127], &[0xD0, 0], &[0xA0, 60, 127]]);
    let values = ["master.filter", "track.1.delay", "track.1.pan", "space"].map(|it| desk.get(it));
    assert_eq!(values, ["-0.5001", "0.5626", "1", "0.5"]);
}

#[test]
fn buttons_toggle_or_hold() {
    let (down, up): (&[u8], &[u8]) = (&[0x90, 36, 9], &[0x80, 36, 0]);
    let mut desk = mapped("control = 'note C2', target = 'freeze'");
    desk.send(&[down, up]);
    assert_eq!(desk.get("freeze"), "true");
    desk.send(&[down, up]);
    assert_eq!(desk.get("freeze"), "false");

    let mut desk = mapped("control = 'note 36', target = 'loop', mode = 'momentary'");
    assert_eq!(desk.send(&[down, up]), asking([Command::Loop(true), Command::Loop(false)]));

    let mut desk = mapped("control = 'note 36', target = 'echo', from = 0.4, to = 0.9");
    desk.send(&[down, up]);
    assert_eq!(desk.get("echo"), "0.9");
    desk.send(&[down, up]);
    assert_eq!(desk.get("echo"), "0.4");

    let mut desk = mapped("control = 'cc 9', target = 'step'");
    let never_released = desk.send(&[&[0xB0, 9, 127], &[0xB0, 9, 127], &[0xB0, 9, 0]]);
    assert_eq!(never_released, asking([Command::Step, Command::Step]));
    assert_eq!(desk.send(&[&[0xC0, 2]]), asking([Command::RecallScene(3)]));
}

#[test]
fn a_drum_pad_that_sends_no_note_off_is_pressed_each_time() {
    let mut desk = mapped("control = 'note 36', target = 'step'");
    let asked = desk.send(&[&[0x99, 36, 80], &[0x99, 36, 95]]);
    assert_eq!(asked, asking([Command::Step, Command::Step]));
}

#[test]
fn a_knob_that_was_moved_while_unplugged_does_not_jump() {
    let mut desk = mapped("control = 'cc 7', target = 'density'");
    desk.turn(7, &[0]);
    desk.controllers.disconnect(0, &mut desk.reply);
    desk.controllers.connect(0, "knobs", None);
    desk.turn(7, &[127]);
    assert_eq!(desk.get("density"), "0.5");
}

/// Learns a target from some messages, and gives the studio file after it.
pub fn learn(desk: &mut Desk, studio: &str, target: &str, messages: &[&[u8]]) -> String {
    desk.controllers.learn([target.parse().unwrap()], &mut desk.reply);
    assert_eq!(desk.send(messages), []);
    desk.wait(500);
    let mut document = studio.parse().unwrap();
    desk.reply.learned.pop().unwrap().write(&mut document);
    document.to_string()
}

#[test]
fn learning_tells_the_kinds_of_control_apart() {
    let cc = |values: &[u8]| values.iter().map(|value| vec![0xB3, 9, *value]).collect::<Vec<_>>();
    for (messages, control, mode) in [
        (cc(&[63, 64, 65, 66]), "cc 9", "auto"),
        (cc(&[1, 2, 3, 2]), "cc 9", "auto"),
        (cc(&[1, 1, 2, 127]), "cc 9", "twos-complement"),
        (cc(&[65, 65, 63]), "cc 9", "binary-offset"),
        (cc(&[1, 1, 65, 66]), "cc 9", "sign-magnitude"),
        (cc(&[127, 0]), "cc 9", "momentary"),
        (vec![vec![0xB3, 9, 5], vec![0xB3, 41, 70]], "cc14 9", "auto"),
        (vec![vec![0xE3, 0, 70]], "bend", "auto"),
        (vec![vec![0x93, 60, 1], vec![0x83, 60, 0]], "note 60", "auto"),
    ] {
        let messages: Vec<&[u8]> = messages.iter().map(Vec::as_slice).collect();
        let studio = learn(&mut Desk::new("", "knobs"), "", "space", &messages);
        let read = setup(&studio).unwrap().mappings.remove(0);
        assert_eq!((&*read.control.to_string(), &*read.mode.to_string()), (control, mode));
        assert_eq!((read.port.as_deref(), read.channel), (Some("knobs"), Some(4)));
    }
}

#[test]
fn learning_again_moves_a_mapping_and_keeps_its_range_and_comments() {
    let studio = "# My rig.\n[[map]] # gently\ncontrol = 'cc 1'\ntarget = 'space'\nto = 0.5\n\n[osc]\nout = 9\n";
    let mut desk = Desk::new(studio, "knobs");
    let studio = learn(&mut desk, studio, "space", &[&[0xB0, 2, 9]]);
    let studio = learn(&mut desk, &studio, "bpm", &[&[0xB0, 2, 9]]);
    assert!(
        studio.contains("# My rig.\n[[map]] # gently")
            && setup(&studio).unwrap().osc.send.is_some()
    );
    assert_eq!(desk.reply.notices.last().unwrap(), "cc 2 of knobs now drives space and bpm");

    for mut desk in [Desk::new(&studio, "knobs"), desk] {
        assert_eq!(desk.send(&[&[0xB0, 1, 0], &[0xB0, 1, 127]]), []);
        desk.turn(2, &[0, 127, 0, 127]);
        assert_eq!([desk.get("space"), desk.get("bpm")], ["0.5", "200"]);
        let studio = learn(&mut desk, &studio, "nothing", &[&[0xB0, 2, 9]]);
        assert_eq!(
            (setup(&studio).unwrap().mappings, desk.send(&[&[0xB0, 2, 1]])),
            (vec![], vec![])
        );
    }
}

#[test]
fn a_wrong_mapping_names_its_line_and_what_would_be_right() {
    for (keys, line, advice) in [
        ("control = 'cc 128'\ntarget = 'bpm'", 2, "`cc 0` to `cc 127`"),
        ("control = 'cc 1'\ntarget = 'densty'", 3, "did you mean `density`"),
        ("control = 'cc 1'\ntarget = 'resede'", 3, "did you mean `reseed`"),
        ("control = 'cc 1'\ntarget = 'scene 65'", 3, "a scene from 1 to 64"),
        ("control = 'cc 1'\ntarget = 'set scale dorain'", 3, "did you mean `dorian`"),
        ("control = 'cc 1'\ntarget = 'mute 17'", 3, "a track from 1 to 16"),
        ("control = 'cc 1'\ntarget = 'seed'", 3, "has to be typed"),
        ("control = 'cc 1'\ntarget = 'bpm'\nto = nan", 2, "from 1 to 600"),
        ("control = 'bend'\ntarget = 'bpm'\nmode = 'binary-offset'", 2, "sends a `cc`"),
        ("control = 'cc 1'", 2, "needs a `control` and a `target`"),
        ("controll = 'cc 1'", 2, "did you mean `control`"),
    ] {
        let error = setup(&format!("[[map]]\n{keys}")).unwrap_err();
        assert!(error.line() == Some(line) && error.to_string().contains(advice), "{error}");
    }
}

#[test]
fn every_action_is_in_the_manual_and_is_named_by_its_request() {
    let manual = include_str!("../../docs/controllers.md");
    let plain = ACTIONS.iter().filter(|verb| verb.argument.is_empty()).map(|verb| verb.name);
    for name in plain.chain(["scene 3", "mute 2", "stamp glider", "shift up", "next rule"]) {
        assert_eq!(name_of(&name.parse::<NamedAction>().unwrap().request).unwrap(), name);
    }
    for verb in ACTIONS {
        let is_listed =
            [' ', '`'].iter().any(|end| manual.contains(&format!("`{}{end}", verb.name)));
        assert!(is_listed, "{}", verb.name);
    }
}

#[test]
fn taps_are_averaged_and_a_new_tempo_starts_afresh() {
    let mut taps = Taps::default();
    let tempos =
        [0, 510, 1000, 1020, 1500, 2500, 3500, 9000].map(|it| taps.tap(Duration::from_millis(it)));
    assert_eq!(tempos, [None, None, Some(120.0), None, Some(120.0), None, Some(60.0), None]);
}

#[test]
fn a_flood_of_knobs_is_thinned_to_their_last_values_in_order() {
    let keys = ["density", "space"].map(|key| key.parse().unwrap());
    let (mut throttle, mut sent) = (Throttle::default(), Vec::<Request>::new());
    for count in 0..10_000_u32 {
        let turn = Command::Turn(keys[count as usize % 2], f64::from(count));
        throttle.pass([turn.into()], Duration::from_micros(100) * count, |it| sent.push(it));
    }
    throttle.pass([Command::StoreScene(1).into()], Duration::ZERO, |it| sent.push(it));
    assert!(sent.len() <= 2 * 200 + 3, "{}", sent.len());
    let last =
        [Command::Turn(keys[0], 9998.0), Command::Turn(keys[1], 9999.0), Command::StoreScene(1)];
    assert!(sent.ends_with(&asking(last)));
}
