//! Lines of a pattern file, which know where they are.

use std::fmt::Display;
use std::str::FromStr;

use super::PatternError;
use crate::text::{printable, words};

#[derive(Clone, Copy)]
pub struct Line<'a> {
    /// Without indentation or trailing space.
    pub text: &'a str,
    pub number: usize,
    whole: &'a str,
}

pub fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    // Files that were joined or saved twice have byte-order marks beyond their first byte.
    let is_padding = |c: char| c.is_whitespace() || c == '\u{feff}';
    let numbered = text.lines().zip(1..);
    numbered.map(move |(whole, number)| Line {
        text: whole.trim_matches(is_padding),
        number,
        whole,
    })
}

impl<'a> Line<'a> {
    /// What follows `tag`, if the line starts with that in either case.
    pub fn after(self, tag: &str) -> Option<&'a str> {
        let (start, rest) = self.text.split_at_checked(tag.len())?;
        start.eq_ignore_ascii_case(tag).then(|| rest.trim_start())
    }

    /// The same line, of which only `text`, a slice of it, is left to read.
    pub fn with_text(self, text: &'a str) -> Self {
        Self { text, ..self }
    }

    pub fn words(self) -> impl Iterator<Item = &'a str> {
        words(self.text)
    }

    /// The column at which `part`, a slice of this line, starts.
    pub fn column(self, part: &str) -> usize {
        let offset = part.as_ptr().addr().saturating_sub(self.whole.as_ptr().addr());
        self.whole.char_indices().take_while(|&(at, _)| at < offset).count() + 1
    }

    /// An error at `part`, a slice of this line.
    pub fn error(self, part: &str, problem: impl Display) -> PatternError {
        let (line, column) = (self.number, self.column(part));
        PatternError::Syntax { line, column, problem: problem.to_string() }
    }

    /// An error at the first character of `rest`, in whose place `expected` belongs.
    pub fn unexpected(self, rest: &str, expected: &str) -> PatternError {
        let found = match rest.chars().next() {
            Some(found) => format!("`{}`", printable(&found.to_string())),
            None => "the end of the line".to_owned(),
        };
        self.error(rest, format_args!("expected {expected}, found {found}"))
    }

    /// Reads `word`, a slice of this line, as the number that is `expected`.
    pub fn number<T: FromStr>(self, word: &str, expected: &str) -> Result<T, PatternError> {
        word.parse().map_err(|_| match word {
            "" => self.error(word, format_args!("expected {expected}")),
            _ => self.error(word, format_args!("expected {expected}, found `{}`", printable(word))),
        })
    }

    /// Reads `part`, a slice of this line, as exactly `N` numbers.
    pub fn numbers<T: FromStr + Copy + Default, const N: usize>(
        self,
        part: &str,
        expected: &str,
    ) -> Result<[T; N], PatternError> {
        let (mut words, mut numbers) = (words(part), [T::default(); N]);
        for number in &mut numbers {
            *number = self.number(words.next().unwrap_or(&part[part.len()..]), expected)?;
        }
        words.next().map_or(Ok(numbers), |extra| Err(self.unexpected(extra, "the end of the line")))
    }
}
