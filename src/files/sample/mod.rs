//! Finds and loads the samples that pieces and takes name.

mod font;
mod riff;
mod sound;
mod store;
mod zones;

use std::path::{Path, PathBuf};
use std::sync::Arc;

#[cfg(feature = "unstable")]
pub use store::decode;

use super::{FileError, Sources, is_network_path};
use crate::piece::{Bed, Piece, SampleChoice};
use crate::protocol::EventKind;
use crate::sample::{Fault, Recording, Sample};
use crate::text::{Invalid, printable};

/// Loads a sample unless that has been tried, which can take seconds.
pub fn load(sample: &Sample) -> Result<&[Arc<Recording>], FileError> {
    sample.paths().iter().for_each(|path| Sources::note(path));
    sample
        .load_with(store::read)
        .map_err(|Fault { path, problem }| FileError::invalid(&path, problem))
}

/// Loads a track's sample, and checks that it has the program that the track asks for.
pub fn load_choice(choice: &SampleChoice) -> Result<(), FileError> {
    if choice.program_in(&load(&choice.files)?[0]).is_some() {
        return Ok(());
    }
    let program = choice.program.map(|it| format!(" {it}")).unwrap_or_default();
    let bank = choice.wanted_bank().map(|it| format!(" in bank {it}")).unwrap_or_default();
    let problem = format!("it has no program{program}{bank}; `lifesynth check` on it lists them");
    Err(FileError::invalid(&choice.files.paths()[0], problem))
}

/// Loads what an event names, for a file at `output` that is being rendered from it.
pub fn load_for(event: &EventKind, output: &Path) -> Result<(), FileError> {
    let (loaded, sources) = match event {
        EventKind::Sample { choice: Some(choice), .. } => Sources::of(|| load_choice(choice)),
        EventKind::Bed(Bed { sample: Some(bed), .. }) => Sources::of(|| load(bed).map(drop)),
        _ => return Ok(()),
    };
    loaded.and_then(|()| sources.check_output(output))
}

/// Loads all that a piece and its scenes can play, and gives what could not be loaded. Loading
/// before a piece starts keeps its first notes from their stand-in voices.
pub fn load_all(piece: &Piece) -> Vec<FileError> {
    let pieces = [piece].into_iter().chain(piece.scenes.values().map(|scene| &*scene.piece));
    let mut errors = Vec::new();
    for piece in pieces {
        let choices = piece.tracks.iter().filter_map(|track| track.sample_choice());
        errors.extend(choices.filter_map(|choice| load_choice(&choice).err()));
        errors.extend(piece.bed.sample.iter().filter_map(|bed| load(bed).err()));
    }
    errors
}

/// As [`locate`], for names that a stranger may have written.
pub fn locate_safely(sample: &Sample, folder: &Path) -> Result<Sample, Invalid> {
    let mut names = sample.paths().iter().map(|path| path.to_string_lossy());
    match names.find(|name| is_network_path(name)) {
        Some(name) => Err(Invalid(format!(
            "`{}` is a network path, which a file cannot name",
            printable(&name)
        ))),
        None => Ok(locate(sample, folder)),
    }
}

/// The full paths of the samples that a file in `folder` names.
pub fn locate(sample: &Sample, folder: &Path) -> Sample {
    let found = sample.paths().iter().map(|name| locate_one(name, folder));
    Sample::new(found).named_from(None)
}

/// A full path that leads nowhere was written before a move. Its ending, as much of it as fits, is
/// then looked for in `folder` and in the one above.
fn locate_one(name: &Path, folder: &Path) -> PathBuf {
    let at_home =
        name.strip_prefix("~").ok().and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    let path = at_home.unwrap_or_else(|| folder.join(name));
    if !name.has_root() || path.exists() {
        return path;
    }
    let parts: Vec<_> = name.components().collect();
    let endings = (1..parts.len()).map(|first| PathBuf::from_iter(&parts[first..]));
    let mut near = endings.flat_map(|it| [folder.join(&it), folder.join("..").join(&it)]);
    near.find(|it| it.is_file()).unwrap_or(path)
}
