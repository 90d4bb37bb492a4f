//! Why a pattern cannot be read.

use crate::life::{MAX_PATTERN_MEGABYTES, RuleError};

/// A pattern is broken, is too large, or needs something that is not supported.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PatternError {
    /// The text is wrong at this place.
    #[error("line {line}, column {column}: {problem}")]
    #[non_exhaustive]
    Syntax {
        /// Counted from 1.
        line: usize,
        /// Counted from 1, in characters.
        column: usize,
        /// What is there, and what would be right.
        problem: String,
    },
    /// Its rule is misspelt or not supported.
    #[error("line {line}, column {column}: {cause}")]
    #[non_exhaustive]
    Rule {
        /// Counted from 1.
        line: usize,
        /// Counted from 1, in characters.
        column: usize,
        /// What is wrong with the rule.
        cause: RuleError,
    },
    /// Its bounded grid is not a torus, a plane with dead edges or a Klein bottle.
    #[error("the grid `:{suffix}` is {kind}, which is not supported")]
    #[non_exhaustive]
    UnsupportedGrid {
        /// What follows the rule's colon.
        suffix: String,
        /// The kind of grid, in words.
        kind: &'static str,
    },
    /// It is some other kind of file, which is described.
    #[error("this is {0}")]
    NotAPattern(&'static str),
    /// It is gzipped, and cannot be unpacked for the reason given.
    #[error("the gzip data is damaged: {0}")]
    Gzip(String),
    /// It has too many bytes.
    #[error("the pattern is larger than the limit of {MAX_PATTERN_MEGABYTES} MB once unpacked")]
    TooManyBytes,
    /// It has too many cells.
    #[error("the pattern has more than the limit of 16 million live cells")]
    TooManyCells,
    /// Its cells lie too far apart.
    #[error("the pattern spans more than the limit of {} rows or columns", u32::MAX)]
    TooWide,
}
