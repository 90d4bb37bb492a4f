//! Recognises a pattern's format from its content, and reads it.
//!
//! The readers are our own because those of `ca-formats` refuse quirks of real files, give no
//! line or column, and cannot tell how large a macrocell file is without expanding it.

mod apgcode;
mod coordinates;
mod gzip;
mod line;
mod macrocell;
mod mcell;
mod picture;
mod rle;
mod rle3;
mod sketch;

pub use apgcode::is_code as is_apgcode;

use super::{Pattern, PatternError};
use crate::life::{MAX_PATTERN_MEGABYTES, Rule};
use crate::text::decode;
use line::{Line, lines};
use sketch::Sketch;

const MAX_BYTES: u64 = MAX_PATTERN_MEGABYTES << 20;

/// Lines of prose that may stand above a 3D pattern.
const MOST_PREAMBLE: usize = 16;

type Reader = fn(&str, &mut Sketch) -> Result<(), PatternError>;

pub fn parse(bytes: &[u8], rule: Option<&Rule>) -> Result<Pattern, PatternError> {
    let bytes = gzip::unpacked(bytes)?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(PatternError::TooManyBytes);
    }
    if bytes.starts_with(b"PK\x03\x04") {
        return Err(PatternError::NotAPattern("a zip archive; unpack it and choose a pattern"));
    }
    let text = decode(&bytes);
    // DOS editors ended a file with Ctrl-Z.
    let text = text.trim_end_matches(['\u{1a}', '\0']);
    let mut sketch = Sketch::new(rule.cloned());
    recognise(text)?(text, &mut sketch)?;
    Ok(sketch.finish())
}

fn recognise(text: &str) -> Result<Reader, PatternError> {
    let other = |what| Err(PatternError::NotAPattern(what));
    let filled = || lines(text).filter(|line| !line.text.is_empty());
    let Some(first) = filled().next() else { return other("an empty file") };
    if first.text.starts_with('<') {
        return other("a web page, not a pattern; save the raw pattern file that it links to");
    } else if first.text.starts_with("{\\rtf") {
        return other("rich text, not a pattern; save it as plain text");
    } else if text.bytes().take(1024).any(|byte| byte == 0) {
        return other("a binary file, not a pattern");
    }

    let signatures: [(&str, Reader); 4] = [
        ("[M2]", macrocell::read),
        ("#Life 1.05", picture::read_blocks),
        ("#Life 1.06", coordinates::read),
        ("#MCell", mcell::read),
    ];
    if let Some((_, reader)) = signatures.iter().find(|(mark, _)| first.after(mark).is_some()) {
        return Ok(*reader);
    }

    let body = || filled().filter(|line| !line.text.starts_with(['#', '!']));
    let has_tag = |tag| filled().any(|line| line.after(tag).is_some());
    let Some(start) = body().next() else {
        return match filled().any(|line| line.text.starts_with('!')) {
            true => Ok(picture::read_plaintext),
            false if has_tag("#L ") => Ok(mcell::read),
            false => other("a file of comments with no cells"),
        };
    };
    let has_runs =
        || body().any(|line| line.text.contains(|c: char| c.is_ascii_digit() || "$!b".contains(c)));
    Ok(match count_numbers(start) {
        _ if body().take(MOST_PREAMBLE).any(rle3::is_sign) => rle3::read,
        _ if rle::header_line(text).is_some() => rle::read,
        _ if apgcode::is_code(start.text) => apgcode::read,
        2 => coordinates::read,
        5 => macrocell::read,
        _ if start.text.contains('$') && start.text.contains('*') => macrocell::read,
        _ if start.text.contains('$') || start.text.ends_with('!') => rle::read,
        _ if first.text.starts_with('!') => picture::read_plaintext,
        _ if !start.text.starts_with(['.', '*', 'O', 'o']) || has_runs() => rle::read,
        _ if has_tag("#P") => picture::read_blocks,
        _ => picture::read_plaintext,
    })
}

/// How many whole numbers a line has, if it has nothing else.
fn count_numbers(line: Line<'_>) -> usize {
    let is_number = |word: &str| word.parse::<i64>().is_ok();
    if line.words().all(is_number) { line.words().count() } else { 0 }
}
