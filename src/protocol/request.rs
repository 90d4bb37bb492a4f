//! What can be asked of the running instrument: the sequencer's commands, and the few things
//! that need a file or a clock.

use super::Command;
use crate::piece::Key;

/// Every input becomes one of these, whether it came from a key, a pad, a knob or OSC.
#[derive(Debug, Clone, PartialEq)]
pub enum Request {
    Command(Command),
    Quit,
    TapTempo,
    /// Moves through the list of presets by so many places.
    BrowsePresets(i32),
    /// Changes to the built-in preset of this name.
    OpenPreset(String),
    /// Saves the piece, its cells and its scenes as a preset.
    Save,
    /// Saves the last bars as a MIDI file, with a preset that resumes from there.
    SaveLastBars,
    /// Maps the next control that moves, or with `None` stops waiting for one.
    Learn(Option<Learnable>),
}

/// What a control can be mapped to.
#[derive(Debug, Clone, PartialEq)]
pub enum Learnable {
    Param(Key),
    /// An action, by its name in `control::ACTIONS`.
    Action(String),
}

impl From<Command> for Request {
    fn from(command: Command) -> Self {
        Self::Command(command)
    }
}
