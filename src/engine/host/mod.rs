//! Plays a piece along the timeline of a plug-in's host.
//!
//! The music at a place is the [`Score`] replayed from its top to there, so it does not depend on
//! what was played before. Whoever runs it says what the host's transport does, frame by frame.

mod cell_edit;
mod changes;
mod clock;
mod cues;
mod follower;
mod history;
mod lead_in;
mod score;

pub use cell_edit::CellEdit;
pub use changes::Origin;
pub use clock::HostTransport;
pub use follower::HostFollower;
pub use score::Score;
