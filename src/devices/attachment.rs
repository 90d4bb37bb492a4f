//! The scheduler's connection to a device that counts frames.

use ringbuf::{HeapCons, HeapProd};

use super::progress::Progress;
use crate::engine::Feed;
use crate::midi::{Message, Post};

/// The rings to and from an audio stream or a JACK client. All times are in its frames.
pub struct Attachment {
    pub progress: Progress,
    /// `None` for a JACK client that carries only MIDI.
    pub feed: Option<Feed>,
    /// JACK's MIDI outputs.
    pub outlets: Vec<HeapProd<Post>>,
    /// JACK's clock input.
    pub inlet: Option<HeapCons<(i64, Message)>>,
}
