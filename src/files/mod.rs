//! Reading and writing: presets, patterns, samples, studios, audio, video and MIDI files.

pub mod audio;
#[cfg(feature = "ui")]
mod config;
mod draft;
mod error;
mod input;
pub mod lineup;
pub mod midi;
mod numbered;
mod part;
pub mod pattern;
#[cfg(feature = "app")]
pub mod picture;
pub mod preset;
pub mod sample;
#[cfg(feature = "ui")]
pub mod set;
mod sources;
#[cfg(feature = "ui")]
pub mod studio;
#[cfg(feature = "app")]
pub mod take;
#[cfg(feature = "app")]
pub mod video;

#[cfg(feature = "ui")]
pub use config::{config_folder, presets_folder, presets_in, sets_folder, user_presets};
pub use draft::Draft;
pub use error::FileError;
pub use input::{MEGABYTE, is_network_path, read_bytes, read_text};
pub use numbered::numbered_paths;
pub use sources::Sources;
