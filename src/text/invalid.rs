//! The error of every small parser.

use super::printable;

/// A value could not be read. The message says what would be right.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Invalid(pub(crate) String);

impl Invalid {
    /// Says that `typed` is not `wanted`, such as "a note, such as C3".
    pub(crate) fn is_not(typed: &str, wanted: impl std::fmt::Display) -> Self {
        Self(format!("`{}` is not {wanted}", printable(typed)))
    }

    /// Keeps the message of another parser's error.
    pub(crate) fn because(reason: impl ToString) -> Self {
        Self(reason.to_string())
    }

    /// Says on which line of a file, from 1, the value stands.
    pub(crate) fn on_line(self, line: usize) -> Self {
        Self(format!("line {line}: {self}"))
    }
}
