//! Sound out: the engine that every callback runs, and streams through cpal.

mod engine;
mod feed;
mod hosts;
mod stream;

pub use engine::Engine;
pub use feed::Feed;
pub use hosts::{hosts, list, with_choices};
pub use stream::Stream;
