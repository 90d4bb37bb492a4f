//! Text as people save and type it.

mod decode;
mod invalid;
mod names;
mod numbers;
mod show;

pub use decode::decode;
pub use invalid::Invalid;
pub use names::{did_you_mean, essence, same_name, unknown_name, words};
pub use numbers::{number_words, with_decimal_points};
pub use show::{plural, printable, printable_path, quoted, without_controls};
