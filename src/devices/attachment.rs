//! The scheduler's connection to a device that counts frames.

use std::sync::Arc;

use ringbuf::{HeapCons, HeapProd};

use super::progress::{Progress, Vitals};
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

/// The rings of MIDI ports that a running JACK client has gained.
pub struct AddedPorts {
    /// Those of that client, by which its attachment is known.
    pub vitals: Arc<Vitals>,
    pub outlets: Vec<HeapProd<Post>>,
    pub inlet: Option<HeapCons<(i64, Message)>>,
}
