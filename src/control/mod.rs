//! Input in, requests out.

mod editor;
pub mod perform;
pub mod window;

pub use editor::{Editor, Frame};
