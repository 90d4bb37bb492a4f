//! What a JACK client is asked to carry.

/// The name of JACK as an audio host.
pub const HOST: &str = "jack";

/// The ports of a client.
#[derive(Debug, Clone, Default)]
pub struct Plan {
    pub has_audio: bool,
    /// The client to which audio goes, in place of the system's playback ports.
    pub audio_to: Option<String>,
    pub outlets: usize,
    pub has_inlet: bool,
}

/// One of its MIDI ports.
#[derive(Debug, Clone, Copy)]
pub enum Socket {
    Outlet(usize),
    Inlet,
}
