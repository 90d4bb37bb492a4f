//! Sound out, through PulseAudio or through cpal.

mod callback;
mod hosts;
#[cfg(target_os = "linux")]
mod pulse;
mod stream;

pub use hosts::{hosts, list, with_choices};
pub use stream::Stream;
