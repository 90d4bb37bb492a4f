//! Formats that draw each row in dots and marks: plaintext and Life 1.05.

use super::{Line, PatternError, Sketch, lines};
use crate::life::Size;

/// Plaintext. The picture is its box, and a blank line within it is an empty row.
pub fn read_plaintext(text: &str, sketch: &mut Sketch) -> Result<(), PatternError> {
    let rows = lines(text).filter(|line| !line.text.starts_with(['!', '#']));
    let mut size = Size::default();
    for (line, y) in rows.skip_while(|line| line.text.is_empty()).zip(0u32..) {
        if !line.text.is_empty() {
            let width = read_row(line, 0, y.into(), sketch)?;
            size = Size { width: size.width.max(width), height: y + 1 };
        }
    }
    sketch.declared = Some(size);
    Ok(())
}

/// Life 1.05: blocks of rows, each at a position of its own. Blank lines mean nothing.
pub fn read_blocks(text: &str, sketch: &mut Sketch) -> Result<(), PatternError> {
    let (mut left, mut y) = (0, 0);
    for line in lines(text).filter(|line| !line.text.is_empty()) {
        if let Some(position) = line.after("#P") {
            [left, y] = match position {
                "" => [0, 0],
                _ => line
                    .numbers::<i32, 2>(position, "the column and row of a block")?
                    .map(i64::from),
            };
        } else if let Some(rule) = line.after("#R") {
            sketch.set_rule(line, rule)?;
        } else if line.text == "#N" {
            sketch.set_rule(line, "B3/S23")?;
        } else if !line.text.starts_with('#') {
            read_row(line, left, y, sketch)?;
            y += 1;
        }
    }
    sketch.position = Some((0, 0));
    Ok(())
}

/// Gives the row's width.
fn read_row(line: Line<'_>, left: i64, y: i64, sketch: &mut Sketch) -> Result<u32, PatternError> {
    for (x, mark) in line.text.bytes().enumerate() {
        match mark {
            b'.' => {}
            b'O' | b'*' | b'o' => sketch.add(left + x as i64, y, 1, 1)?,
            _ => return Err(line.unexpected(&line.text[x..], "`.` if dead or `O` or `*` if alive")),
        }
    }
    Ok(line.text.len() as u32)
}
