//! What can be asked of the running instrument: the sequencer's commands, and the few things
//! that need a file or a clock.

use std::path::PathBuf;

use super::{Command, SetRequest, StudioEdit, StudioRequest};
use crate::piece::{DocumentId, Key};

/// Every input becomes one of these, whether it came from a key, a pad, a knob or OSC.
#[derive(Debug, Clone, PartialEq)]
pub enum Request {
    Command(Command),
    Quit,
    TapTempo,
    /// Moves through the list of presets by so many places.
    BrowsePresets(i32),
    /// Changes to the preset of this name: a built-in one, or the user's own.
    OpenPreset(String),
    /// Saves the piece, its cells and its scenes as a preset.
    Save,
    /// Saves it among the user's presets under this name, which it has from then on.
    SaveAs(String),
    /// Changes to an unnamed piece with one track.
    NewPiece,
    /// Brings the status's list of pieces up to date.
    ListPieces,
    /// Changes to a piece, where it was left or saved unless `from_top`.
    OpenPiece {
        source: PieceSource,
        from_top: bool,
    },
    Set(SetRequest),
    /// Saves the piece among the user's presets, to play from its top.
    KeepPiece,
    /// Changes the studio and its file.
    EditStudio(StudioEdit),
    Studio(StudioRequest),
    /// Saves the last bars as a MIDI file, with a preset that resumes from there.
    SaveLastBars,
    /// Maps the next control that moves, or with `None` stops waiting for one.
    Learn(Option<Learnable>),
}

/// Where a piece is found.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum PieceSource {
    BuiltIn(String),
    File(PathBuf),
    /// It is open, and has no file that can be read.
    Unsaved(DocumentId),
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
