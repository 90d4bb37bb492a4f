//! What the parts say to each other: commands, events and snapshots.

mod command;
mod event;
mod request;
mod set;
mod snapshot;
mod status;
mod studio;
mod track_control;

pub use command::Command;
pub use event::{Event, EventKind, Note, NoteId, NoteTraits, Transport};
pub use request::{Learnable, PieceSource, Request};
pub use set::{Next, SetProgress, SetRequest, SetStatus};
pub use snapshot::{Heard, Mark, MarkKind, PhraseView, Row, Snapshot, TrackView};
pub use status::*;
pub use studio::*;
pub use track_control::{TrackControl, nrpn_number};
