//! What a controller sends: plain messages, and those that take several or are system exclusive.

use std::collections::BTreeMap;

use crate::midi::Message;
use crate::midi::cc::{
    DATA_DOWN, DATA_HIGH, DATA_LOW, DATA_UP, NRPN_HIGH, NRPN_LOW, RPN_HIGH, RPN_LOW,
};
use crate::piece::choice;

/// As both bytes of a parameter's number, this selects none.
const NO_PARAMETER: u8 = 127;

choice! {
    /// A command of MIDI Machine Control, in the order of their codes.
    pub enum Mmc "MMC command" {
        /// Stop.
        Stop "stop",
        /// Play.
        Play "play",
        /// Play, once a locate has finished.
        DeferredPlay "deferred-play",
        /// Fast forward.
        Forward "forward",
        /// Rewind.
        Rewind "rewind",
        /// Punch in.
        Record "record",
        /// Punch out.
        RecordExit "record-exit",
        /// Get ready to record.
        RecordPause "record-pause",
        /// Pause.
        Pause "pause",
        /// Locate to time zero. It has no code of its own.
        Home "home",
    }
}

/// One thing that a controller has said.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Input {
    Message(Message),
    /// With a value of 14 bits.
    Nrpn {
        channel: u8,
        number: u16,
        value: u16,
    },
    /// Data increment or decrement.
    NrpnStep {
        channel: u8,
        number: u16,
        is_up: bool,
    },
    /// With the coarse part of its value, if that is what came.
    Rpn {
        channel: u8,
        number: u16,
        value: Option<u8>,
    },
    Mmc(Mmc),
}

impl From<Message> for Input {
    fn from(message: Message) -> Self {
        Self::Message(message)
    }
}

impl Input {
    /// Reads one whole message, if a knob, key or button can have sent it. MMC is taken whichever
    /// device it addresses.
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        match *bytes {
            [0xF0, 0x7F, _, 0x06, code @ 1..=9, 0xF7] => {
                Mmc::ALL.get(usize::from(code) - 1).copied().map(Self::Mmc)
            }
            // The top bits of the hour hold the frame rate.
            [0xF0, 0x7F, _, 0x06, 0x44, 6, 1, hour, 0, 0, 0, _, 0xF7] if hour & 0x1F == 0 => {
                Some(Self::Mmc(Mmc::Home))
            }
            _ => match Message::parse(bytes)? {
                Message::Pulse | Message::SongPosition(_) => None,
                message => Some(message.into()),
            },
        }
    }

    /// `None` for transport, which addresses the whole port.
    pub fn channel(self) -> Option<u8> {
        match self {
            Self::Message(message) => message.channel(),
            Self::Nrpn { channel, .. }
            | Self::NrpnStep { channel, .. }
            | Self::Rpn { channel, .. } => Some(channel),
            Self::Mmc(_) => None,
        }
    }
}

/// The parameter that a channel's data entry goes to.
#[derive(Debug, Clone, Copy, Default)]
struct Selection {
    is_registered: bool,
    high: Option<u8>,
    low: Option<u8>,
}

/// Puts the parameter numbers and data entry of one port together.
#[derive(Debug, Clone, Default)]
pub struct Parameters {
    selections: [Selection; 16],
    /// By channel and number: each NRPN's last value, and whether it has ever had a fine part.
    values: BTreeMap<(u8, u16), (u16, bool)>,
}

impl Parameters {
    /// What an input completes, if it is data for a selected parameter. Until both bytes of a
    /// number have come, these controllers are knobs like any other.
    pub fn follow(&mut self, input: Input) -> Option<Input> {
        let Input::Message(Message::Control { channel, controller, value }) = input else {
            return None;
        };
        let selection = &mut self.selections[usize::from(channel & 0x0F)];
        if (NRPN_LOW..=RPN_HIGH).contains(&controller) {
            let is_registered = controller >= RPN_LOW;
            if selection.is_registered != is_registered {
                *selection = Selection { is_registered, high: None, low: None };
            }
            let is_high = matches!(controller, NRPN_HIGH | RPN_HIGH);
            *(if is_high { &mut selection.high } else { &mut selection.low }) = Some(value);
            return None;
        }
        let bytes = selection.high.zip(selection.low);
        let (high, low) = bytes.filter(|bytes| *bytes != (NO_PARAMETER, NO_PARAMETER))?;
        let number = u16::from(high) << 7 | u16::from(low);
        match controller {
            DATA_HIGH | DATA_LOW | DATA_UP | DATA_DOWN if selection.is_registered => {
                Some(Input::Rpn {
                    channel,
                    number,
                    value: (controller == DATA_HIGH).then_some(value),
                })
            }
            DATA_UP | DATA_DOWN => {
                Some(Input::NrpnStep { channel, number, is_up: controller == DATA_UP })
            }
            DATA_HIGH | DATA_LOW => {
                let (whole, has_fine) = self.values.entry((channel, number)).or_default();
                let part = u16::from(value);
                *has_fine |= controller == DATA_LOW;
                *whole = match controller {
                    DATA_LOW => *whole & !0x7F | part,
                    // The nearest value with this coarse part, so that it never moves backwards.
                    _ if *has_fine => (*whole).clamp(part << 7, part << 7 | 0x7F),
                    // A knob of seven bits still reaches both ends.
                    _ => part << 7 | part,
                };
                Some(Input::Nrpn { channel, number, value: *whole })
            }
            _ => None,
        }
    }
}
