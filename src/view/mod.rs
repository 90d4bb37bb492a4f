//! What the instrument looks like: a snapshot in, pixels and hit areas out.

mod settings;

pub use settings::{Colouring, Theme, WallSettings, WindowSettings};
