//! The built-in instruments. `docs/sound.md` says what each knob does in each.

mod analog;
mod bass;
mod bell;
mod choir;
mod contour;
mod drums;
mod equaliser;
mod grains;
mod graph;
mod keys;
mod kit;
mod mallet;
mod noise;
mod pad;
mod piano;
mod pluck;
mod resonator;
mod sampler;
mod sine;
mod struck;

pub use analog::Analog;
pub use bass::Bass;
pub use bell::Bell;
pub use choir::Choir;
pub use drums::Drums;
pub use grains::Grains;
pub use graph::{Graph, GraphError, Hosted};
pub use keys::Keys;
pub use mallet::Mallet;
pub use noise::Noise;
pub use pad::Pad;
pub use piano::Piano;
pub use pluck::Pluck;
pub use sampler::Sampler;
pub use sine::Sine;
pub use struck::Struck;
