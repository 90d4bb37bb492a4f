//! Finds and reads presets, and the patterns and tunings that they name.

use std::path::{Path, PathBuf};

use super::{FileError, pattern, read_text};
use crate::life::{Pattern, Rule};
use crate::music::{Keymap, Scale};
use crate::piece::{PRESET_FORMAT, Param, Piece, Shape, Value, toml};
use crate::text::{Invalid, printable};

/// The usual endings of a pattern file, before any `.gz`.
const PATTERN_ENDINGS: &[&str] = &["rle", "cells", "lif", "life", "mc", "mcl"];

/// Reads a preset file, with any pattern, scale and keyboard mapping that it names. Their paths
/// count from the preset's own folder.
pub fn load(path: impl AsRef<Path>) -> Result<Piece, FileError> {
    read(path.as_ref()).map(|(piece, _)| piece)
}

/// Reads a preset file, with the notices that a player should see.
pub fn read(path: &Path) -> Result<(Piece, Vec<String>), FileError> {
    let text = read_text(path)?;
    let rule = given_rule(&text).map_err(|problem| FileError::invalid(path, problem))?;
    let mut references = References::new(path.parent().unwrap_or(Path::new("")), rule);
    let mut resolve = |param: &Param, value| references.resolve_for_preset(param, value);
    let (mut piece, notice) =
        Piece::read(&text, &mut resolve).map_err(|problem| FileError::invalid(path, problem))?;
    piece.name = printable(&path.file_stem().unwrap_or_default().to_string_lossy()).into();
    references.notices.extend(notice);
    Ok((piece, references.notices))
}

/// The rule of a preset, which its patterns need to know wherever it stands.
fn given_rule(text: &str) -> Result<Option<Rule>, Invalid> {
    let document = toml::parse(text, PRESET_FORMAT).map_err(Invalid::because)?;
    if document.is_empty() {
        let problem = "this file has no settings; `lifesynth show` prints some to start from";
        return Err(Invalid::because(problem));
    }
    Ok(toml::value_at(document.as_table(), "rule").and_then(|rule| rule.to_string().parse().ok()))
}

/// Reads the files that values name, so that a piece need name none.
pub struct References {
    folder: PathBuf,
    /// Takes the place of a pattern's own rule, which then need not be supported.
    rule: Option<Rule>,
    pub notices: Vec<String>,
}

impl References {
    pub fn new(folder: &Path, rule: Option<Rule>) -> Self {
        Self { folder: folder.to_owned(), rule, notices: Vec::new() }
    }

    /// What the file holds, if `value` names one; otherwise `value` itself.
    pub fn resolve(&mut self, param: &Param, value: Value) -> Result<Value, FileError> {
        let Some(text) = self.file_named(param, &value) else { return Ok(value) };
        let (name, path) = (Path::new(text), self.folder.join(text));
        Ok(match param.key {
            "scale" => read_scale(&path)?.to_string().into(),
            "keymap" => read_keymap(&path)?.to_string().into(),
            _ => {
                let cells = pattern::load(name, &self.folder, self.rule.as_ref())?;
                let name = printable(&pattern::name(name).to_string_lossy());
                self.notices.extend(cells.warning().map(|warning| format!("{name}: {warning}")));
                Value::Cells(cells.into())
            }
        })
    }

    /// As [`Self::resolve`], for a value that a stranger may have written. It reaches no other
    /// machine, waits for no device or pipe, and shows nothing of a file of another kind.
    fn resolve_for_preset(&mut self, param: &Param, value: Value) -> Result<Value, Invalid> {
        let Some(text) = self.file_named(param, &value) else { return Ok(value) };
        let refusal = |problem: &str| Invalid(format!("`{}` {problem}", printable(text)));
        if text == pattern::STANDARD_INPUT {
            return Err(refusal("is standard input, which only the command line can name"));
        } else if is_network_path(text) {
            return Err(refusal("is a network path, which a preset cannot name"));
        }
        // Where links lead is what counts.
        let path = self.folder.join(text);
        let real =
            path.canonicalize().map_err(|cause| Invalid::because(FileError::read(&path, cause)))?;
        if !real.is_file() {
            return Err(refusal("is a folder, a device or a pipe, not a file"));
        } else if has_ending(&real, endings(param)) {
            return self.resolve(param, value).map_err(Invalid::because);
        }
        let endings = endings(param).join(", .");
        let folder = self.folder.join(".").canonicalize();
        if !folder.is_ok_and(|folder| real.starts_with(folder)) {
            return Err(refusal(&format!(
                "is outside the preset's folder, where a file must end in .{endings}"
            )));
        }
        let unreadable = refusal("cannot be read; `lifesynth check` on it says why");
        self.resolve(param, value).map_err(|_| unreadable)
    }

    /// The name of the file that `value` stands for, if it stands for one.
    fn file_named<'a>(&self, param: &Param, value: &'a Value) -> Option<&'a str> {
        let Value::Text(text) = value else { return None };
        let is_file = match param.key {
            "scale" | "keymap" => has_ending(Path::new(text), endings(param)),
            "pattern" if Pattern::named(text).is_some() => false,
            "pattern" if text == pattern::STANDARD_INPUT || is_network_path(text) => true,
            "pattern" => {
                text.contains(['.', '/', '\\']) && !Shape::is_written_out(text)
                    || self.folder.join(text).is_file()
            }
            _ => false,
        };
        is_file.then_some(text)
    }
}

fn endings(param: &Param) -> &'static [&'static str] {
    match param.key {
        "scale" => &["scl"],
        "keymap" => &["kbm"],
        _ => PATTERN_ENDINGS,
    }
}

fn has_ending(path: &Path, endings: &[&str]) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let ending = name.trim_end_matches(".gz").rsplit_once('.');
    ending.is_some_and(|(_, ending)| endings.contains(&ending))
}

/// On Windows, merely asking after `\\host\share` or `\??\UNC\host` logs in to that host.
fn is_network_path(text: &str) -> bool {
    matches!(text.as_bytes(), [b'/' | b'\\', b'/' | b'\\' | b'?', ..])
}

/// Reads a Scala `.scl` file.
pub fn read_scale(path: &Path) -> Result<Scale, FileError> {
    Scale::from_scala(&read_text(path)?).map_err(|problem| FileError::invalid(path, problem))
}

/// Reads a Scala `.kbm` file.
pub fn read_keymap(path: &Path) -> Result<Keymap, FileError> {
    Keymap::from_scala(&read_text(path)?).map_err(|problem| FileError::invalid(path, problem))
}
