//! The knobs, keys and wheels of a controller, and what their messages say.

use std::fmt;
use std::str::FromStr;

use super::{Input, Mmc};
use crate::midi::Message;
use crate::music::Pitch;
use crate::piece::text_settings;
use crate::protocol::nrpn_number;
use crate::text::{Invalid, words};

/// A 14-bit controller sends its fine part this much higher than its coarse one.
pub const FINE_OFFSET: u8 = 32;
pub const WIDE_MAX: f64 = 16383.0;

/// One control of a controller, on whatever channel.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Control {
    Cc(u8),
    /// A pair of controllers, by the number of the coarse one.
    Cc14(u8),
    Nrpn(u16),
    Note(u8),
    Bend,
    Pressure,
    KeyPressure(u8),
    /// Counted from zero.
    Program(u8),
    Start,
    Continue,
    Stop,
    Mmc(Mmc),
}

text_settings!(Control);

/// What a control has sent.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Reading {
    /// From 0 to 1.
    pub position: f64,
    /// The data byte, which an endless encoder uses for its movement.
    pub byte: u8,
    /// Whether it is down, if it is a button.
    pub is_down: bool,
    /// Clicks up or down, from a control that says by itself that it is endless.
    pub clicks: Option<i32>,
}

impl Control {
    /// The control that sent a message, taking each controller by itself.
    pub fn of(input: Input) -> Option<Self> {
        let message = match input {
            Input::Message(message) => message,
            Input::Nrpn { number, .. } | Input::NrpnStep { number, .. } => {
                return Some(Self::Nrpn(number));
            }
            Input::Mmc(command) => return Some(Self::Mmc(command)),
            Input::Rpn { .. } => return None,
        };
        Some(match message {
            Message::NoteOn { key, .. } | Message::NoteOff { key, .. } => Self::Note(key),
            Message::KeyPressure { key, .. } => Self::KeyPressure(key),
            Message::Control { controller, .. } => Self::Cc(controller),
            Message::Program { program, .. } => Self::Program(program),
            Message::Pressure { .. } => Self::Pressure,
            Message::Bend { .. } => Self::Bend,
            Message::Start => Self::Start,
            Message::Continue => Self::Continue,
            Message::Stop => Self::Stop,
            Message::Pulse | Message::SongPosition(_) => return None,
        })
    }

    /// Whether it says when it is let go, as well as when it is pressed.
    pub fn has_release(self) -> bool {
        !matches!(self, Self::Program(_) | Self::Start | Self::Continue | Self::Stop | Self::Mmc(_))
    }

    pub fn sends(self, input: Input) -> bool {
        match (self, Self::of(input)) {
            (Self::Cc14(coarse), Some(Self::Cc(sent))) => {
                sent == coarse || sent == coarse + FINE_OFFSET
            }
            (control, sender) => Some(control) == sender,
        }
    }

    /// Whether the two have a message in common.
    pub fn overlaps(self, other: Self) -> bool {
        match (self, other) {
            (Self::Cc14(coarse), Self::Cc(single)) | (Self::Cc(single), Self::Cc14(coarse)) => {
                single == coarse || single == coarse + FINE_OFFSET
            }
            _ => self == other,
        }
    }

    /// Reads one of its messages. Half of a 14-bit value needs the position `before` it.
    pub fn read(self, input: Input, before: Option<f64>) -> Reading {
        let wide = |value: u16| (f64::from(value) / WIDE_MAX, (value >> 7) as u8);
        let narrow = |value: u8| (f64::from(value) / 127.0, value);
        let before = (before.unwrap_or(0.0) * WIDE_MAX).round() as u16;
        let of_message = |message| match (self, message) {
            // Until the fine part comes, take the nearest value with this coarse part, so that the
            // parameter never moves against the knob.
            (Self::Cc14(coarse), Message::Control { controller, value, .. })
                if controller == coarse =>
            {
                let lowest = u16::from(value) << 7;
                wide(before.clamp(lowest, lowest | 0x7F))
            }
            (Self::Cc14(_), Message::Control { value, .. }) => {
                wide(before & !0x7F | u16::from(value))
            }
            (_, Message::Bend { value, .. }) => wide(value),
            (_, Message::NoteOn { velocity: value, .. })
            | (_, Message::Control { value, .. })
            | (_, Message::Pressure { value, .. })
            | (_, Message::KeyPressure { value, .. }) => narrow(value),
            _ => narrow(0),
        };
        let (position, byte) = match input {
            _ if !self.has_release() => narrow(127),
            Input::Message(message) => of_message(message),
            Input::Nrpn { value, .. } => wide(value),
            _ => narrow(0),
        };
        let clicks = match input {
            Input::NrpnStep { is_up, .. } => Some(if is_up { 1 } else { -1 }),
            _ => None,
        };
        let is_down = match self {
            Self::Note(_) => byte > 0,
            // A wheel rests in the middle.
            Self::Bend => byte >= 96,
            _ => byte >= 64,
        };
        Reading { position, byte, is_down, clicks }
    }
}

