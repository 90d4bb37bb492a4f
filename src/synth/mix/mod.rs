//! From track buses to the output: sends, effects and the master chain.

mod bed;
mod cut;
mod delay;
mod diffuser;
mod guard;
mod limiter;
mod master_filter;
mod mixer;
mod peak_limiter;
mod reverb;
mod shimmer;
mod strip;
mod strips;
mod tank;
mod tape;

pub use mixer::{Mixer, Stem, StemSink};
pub use peak_limiter::PeakLimiter;
