//! Wheels and knobs that go on to a track's synth.

use std::time::Duration;

use lifesynth::Command;
use lifesynth::unstable::control::perform::Throttle;
use lifesynth::unstable::protocol::Request;
use lifesynth::unstable::protocol::TrackControl::{self, Bend, Cc, KeyPressure, Nrpn, Pressure};

use crate::desk::{Desk, asking, setup};
use crate::mappings::{learn, mapped};

const PLAY: &str = "[keyboard]\nmode = 'play'\n";

fn moved(control: TrackControl, value: u16) -> Command {
    Command::Control { track: 0, control, value }
}

#[test]
fn a_keyboard_that_plays_passes_its_controls_on_and_rests_them_when_it_is_unplugged() {
    let mut desk = Desk::new(PLAY, "keys");
    let messages: [&[u8]; 6] = [
        &[0xB0, 1, 99],
        &[0xE0, 0, 96],
        &[0xD0, 50],
        &[0xA0, 60, 9],
        &[0xB0, 74, 3],
        &[0xB0, 66, 127],
    ];
    let controls = [
        (Cc(1), 99),
        (Bend, 12288),
        (Pressure, 50),
        (KeyPressure(60), 9),
        (Cc(74), 3),
        (Cc(66), 127),
    ];
    assert_eq!(
        desk.send(&messages),
        asking(controls.map(|(control, value)| moved(control, value)))
    );
    let nrpn = desk.send(&[
        &[0xB0, 99, 1],
        &[0xB0, 98, 2],
        &[0xB0, 6, 127],
        &[0xB0, 0, 1],
        &[0xB0, 122, 0],
    ]);
    assert_eq!(nrpn, asking([moved(Nrpn(130), 16383)]));

    desk.controllers.disconnect(0, &mut desk.reply);
    let rests = [(Cc(1), 0), (Bend, 8192), (Pressure, 0), (KeyPressure(60), 0), (Cc(66), 0)];
    assert_eq!(desk.wait(1), asking(rests.map(|(control, value)| moved(control, value))));
    assert_eq!(Desk::new("", "keys").send(&messages), [], "a keyboard that plays chords");
}

#[test]
fn a_wheel_that_is_learnt_leaves_no_bend_behind() {
    let mut desk = Desk::new(PLAY, "keys");
    desk.send(&[&[0xE0, 0, 96]]);
    desk.controllers.learn(["space".parse().unwrap()], &mut desk.reply);
    let asked = [desk.send(&[&[0xE0, 0, 100]]), desk.wait(500)].concat();
    assert_eq!(asked, asking([moved(Bend, 8192)]));
}

#[test]
fn an_mpe_keyboard_bends_by_its_newest_finger_and_as_far_as_that_slides() {
    let declared: &[&[u8]] = &[&[0xB0, 101, 0], &[0xB0, 100, 6], &[0xB0, 6, 15]];
    for (studio, greeting) in [(PLAY.to_owned(), declared), (format!("{PLAY}mpe = true"), &[])] {
        let mut desk = Desk::new(&studio, "keys");
        desk.send(greeting);
        desk.send(&[&[0x91, 60, 90], &[0x92, 64, 90]]);
        // A semitone is 171 of a member's bend, and 4096 of a wheel's.
        let asked = desk.send(&[&[0xE1, 0, 70], &[0xE2, 43, 65], &[0xE0, 0, 65]]);
        assert_eq!(asked, asking([moved(Bend, 8192 + 171 * 24), moved(Bend, 8192 + 128)]));
    }
}

#[test]
fn any_knob_or_button_can_move_a_tracks_cc_or_nrpn() {
    let mut desk = mapped("control = 'cc 21', target = 'send sine cc 74', from = 100, to = 20");
    let asked = desk.send(&[&[0xB0, 21, 0], &[0xB0, 21, 127]]);
    assert_eq!(asked, asking([moved(Cc(74), 100), moved(Cc(74), 20)]));

    let mut desk = mapped("control = 'cc 21', target = 'send 1 cc 74', mode = 'twos-complement'");
    desk.turn(21, &[63, 63]);
    assert_eq!(desk.send(&[&[0xB0, 21, 126]]), asking([moved(Cc(74), 125)]));

    let mut desk = mapped("control = 'note 36', target = 'send * cc 80', mode = 'momentary'");
    assert_eq!(desk.send(&[&[0x90, 36, 1]]), asking([moved(Cc(80), 127)]));
    desk.controllers.disconnect(0, &mut desk.reply);
    assert_eq!(desk.wait(1), asking([moved(Cc(80), 0)]));

    let studio = learn(&mut Desk::new("", "knobs"), "", "send 1 nrpn 2:44", &[&[0xB0, 21, 9]]);
    assert_eq!(
        Desk::new(&studio, "knobs").send(&[&[0xB0, 21, 127]]),
        asking([moved(Nrpn(300), 16383)])
    );
    assert_eq!(mapped("control = 'cc 21', target = 'send 9 bend'").send(&[&[0xB0, 21, 1]]), []);

    for (keys, advice) in [
        ("target = 'send cc 74'", "`send TRACK cc 74`"),
        ("target = 'send 1 cc 123'", "`cc 0` to `cc 119`"),
        ("target = 'send 1 cc 74'\nto = 128", "from 0 to 127"),
        ("target = 'bpm'\ntop = 100", "`top` is for"),
    ] {
        let error = setup(&format!("[[map]]\ncontrol = 'cc 1'\n{keys}")).unwrap_err().to_string();
        assert!(error.contains(advice), "{error}");
    }
}

#[test]
fn a_flood_of_knobs_for_a_synth_takes_half_a_cable_and_keeps_its_last_values() {
    let (mut throttle, mut sent) = (Throttle::default(), Vec::<Request>::new());
    for count in 0..10_000_u16 {
        let now = Duration::from_micros(100) * count.into();
        throttle.pass([moved(Nrpn(count % 8), count).into()], now, |it| sent.push(it));
    }
    assert!((100..=130).contains(&sent.len()), "{} of four messages in a second", sent.len());
    throttle.pass([], Duration::from_secs(2), |it| sent.push(it));
    assert!(sent.ends_with(&asking([moved(Nrpn(6), 9998), moved(Nrpn(7), 9999)])));
}
