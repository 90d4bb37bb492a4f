//! Run-length encoding, the usual format.

use super::{Line, PatternError, Sketch, lines};
use crate::life::Size;

const EXPECTED: &str = "`b`, `o`, `$`, `!`, a count or the letter of a state";

/// Whether a line is `x = …`. A lone `x` is a live cell.
pub fn is_header(line: Line<'_>) -> bool {
    ["x", "rule"].iter().any(|key| line.after(key).is_some_and(|rest| rest.starts_with('=')))
}

pub fn read(text: &str, sketch: &mut Sketch) -> Result<(), PatternError> {
    let mut runs = Runs::default();
    let (mut in_preamble, mut progress) = (true, Progress::Unfinished);
    for line in lines(text).filter(|line| !line.text.is_empty()) {
        if line.text.starts_with('#') {
            if in_preamble {
                read_comment(line, sketch)?;
            }
        } else if in_preamble && line.text.starts_with('!') && sketch.declared.is_none() {
            // A comment in the style of plaintext.
        } else if in_preamble && is_header(line) {
            read_header(line, sketch)?;
        } else {
            in_preamble = false;
            progress = runs.read(line, line.text, sketch)?;
            if progress == Progress::Finished {
                break;
            }
        }
    }
    let reached = runs.finish()?;
    let rows = |size: Option<Size>| size.map_or(0, |size| size.height);
    if progress == Progress::Unfinished && rows(reached) < rows(sketch.declared) {
        sketch.warning = Some("the pattern has no closing `!` and lacks rows; it may be cut short");
    }
    sketch.declared = sketch.declared.or(reached);
    Ok(())
}

fn read_comment(line: Line<'_>, sketch: &mut Sketch) -> Result<(), PatternError> {
    if let Some(rule) = line.text.strip_prefix("#r ") {
        sketch.set_rule(line, rule.trim_start())?;
    } else if let Some(fields) = line.after("#CXRLE") {
        let position = fields.split_whitespace().find_map(|field| field.strip_prefix("Pos="));
        // Positions may be of any size. One too large to read is far outside any bounded grid.
        let position = position.and_then(|position| line.numbers(position, "a position").ok());
        sketch.position = position.map(|[x, y]| (x, y)).or(sketch.position);
    }
    Ok(())
}

/// Reads `x = 3, y = 3, rule = B3/S23`. The rule comes last, because it may hold commas.
fn read_header(line: Line<'_>, sketch: &mut Sketch) -> Result<(), PatternError> {
    let is_separator = |c: char| c == ',' || c.is_whitespace();
    let mut rest = line.text;
    while !rest.is_empty() {
        let misplaced = || line.unexpected(rest, "`x =`, `y =` or `rule =`");
        let (key, value) = rest.split_once('=').ok_or_else(misplaced)?;
        let (key, value) = (key.trim().to_ascii_lowercase(), value.trim_start());
        if key == "rule" {
            return sketch.set_rule(line, value.trim_end_matches(is_separator));
        }
        let (value, after) = value.split_at(value.find(is_separator).unwrap_or(value.len()));
        let size = sketch.declared.get_or_insert_default();
        match key.as_str() {
            "x" => size.width = line.number(value, "a width")?,
            "y" => size.height = line.number(value, "a height")?,
            // Some programs add keys of their own, such as where to look.
            key if key.bytes().all(|byte| byte.is_ascii_alphabetic()) => {}
            _ => return Err(misplaced()),
        }
        rest = after.trim_start_matches(is_separator);
    }
    Ok(())
}

#[derive(PartialEq)]
pub enum Progress {
    Unfinished,
    Finished,
}

/// The runs of cells, which may be broken across lines anywhere but within a state's letters.
#[derive(Default)]
pub struct Runs<'a> {
    x: i64,
    y: i64,
    /// The column and row just beyond every cell so far, dead ones included.
    reached: (i64, i64),
    /// A count that awaits its cell, and where it stands.
    count: Option<(u32, Line<'a>, &'a str)>,
}

impl<'a> Runs<'a> {
    /// Reads `data`, a slice of `line`.
    pub fn read(
        &mut self,
        line: Line<'a>,
        data: &'a str,
        sketch: &mut Sketch,
    ) -> Result<Progress, PatternError> {
        let mut rest = data;
        while let Some(first) = rest.chars().next() {
            let letter = |letter: u8| u32::from(letter - b'A') + 1;
            let (state, length) = match *rest.as_bytes() {
                [digit @ b'0'..=b'9', ..] => {
                    let (count, line, start) = self.count.unwrap_or((0, line, rest));
                    let count = u64::from(count) * 10 + u64::from(digit - b'0');
                    let count = u32::try_from(count).map_err(|_| PatternError::TooWide)?;
                    self.count = Some((count, line, start));
                    (None, 1)
                }
                [b'$', ..] => {
                    (self.x, self.y) = (0, self.y + i64::from(self.take_count()?));
                    (None, 1)
                }
                [b'!', ..] => {
                    self.count = None;
                    return Ok(Progress::Finished);
                }
                [b'b' | b'.', ..] => (Some(0), 1),
                [high @ b'p'..=b'y', low @ b'A'..=b'X', ..] => {
                    (Some(24 * u32::from(high - b'o') + letter(low)), 2)
                }
                [b'o' | b'x' | b'y' | b'z' | b'*', ..] => (Some(1), 1),
                [state @ b'A'..=b'X', ..] => (Some(letter(state)), 1),
                _ if first.is_whitespace() && self.count.is_none() => (None, first.len_utf8()),
                _ if self.count.is_some() => {
                    return Err(line.unexpected(rest, "`b`, `o`, `$` or a state after the count"));
                }
                _ => return Err(line.unexpected(rest, EXPECTED)),
            };
            if let Some(state) = state {
                let state = sketch.state(state).map_err(|problem| line.error(rest, problem))?;
                let count = self.take_count()?;
                sketch.add(self.x, self.y, count, state)?;
                self.x += i64::from(count);
                self.reached = (self.reached.0.max(self.x), self.y + 1);
            }
            rest = &rest[length..];
        }
        Ok(Progress::Unfinished)
    }

    fn take_count(&mut self) -> Result<u32, PatternError> {
        match self.count.take() {
            None => Ok(1),
            Some((0, line, at)) => Err(line.error(at, "a count is at least 1; is `o` meant?")),
            Some((count, ..)) => Ok(count),
        }
    }

    /// The box that the runs drew, if a `Size` can hold it.
    pub fn finish(self) -> Result<Option<Size>, PatternError> {
        if let Some((_, line, at)) = self.count {
            return Err(
                line.error(at, "the file ends after this count; it may have been cut short")
            );
        }
        let sides = u32::try_from(self.reached.0).ok().zip(u32::try_from(self.reached.1).ok());
        Ok(sides.map(|(width, height)| Size { width, height }))
    }
}
