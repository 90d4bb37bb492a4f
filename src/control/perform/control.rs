//! The knobs, keys and wheels of a controller, and what their messages say.

use std::fmt;
use std::str::FromStr;

use crate::midi::Message;
use crate::music::Pitch;
use crate::piece::text_settings;
use crate::text::{Invalid, words};

/// A 14-bit controller sends its fine part this much higher than its coarse one.
pub const FINE_OFFSET: u8 = 32;
const WIDE_MAX: f64 = 16383.0;

/// One control of a controller, on whatever channel.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Control {
    Cc(u8),
    /// A pair of controllers, by the number of the coarse one.
    Cc14(u8),
    Note(u8),
    Bend,
    Pressure,
    KeyPressure(u8),
    /// Counted from zero.
    Program(u8),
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
}

impl Control {
    /// The control that sent a message, taking each controller by itself.
    pub fn of(message: Message) -> Option<Self> {
        Some(match message {
            Message::NoteOn { key, .. } | Message::NoteOff { key, .. } => Self::Note(key),
            Message::KeyPressure { key, .. } => Self::KeyPressure(key),
            Message::Control { controller, .. } => Self::Cc(controller),
            Message::Program { program, .. } => Self::Program(program),
            Message::Pressure { .. } => Self::Pressure,
            Message::Bend { .. } => Self::Bend,
            _ => return None,
        })
    }

    pub fn sends(self, message: Message) -> bool {
        match (self, Self::of(message)) {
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
    pub fn read(self, message: Message, before: Option<f64>) -> Reading {
        let wide = |value: u16| (f64::from(value) / WIDE_MAX, (value >> 7) as u8);
        let narrow = |value: u8| (f64::from(value) / 127.0, value);
        let before = (before.unwrap_or(0.0) * WIDE_MAX).round() as u16;
        let (position, byte) = match (self, message) {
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
            (_, Message::Program { .. }) => narrow(127),
            _ => narrow(0),
        };
        let is_down = match self {
            Self::Note(_) => byte > 0,
            // A wheel rests in the middle.
            Self::Bend => byte >= 96,
            _ => byte >= 64,
        };
        Reading { position, byte, is_down }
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
                "a control: `cc 0` to `cc 127`, `cc14 0` to `cc14 31`, `note 60`, `bend`, \
                 `pressure`, `pressure 60`, or `program 1` to `program 128`",
            )
        })
    }
}

impl fmt::Display for Control {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Cc(number) => write!(out, "cc {number}"),
            Self::Cc14(number) => write!(out, "cc14 {number}"),
            Self::Note(key) => write!(out, "note {key}"),
            Self::Bend => write!(out, "bend"),
            Self::Pressure => write!(out, "pressure"),
            Self::KeyPressure(key) => write!(out, "pressure {key}"),
            Self::Program(program) => write!(out, "program {}", u16::from(*program) + 1),
        }
    }
}

/// A message in the words that a mapping uses.
pub fn describe(message: Message) -> String {
    let channel = message.channel().map(|channel| format!("channel {}, ", channel + 1));
    channel.unwrap_or_default() + &describe_move(message)
}

/// The same without its channel.
pub(super) fn describe_move(message: Message) -> String {
    let value = match message {
        Message::NoteOn { key, velocity, .. } => format!(" ({}) = {velocity}", Pitch(key.into())),
        Message::NoteOff { key, .. } => format!(" ({}) off", Pitch(key.into())),
        Message::Control { value, .. }
        | Message::Pressure { value, .. }
        | Message::KeyPressure { value, .. } => format!(" = {value}"),
        Message::Bend { value, .. } => format!(" = {value}"),
        Message::Program { .. } => String::new(),
        Message::SongPosition(sixteenths) => return format!("song position {sixteenths}"),
        Message::Pulse => return "clock".into(),
        Message::Start => return "start".into(),
        Message::Continue => return "continue".into(),
        Message::Stop => return "stop".into(),
    };
    let control = Control::of(message).map(|control| control.to_string()).unwrap_or_default();
    control + &value
}
