//! Reads a preset file.

#[cfg(feature = "ui")]
mod named;
mod references;
mod text;

use std::path::Path;

#[cfg(feature = "ui")]
pub use named::find;
pub use references::{References, read_keymap, read_scale};

pub use text::read_text;

use super::{FileError, sample};
use crate::life::Rule;
use crate::piece::{Key, PRESET_FORMAT, Param, Piece, toml};
use crate::setlist::is_set_list;
use crate::text::{Invalid, printable};

/// Reads a preset file, with any pattern, scale, keyboard mapping and samples that it names. Their
/// paths count from the preset's own folder.
pub fn load(path: impl AsRef<Path>) -> Result<Piece, FileError> {
    let (piece, _) = read(path.as_ref())?;
    sample::load_all(&piece).into_iter().next().map_or(Ok(piece), Err)
}

/// Reads a preset file, with the notices that a player should see. Its samples are found, and
/// left for [`sample::load_all`].
pub fn read(path: &Path) -> Result<(Piece, Vec<String>), FileError> {
    parse(&read_text(path)?, path)
}

/// As [`read`], for a file whose text has been read already.
pub fn parse(text: &str, path: &Path) -> Result<(Piece, Vec<String>), FileError> {
    if is_set_list(text) {
        return Err(FileError::invalid(
            path,
            "this is a set list, and a single piece is needed here",
        ));
    }
    let rule = given_rule(text).map_err(|problem| FileError::invalid(path, problem))?;
    let mut references = References::new(path.parent().unwrap_or(Path::new("")), rule);
    let mut resolve = |param: &Param, value| references.resolve_for_preset(param, value);
    let (mut piece, notices) =
        Piece::read(text, &mut resolve).map_err(|problem| FileError::invalid(path, problem))?;
    piece.name = printable(&path.file_stem().unwrap_or_default().to_string_lossy()).into();
    references.notices.extend(notices);
    references.notices.extend(piece.doubts());
    Ok((piece, references.notices))
}

/// The rule of a preset, which its patterns need to know wherever it stands.
fn given_rule(text: &str) -> Result<Option<Rule>, Invalid> {
    let document = toml::parse(text, PRESET_FORMAT).map_err(Invalid::because)?;
    if document.is_empty() {
        let problem = "this file has no settings; `lifesynth show` prints some to start from";
        return Err(Invalid::because(problem));
    }
    Ok(toml::value_at(document.as_table(), Key::RULE.param().key)
        .and_then(|rule| rule.to_string().parse().ok()))
}
