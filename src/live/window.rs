//! The window's loop, on the main thread.

use super::Handle;
use crate::view::WindowSettings;

/// Why there is no window, or no longer one. The music goes on without it.
#[derive(Debug, thiserror::Error)]
pub enum WindowError {
    #[error("there is no display")]
    NoDisplay,
}

/// Whether a window is likely to open.
pub fn display_available() -> bool {
    false
}

/// Shows the window until it is closed or the instrument quits.
pub fn run(_: &Handle, _: &WindowSettings) -> Result<(), WindowError> {
    Err(WindowError::NoDisplay)
}
