//! Opens JACK clients, lists other programs' ports, and connects ours to them.

use std::sync::{Arc, Weak};

use jack::{
    AsyncClient, Client, ClientOptions, ClientStatus, Control, NotificationHandler, PortFlags,
    ProcessHandler,
};

use super::HOST;
use crate::devices::midi::own::{Claim, is_claimed};
use crate::devices::progress::Vitals;
use crate::devices::{Connection, DeviceError, DeviceKind};
use crate::engine::Faults;
use crate::midi::match_name;
use crate::text::printable;

/// The port name that leaves the connecting to a patchbay.
const UNCONNECTED: &str = "virtual";

pub fn is_running() -> bool {
    probe().is_ok()
}

/// Port names as the command line takes them.
pub fn list(kind: DeviceKind) -> Vec<String> {
    let Ok(client) = probe() else { return Vec::new() };
    let names =
        if kind == DeviceKind::Audio { audio_clients(&client) } else { ports(&client, kind) };
    names.iter().map(|name| format!("{HOST}:{}", printable(name))).collect()
}

/// Two clients of one name that open at the same moment would use the same socket.
fn probe() -> Result<Client, DeviceError> {
    connect(&format!("lifesynth-probe-{}", std::process::id()))
}

pub fn connect(name: &str) -> Result<Client, DeviceError> {
    let open = || Client::new(name, ClientOptions::NO_START_SERVER);
    let opened = open().or_else(|_| open());
    opened.map(|(client, _)| client).map_err(|error| match error {
        jack::Error::LibraryError(_) => DeviceError::Absent("JACK is not installed".into()),
        _ => DeviceError::Absent("no JACK server is running".into()),
    })
}

/// The ports of other programs that we could use as `kind`.
pub fn ports(client: &Client, kind: DeviceKind) -> Vec<String> {
    let (format, flags) = match kind {
        DeviceKind::Audio => ("audio", PortFlags::IS_INPUT),
        DeviceKind::MidiOut => ("midi", PortFlags::IS_INPUT),
        DeviceKind::MidiIn => ("midi", PortFlags::IS_OUTPUT),
    };
    let mut ports = client.ports(None, Some(format), flags);
    ports.retain(|port| !is_claimed(&claim_of(client_of(port))));
    ports
}

pub fn audio_clients(client: &Client) -> Vec<String> {
    let ports = ports(client, DeviceKind::Audio);
    let mut clients: Vec<String> = ports.iter().map(|port| client_of(port).to_owned()).collect();
    clients.dedup();
    clients
}

pub fn client_of(port: &str) -> &str {
    port.split_once(':').map_or(port, |(client, _)| client)
}

pub fn refused(cause: jack::Error) -> DeviceError {
    DeviceError::unopened("a JACK client", cause)
}

fn claim_of(client: &str) -> String {
    format!("{HOST}:{client}")
}

/// Takes the server's notifications, on one of JACK's threads.
pub struct Notices {
    pub vitals: Arc<Vitals>,
    pub faults: Arc<Faults>,
}

impl NotificationHandler for Notices {
    unsafe fn shutdown(&mut self, _: ClientStatus, _: &str) {
        self.vitals.fail();
    }

    fn xrun(&mut self, _: &Client) -> Control {
        self.faults.dropouts.add(1);
        Control::Continue
    }
}

/// An active client, with the type of its callback erased.
pub trait Running: Send + Sync {
    /// `None` once the server has gone.
    fn client(&self) -> Option<&Client>;
}

struct Active<P> {
    client: AsyncClient<Notices, P>,
    vitals: Arc<Vitals>,
    _claim: Claim,
}

// SAFETY: a shared `Active` reaches only the `Client`, which is `Sync`, and never the callback.
unsafe impl<P: Send> Sync for Active<P> {}

impl<P: ProcessHandler + 'static> Running for Active<P> {
    fn client(&self) -> Option<&Client> {
        (!self.vitals.has_failed()).then(|| self.client.as_client())
    }
}

pub fn activate(
    client: Client,
    notices: Notices,
    process: impl ProcessHandler + 'static,
) -> Result<Arc<dyn Running>, DeviceError> {
    let (_claim, vitals) = (Claim::new(claim_of(client.name())), notices.vitals.clone());
    let client = client.activate_async(notices, process).map_err(refused)?;
    Ok(Arc::new(Active { client, vitals, _claim }))
}

/// The connection of one of our MIDI ports to another's.
pub struct Cable {
    running: Weak<dyn Running>,
    ours: String,
    theirs: Option<String>,
}

impl Cable {
    /// Connects our port with the short name `ours` to the one of `kind` that holds `part`.
    pub fn new(
        running: &Arc<dyn Running>,
        ours: &str,
        kind: DeviceKind,
        part: &str,
    ) -> Result<Self, DeviceError> {
        let client =
            running.client().ok_or_else(|| DeviceError::unopened(part, "JACK has gone"))?;
        let ours = format!("{}:{ours}", client.name());
        let running = Arc::downgrade(running);
        if part.eq_ignore_ascii_case(UNCONNECTED) {
            return Ok(Self { running, ours, theirs: None });
        }
        let mut all = ports(client, kind);
        let mismatch = |mismatch| DeviceError::mismatch(&format!("JACK {kind}"), part, mismatch);
        let theirs = all.swap_remove(match_name(part, &all).map_err(mismatch)?);
        let (from, to) =
            if kind == DeviceKind::MidiIn { (&theirs, &ours) } else { (&ours, &theirs) };
        let connected = client.connect_ports_by_name(from, to);
        let mut cable = Self { running, ours, theirs: Some(theirs) };
        // The other end may have made the same connection.
        match connected {
            Err(cause) if !cable.is_alive() => Err(DeviceError::unopened(part, cause)),
            _ => Ok(cable),
        }
    }
}

impl Connection for Cable {
    fn name(&self) -> String {
        format!("{HOST}:{}", printable(self.theirs.as_ref().unwrap_or(&self.ours)))
    }

    fn is_alive(&mut self) -> bool {
        let running = self.running.upgrade();
        let client = running.as_deref().and_then(Running::client);
        client.and_then(|client| client.port_by_name(&self.ours)).is_some_and(|ours| {
            self.theirs.as_ref().is_none_or(|theirs| ours.is_connected_to(theirs).unwrap_or(false))
        })
    }
}
