//! Finds and reads a pattern.

use std::fs::File;
use std::io;
use std::path::Path;

use super::{FileError, Sources, read_bytes};
use crate::life::{LIBRARY, MAX_PATTERN_MEGABYTES, Pattern, PatternError, Rule};
use crate::text::did_you_mean;

/// What stands for standard input where a file is expected.
pub const STANDARD_INPUT: &str = "-";

/// Finds the pattern that a user means by `source`: `-` for standard input, a name from the
/// library, a file (counted from `folder`), an apgcode, or RLE itself.
///
/// A `rule` takes the place of the file's own, which then need not be supported.
pub fn load(source: &Path, folder: &Path, rule: Option<&Rule>) -> Result<Pattern, FileError> {
    let (text, path) = (source.to_string_lossy(), folder.join(source));
    if text == STANDARD_INPUT {
        Sources::note(source);
        let name = name(source);
        return parse(&read_bytes(io::stdin(), name, MAX_PATTERN_MEGABYTES)?, name, rule);
    }
    if let Some(pattern) = Pattern::named(&text) {
        return Ok(pattern);
    }
    if path.symlink_metadata().is_ok() {
        return read(&path, rule);
    }
    let is_word = !text.contains(['.', '/', '\\']);
    if (is_word && Pattern::is_apgcode(&text)) || text.trim_end().ends_with('!') {
        return parse(text.as_bytes(), source, rule);
    }
    if !is_word {
        return read(&path, rule);
    }
    let mut advice = did_you_mean(&text, LIBRARY.iter().map(|named| named.name));
    if advice.is_empty() {
        advice = "; `lifesynth list patterns` shows the names".to_owned();
    }
    Err(FileError::invalid(source, format_args!("no pattern or file has this name{advice}")))
}

/// Reads a pattern file, with `rule` in place of its own if one is given.
pub fn read(path: &Path, rule: Option<&Rule>) -> Result<Pattern, FileError> {
    let file = File::open(path).map_err(|cause| FileError::read(path, cause))?;
    parse(&read_bytes(file, path, MAX_PATTERN_MEGABYTES)?, path, rule)
}

/// What messages call `source`.
pub fn name(source: &Path) -> &Path {
    if source == Path::new(STANDARD_INPUT) { Path::new("standard input") } else { source }
}

/// Words an error of the pattern called `name`, with the option that gets round it, if any.
pub fn refusal(name: &Path, error: &PatternError) -> FileError {
    let advice = match error {
        PatternError::Rule { .. } => " (--rule runs the cells under another rule)",
        PatternError::UnsupportedGrid { .. } => " (--edges runs the cells in another world)",
        _ => "",
    };
    FileError::invalid(name, format_args!("{error}{advice}"))
}

fn parse(bytes: &[u8], name: &Path, rule: Option<&Rule>) -> Result<Pattern, FileError> {
    let parsed = match rule {
        Some(rule) => Pattern::parse_with_rule(bytes, rule),
        None => Pattern::parse(bytes),
    };
    parsed.map_err(|error| refusal(name, &error))
}
