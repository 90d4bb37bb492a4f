//! Writes RLE.

use std::fmt::Write;

use super::Pattern;

const LINE_LENGTH: usize = 70;

impl Pattern {
    /// The pattern as RLE, with its box, rule and bounded grid. Golly opens it in place.
    ///
    /// One of more than 16 million cells is written in the macrocell format instead, and a 3D one
    /// as RLE3.
    pub fn to_rle(&self) -> String {
        if self.is_vast() {
            return self.to_macrocell();
        } else if let Some(volume) = &self.volume {
            return self.to_rle3(volume);
        }
        let mut text = format!("x = {}, y = {}", self.size.width, self.size.height);
        text.extend(self.rule_and_grid().map(|rule| format!(", rule = {rule}")));
        text.push('\n');

        let has_fading = self.rule.as_ref().is_some_and(|rule| rule.states() > 2);
        let symbols: Vec<String> = (0..=u8::MAX).map(|state| symbol(state, has_fading)).collect();
        let mut lines = Lines::after(text);
        let (mut column, mut row) = (0, 0);
        let mut cells = self.cells().peekable();
        while let Some((x, y, state)) = cells.next() {
            let mut length = 1;
            while cells.next_if_eq(&(x + length, y, state)).is_some() {
                length += 1;
            }
            if y > row {
                lines.push(y - row, "$");
                (column, row) = (0, y);
            }
            lines.push(x - column, &symbols[0]);
            lines.push(length, &symbols[usize::from(state)]);
            column = x + length;
        }
        lines.finish()
    }
}

fn symbol(state: u8, has_fading: bool) -> String {
    let letter = |first: u8, offset: u8| char::from(first + offset);
    match (state, has_fading) {
        (0, false) => "b".into(),
        (1, false) => "o".into(),
        (0, true) => ".".into(),
        (1..=24, _) => letter(b'A', state - 1).into(),
        _ => [letter(b'p', (state - 25) / 24), letter(b'A', (state - 1) % 24)].iter().collect(),
    }
}

/// Text that wraps between runs.
pub struct Lines {
    text: String,
    line_start: usize,
}

impl Lines {
    pub fn after(text: String) -> Self {
        Self { line_start: text.len(), text }
    }

    pub fn finish(mut self) -> String {
        self.push(1, "!");
        self.text + "\n"
    }

    pub fn push(&mut self, count: u32, symbol: &str) {
        let start = self.text.len();
        match count {
            0 => return,
            1 => {}
            // Writing to a string cannot fail.
            _ => _ = write!(self.text, "{count}"),
        }
        self.text += symbol;
        if self.text.len() - self.line_start > LINE_LENGTH {
            self.text.insert(start, '\n');
            self.line_start = start + 1;
        }
    }
}
