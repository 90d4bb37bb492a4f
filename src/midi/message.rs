//! MIDI messages of up to three bytes.

use midly::io::Cursor;
use midly::live::{LiveEvent, SystemCommon, SystemRealtime};
use midly::{MidiMessage, PitchBend};

/// Channels on a port.
pub const CHANNELS: usize = 16;
/// The value of a pitch bend at rest.
pub const BEND_CENTRE: u16 = 8192;
/// The release velocity that the standard asks of a sender that has none.
const RELEASE_VELOCITY: u8 = 64;
/// The one status byte that starts no message.
const END_OF_EXCLUSIVE: u8 = 0xF7;

/// A MIDI message. Channels and programs count from zero, as on the wire.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Message {
    NoteOn {
        channel: u8,
        key: u8,
        velocity: u8,
    },
    NoteOff {
        channel: u8,
        key: u8,
    },
    KeyPressure {
        channel: u8,
        key: u8,
        value: u8,
    },
    Control {
        channel: u8,
        controller: u8,
        value: u8,
    },
    Program {
        channel: u8,
        program: u8,
    },
    Pressure {
        channel: u8,
        value: u8,
    },
    /// From 0 to 16383.
    Bend {
        channel: u8,
        value: u16,
    },
    /// Sixteenth notes from the start of the song.
    SongPosition(u16),
    /// One of the 24 clock pulses in a beat.
    Pulse,
    Start,
    Continue,
    Stop,
}

