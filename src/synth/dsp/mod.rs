//! Building blocks that voices and effects share.

mod clock;
mod curve;
mod denormal;
mod filter;
mod lanes;
mod lfo;
mod line;
mod math;
mod node;
mod oscillator;
mod random;
mod resampler;
mod saturator;

pub use clock::{BLOCK, COUNT, Clock, Row, Span};
pub use curve::{Curve, Knob, approach, glide};
pub use denormal::FlushToZero;
pub use filter::{Band, Coefficients, Filters, Follower, OnePole};
pub(crate) use lanes::vectorise;
pub use lanes::{Frames, LANES, Lanes, Ramps, interleave, load, transpose};
pub use lfo::Lfo;
pub use line::Line;
pub use math::{amplitude, between, cents, decay_factor, ease, fade, fader, is_sane, mix};
pub use node::tick_by_block;
pub use oscillator::{Oscillators, sine};
pub use random::{RandomStream, WhiteNoise};
pub use resampler::{FASTEST, Resampler, WINDOW, Window};
pub use saturator::Saturator;
