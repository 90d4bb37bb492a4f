//! MIDI ports by name: the system's through midir, and JACK's.

#[cfg(target_os = "macos")]
mod core_midi;
pub(super) mod own;
mod presence;
mod scan;
mod sender;
mod shared;
mod system;

pub use presence::Presence;
pub use scan::{has_virtual_ports, inputs, outputs};
pub use sender::{Sender, Sink};

use super::{Connection, DeviceError, DeviceKind, jack};
use crate::midi::{PortName, match_name};

/// An open port that sends at once. It takes system exclusive messages too.
pub struct Output(Box<dyn Sink>, Box<dyn Connection>);

impl Output {
    pub fn open(name: &PortName) -> Result<Self, DeviceError> {
        let (sink, connection) = match name {
            PortName::Jack(part) => jack::open_output(part)?,
            PortName::System(part) => system::connect_output(part)?,
            PortName::Virtual(name) => system::create_output(name)?,
        };
        Ok(Self(sink, connection))
    }

    /// Sends one whole message, and says whether the port took it.
    pub fn send(&mut self, bytes: &[u8]) -> bool {
        self.0.send(bytes)
    }

    /// Splits it into a half that sends and a half that checks the port, for different threads.
    pub fn split(self) -> (Box<dyn Sink>, Box<dyn Connection>) {
        (self.0, self.1)
    }
}

impl Connection for Output {
    fn name(&self) -> String {
        self.1.name()
    }

    fn is_alive(&mut self) -> bool {
        self.1.is_alive()
    }
}

/// An open port that listens, until it is dropped. It is never one of our own outputs.
pub type Input = Box<dyn Connection>;

/// What an input calls with each whole message, on a thread of its own.
pub type Listener = Box<dyn FnMut(&[u8]) + Send>;

/// The two halves of an output.
pub(super) type Halves = (Box<dyn Sink>, Box<dyn Connection>);

/// Suggests the JACK port that a name without `jack:` matches, if there is one.
pub fn jack_advice(name: &PortName, kind: DeviceKind) -> String {
    let PortName::System(part) = name else { return String::new() };
    let ports = jack::list(kind);
    match_name(part, &ports)
        .map(|found| format!("; did you mean `{}`?", ports[found]))
        .unwrap_or_default()
}

pub fn open_input(name: &PortName, listener: Listener) -> Result<Input, DeviceError> {
    match name {
        PortName::Jack(part) => jack::open_input(part, listener),
        PortName::System(part) => system::connect_input(part, listener),
        PortName::Virtual(name) => system::create_input(name, listener),
    }
}
