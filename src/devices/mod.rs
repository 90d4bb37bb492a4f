//! The only importer of cpal, midir, jack, minifb and sockets.

pub mod clipboard;
pub mod led_wall;
pub mod osc;
pub mod window;
