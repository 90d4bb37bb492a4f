//! Writes WAV, FLAC and Ogg Opus files.
//!
//! ```text
//! Forerunner => Recorder =+= mix ===> [spool: loop, loudness] -> Encoder -> a file, or an album's
//!                         += stems => [spool: loop] -----------> Encoder -> a file each
//! ```
//!
//! Each double arrow leads to another thread.

mod encoder;
mod export;
mod flac;
mod format;
mod mastering;
mod metadata;
mod opus;
mod quantiser;
mod seal;
mod spool;
mod stage;
mod stems;
mod tags;
mod wav;

pub use export::{AlbumTrack, AudioExport, AudioOptions};
pub use format::{Depth, is_audio_path, is_video_path};
pub use mastering::read_loudness;
pub use metadata::{MOST_MARKS, Mark};
pub use stems::{Handover, Stems, named_beside};
pub use tags::{Tag, Tags};
