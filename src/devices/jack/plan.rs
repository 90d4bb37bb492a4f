//! What a JACK client is asked to carry.

/// The name of JACK as an audio host.
pub const HOST: &str = "jack";

/// The audio of a client. Its MIDI ports are the patchbay's to provide.
#[derive(Debug, Clone, Default)]
pub struct Plan {
    pub has_audio: bool,
    /// The client to which audio goes, in place of the system's playback ports.
    pub audio_to: Option<String>,
    /// Which of its ports gets the left channel, from zero.
    pub first_channel: usize,
    /// How many tracks have outputs of their own.
    pub track_outputs: usize,
}

/// One of its MIDI ports.
#[derive(Debug, Clone, Copy)]
pub enum Socket {
    Outlet(usize),
    Inlet,
}
