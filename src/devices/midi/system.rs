//! Opens ports through midir: ALSA, CoreMIDI or WinMM.

use midir::{MidiInput, MidiOutput, MidiOutputConnection};

use super::own::Claim;
use super::scan::{LINK_CLIENT, find, no_midi};
use super::{Halves, Input, Listener, Presence, Sink};
use crate::devices::{Connection, DeviceError, DeviceKind};

impl Sink for MidiOutputConnection {
    fn send(&mut self, bytes: &[u8]) -> bool {
        MidiOutputConnection::send(self, bytes).is_ok()
    }
}

/// A connection, with what must live as long as it does.
struct Holding<C, T>(C, T);

impl<C: Connection, T: Send + 'static> Connection for Holding<C, T> {
    fn name(&self) -> String {
        self.0.name()
    }

    fn is_alive(&mut self) -> bool {
        self.0.is_alive()
    }
}

pub fn connect_output(part: &str) -> Result<Halves, DeviceError> {
    let presence = Presence::new(find(DeviceKind::MidiOut, part)?, DeviceKind::MidiOut);
    let name = presence.name();
    let client = MidiOutput::new(LINK_CLIENT).map_err(|_| no_midi(&name))?;
    let port = client.find_port_by_id(&presence.port.id).ok_or_else(|| gone(&name))?;
    let connected = client.connect(&port, &presence.our_end);
    let sink = connected.map_err(|cause| DeviceError::unopened(&name, cause))?;
    Ok((Box::new(sink), Box::new(Holding(presence, Claim::loopback(&name)))))
}

pub fn connect_input(part: &str, mut listener: Listener) -> Result<Input, DeviceError> {
    let presence = Presence::new(find(DeviceKind::MidiIn, part)?, DeviceKind::MidiIn);
    let name = presence.name();
    let client = MidiInput::new(LINK_CLIENT).map_err(|_| no_midi(&name))?;
    let port = client.find_port_by_id(&presence.port.id).ok_or_else(|| gone(&name))?;
    let connected = client.connect(&port, &presence.our_end, move |_, it, ()| listener(it), ());
    let connection = connected.map_err(|cause| DeviceError::unopened(&name, cause))?;
    Ok(Box::new(Holding(presence, connection)))
}

fn gone(name: &str) -> DeviceError {
    DeviceError::unopened(name, "it has just gone")
}

pub use made::{create_input, create_output};

#[cfg(unix)]
mod made {
    use midir::os::unix::{VirtualInput, VirtualOutput};

    use super::*;
    use crate::devices::midi::scan::scan;

    /// A port of our own, which cannot go away.
    struct Virtual(String);

    impl Connection for Virtual {
        fn name(&self) -> String {
            format!("virtual port {}", self.0)
        }

        fn is_alive(&mut self) -> bool {
            true
        }
    }

    pub fn create_output(name: &str) -> Result<Halves, DeviceError> {
        let (sink, connection) = create(name, DeviceKind::MidiIn, || {
            MidiOutput::new(name).ok()?.create_virtual(name).ok()
        })?;
        Ok((Box::new(sink), Box::new(connection)))
    }

    pub fn create_input(name: &str, mut listener: Listener) -> Result<Input, DeviceError> {
        let (port, connection) = create(name, DeviceKind::MidiOut, || {
            MidiInput::new(name).ok()?.create_virtual(name, move |_, it, ()| listener(it), ()).ok()
        })?;
        Ok(Box::new(Holding(connection, port)))
    }

    /// Claims the new port by its id, since another lifesynth may have one of the same name.
    fn create<T>(
        name: &str,
        seen_as: DeviceKind,
        make: impl FnOnce() -> Option<T>,
    ) -> Result<(T, Holding<Virtual, Vec<Claim>>), DeviceError> {
        let before = scan(seen_as).map_err(|_| no_midi("cannot make a virtual MIDI port"))?;
        let port = make().ok_or_else(|| DeviceError::unopened(name, "the system refused"))?;
        let mut new = scan(seen_as).unwrap_or_default();
        new.retain(|port| before.iter().all(|earlier| earlier.id != port.id));
        let claims = new.into_iter().map(|port| Claim::new(port.id)).collect();
        Ok((port, Holding(Virtual(name.to_owned()), claims)))
    }
}

#[cfg(not(unix))]
mod made {
    use super::*;

    pub fn create_output(_: &str) -> Result<Halves, DeviceError> {
        Err(needs_driver())
    }

    pub fn create_input(_: &str, _: Listener) -> Result<Input, DeviceError> {
        Err(needs_driver())
    }

    fn needs_driver() -> DeviceError {
        DeviceError::Refused(
            "Windows has no virtual MIDI ports: install a loopback driver such as loopMIDI, \
             make a port in it, and name that port here"
                .into(),
        )
    }
}
