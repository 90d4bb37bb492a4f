//! What can be wrong with a piece.

use std::fmt;

use crate::text::{Invalid, printable};

/// A preset could not be read, or a setting was refused.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PieceError {
    pub(crate) line: Option<usize>,
    pub(crate) key: Option<String>,
    pub(crate) problem: String,
}

impl PieceError {
    pub(crate) fn new(problem: impl ToString) -> Self {
        Self { line: None, key: None, problem: problem.to_string() }
    }

    pub(crate) fn of(key: impl ToString, problem: impl ToString) -> Self {
        Self { key: Some(key.to_string()), ..Self::new(problem) }
    }

    /// Adds the line, unless one is known already.
    pub(crate) fn on_line(self, line: Option<usize>) -> Self {
        Self { line: self.line.or(line), ..self }
    }

    /// The line of the preset at fault, from 1, if the error came from one.
    pub fn line(&self) -> Option<usize> {
        self.line
    }
}

impl fmt::Display for PieceError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let key = self.key.as_ref().map(|key| printable(key) + ": ").unwrap_or_default();
        let problem = Invalid(key + &self.problem);
        match self.line {
            Some(line) => problem.on_line(line).fmt(out),
            None => problem.fmt(out),
        }
    }
}

impl std::error::Error for PieceError {}
