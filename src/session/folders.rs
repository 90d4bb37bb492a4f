//! The folders that the session writes to, and the names of its files there.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::files::{FileError, presets_folder, presets_in, sets_folder};
use crate::piece::Piece;

/// Characters of a piece's name that go into a file's.
const LONGEST_STEM: usize = 48;

/// The config folder, which has no place if the user has no home.
#[derive(Debug, Clone)]
pub struct Folders(Option<PathBuf>);

impl Folders {
    pub fn new(config: Option<PathBuf>) -> Self {
        Self(config)
    }

    pub fn config(&self) -> Option<&Path> {
        self.0.as_deref()
    }

    /// The files of the user's own presets, in order of name.
    pub fn user_presets(&self) -> Vec<PathBuf> {
        self.0.iter().flat_map(|config| presets_in(config)).map(|(_, path)| path).collect()
    }

    /// It may not exist yet.
    pub fn recovered(&self) -> Option<PathBuf> {
        Some(self.0.as_ref()?.join("recovered"))
    }

    /// Whether a file is in the recovery folder, from which old files are removed.
    pub fn is_recovered(&self, path: &Path) -> bool {
        let folder = self.recovered().and_then(|folder| fs::canonicalize(folder).ok());
        folder.zip(fs::canonicalize(path).ok()).is_some_and(|(folder, it)| it.starts_with(folder))
    }

    pub fn make_presets(&self) -> Result<PathBuf, FileError> {
        make(self.0.as_deref().map(presets_folder))
    }

    pub fn make_sets(&self) -> Result<PathBuf, FileError> {
        make(self.0.as_deref().map(sets_folder))
    }

    pub fn make_recovered(&self) -> Result<PathBuf, FileError> {
        make(self.recovered())
    }
}

fn make(folder: Option<PathBuf>) -> Result<PathBuf, FileError> {
    let absent = io::Error::other("there is none; set LIFESYNTH_CONFIG");
    let folder = folder.ok_or_else(|| FileError::write(Path::new("the config folder"), absent))?;
    fs::create_dir_all(&folder).map_err(|cause| FileError::write(&folder, cause))?;
    Ok(folder)
}

/// A piece's name and seed, which no built-in preset is called.
pub fn stem(piece: &Piece) -> String {
    let safe = |letter: char| if letter.is_alphanumeric() { letter } else { '-' };
    let name: String = piece.name().chars().take(LONGEST_STEM).map(safe).collect();
    let seed = format!("-{}", piece.seed());
    format!("{}{seed}", name.split(&seed).next().unwrap_or_default())
}
