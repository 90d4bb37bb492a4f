//! Parameters. A piece is self-contained and names no file.

mod declare;
mod param;
mod route;
mod sound;
mod source;
mod value;

pub use declare::Settings;
pub(crate) use declare::{choice, settings};
pub use param::{Kind, Param, names};
pub use route::*;
pub use sound::*;
pub use source::Source;
pub(crate) use value::text_settings;
pub use value::{Setting, Value};

/// The most tracks that a piece can have.
pub const MOST_TRACKS: usize = 16;
