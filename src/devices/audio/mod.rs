//! Sound out through cpal.

mod hosts;
mod stream;

pub use hosts::{hosts, list, with_choices};
pub use stream::Stream;