impl FromStr for Control {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let lowered = text.to_lowercase();
        let number = |word: &str, most: u8| word.parse().ok().filter(|number| *number <= most);
        let key = |word: &str| word.parse().ok().map(Pitch::key);
        let control = match words(&lowered).collect::<Vec<_>>()[..] {
            ["cc", word] => number(word, 127).map(Self::Cc),
            ["cc14", word] => number(word, FINE_OFFSET - 1).map(Self::Cc14),
            ["nrpn", word] => nrpn_number(word).map(Self::Nrpn),
            ["mmc", word] => Some(Self::Mmc(word.parse()?)),
            ["start"] => Some(Self::Start),
            ["continue"] => Some(Self::Continue),
            ["stop"] => Some(Self::Stop),
            ["note", word] => key(word).map(Self::Note),
            ["bend"] => Some(Self::Bend),
            ["pressure"] => Some(Self::Pressure),
            ["pressure", word] => key(word).map(Self::KeyPressure),
            ["program", word] => {
                number(word, 128).and_then(|it| it.checked_sub(1)).map(Self::Program)
            }
            _ => None,
        };
        control.ok_or_else(|| {
            Invalid::is_not(
                text,
                "a control: `cc 0` to `cc 127`, `cc14 0` to `cc14 31`, `nrpn 0` to `nrpn 16383`, \
                 `note 60`, `bend`, `pressure`, `pressure 60`, `program 1` to `program 128`, `start`, \
                 `continue`, `stop` or `mmc play`",
            )
        })
    }
}

impl fmt::Display for Control {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Cc(number) => write!(out, "cc {number}"),
            Self::Cc14(number) => write!(out, "cc14 {number}"),
            Self::Nrpn(number) => write!(out, "nrpn {number}"),
            Self::Mmc(command) => write!(out, "mmc {command}"),
            Self::Start => write!(out, "start"),
            Self::Continue => write!(out, "continue"),
            Self::Stop => write!(out, "stop"),
            Self::Note(key) => write!(out, "note {key}"),
            Self::Bend => write!(out, "bend"),
            Self::Pressure => write!(out, "pressure"),
            Self::KeyPressure(key) => write!(out, "pressure {key}"),
            Self::Program(program) => write!(out, "program {}", u16::from(*program) + 1),
        }
    }
}

/// An input in the words that a mapping uses.
pub fn describe(input: Input) -> String {
    let channel = input.channel().map(|channel| format!("channel {}, ", channel + 1));
    channel.unwrap_or_default() + &describe_move(input)
}

/// The same without its channel.
pub(super) fn describe_move(input: Input) -> String {
    let value = match input {
        Input::Message(message) => match message {
            Message::NoteOn { key, velocity, .. } => {
                format!(" ({}) = {velocity}", Pitch(key.into()))
            }
            Message::NoteOff { key, .. } => format!(" ({}) off", Pitch(key.into())),
            Message::Control { value, .. }
            | Message::Pressure { value, .. }
            | Message::KeyPressure { value, .. } => format!(" = {value}"),
            Message::Bend { value, .. } => format!(" = {value}"),
            Message::SongPosition(sixteenths) => return format!("song position {sixteenths}"),
            Message::Pulse => return "clock".into(),
            Message::Program { .. } | Message::Start | Message::Continue | Message::Stop => {
                String::new()
            }
        },
        Input::Nrpn { value, .. } => format!(" = {value}"),
        Input::NrpnStep { is_up, .. } => if is_up { " up" } else { " down" }.into(),
        Input::Rpn { number, value: Some(value), .. } => return format!("rpn {number} = {value}"),
        Input::Rpn { number, .. } => return format!("rpn {number}"),
        Input::Mmc(_) => String::new(),
    };
    let control = Control::of(input).map(|control| control.to_string()).unwrap_or_default();
    control + &value
}
