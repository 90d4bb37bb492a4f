//! What can go wrong with any file, whatever it holds.

use std::io;
use std::path::{Path, PathBuf};

use crate::text::printable_path;

/// A file could not be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FileError {
    /// The system refused to read it.
    #[error("cannot read {}: {cause}", printable_path(path))]
    #[non_exhaustive]
    Read {
        /// The file.
        path: PathBuf,
        /// The system's reason.
        cause: io::Error,
    },
    /// The system refused to write it.
    #[error("cannot write {}: {cause}", printable_path(path))]
    #[non_exhaustive]
    Write {
        /// The file.
        path: PathBuf,
        /// The system's reason.
        cause: io::Error,
    },
    /// It is larger than a file of its kind may be.
    #[error("{} is larger than the limit of {megabytes} MB", printable_path(path))]
    #[non_exhaustive]
    TooLarge {
        /// The file.
        path: PathBuf,
        /// The limit.
        megabytes: u64,
    },
    /// What it holds is wrong.
    #[error("{}: {problem}", printable_path(path))]
    #[non_exhaustive]
    Invalid {
        /// The file.
        path: PathBuf,
        /// What is wrong, and where.
        problem: String,
    },
}

impl FileError {
    pub(crate) fn read(path: &Path, cause: io::Error) -> Self {
        Self::Read { path: path.to_owned(), cause }
    }

    pub(crate) fn write(path: &Path, cause: io::Error) -> Self {
        Self::Write { path: path.to_owned(), cause }
    }

    pub(crate) fn invalid(path: &Path, problem: impl ToString) -> Self {
        Self::Invalid { path: path.to_owned(), problem: problem.to_string() }
    }
}
