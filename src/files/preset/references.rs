//! The patterns, tunings and samples that a preset or an option names.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::files::{FileError, is_network_path, pattern, read_text, sample};
use crate::life::{Pattern, Rule};
use crate::music::{Keymap, Scale};
use crate::piece::{FileKind, Param, Setting, Shape, Value};
use crate::sample::Sample;
use crate::text::{Invalid, printable, printable_path};

/// The usual endings of a pattern file, before any `.gz`.
const PATTERN_ENDINGS: &[&str] = &["rle", "rle3", "cells", "lif", "life", "mc", "mcl"];

/// Reads the files that values name, so that a piece need name none but samples, which it finds.
pub struct References {
    folder: PathBuf,
    /// Takes the place of a pattern's own rule, which then need not be supported.
    rule: Option<Rule>,
    /// What each file that a preset has named holds, since it may name one thousands of times.
    known: HashMap<(&'static str, PathBuf), Value>,
    pub notices: Vec<String>,
}

impl References {
    pub fn new(folder: &Path, rule: Option<Rule>) -> Self {
        Self { folder: folder.to_owned(), rule, known: HashMap::new(), notices: Vec::new() }
    }

    /// What the file holds, if `value` names one; otherwise `value` itself.
    pub fn resolve(&mut self, param: &Param, value: Value) -> Result<Value, FileError> {
        if let Some(named) = sample_named(param, &value) {
            return Ok(Value::Sample(sample::locate(&named, &self.folder)));
        }
        let Some(text) = self.file_named(param, &value) else { return Ok(value) };
        let (name, path) = (Path::new(text), self.folder.join(text));
        Ok(match param.file {
            Some(FileKind::Scale) => read_scale(&path)?.to_string().into(),
            Some(FileKind::Keymap) => read_keymap(&path)?.to_string().into(),
            _ => {
                let cells = pattern::load(name, &self.folder, self.rule.as_ref())?;
                let name = printable_path(pattern::name(name));
                self.notices.extend(cells.warning().map(|warning| format!("{name}: {warning}")));
                Value::Cells(cells.into())
            }
        })
    }

    /// As [`Self::resolve`], for a value that a stranger may have written. It reaches no other
    /// machine, waits for no device or pipe, and shows nothing of a file of another kind.
    pub(in crate::files) fn resolve_for_preset(
        &mut self,
        param: &Param,
        value: Value,
    ) -> Result<Value, Invalid> {
        if let Some(named) = sample_named(param, &value) {
            return sample::locate_safely(&named, &self.folder).map(Value::Sample);
        }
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
        let folder = self.folder.join(".").canonicalize();
        let is_of_its_kind = has_ending(&real, endings(param));
        if !real.is_file() {
            return Err(refusal("is a folder, a device or a pipe, not a file"));
        } else if !is_of_its_kind && !folder.is_ok_and(|folder| real.starts_with(folder)) {
            let endings = endings(param).join(", .");
            return Err(refusal(&format!(
                "is outside the preset's folder, where a file must end in .{endings}"
            )));
        }
        let file = (param.key, real);
        if let Some(held) = self.known.get(&file) {
            return Ok(held.clone());
        }
        let held = self.resolve(param, value.clone()).map_err(|error| match is_of_its_kind {
            true => Invalid::because(error),
            false => refusal("cannot be read; `lifesynth check` on it says why"),
        })?;
        self.known.insert(file, held.clone());
        Ok(held)
    }

    /// The name of the file that `value` stands for, if it stands for one.
    fn file_named<'a>(&self, param: &Param, value: &'a Value) -> Option<&'a str> {
        let Value::Text(text) = value else { return None };
        let is_file = match param.file? {
            FileKind::Scale | FileKind::Keymap => has_ending(Path::new(text), endings(param)),
            FileKind::Sample => false,
            FileKind::Pattern if Pattern::named(text).is_some() => false,
            FileKind::Pattern if text == pattern::STANDARD_INPUT || is_network_path(text) => true,
            FileKind::Pattern => {
                text.contains(['.', '/', '\\']) && !Shape::is_written_out(text)
                    || self.folder.join(text).is_file()
            }
        };
        is_file.then_some(text)
    }
}

/// What is wrong with any other value of such a parameter is said when the piece takes it.
fn sample_named(param: &Param, value: &Value) -> Option<Sample> {
    (param.file == Some(FileKind::Sample)).then(|| Sample::read(value).ok()).flatten()
}

fn endings(param: &Param) -> &'static [&'static str] {
    match param.file {
        Some(FileKind::Scale) => &["scl"],
        Some(FileKind::Keymap) => &["kbm"],
        _ => PATTERN_ENDINGS,
    }
}

fn has_ending(path: &Path, endings: &[&str]) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let ending = name.trim_end_matches(".gz").rsplit_once('.');
    ending.is_some_and(|(_, ending)| endings.contains(&ending))
}

/// Reads a Scala `.scl` file.
pub fn read_scale(path: &Path) -> Result<Scale, FileError> {
    Scale::from_scala(&read_text(path)?).map_err(|problem| FileError::invalid(path, problem))
}

/// Reads a Scala `.kbm` file.
pub fn read_keymap(path: &Path) -> Result<Keymap, FileError> {
    Keymap::from_scala(&read_text(path)?).map_err(|problem| FileError::invalid(path, problem))
}
