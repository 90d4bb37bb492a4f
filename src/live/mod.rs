//! The threads and their wiring.

mod handle;
pub mod perform;
pub mod wall;
pub mod window;

pub use handle::{Handle, TimedEvent};
