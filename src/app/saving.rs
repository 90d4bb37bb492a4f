//! Writes pieces and excerpts to files.

use std::io;
use std::path::{Path, PathBuf};

use crate::files::midi::MidiExport;
use crate::files::{Draft, FileError, MEGABYTE, presets_folder, unused_path};
use crate::piece::Piece;
use crate::sequencer::Excerpt;

/// Characters of a piece's name that go into a file's.
const LONGEST_STEM: usize = 48;

/// A piece's name and seed, which no built-in preset is called.
pub fn stem(piece: &Piece) -> String {
    let safe = |letter: char| if letter.is_alphanumeric() { letter } else { '-' };
    let name: String = piece.name().chars().take(LONGEST_STEM).map(safe).collect();
    let seed = format!("-{}", piece.seed());
    format!("{}{seed}", name.split(&seed).next().unwrap_or_default())
}

/// Makes one of the program's folders, which has no place if the user has no home.
pub fn made(folder: Option<PathBuf>) -> Result<PathBuf, FileError> {
    let homeless = io::Error::other("there is none; set LIFESYNTH_CONFIG");
    let folder =
        folder.ok_or_else(|| FileError::write(Path::new("the config folder"), homeless))?;
    std::fs::create_dir_all(&folder).map_err(|cause| FileError::write(&folder, cause))?;
    Ok(folder)
}

/// The text of a preset, unless it is too large to be opened again.
pub fn text_of(piece: &Piece) -> Result<String, FileError> {
    let text = piece.to_toml();
    let problem = "with its cells and scenes this is past the limit of 1 MB, and was not saved";
    match text.len() as u64 > MEGABYTE {
        true => Err(FileError::invalid(Path::new(piece.name()), problem)),
        false => Ok(text),
    }
}

/// A name among the user's presets that no file has.
pub fn new_preset_path(piece: &Piece) -> Result<PathBuf, FileError> {
    Ok(unused_path(&made(presets_folder())?, &stem(piece), "toml"))
}

/// Writes a MIDI file and a preset of one new name, and gives their paths.
pub fn save_excerpt(excerpt: &Excerpt) -> Result<[PathBuf; 2], FileError> {
    let (folder, stem) = (made(presets_folder())?, stem(&excerpt.piece));
    let pair = |number| ["mid", "toml"].map(|it| folder.join(format!("{stem}-kept-{number}.{it}")));
    let is_free = |pair: &[PathBuf; 2]| pair.iter().all(|path| path.symlink_metadata().is_err());
    let [midi, preset] = (1..u64::MAX).map(pair).find(is_free).unwrap_or_default();
    let mut export = MidiExport::create(&midi, excerpt.piece.name())?;
    excerpt.events.iter().try_for_each(|event| export.handle(event))?;
    export.finish(excerpt.length)?;
    Draft::write(&preset, text_of(&excerpt.piece)?.as_bytes())?;
    Ok([midi, preset])
}