impl Message {
    /// Reads one whole message, without allocating. A note-on without velocity is a note-off.
    /// System exclusive and malformed bytes give `None`.
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let (&status, data) = bytes.split_first()?;
        // midly's errors allocate in a debug build, so it is given only what it cannot refuse.
        if status.is_ascii() || status == END_OF_EXCLUSIVE || !data.is_ascii() {
            return None;
        }
        let mut padded = [0; 3];
        padded.get_mut(..bytes.len())?.copy_from_slice(bytes);
        let message = Self::from_live(LiveEvent::parse(&padded).ok()?)?;
        (message.encode(&mut padded).len() == bytes.len()).then_some(message)
    }

    /// Writes the message into `buffer`, and gives the bytes that it takes.
    pub fn encode(self, buffer: &mut [u8; 3]) -> &[u8] {
        let mut cursor = Cursor::new(buffer);
        let length = self.to_live().write(&mut cursor).map_or(0, |()| cursor.cursor());
        &buffer[..length]
    }

    fn from_live(event: LiveEvent) -> Option<Self> {
        let (channel, message) = match event {
            LiveEvent::Midi { channel, message } => (channel.into(), message),
            LiveEvent::Common(SystemCommon::SongPosition(sixteenths)) => {
                return Some(Self::SongPosition(sixteenths.into()));
            }
            LiveEvent::Realtime(SystemRealtime::TimingClock) => return Some(Self::Pulse),
            LiveEvent::Realtime(SystemRealtime::Start) => return Some(Self::Start),
            LiveEvent::Realtime(SystemRealtime::Continue) => return Some(Self::Continue),
            LiveEvent::Realtime(SystemRealtime::Stop) => return Some(Self::Stop),
            LiveEvent::Common(_) | LiveEvent::Realtime(_) => return None,
        };
        Some(match message {
            MidiMessage::NoteOn { key, vel } if vel > 0 => {
                Self::NoteOn { channel, key: key.into(), velocity: vel.into() }
            }
            MidiMessage::NoteOn { key, .. } | MidiMessage::NoteOff { key, .. } => {
                Self::NoteOff { channel, key: key.into() }
            }
            MidiMessage::Aftertouch { key, vel } => {
                Self::KeyPressure { channel, key: key.into(), value: vel.into() }
            }
            MidiMessage::Controller { controller, value } => {
                Self::Control { channel, controller: controller.into(), value: value.into() }
            }
            MidiMessage::ProgramChange { program } => {
                Self::Program { channel, program: program.into() }
            }
            MidiMessage::ChannelAftertouch { vel } => Self::Pressure { channel, value: vel.into() },
            MidiMessage::PitchBend { bend } => Self::Bend { channel, value: bend.0.into() },
        })
    }

    /// The message in midly's terms.
    pub fn to_live(self) -> LiveEvent<'static> {
        let message = match self {
            Self::NoteOn { key, velocity, .. } => {
                MidiMessage::NoteOn { key: key.into(), vel: velocity.into() }
            }
            Self::NoteOff { key, .. } => {
                MidiMessage::NoteOff { key: key.into(), vel: RELEASE_VELOCITY.into() }
            }
            Self::KeyPressure { key, value, .. } => {
                MidiMessage::Aftertouch { key: key.into(), vel: value.into() }
            }
            Self::Control { controller, value, .. } => {
                MidiMessage::Controller { controller: controller.into(), value: value.into() }
            }
            Self::Program { program, .. } => MidiMessage::ProgramChange { program: program.into() },
            Self::Pressure { value, .. } => MidiMessage::ChannelAftertouch { vel: value.into() },
            Self::Bend { value, .. } => MidiMessage::PitchBend { bend: PitchBend(value.into()) },
            Self::SongPosition(sixteenths) => {
                return LiveEvent::Common(SystemCommon::SongPosition(sixteenths.into()));
            }
            Self::Pulse => return LiveEvent::Realtime(SystemRealtime::TimingClock),
            Self::Start => return LiveEvent::Realtime(SystemRealtime::Start),
            Self::Continue => return LiveEvent::Realtime(SystemRealtime::Continue),
            Self::Stop => return LiveEvent::Realtime(SystemRealtime::Stop),
        };
        LiveEvent::Midi { channel: self.channel().unwrap_or(0).into(), message }
    }

    /// `None` for clock and transport, which address the whole port.
    pub fn channel(self) -> Option<u8> {
        match self {
            Self::NoteOn { channel, .. }
            | Self::NoteOff { channel, .. }
            | Self::KeyPressure { channel, .. }
            | Self::Control { channel, .. }
            | Self::Program { channel, .. }
            | Self::Pressure { channel, .. }
            | Self::Bend { channel, .. } => Some(channel),
            Self::SongPosition(_) | Self::Pulse | Self::Start | Self::Continue | Self::Stop => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn messages_have_the_standard_bytes() {
        for (bytes, message) in [
            (&[0x99, 36, 100][..], Message::NoteOn { channel: 9, key: 36, velocity: 100 }),
            (&[0x80, 60, 64], Message::NoteOff { channel: 0, key: 60 }),
            (&[0xA1, 60, 3], Message::KeyPressure { channel: 1, key: 60, value: 3 }),
            (&[0xBF, 74, 1], Message::Control { channel: 15, controller: 74, value: 1 }),
            (&[0xC2, 5], Message::Program { channel: 2, program: 5 }),
            (&[0xD2, 5], Message::Pressure { channel: 2, value: 5 }),
            (&[0xE0, 0x01, 0x40], Message::Bend { channel: 0, value: 8193 }),
            (&[0xF2, 0x7F, 0x01], Message::SongPosition(255)),
            (&[0xF8], Message::Pulse),
            (&[0xFA], Message::Start),
            (&[0xFB], Message::Continue),
            (&[0xFC], Message::Stop),
        ] {
            assert_eq!(message.encode(&mut [0; 3]), bytes);
            assert_eq!(Message::parse(bytes), Some(message));
        }
        assert_eq!(Message::parse(&[0x90, 60, 0]), Some(Message::NoteOff { channel: 0, key: 60 }));
    }

    #[test]
    fn malformed_bytes_are_no_message() {
        for bytes in [&[][..], &[0x90, 60], &[0x90, 200, 1], &[60, 60, 60], &[0xF0, 1, 0xF7]] {
            assert_eq!(Message::parse(bytes), None, "{bytes:?}");
        }
    }
}
