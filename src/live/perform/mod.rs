//! Controllers, OSC, takes and saving.

use std::path::PathBuf;

use super::Handle;
use crate::files::FileError;
use crate::files::studio::Studio;
use crate::midi::PortName;

/// What the command line asks of a performance.
#[derive(Debug, Clone, Default)]
pub struct PerformOptions {
    /// Ports named on the command line, which must be there unless `wait` is set.
    pub midi_in: Vec<PortName>,
    pub osc: Option<String>,
    pub record: Option<PathBuf>,
    pub preset_path: Option<PathBuf>,
    pub preset_name: String,
    pub studio: Studio,
    pub wait: bool,
}

/// Dropped at exit, after the last event. It must be `Send`.
pub struct Perform {}

/// Called before the first event.
pub fn start(_: &Handle, _: &PerformOptions) -> Result<Perform, FileError> {
    Ok(Perform {})
}
