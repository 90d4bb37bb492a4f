//! Catagolue's codes, such as `xq4_153`: strips five cells high, a character to a column.

use super::{PatternError, Sketch, lines};
use crate::life::bitmap::set_bits;

/// Whether `text` starts as a code does, even one that holds no cells.
pub fn is_code(text: &str) -> bool {
    text.split_once('_').is_some_and(|(prefix, _)| {
        let kind = prefix.trim_end_matches(|c: char| c.is_ascii_digit());
        ["xs", "xp", "xq", "yl", "ov", "zz"].contains(&kind)
    })
}

pub fn read(text: &str, sketch: &mut Sketch) -> Result<(), PatternError> {
    let mut body = lines(text).filter(|line| !line.text.is_empty());
    let Some(line) = body.find(|line| is_code(line.text)) else { return Ok(()) };
    if let Some(extra) = body.find(|line| !line.text.starts_with(['#', '!'])) {
        return Err(extra.unexpected(extra.text, "nothing after the apgcode"));
    }
    let Some((_, strips)) = line.text.split_once('_').filter(|_| line.text.starts_with('x')) else {
        return Err(line.error(line.text, "only apgcodes that start xs, xp or xq hold cells"));
    };

    let digit_at = |at: usize| {
        let digit = strips[at..].chars().next().and_then(|digit| digit.to_digit(36));
        digit.ok_or_else(|| line.unexpected(&strips[at..], "a digit or a letter"))
    };
    let (mut x, mut top, mut at) = (0, 0, 0);
    while at < strips.len() {
        match digit_at(at)? {
            column @ 0..32 => {
                set_bits(column.into())
                    .try_for_each(|y| sketch.add(x, top + i64::from(y), 1, 1))?;
                x += 1;
            }
            // The letters w, x, y and z.
            32 => x += 2,
            33 => x += 3,
            34 => {
                at += 1;
                x += 4 + i64::from(digit_at(at)?);
            }
            _ => (x, top) = (0, top + 5),
        }
        at += 1;
    }
    Ok(())
}
