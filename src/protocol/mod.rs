//! What the parts say to each other: commands, events and snapshots.

mod event;

pub use event::{Event, EventKind, Note, NoteId, Transport};
