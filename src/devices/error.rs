//! Why a device or port cannot be opened.

use crate::midi::Mismatch;
use crate::text::{did_you_mean, printable};

/// A device or port cannot be opened.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum DeviceError {
    /// It is not there or will not open, which may change.
    #[error("{0}")]
    Absent(String),
    /// A MIDI port is there and will not open, as when another program has it.
    #[error("{0}")]
    Busy(String),
    /// Waiting cannot help: the name fits several, or this build or system has no such thing.
    #[error("{0}")]
    Refused(String),
}

impl DeviceError {
    /// Describes a failed search for a `kind` of device, such as "MIDI output".
    pub(super) fn mismatch(kind: &str, typed: &str, mismatch: Mismatch) -> Self {
        let typed = printable(typed);
        match mismatch {
            Mismatch::Absent(all) => {
                let advice = did_you_mean(&typed, &all);
                Self::absent_among(&format!("no {kind} matches `{typed}`{advice}"), &all)
            }
            Mismatch::Ambiguous(some) => Self::Refused(format!(
                "`{typed}` matches more than one {kind}:\n  {}",
                some.join("\n  ")
            )),
        }
    }

    /// Adds `advice` to the first line, if the device is absent.
    pub fn with_advice(self, advice: &str) -> Self {
        let Self::Absent(mut problem) = self else { return self };
        problem.insert_str(problem.find('\n').unwrap_or(problem.len()), advice);
        Self::Absent(problem)
    }

    pub(super) fn absent_among(problem: &str, present: &[String]) -> Self {
        Self::Absent(match present {
            [] => format!("{problem}: there are none"),
            _ => format!("{problem}\nThere are:\n  {}", present.join("\n  ")),
        })
    }

    /// `first` counts from zero.
    pub(super) fn too_few_channels(name: &str, channels: usize, first: usize) -> Self {
        Self::Refused(format!("{name} has {channels} outputs, and so no channel {}", first + 1))
    }

    pub(super) fn unopened(name: &str, cause: impl std::fmt::Display) -> Self {
        Self::Absent(format!("cannot open {}: {cause}", printable(name)))
    }
}
