//! The state of the devices and files around the music, for whatever shows it.

use std::path::PathBuf;
use std::sync::Arc;

use super::{PieceSource, Ports, SetStatus, Snapshot, StudioView};

/// What the window and the status line show besides the [`Snapshot`].
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Status {
    /// Whether a plug-in's host has the transport, the devices and the recording.
    pub is_hosted: bool,
    pub audio: Link,
    pub midi: Link,
    /// The clock that is followed, and the ports that are sent one.
    pub clock: Link,
    pub clock_out: Link,
    /// The others in the Ableton Link session, while one is joined.
    pub peers: Option<u64>,
    pub recording: Link,
    /// The recent peak of the left and right output, where 1 is full scale.
    pub peak: [f32; 2],
    /// Dropouts and late or dropped notes so far, in words.
    pub faults: Option<String>,
    /// What MIDI learn is waiting to map.
    pub learning: Option<String>,
    /// The last message from a controller, in words.
    pub monitor: Option<String>,
    /// The last few, oldest first.
    pub messages: Vec<Message>,
    /// Each open piece, by its id.
    pub documents: Vec<DocumentStatus>,
    /// What can be opened, the most recent first.
    pub pieces: Arc<[ListedPiece]>,
    pub set: Option<Arc<SetStatus>>,
    /// The set lists that can be opened, each with a line about it.
    pub sets: Arc<[(String, String)]>,
    pub studio: Arc<StudioView>,
    pub ports: Arc<Ports>,
    /// The open MIDI inputs, each with whether it has just sent something.
    pub inputs: Vec<(String, bool)>,
    /// The last take that has ended.
    pub last_take: Option<PathBuf>,
    /// The share of an export that is done, while one runs.
    pub export: Option<f32>,
}

impl Status {
    /// How the piece that plays stands with its file.
    pub fn document(&self, snapshot: &Snapshot) -> DocumentStatus {
        let known = snapshot.piece.document.and_then(|id| self.documents.get(id.0));
        known.copied().unwrap_or_default()
    }

    pub fn is_unsaved(&self, snapshot: &Snapshot) -> bool {
        let document = self.document(snapshot);
        document.is_recovered || snapshot.edits > document.saved_edits
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct DocumentStatus {
    /// Whether saving knows where to write it.
    pub has_file: bool,
    pub is_recovered: bool,
    /// Its count of edits when it was last saved.
    pub saved_edits: u64,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ListedPiece {
    pub name: String,
    pub about: String,
    pub source: PieceSource,
    pub is_recovered: bool,
    /// Whether it may open somewhere after its top.
    pub resumes: bool,
}

/// One connection to the world outside, with a few words about it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Link {
    #[default]
    Off,
    Working(String),
    /// Wanted, but absent or failed.
    Waiting(String),
}

/// A confirmation or an error for the player.
#[derive(Debug, Clone, PartialEq)]
pub struct Message {
    pub text: String,
    pub is_error: bool,
    /// Seconds since it was raised.
    pub age: f32,
}
