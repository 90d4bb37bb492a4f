//! The wheels, pedals and knobs of the synth that plays a track.

use std::fmt;
use std::str::FromStr;

use crate::piece::LAST_CONTROLLER;
use crate::text::{Invalid, words};

/// The highest value of 14 bits.
const WIDE_MOST: u16 = 16383;

/// Something on a track's synth that a player can move.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TrackControl {
    Bend,
    Pressure,
    KeyPressure(u8),
    Cc(u8),
    Nrpn(u16),
}

impl TrackControl {
    pub const MOD_WHEEL: Self = Self::Cc(1);
    /// Sustain, sostenuto, soft and second hold.
    pub const PEDALS: [u8; 4] = [64, 66, 67, 69];

    /// Its highest value. The lowest is 0.
    pub fn most(self) -> u16 {
        if matches!(self, Self::Bend | Self::Nrpn(_)) { WIDE_MOST } else { 127 }
    }

    /// Where it goes back to when nobody plays it. A knob has no such place, and stays.
    pub fn rest(self) -> Option<u16> {
        match self {
            Self::Bend => Some(WIDE_MOST.div_ceil(2)),
            Self::Pressure | Self::KeyPressure(_) | Self::MOD_WHEEL => Some(0),
            Self::Cc(number) if Self::PEDALS.contains(&number) => Some(0),
            Self::Cc(_) | Self::Nrpn(_) => None,
        }
    }

    /// Whether `value` leaves it where it must not stay for good.
    pub fn is_off_rest(self, value: u16) -> bool {
        self.rest().is_some_and(|rest| rest != value)
    }

    /// Whether MIDI has such a control, and the control such a value.
    pub fn takes(self, value: u16) -> bool {
        value <= self.most()
            && match self {
                Self::KeyPressure(key) => key < 128,
                Self::Cc(number) => number <= LAST_CONTROLLER,
                Self::Nrpn(number) => number <= WIDE_MOST,
                Self::Bend | Self::Pressure => true,
            }
    }

    /// Its value at a position from 0 to 1.
    pub fn value_at(self, position: f64) -> u16 {
        (position.clamp(0.0, 1.0) * f64::from(self.most())).round() as u16
    }
}

/// Reads the number of an NRPN: whole, or as its two bytes with a colon between them.
pub fn nrpn_number(text: &str) -> Option<u16> {
    let byte = |text: &str| text.parse::<u16>().ok().filter(|byte| *byte < 128);
    match text.split_once(':') {
        Some((high, low)) => Some(byte(high)? << 7 | byte(low)?),
        None => text.parse().ok().filter(|number| *number <= WIDE_MOST),
    }
}

impl FromStr for TrackControl {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let control = match words(&text.to_lowercase()).collect::<Vec<_>>()[..] {
            ["bend"] => Some(Self::Bend),
            ["pressure"] => Some(Self::Pressure),
            ["pressure", key] => key.parse().ok().map(Self::KeyPressure),
            ["cc", number] => number.parse().ok().map(Self::Cc),
            ["nrpn", number] => nrpn_number(number).map(Self::Nrpn),
            _ => None,
        };
        let wanted = "`cc 0` to `cc 119`, `nrpn 0` to `nrpn 16383`, `bend` or `pressure`";
        control.filter(|it| it.takes(0)).ok_or_else(|| Invalid::is_not(text, wanted))
    }
}

impl fmt::Display for TrackControl {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Bend => write!(out, "bend"),
            Self::Pressure => write!(out, "pressure"),
            Self::KeyPressure(key) => write!(out, "pressure {key}"),
            Self::Cc(number) => write!(out, "cc {number}"),
            Self::Nrpn(number) => write!(out, "nrpn {number}"),
        }
    }
}
