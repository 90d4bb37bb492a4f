//! Chords, splits and the sustain pedal.

use lifesynth::Command;

use crate::desk::{Desk, asking};

fn chord(keys: &[u8]) -> Command {
    Command::HoldChord(keys.to_vec())
}

#[test]
fn keys_within_fifty_milliseconds_are_one_chord_which_stays() {
    let mut desk = Desk::new("", "keys");
    assert_eq!(
        [desk.send(&[&[0x90, 64, 90]]), desk.wait(30), desk.send(&[&[0x90, 57, 90]])].concat(),
        []
    );
    assert_eq!(desk.send(&[&[0x90, 60, 90]]), asking([chord(&[57, 60, 64])]));
    desk.wait(80);
    let late = [desk.send(&[&[0x90, 67, 90]]), desk.wait(500)].concat();
    assert_eq!(late, asking([chord(&[57, 60, 64, 67])]));
    for key in [57, 60, 64, 67] {
        assert_eq!([desk.send(&[&[0x80, key, 0]]), desk.wait(100)].concat(), []);
    }
    assert_eq!(desk.sequencer.snapshot().chord, "Am7");

    assert_eq!([desk.send(&[&[0x90, 50, 90], &[0x90, 50, 0]]), desk.wait(47)].concat(), []);
    assert_eq!(desk.wait(1), asking([chord(&[50])]));
}

#[test]
fn a_legato_change_leaves_the_old_chord_behind() {
    let mut desk = Desk::new("", "keys");
    desk.send(&[&[0x90, 60, 90], &[0x90, 64, 90], &[0x90, 67, 90]]);
    desk.wait(1000);
    desk.send(&[&[0x90, 62, 90], &[0x90, 65, 90], &[0x90, 69, 90]]);
    desk.wait(60);
    let asked = desk.send(&[&[0x80, 60, 0], &[0x80, 64, 0], &[0x80, 67, 0]]);
    assert_eq!(asked.last(), asking([chord(&[62, 65, 69])]).last());
}

#[test]
fn zones_split_by_key_and_channel() {
    let mut desk = Desk::new(
        "[[keyboard]]\nkeys = 'C1-B2'\nmode = 'transpose'\ncentre = 'C2'
         [[keyboard]]\nchannel = 2\nmode = 'glider'\ntrack = 3
         [[keyboard]]\nchannel = 10\nmode = 'off'",
        "keys",
    );
    desk.send(&[&[0x90, 31, 90]]);
    assert_eq!(desk.get("transpose"), "-5");
    let planted = [desk.send(&[&[0x91, 72, 90], &[0x99, 72, 90]]), desk.wait(100)].concat();
    assert_eq!(planted, asking([Command::Plant { track: 2, key: 72, glider: true }]));
    assert_eq!([desk.send(&[&[0x90, 72, 90]]), desk.wait(100)].concat(), asking([chord(&[72])]));
}

#[test]
fn played_notes_end_with_the_pedal_or_the_cable() {
    let play = |key, velocity| Command::Play { track: 0, key, velocity };
    let mut desk = Desk::new("[keyboard]\nmode = 'play'", "keys");
    let asked = desk.send(&[&[0xB0, 64, 127], &[0x90, 60, 90], &[0x80, 60, 0], &[0x90, 62, 70]]);
    assert_eq!(asked, asking([play(60, 90), play(62, 70)]));
    assert_eq!(desk.send(&[&[0xB0, 64, 0]]), asking([play(60, 0)]));
    assert_eq!(desk.send(&[&[0xB0, 123, 0], &[0x90, 64, 1]]), asking([play(62, 0), play(64, 1)]));
    desk.controllers.disconnect(0, &mut desk.reply);
    assert_eq!(desk.wait(1), asking([play(64, 0)]));
}

#[test]
fn a_pedal_that_is_learnt_while_it_is_down_still_lets_its_notes_go() {
    let mut desk = Desk::new("[keyboard]\nmode = 'play'", "keys");
    desk.send(&[&[0xB0, 64, 127], &[0x90, 60, 90], &[0x80, 60, 0]]);
    desk.controllers.learn(["space".parse().unwrap()], &mut desk.reply);
    let asked = desk.send(&[&[0xB0, 64, 90], &[0xB0, 64, 40], &[0xB0, 64, 0]]);
    assert_eq!(asked, asking([Command::Play { track: 0, key: 60, velocity: 0 }]));
}
