//! Opens ports through midir: ALSA, CoreMIDI or WinMM.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use midir::{MidiInput, MidiInputPort, MidiOutput, MidiOutputConnection, MidiOutputPort};

use super::own::{self, Claim};
use super::scan::{LINK_CLIENT, find, no_midi};
use super::shared::{OpenPorts, Share, lock};
use super::{Halves, Input, Listener, Presence, Sink};
use crate::devices::{Connection, DeviceError, DeviceKind};

type Listeners = BTreeMap<usize, Listener>;

static INPUTS: OpenPorts<Listeners> = OpenPorts::new();
static OUTPUTS: OpenPorts<MidiOutputConnection> = OpenPorts::new();

impl Sink for Share<MidiOutputConnection> {
    fn send(&mut self, bytes: &[u8]) -> bool {
        self.end().send(bytes).is_ok()
    }
}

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
    let found = find(DeviceKind::MidiOut, part)?;
    let (name, may_echo) = (found.name.clone(), cfg!(windows) && own::may_be_software(&found.id));
    let mut share = OUTPUTS.share(&name, || {
        let presence = Presence::new(found, DeviceKind::MidiOut);
        let client = MidiOutput::new(LINK_CLIENT).map_err(|_| no_midi(&name))?;
        let is_it = |port: &MidiOutputPort| {
            client.port_name(port).is_ok_and(|name| presence.port.is(&name, &port.id()))
        };
        let port = client.ports().into_iter().find(is_it).ok_or_else(|| gone(&name))?;
        let connected = client.connect(&port, &presence.our_end);
        let sink = connected.map_err(|cause| busy(&name, cause))?;
        Ok((Arc::new(sink.into()), Box::new(presence)))
    })?;
    let is_loopback = own::is_claimed(&name)
        || own::has_loopback_name(&name)
        || may_echo && own::echoes(&mut share, |listener| connect_input(&name, listener).ok());
    let claim = is_loopback.then(|| Claim::new(name));
    Ok((Box::new(share.clone()), Box::new(Holding(share, claim))))
}

pub fn connect_input(part: &str, listener: Listener) -> Result<Input, DeviceError> {
    static COUNT: AtomicUsize = AtomicUsize::new(0);
    let found = find(DeviceKind::MidiIn, part)?;
    let name = found.name.clone();
    let share = INPUTS.share(&name, || {
        let presence = Presence::new(found, DeviceKind::MidiIn);
        let client = MidiInput::new(LINK_CLIENT).map_err(|_| no_midi(&name))?;
        let is_it = |port: &MidiInputPort| {
            client.port_name(port).is_ok_and(|name| presence.port.is(&name, &port.id()))
        };
        let port = client.ports().into_iter().find(is_it).ok_or_else(|| gone(&name))?;
        let listeners = Arc::<Mutex<Listeners>>::default();
        let tell_all = |_, bytes: &[u8], all: &mut Arc<Mutex<Listeners>>| {
            lock(all).values_mut().for_each(|listener| listener(bytes));
        };
        let connected = client.connect(&port, &presence.our_end, tell_all, listeners.clone());
        let connection = connected.map_err(|cause| busy(&name, cause))?;
        Ok((listeners, Box::new(Holding(presence, connection))))
    })?;
    let number = COUNT.fetch_add(1, Ordering::Relaxed);
    share.end().insert(number, listener);
    Ok(Box::new(Holding(share.clone(), Listening(share, number))))
}

/// Dropping it takes the listener of this number off a port.
struct Listening(Share<Listeners>, usize);

impl Drop for Listening {
    fn drop(&mut self) {
        self.0.end().remove(&self.1);
    }
}

fn gone(name: &str) -> DeviceError {
    DeviceError::unopened(name, "it has just gone")
}

fn busy(name: &str, cause: impl std::fmt::Display) -> DeviceError {
    // Few drivers say that this is the reason.
    let advice = if cfg!(windows) { "; close any other program that has the port" } else { "" };
    DeviceError::Busy(format!("cannot open {name}: {cause}{advice}"))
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
