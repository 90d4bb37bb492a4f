//! Voices, effects and mixer: events in, samples out.
//!
//! ```text
//! a bank for each voice -> track buses -+----------------------+-> level, filter, DC, limiter
//!                                       +-> delay -+-----------+
//!                                       +----------+-> reverb -+
//! ```
//!
//! Banks, effects and the master chain are fundsp nodes. Our own nodes choose their instruction set
//! at run time, which fundsp's cannot, and take every setting while they play.

mod dsp;
mod engine;
mod event;
mod lending;
mod mix;
mod notes;
mod orchestra;
mod voices;

pub use dsp::ease;
pub use engine::{SAMPLE_RATES, Synth};
pub use event::SynthEvent;
pub use lending::{DrySound, LentVoices};
pub use mix::{PeakLimiter, Stem, StemSink};
#[cfg(feature = "unstable")]
pub use notes::POLYPHONY;
pub use voices::{Graph, GraphError};
