//! The wheels, pressure, pedals and knobs of a keyboard that plays a track.

use super::Input;
use crate::midi::cc::{
    BANK_HIGH, BANK_LOW, DATA_HIGH, DATA_LOW, DATA_UP, RPN_HIGH, SUSTAIN, VELOCITY_LOW,
};
use crate::midi::{BEND_CENTRE, Message};
use crate::piece::LAST_CONTROLLER;
use crate::protocol::{Command, Request, TrackControl};

/// How much further a full bend goes on an MPE member channel than on a wheel: 48 semitones to 2.
const MPE_REACH: i32 = 24;

/// The control of a synth that an input moves, with its value. The sustain pedal is not among
/// them, since it would hold the track's own notes too.
pub fn movement(input: Input) -> Option<(TrackControl, u16)> {
    let message = match input {
        Input::Nrpn { number, value, .. } => return Some((TrackControl::Nrpn(number), value)),
        Input::Message(message) => message,
        _ => return None,
    };
    Some(match message {
        Message::Bend { value, .. } => (TrackControl::Bend, value),
        Message::Pressure { value, .. } => (TrackControl::Pressure, value.into()),
        Message::KeyPressure { key, value, .. } => (TrackControl::KeyPressure(key), value.into()),
        Message::Control {
            controller:
                BANK_HIGH
                | BANK_LOW
                | DATA_HIGH
                | DATA_LOW
                | SUSTAIN
                | VELOCITY_LOW
                | DATA_UP..=RPN_HIGH,
            ..
        } => return None,
        Message::Control { controller: number @ ..=LAST_CONTROLLER, value, .. } => {
            (TrackControl::Cc(number), value.into())
        }
        _ => return None,
    })
}

/// The place of a wheel that bends as far as `value` does on an MPE member channel, if it can.
pub fn wheel_for_member(value: u16) -> u16 {
    let centre = i32::from(BEND_CENTRE);
    (centre + (i32::from(value) - centre) * MPE_REACH).clamp(0, 2 * centre - 1) as u16
}

/// What one keyboard has moved off its rest: the channel that did it, the track and the control.
#[derive(Debug, Clone, Default)]
pub struct Wheels(Vec<(u8, u8, TrackControl)>);

impl Wheels {
    pub fn turn(&mut self, channel: u8, track: u8, control: TrackControl, value: u16) -> Request {
        self.0.retain(|moved| (moved.1, moved.2) != (track, control));
        self.0.extend(control.is_off_rest(value).then_some((channel, track, control)));
        Command::Control { track, control, value }.into()
    }

    /// Puts back the controls that `chosen` picks, by the channel that moved them.
    pub fn rest(&mut self, chosen: impl Fn(u8, TrackControl) -> bool, requests: &mut Vec<Request>) {
        for (_, track, control) in self.0.extract_if(.., |moved| chosen(moved.0, moved.2)) {
            let value = control.rest().unwrap_or(0);
            requests.push(Command::Control { track, control, value }.into());
        }
    }
}
