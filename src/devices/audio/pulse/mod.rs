//! PulseAudio, and PipeWire through it, by the `pulseaudio` crate's messages on a blocking socket.
//!
//! cpal's host is not used. Its client clears a megabyte at every read of the socket and wakes two
//! threads each period, which was a fifth of the cost of playing, and it hides a sink's channel names.

mod playback;
mod server;

pub use playback::Playback;
pub use server::Server;

pub const HOST: &str = "pulseaudio";
