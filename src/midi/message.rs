//! MIDI messages of up to three bytes.

/// Channels on a port.
pub const CHANNELS: usize = 16;
/// The value of a pitch bend at rest.
pub const BEND_CENTRE: u16 = 8192;
/// The release velocity that the standard asks of a sender that has none.
const RELEASE_VELOCITY: u8 = 64;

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
    /// Reads one whole message. A note-on without velocity is a note-off. System exclusive and
    /// malformed bytes give `None`.
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let (&status, data) = bytes.split_first()?;
        if data.iter().any(|byte| *byte > 127) {
            return None;
        }
        let channel = status & 0x0F;
        let wide = |low: u8, high: u8| u16::from(high) << 7 | u16::from(low);
        Some(match (status, data) {
            (0x80..=0x8F, &[key, _]) | (0x90..=0x9F, &[key, 0]) => Self::NoteOff { channel, key },
            (0x90..=0x9F, &[key, velocity]) => Self::NoteOn { channel, key, velocity },
            (0xA0..=0xAF, &[key, value]) => Self::KeyPressure { channel, key, value },
            (0xB0..=0xBF, &[controller, value]) => Self::Control { channel, controller, value },
            (0xC0..=0xCF, &[program]) => Self::Program { channel, program },
            (0xD0..=0xDF, &[value]) => Self::Pressure { channel, value },
            (0xE0..=0xEF, &[low, high]) => Self::Bend { channel, value: wide(low, high) },
            (0xF2, &[low, high]) => Self::SongPosition(wide(low, high)),
            (0xF8, []) => Self::Pulse,
            (0xFA, []) => Self::Start,
            (0xFB, []) => Self::Continue,
            (0xFC, []) => Self::Stop,
            _ => return None,
        })
    }

    /// Writes the message into `buffer`, and gives the bytes that it takes.
    pub fn encode(self, buffer: &mut [u8; 3]) -> &[u8] {
        let (status, first, second, length) = match self {
            Self::NoteOff { key, .. } => (0x80, key, RELEASE_VELOCITY, 3),
            Self::NoteOn { key, velocity, .. } => (0x90, key, velocity, 3),
            Self::KeyPressure { key, value, .. } => (0xA0, key, value, 3),
            Self::Control { controller, value, .. } => (0xB0, controller, value, 3),
            Self::Program { program, .. } => (0xC0, program, 0, 2),
            Self::Pressure { value, .. } => (0xD0, value, 0, 2),
            Self::Bend { value, .. } => (0xE0, value as u8, (value >> 7) as u8, 3),
            Self::SongPosition(value) => (0xF2, value as u8, (value >> 7) as u8, 3),
            Self::Pulse => (0xF8, 0, 0, 1),
            Self::Start => (0xFA, 0, 0, 1),
            Self::Continue => (0xFB, 0, 0, 1),
            Self::Stop => (0xFC, 0, 0, 1),
        };
        *buffer = [status | self.channel().unwrap_or(0) & 0x0F, first & 0x7F, second & 0x7F];
        &buffer[..length]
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
