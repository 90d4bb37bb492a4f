//! The thread that mirrors the board on an LED wall.

use super::Handle;
use crate::view::WallSettings;

/// Starts the wall's thread, if it has an address. The thread ends when the instrument quits.
pub fn start(_: &Handle, _: &WallSettings) {}
