//! Finds and reads presets, and the patterns and tunings that they name.

use std::path::{Path, PathBuf};

use super::{FileError, pattern, read_text};
use crate::life::{Pattern, Rule};
use crate::music::{Keymap, Scale};
use crate::piece::{Param, Piece, Shape, Value, toml};
use crate::text::{Invalid, printable};

/// Reads a preset file, with any pattern, scale and keyboard mapping that it names. Their paths
/// count from the preset's own folder.
pub fn load(path: impl AsRef<Path>) -> Result<Piece, FileError> {
    read(path.as_ref()).map(|(piece, _)| piece)
}

/// Reads a preset file, with the notices that a player should see.
pub fn read(path: &Path) -> Result<(Piece, Vec<String>), FileError> {
    let text = read_text(path)?;
    let document = text.parse::<toml_edit::DocumentMut>().unwrap_or_default();
    let rule =
        toml::value_at(document.as_table(), "rule").and_then(|it| it.to_string().parse().ok());
    let mut references = References::new(path.parent().unwrap_or(Path::new("")), rule);
    let mut resolve = |param: &Param, value: Value| match value == Value::from("-") {
        // Only the command line may ask for standard input.
        true => Ok(value),
        false => references.resolve(param, value).map_err(Invalid::because),
    };
    let (mut piece, notice) =
        Piece::read(&text, &mut resolve).map_err(|problem| FileError::invalid(path, problem))?;
    piece.name = printable(&path.file_stem().unwrap_or_default().to_string_lossy()).into();
    references.notices.extend(notice);
    Ok((piece, references.notices))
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
        let Value::Text(text) = &value else { return Ok(value) };
        let path = self.folder.join(text);
        let has_extension =
            |wanted: &str| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(wanted));
        match param.key {
            "scale" if has_extension("scl") => Ok(read_scale(&path)?.to_string().into()),
            "keymap" if has_extension("kbm") => Ok(read_keymap(&path)?.to_string().into()),
            "pattern" if names_a_pattern_file(text, &path) => {
                let cells = pattern::load(Path::new(text), &self.folder, self.rule.as_ref())?;
                let name = printable(&pattern::name(Path::new(text)).to_string_lossy());
                self.notices.extend(cells.warning().map(|warning| format!("{name}: {warning}")));
                Ok(Value::Cells(cells.into()))
            }
            _ => Ok(value),
        }
    }
}

fn names_a_pattern_file(text: &str, path: &Path) -> bool {
    let looks_like_one =
        text == "-" || text.contains(['.', '/', '\\']) && !Shape::is_written_out(text);
    Pattern::named(text).is_none() && (looks_like_one || path.is_file())
}

/// Reads a Scala `.scl` file.
pub fn read_scale(path: &Path) -> Result<Scale, FileError> {
    Scale::from_scala(&read_text(path)?).map_err(|problem| FileError::invalid(path, problem))
}

/// Reads a Scala `.kbm` file.
pub fn read_keymap(path: &Path) -> Result<Keymap, FileError> {
    Keymap::from_scala(&read_text(path)?).map_err(|problem| FileError::invalid(path, problem))
}
