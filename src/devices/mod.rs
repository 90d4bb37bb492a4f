//! The only importer of cpal, pulseaudio, midir, jack, minifb, Link and sockets.

mod attachment;
pub mod audio;
pub mod clipboard;
mod error;
#[cfg_attr(feature = "jack", path = "jack/mod.rs")]
#[cfg_attr(not(feature = "jack"), path = "jack/absent.rs")]
pub mod jack;
pub mod led_wall;
#[cfg(feature = "link")]
pub mod link;
mod list;
pub mod midi;
pub mod priority;
pub mod progress;
mod quiet;
pub mod threads;
pub mod udp;
pub mod window;

pub use attachment::{AddedPorts, Attachment};
pub use error::DeviceError;
pub use list::{DeviceEntry, DeviceKind, list};

/// A device or port that is open.
pub trait Connection: Send + 'static {
    /// What to call it in a message.
    fn name(&self) -> String;
    /// Whether it is still there. It may take a millisecond, so ask a few times a second.
    fn is_alive(&mut self) -> bool;
}

impl<C: Connection + ?Sized> Connection for Box<C> {
    fn name(&self) -> String {
        C::name(self)
    }

    fn is_alive(&mut self) -> bool {
        C::is_alive(self)
    }
}
