//! The presets that are built into the program.

use super::{Piece, PieceError};
use crate::text::{same_name, unknown_name};

/// What plays when no preset is named.
pub const DEFAULT_PRESET: &str = PRESETS[0].0;

macro_rules! presets {
    ($($name:literal),+ $(,)?) => {
        &[$(($name, include_str!(concat!("../../presets/", $name, ".toml")))),+]
    };
}

/// Each preset's name and text, in the order of browsing.
pub const PRESETS: &[(&str, &str)] = presets![
    "garden",
    "music-box",
    "waltz",
    "gliders",
    "phasing",
    "glider-gun",
    "singing-gun",
    "gamelan",
    "kaleidoscope",
    "groove",
    "techno",
    "brain",
    "machine",
    "layers",
    "four-synths",
    "loops",
    "drone",
    "sleep",
    "clock",
    "any-pattern",
    "plain"
];

/// Names that were free in the first release, so that a user may have a preset called so.
const NEWER: &[&str] = &["singing-gun", "techno", "loops", "any-pattern", "machine", "layers"];

impl Piece {
    /// Whether a built-in preset of this name gives way to one of the user's own.
    pub(crate) fn gives_way(name: &str) -> bool {
        NEWER.iter().any(|newer| same_name(newer, name))
    }

    /// A built-in preset, by name.
    pub fn preset(name: &str) -> Result<Self, PieceError> {
        let (name, text) = PRESETS
            .iter()
            .find(|(known, _)| same_name(known, name))
            .ok_or_else(|| PieceError::new(unknown_name("preset", name, Self::preset_names())))?;
        Ok(Self { name: (*name).into(), ..Self::from_toml(text)? })
    }

    /// The names of the built-in presets, the default first.
    pub fn preset_names() -> impl Iterator<Item = &'static str> {
        PRESETS.iter().map(|(name, _)| *name)
    }
}
