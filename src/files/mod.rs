//! Reading and writing: presets, patterns, studios, audio and MIDI files.

pub mod audio;
mod draft;
mod error;
mod input;
pub mod midi;
pub mod pattern;
#[cfg(feature = "app")]
pub mod studio;

pub use draft::{Draft, unused_path};
pub use error::FileError;
pub use input::{MEGABYTE, read_bytes, read_text};
