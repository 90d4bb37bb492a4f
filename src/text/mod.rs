//! Text as people save and type it.

mod decode;
mod invalid;
mod names;

pub use decode::decode;
pub use invalid::Invalid;
pub use names::{did_you_mean, printable, same_name, unknown_name, words};
