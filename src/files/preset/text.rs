//! Reads the text of a preset, whose cells may be far larger than its settings.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use toml_parser::Source;
use toml_parser::lexer::TokenKind;

use crate::files::{FileError, MEGABYTE, read_bytes};
use crate::text::decode;

/// The limit with the cells: room for the largest pattern, 64 full scenes and a saved state.
const MOST_MEGABYTES: u64 = 128;
/// How the keys end whose strings hold cells.
const CELL_KEYS: [&str; 3] = ["pattern", "cells", "state"];

/// Refuses more than 1 MB of settings and comments, which take far more memory once parsed.
pub fn read_text(path: &Path) -> Result<String, FileError> {
    let checked = |text: String| match bytes_besides_cells(&text) > MEGABYTE {
        true => Err(FileError::TooLarge { path: path.to_owned(), megabytes: 1 }),
        false => Ok(text),
    };
    let mut file = File::open(path).map_err(|cause| FileError::read(path, cause))?;
    // The start is checked first, so that a large file of another kind is refused at once.
    let start = read_bytes(file.by_ref().take(4 * MEGABYTE), path, MOST_MEGABYTES)?;
    checked(decode(&start))?;
    checked(decode(&read_bytes(start.as_slice().chain(file), path, MOST_MEGABYTES)?))
}

fn bytes_besides_cells(text: &str) -> u64 {
    let (mut bytes, mut is_value, mut holds_cells) = (0, false, false);
    for token in Source::new(text).lex() {
        let written = text.get(token.span().start()..token.span().end()).unwrap_or_default();
        match token.kind() {
            TokenKind::Equals => is_value = true,
            TokenKind::Whitespace => {}
            _ if std::mem::take(&mut is_value)
                && holds_cells
                && written.starts_with(['"', '\'']) =>
            {
                continue;
            }
            _ => holds_cells = CELL_KEYS.iter().any(|key| written.trim_matches('"').ends_with(key)),
        }
        bytes += written.len() as u64;
    }
    bytes
}
