//! Text as people save and type it.

mod decode;
mod invalid;
mod names;
mod show;

pub use decode::decode;
pub use invalid::Invalid;
pub use names::{did_you_mean, same_name, unknown_name, words};
pub use show::{plural, printable, printable_path, without_controls};
