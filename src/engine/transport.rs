//! What sets the tempo and the place in the piece.

use super::MidiClock;
use crate::midi::ClockSettings;

/// Who leads the music.
#[derive(Debug, Clone)]
pub enum TransportSource {
    /// The piece's own tempo, and the player's commands.
    Internal,
    MidiClock(Box<MidiClock>),
}

impl TransportSource {
    /// The source that the settings name. An outside tempo counts as `bpm` until it is measured.
    pub fn new(settings: &ClockSettings, bpm: f64) -> Self {
        match settings.input {
            Some(_) => Self::MidiClock(Box::new(MidiClock::new(settings.clone(), bpm))),
            None => Self::Internal,
        }
    }

    pub fn is_internal(&self) -> bool {
        matches!(self, Self::Internal)
    }

    /// The tempo of an outside leader, while it is known.
    pub fn leader_bpm(&self) -> Option<f64> {
        match self {
            Self::Internal => None,
            Self::MidiClock(clock) => clock.measured_bpm(),
        }
    }

    pub fn midi_clock(&mut self) -> Option<&mut MidiClock> {
        match self {
            Self::Internal => None,
            Self::MidiClock(clock) => Some(clock),
        }
    }
}
