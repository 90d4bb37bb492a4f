//! Recordings in memory, and the names by which a piece refers to them. It opens no file.

mod names;
mod pitch;
mod recording;
mod zone;

pub use names::{Fault, Sample};
pub use recording::{Pcm, Program, Recording};
pub use zone::{Generator, Generators, Modulator, Wave, Zone};
