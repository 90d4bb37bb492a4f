//! Time, pitch, scales, chords, rhythm and Scala text.

mod pitch;
mod span;
mod tempo;
mod time;

pub use pitch::{Pitch, PitchRange};
pub use span::{Length, Span};
pub use tempo::TempoMap;
pub use time::{BEAT, Meter, Position, Tick};
