//! Controllers that send more than one plain message: NRPN, MPE, prefixes and transport.

use lifesynth::unstable::control::perform::{Controllers, NamedAction, Setup};
use lifesynth::{Command, Tick};

use crate::desk::{Desk, asking, setup};
use crate::mappings::{learn, mapped};

fn play(key: u8, velocity: u8) -> Command {
    Command::Play { track: 0, key, velocity }
}

fn mmc(code: u8) -> [u8; 6] {
    [0xF0, 0x7F, 0x7F, 0x06, code, 0xF7]
}

const SELECT: [&[u8]; 2] = [&[0xB0, 0x63, 0], &[0xB0, 0x62, 0x14]];

#[test]
fn an_nrpn_knob_is_learnt_and_turns_its_parameter_alone() {
    let mut desk = Desk::new("", "knobs");
    let turn = [&SELECT[..], &[&[0xB0, 6, 0x28], &[0xB0, 0x26, 0]]].concat();
    let studio = learn(&mut desk, "", "density", &turn);
    assert!(studio.contains("control = \"nrpn 20\""), "{studio}");
    for mut desk in [Desk::new(&studio, "knobs"), desk] {
        desk.send(&[&turn[..], &[&[0xB0, 6, 96], &[0xB0, 0x26, 0]]].concat());
        assert_eq!(desk.get("density"), "0.75");
        // Another NRPN, the bend range, and data for no parameter.
        desk.send(&[&[0xB0, 0x62, 0x15], &[0xB0, 6, 1], &[0xB0, 101, 0], &[0xB0, 100, 0]]);
        desk.send(&[&[0xB0, 6, 2], &[0xB0, 101, 127], &[0xB0, 100, 127], &[0xB0, 6, 3]]);
        assert_eq!(desk.get("density"), "0.75");
    }
}

#[test]
fn nrpn_knobs_of_seven_bits_short_travel_or_clicks_all_work() {
    let mut desk = mapped("control = 'nrpn 0:20', target = 'density', mode = 'jump'");
    desk.send(&[&SELECT[..], &[&[0xB0, 6, 127]]].concat());
    assert_eq!(desk.get("density"), "1");

    let mut desk = mapped("control = 'nrpn 20', target = 'density', mode = 'jump', top = 200");
    desk.send(&[&SELECT[..], &[&[0xB0, 6, 1], &[0xB0, 38, 22]]].concat());
    assert_eq!(desk.get("density"), "0.75");

    let mut desk = mapped("control = 'nrpn 20', target = 'transpose'");
    desk.send(&SELECT);
    desk.send(&[&[0xB0, 96, 0], &[0xB0, 96, 0], &[0xB0, 96, 0], &[0xB0, 97, 0]]);
    assert_eq!(desk.get("transpose"), "2");

    let mut desk = mapped("control = 'cc 6', target = 'density', mode = 'jump'");
    desk.send(&[&SELECT[..], &[&[0xB0, 6, 127]]].concat());
    assert_eq!(desk.get("density"), "1", "a mapping of data entry itself");
}

#[test]
fn learning_passes_over_what_only_prepares_a_message() {
    type Case<'a> = (&'a [&'a [u8]], &'a str, Option<u8>);
    let cases: [Case; 9] = [
        (&[&[0xB0, 0x58, 0x33], &[0x90, 0x24, 0x64]], "note 36", Some(1)),
        (&[&[0xB9, 4, 90], &[0x99, 42, 100]], "note 42", Some(10)),
        (
            &[&[0xE2, 0, 64], &[0xB2, 74, 64], &[0xD2, 0], &[0x92, 50, 99], &[0xE2, 9, 64]],
            "note 50",
            None,
        ),
        (&[&[0xB0, 0, 1], &[0xB0, 32, 2], &[0xC0, 4]], "program 5", Some(1)),
        (&[&[0xB0, 99, 1], &[0xB0, 98, 0], &[0xB0, 6, 0]], "nrpn 128", Some(1)),
        (&[&[0xB0, 101, 0], &[0xB0, 100, 6], &[0xB0, 6, 15], &[0xB0, 21, 5]], "cc 21", Some(1)),
        (&[&[0xB0, 98, 5], &[0xB0, 98, 6]], "cc 98", Some(1)),
        (&[&mmc(4)], "mmc forward", None),
        (&[&[0xFA]], "start", None),
    ];
    for (messages, control, channel) in cases {
        let mut desk = Desk::new("", "pads");
        let studio = learn(&mut desk, "", "step", messages);
        let read = setup(&studio).unwrap().mappings.remove(0);
        assert_eq!((&*read.control.to_string(), read.channel), (control, channel));
    }
    let mut desk = Desk::new("", "pads");
    learn(&mut desk, "", "step", cases[2].0);
    let elsewhere = desk.send(&[&[0xE7, 0, 64], &[0x97, 50, 99], &[0x87, 50, 0]]);
    assert_eq!(elsewhere, asking([Command::Step]), "an MPE pad on its next channel");
}

