//! Time, pitch, scales, chords, rhythm and Scala text.

mod chart;
mod chord;
mod dice;
mod harmony;
mod keymap;
mod kit;
mod pitch;
mod progression;
mod quality;
mod rhythm;
mod scala;
mod scale;
mod scale_names;
mod signature;
mod span;
mod spelling;
mod symbol;
mod tempo;
mod time;

pub use chord::Chord;
pub use dice::Dice;
pub use harmony::{Harmony, Tones};
pub use keymap::Keymap;
pub use kit::Kit;
pub use pitch::{Pitch, PitchRange};
pub use progression::Progression;
pub use rhythm::{Hit, Rhythm};
pub use scale::Scale;
pub use scale_names::SCALES;
pub use signature::KeySignature;
pub use span::{Length, Span};
pub use tempo::TempoMap;
pub use time::{BEAT, MaterialTick, Meter, Place, Position, Tick};
