//! Writes WAV and FLAC files.

mod encoder;
mod export;
mod flac;
mod format;
mod seal;
mod stems;

pub use export::{AudioExport, AudioOptions};
pub use format::{Depth, is_audio_path};
