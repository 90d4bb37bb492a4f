//! What lasts only while a button or key is held.

use lifesynth::{Command, Tick};

use crate::desk::{Desk, asking};
use crate::mappings::learn;

const RHYTHM: &str = "track.1.rhythm";
const ROLLS: &str = "map = [
    { control = 'note 36', target = 'set track.1.rhythm x.xx', mode = 'momentary' },
    { control = 'note 37', target = 'set track.sine.rhythm XxXx', mode = 'momentary' },
    { control = 'cc 64', target = 'set scale Dorian', mode = 'momentary' },
]";

#[test]
fn momentary_buttons_set_any_value_and_give_the_earlier_one_back_in_any_order() {
    let mut desk = Desk::new(ROLLS, "pads");
    desk.set(RHYTHM, "3 in 8");
    for (key, velocity, rhythm) in [
        (36, 99, "x.xx"),
        (37, 99, "XxXx"),
        (37, 0, "x.xx"),
        (37, 99, "XxXx"),
        (36, 0, "XxXx"),
        (37, 0, "3 in 8"),
        (37, 0, "3 in 8"),
        (36, 99, "x.xx"),
    ] {
        desk.send(&[&[0x90, key, velocity]]);
        assert_eq!(desk.get(RHYTHM), rhythm);
    }
    desk.controllers.disconnect(0, &mut desk.reply);
    desk.wait(1);
    assert_eq!(desk.get(RHYTHM), "3 in 8");
}

#[test]
fn a_value_that_was_changed_meanwhile_stays_and_one_that_never_came_is_called_off() {
    let mut desk = Desk::new(ROLLS, "pads");
    let scale = desk.get("scale");
    desk.send(&[&[0x90, 36, 99]]);
    desk.set(RHYTHM, "x...");
    desk.send(&[&[0x80, 36, 0]]);
    assert_eq!(desk.get(RHYTHM), "x...");

    desk.sequencer.apply(Command::Start).unwrap();
    desk.sequencer.advance_to(Tick(500), &mut Vec::new());
    desk.turn(64, &[70, 100, 127]);
    assert_eq!(desk.sequencer.snapshot().pending.len(), 1);
    desk.turn(64, &[80, 0]);
    assert_eq!((desk.sequencer.snapshot().pending, desk.get("scale")), (vec![], scale));
}

#[test]
fn a_momentary_button_that_is_learnt_again_stays_momentary() {
    let mut desk = Desk::new(ROLLS, "pads");
    let studio =
        learn(&mut desk, ROLLS, "set track.1.rhythm x.xx", &[&[0x90, 50, 99], &[0x80, 50, 0]]);
    for mut desk in [Desk::new(&studio, "pads"), desk] {
        desk.set(RHYTHM, "x...");
        let rhythms =
            [99, 0].map(|velocity| (desk.send(&[&[0x90, 50, velocity]]), desk.get(RHYTHM)).1);
        assert_eq!(rhythms, ["x.xx", "x..."]);
    }
}

#[test]
fn momentary_transposition_returns_to_the_key_that_is_still_held_and_then_home() {
    let mut desk = Desk::new("[keyboard]\nmode = 'transpose'\nmomentary = true", "keys");
    desk.set("transpose", 1.0);
    for (key, velocity, by) in
        [(65, 99, "5"), (67, 99, "7"), (67, 0, "5"), (65, 99, "5"), (65, 0, "1")]
    {
        desk.send(&[&[0x90, key, velocity]]);
        assert_eq!(desk.get("transpose"), by);
    }
}

#[test]
fn transposition_in_key_goes_by_the_nearest_step_of_the_scale() {
    let mut desk = Desk::new("[keyboard]\nmode = 'transpose'\nin-key = true", "keys");
    for (scale, keys, steps) in [
        ("minor", [62, 64, 67, 71, 72, 59], ["1", "2", "4", "6", "7", "-1"]),
        ("minor pentatonic", [63, 65, 67, 72, 48, 127], ["1", "2", "3", "5", "-5", "10"]),
    ] {
        desk.set("scale", scale);
        let reached =
            keys.map(|key| (desk.send(&[&[0x90, key, 99]]), desk.get("transpose-steps")).1);
        assert_eq!(reached, steps, "{scale}");
    }
    assert_eq!(desk.get("transpose"), "0");
}

#[test]
fn fill_and_temp_last_while_a_button_is_held_and_end_with_its_cable() {
    let (fill, temp) = (|is_on| Command::Fill(Some(is_on)), Command::Temp);
    let mut desk = Desk::new(
        "map = [{ control = 'note 36', target = 'fill' }, { control = 'cc 9', target = 'temp' },
                { control = 'program 1', target = 'fill' },
                { control = 'note 37', target = 'temp', mode = 'toggle' }]",
        "pads",
    );
    let asked = desk.send(&[&[0x90, 36, 9], &[0x80, 36, 0], &[0xC0, 0], &[0xB0, 9, 127]]);
    assert_eq!(asked, asking([fill(true), fill(false), Command::Fill(None), temp(true)]));
    desk.controllers.disconnect(0, &mut desk.reply);
    assert_eq!(desk.wait(1), asking([temp(false)]));
    desk.controllers.connect(0, "pads", None);
    assert_eq!(desk.send(&[&[0x90, 37, 9], &[0x80, 37, 0]]), asking([Command::ToggleTemp]));
}

#[test]
fn a_button_that_is_released_under_temp_does_not_come_back_with_the_rest() {
    let mut desk = Desk::new(ROLLS, "pads");
    desk.set(RHYTHM, "x...");
    desk.send(&[&[0x90, 36, 99]]);
    desk.sequencer.apply(Command::Temp(true)).unwrap();
    desk.send(&[&[0x80, 36, 0]]);
    desk.sequencer.apply(Command::Temp(false)).unwrap();
    assert_eq!(desk.get(RHYTHM), "x...");
}

#[test]
fn fill_is_the_action_for_a_button_and_the_parameter_for_a_knob() {
    let mut desk = Desk::new("", "pads");
    let studio = learn(&mut desk, "", "fill", &[&[0xB0, 1, 20], &[0xB0, 1, 21]]);
    let studio = learn(&mut desk, &studio, "fill", &[&[0xB0, 2, 127], &[0xB0, 2, 0]]);
    for mut desk in [Desk::new(&studio, "pads"), desk] {
        assert_eq!(desk.send(&[&[0xB0, 2, 127]]), asking([Command::Fill(Some(true))]));
        desk.turn(1, &[0, 127]);
        assert_eq!(desk.get("fill"), "1");
    }
    let mut desk = Desk::new("map = [{ control = 'note 36', target = 'fill', to = 0.5 }]", "pads");
    desk.send(&[&[0x90, 36, 99]]);
    assert_eq!(desk.get("fill"), "0.5");
}
