//! What sets the tempo and the place in the piece.

use super::{LinkClock, MidiClock};
use crate::midi::ClockSettings;

/// Who leads the music.
#[derive(Debug, Clone)]
pub enum TransportSource {
    /// The piece's own tempo, and the player's commands.
    Internal,
    MidiClock(Box<MidiClock>),
    Link(Box<LinkClock>),
    /// A plug-in's host, whose follower moves the timeline itself.
    #[cfg_attr(not(feature = "unstable"), allow(dead_code))]
    Host,
}

impl TransportSource {
    /// The source that the settings name. An outside tempo counts as `bpm` until it is measured.
    pub fn new(settings: &ClockSettings, bpm: f64) -> Self {
        match settings.input {
            Some(_) => Self::MidiClock(Box::new(MidiClock::new(settings.clone(), bpm))),
            None if settings.is_linked() => {
                Self::Link(Box::new(LinkClock::new(settings.link_start)))
            }
            None => Self::Internal,
        }
    }

    pub fn is_internal(&self) -> bool {
        matches!(self, Self::Internal)
    }

    /// Whether the place in the piece is the player's to choose.
    pub fn leaves_place(&self) -> bool {
        matches!(self, Self::Internal | Self::Link(_))
    }

    /// The tempo of an outside leader, while it is known.
    pub fn leader_bpm(&self) -> Option<f64> {
        match self {
            Self::MidiClock(clock) => clock.measured_bpm(),
            _ => None,
        }
    }

    pub fn midi_clock(&mut self) -> Option<&mut MidiClock> {
        match self {
            Self::MidiClock(clock) => Some(clock),
            _ => None,
        }
    }

    pub fn link(&mut self) -> Option<&mut LinkClock> {
        match self {
            Self::Link(clock) => Some(clock),
            _ => None,
        }
    }
}