#[test]
fn the_pedal_outlasts_all_notes_off_but_not_all_sound_off_or_a_reset() {
    for (controller, lets_go) in
        [(123, false), (124, false), (127, false), (120, true), (121, true)]
    {
        let mut desk = Desk::new("[keyboard]\nmode = 'play'", "keys");
        desk.send(&[&[0xB0, 64, 127], &[0x90, 60, 90], &[0x80, 60, 0]]);
        let (first, second) = (desk.send(&[&[0xB0, controller, 0]]), desk.send(&[&[0xB0, 64, 0]]));
        assert_eq!(first.is_empty(), !lets_go, "{controller}");
        assert_eq!([first, second].concat(), asking([play(60, 0)]), "{controller}");
    }
}

#[test]
fn an_mpe_keyboards_pedal_holds_every_channel_but_a_split_keeps_its_own() {
    for manager in [0xB0, 0xBF] {
        let mut desk = Desk::new("[keyboard]\nmode = 'play'", "keys");
        desk.send(&[&[manager, 64, 127], &[0x91, 60, 90], &[0x92, 64, 90]]);
        assert_eq!(
            desk.send(&[&[0x81, 60, 0], &[0x82, 64, 0], &[0x93, 60, 70]]),
            asking([play(60, 70)])
        );
        assert_eq!(desk.send(&[&[manager, 64, 0]]), asking([play(64, 0)]), "C4 is down again");
        assert_eq!(desk.send(&[&[manager, 123, 0]]), asking([play(60, 0)]));
    }
    let mut desk = Desk::new("[keyboard]\nmode = 'play'\nchannel = 2", "keys");
    let asked = desk.send(&[&[0xB0, 64, 127], &[0x91, 60, 90], &[0x81, 60, 0]]);
    assert_eq!(asked, asking([play(60, 90), play(60, 0)]));
}

#[test]
fn transport_buttons_work_with_no_set_up_and_yield_to_a_mapping_or_a_clock() {
    let home = [0xF0, 0x7F, 0x10, 0x06, 0x44, 6, 1, 0x60, 0, 0, 0, 0, 0xF7];
    for port in ["keys", "nanoKONTROL2"] {
        let mut desk = Desk::new("", port);
        let asked = desk.send(&[&mmc(2), &mmc(1), &mmc(3), &mmc(9), &mmc(5), &home, &mmc(4)]);
        let (start, stop, rewind) =
            (|| Command::Start, || Command::Stop, || Command::Locate(Tick(0)));
        assert_eq!(asked, asking([start(), stop(), start(), stop(), rewind(), rewind()]));
        assert_eq!(
            desk.send(&[&[0xFA], &[0xFC], &[0xFB]]),
            asking([Command::Restart, stop(), start()])
        );
    }
    let record = "record".parse::<NamedAction>().unwrap().request;
    assert_eq!(Desk::new("", "keys").send(&[&mmc(6)]), [record]);
    let mut desk = mapped("control = 'mmc stop', target = 'step'");
    assert_eq!(desk.send(&[&mmc(1), &mmc(1)]), asking([Command::Step, Command::Step]));

    let clocked = Setup { clocked: vec!["keystep".parse().unwrap()], ..Setup::default() };
    desk.controllers = Controllers::new(&clocked);
    desk.controllers.connect(0, "Arturia KeyStep 32", None);
    assert_eq!(desk.send(&[&[0xFA], &[0xFC], &mmc(2)]), asking([Command::Start]));
}
