//! JACK audio and MIDI. One client carries both, so that they share their frames exactly; cpal's
//! client has no MIDI, and midir's puts every message at the start of a period.

mod client;
mod plan;
mod process;
mod raw;
mod session;

pub use client::{is_running, list};
pub use plan::{HOST, Plan, Socket};
pub(super) use raw::{open_input, open_output};
pub use session::Patchbay;
