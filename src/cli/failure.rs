//! How a command fails, and the exit status that follows.

use std::error::Error;
use std::io;
use std::process::ExitCode;

/// Why a command stopped early. Any error converts with `?`.
#[derive(Debug)]
pub enum Failure {
    /// The call itself is wrong: status 2.
    Usage(String),
    /// The call was right and the work failed: status 1.
    Work(String),
    /// Whoever read our output has gone, which is no fault: quiet, status 0.
    ClosedPipe,
}

impl Failure {
    pub fn usage(message: impl ToString) -> Self {
        Self::Usage(message.to_string())
    }

    pub fn work(message: impl ToString) -> Self {
        Self::Work(message.to_string())
    }

    pub fn message(&self) -> Option<&str> {
        match self {
            Self::Usage(message) | Self::Work(message) => Some(message),
            Self::ClosedPipe => None,
        }
    }

    /// Tells the user, and gives the exit status.
    pub fn report(self) -> ExitCode {
        let (message, status) = match self {
            Self::Usage(message) => (message, 2),
            Self::Work(message) => (message, 1),
            Self::ClosedPipe => return ExitCode::SUCCESS,
        };
        super::say(format_args!("error: {message}"));
        ExitCode::from(status)
    }
}

impl<E: Error + 'static> From<E> for Failure {
    fn from(error: E) -> Self {
        match (&error as &dyn Error).downcast_ref::<io::Error>().map(io::Error::kind) {
            Some(io::ErrorKind::BrokenPipe) => Self::ClosedPipe,
            _ => Self::work(error),
        }
    }
}
