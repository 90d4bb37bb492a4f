//! Run-length encoding, the usual format.

use super::{Line, PatternError, Sketch, lines};
use crate::life::Size;

const EXPECTED: &str = "`b`, `o`, `$`, `!`, a count or the letter of a state";

/// The number of the line that holds the header, if only comments and prose come before it.
pub fn header_line(text: &str) -> Option<usize> {
    let is_cells = |text: &str| {
        let is_run = |c: char| c.is_ascii_digit() || "boO.*$! ".contains(c);
        text.contains('$') && !text.contains(' ')
            || text.chars().all(is_run) && text.contains(['o', 'O', '*'])
    };
    let mut body = lines(text).filter(|line| !line.text.starts_with(['#', '!']));
    let first = body.find(|line| is_header(*line) || is_cells(line.text))?;
    is_header(first).then_some(first.number)
}

fn is_header(line: Line<'_>) -> bool {
    fields(line).any(|(key, _)| ["x", "rule"].iter().any(|known| key.eq_ignore_ascii_case(known)))
}

pub fn read(text: &str, sketch: &mut Sketch) -> Result<(), PatternError> {
    let mut runs = Runs::default();
    let (mut in_preamble, mut progress) = (true, Progress::Unfinished);
    let header = header_line(text).unwrap_or(0);
    for line in lines(text).filter(|line| !line.text.is_empty()) {
        if line.text.starts_with('#') {
            if in_preamble {
                read_comment(line, sketch)?;
            }
        } else if in_preamble && line.text.starts_with('!') && sketch.declared.is_none() {
            // A comment in the style of plaintext.
        } else if line.number < header && fields(line).next().is_none() {
            // Prose, as when a pattern is copied with the sentence above it.
        } else if in_preamble && fields(line).next().is_some() {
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

/// Reads `x = 3, y = 3, rule = B3/S23`.
fn read_header(line: Line<'_>, sketch: &mut Sketch) -> Result<(), PatternError> {
    for (key, value) in fields(line) {
        let side = |expected| side_of(line, value, expected);
        match key.to_ascii_lowercase().as_str() {
            "x" => sketch.declared.get_or_insert_default().width = side("a width")?,
            "y" => sketch.declared.get_or_insert_default().height = side("a height")?,
            "rule" => sketch.set_rule(line, value)?,
            // Some programs add keys of their own, such as a name or where to look.
            _ => {}
        }
    }
    Ok(())
}

/// Reads the `value` of a header's field as one number.
pub fn side_of(line: Line<'_>, value: &str, expected: &str) -> Result<u32, PatternError> {
    let (number, rest) = value.split_at(value.find(is_separator).unwrap_or(value.len()));
    let side = line.number(number, expected)?;
    match rest.trim_start_matches(is_separator) {
        "" => Ok(side),
        rest => Err(line.unexpected(rest, "`x =`, `y =` or `rule =`")),
    }
}

fn is_separator(c: char) -> bool {
    c == ',' || c == ';' || c.is_whitespace()
}

/// Splits a leading `key =` from what follows it.
fn split_key(text: &str) -> Option<(&str, &str)> {
    let is_in_key = |c: char| c.is_alphanumeric() || c == '-' || c == '_';
    let (key, rest) = text.split_at(text.find(|c| !is_in_key(c))?);
    let rest = key.starts_with(char::is_alphabetic).then_some(rest)?;
    Some((key, rest.trim_start().strip_prefix('=')?.trim_start()))
}

/// The keys and values of a line that starts with `key =`. A value runs up to the next key, since
/// a rule may hold commas and a name spaces.
pub fn fields(line: Line<'_>) -> impl Iterator<Item = (&str, &str)> {
    let mut rest = line.text;
    std::iter::from_fn(move || {
        let (key, after) = split_key(rest)?;
        let mut starts = after.match_indices(is_separator).map(|(at, gap)| at + gap.len());
        let next = starts.find(|start| split_key(&after[*start..]).is_some());
        let value;
        (value, rest) = after.split_at(next.unwrap_or(after.len()));
        Some((key, value.trim_end_matches(is_separator)))
    })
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
