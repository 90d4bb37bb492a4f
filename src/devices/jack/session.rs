//! The instrument's own client, from its opening to its last note-off.

use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};

use jack::{AudioOut, Client, LatencyType, MidiIn, MidiOut, PortFlags};
use ringbuf::traits::{Producer, Split};
use ringbuf::{HeapProd, HeapRb};

use super::client::{self, Cable, Notices, Running, refused};
use super::process::{Addition, Controls, Inlet, Outlet, Process};
use super::{HOST, Plan, Socket};
use crate::devices::progress::{Progress, Vitals, Watchdog};
use crate::devices::{AddedPorts, Attachment, Connection, DeviceError, DeviceKind};
use crate::engine::{Faults, Renderer};
use crate::midi::{Outbox, match_name};
use crate::synth::SAMPLE_RATES;

const AUDIO_PORTS: [&str; 2] = ["out_left", "out_right"];
const RING: usize = 8192;
/// The ports of two of the largest studios, which are both open during a change.
const MOST_OUTLETS: usize = 260;
/// Periods that carry the last note-offs to their receivers, and the longest wait for them.
const CLOSING_PERIODS: u64 = 3;
const CLOSING: Duration = Duration::from_secs(1);

/// Opens the client, and connects the MIDI ports of whichever one is open.
#[derive(Clone, Default)]
pub struct Patchbay(Arc<Mutex<Shared>>);

#[derive(Default)]
struct Shared {
    /// The MIDI outputs that a client must have, and whether it needs a clock input. A port stays
    /// once it is there, so that the client never has to close and lose its connections.
    wanted: (usize, bool),
    open: Option<Open>,
}

struct Open {
    running: Weak<dyn Running>,
    vitals: Arc<Vitals>,
    additions: HeapProd<Addition>,
}

impl Shared {
    fn running(&self) -> Option<Arc<dyn Running>> {
        self.open.as_ref()?.running.upgrade()
    }
}

impl Open {
    /// Registers the outputs from `had` up to `wanted`, and the input if that is new.
    fn add(
        &mut self,
        client: &Client,
        had: (usize, bool),
        wanted: (usize, bool),
    ) -> Result<AddedPorts, jack::Error> {
        let mut added =
            AddedPorts { vitals: self.vitals.clone(), outlets: Vec::new(), inlet: None };
        // The ring has room for every port.
        let mut pass = |addition| drop(self.additions.try_push(addition));
        for index in had.0..wanted.0.min(MOST_OUTLETS) {
            let port =
                client.register_port(&port_name(Socket::Outlet(index)), MidiOut::default())?;
            let ((producer, posts), outbox) =
                (HeapRb::new(RING).split(), Outbox::new(client.sample_rate().into()));
            pass(Addition::Outlet(Box::new(Outlet { port, posts, outbox })));
            added.outlets.push(producer);
        }
        if wanted.1 && !had.1 {
            let port = client.register_port(&port_name(Socket::Inlet), MidiIn::default())?;
            let (received, consumer) = HeapRb::new(RING).split();
            pass(Addition::Inlet(Inlet { port, received }));
            added.inlet = Some(consumer);
        }
        Ok(added)
    }
}

impl Patchbay {
    pub fn open(
        &self,
        plan: &Plan,
        faults: &Arc<Faults>,
    ) -> Result<(Box<dyn Connection>, Attachment), DeviceError> {
        let client = client::connect("lifesynth")?;
        let rate = client.sample_rate();
        if !SAMPLE_RATES.contains(&rate) {
            return Err(DeviceError::unopened("JACK", format!("it runs at {rate} Hz")));
        }
        let speakers = if plan.has_audio { speakers(&client, plan)? } else { Vec::new() };
        let (process, mut attachment, additions) =
            register(&client, plan, faults).map_err(refused)?;
        let (controls, vitals) = (process.controls.clone(), attachment.progress.vitals.clone());
        let name = format!("{HOST} at {rate} Hz");
        let notices = Notices { vitals: vitals.clone(), faults: faults.clone() };
        let running = client::activate(client, notices, process)?;
        let mut shared = self.shared();
        let mut open =
            Open { running: Arc::downgrade(&running), vitals: vitals.clone(), additions };
        // Only once, so that a patchbay may move these connections.
        if let Some(client) = running.client() {
            let added = open.add(client, (0, false), shared.wanted).map_err(refused)?;
            (attachment.outlets, attachment.inlet) = (added.outlets, added.inlet);
            for (ours, theirs) in AUDIO_PORTS.iter().zip(speakers.iter().cycle()) {
                let _ = client.connect_ports_by_name(&format!("{}:{ours}", client.name()), theirs);
            }
        }
        shared.open = Some(open);
        let watchdog = Watchdog::new(&attachment.progress);
        let session = Session { running, watchdog, controls, vitals, name };
        session.measure_latency();
        Ok((Box::new(session), attachment))
    }

    pub fn is_open(&self) -> bool {
        self.shared().running().is_some_and(|running| running.client().is_some())
    }

    /// Has this client and every later one carry at least these MIDI ports. Gives any new ones.
    pub fn provide(
        &self,
        outlets: usize,
        has_inlet: bool,
    ) -> Result<Option<AddedPorts>, DeviceError> {
        let mut shared = self.shared();
        let (had, running) = (shared.wanted, shared.running());
        let wanted = (had.0.max(outlets), had.1 || has_inlet);
        let client = running.as_deref().and_then(Running::client).filter(|_| wanted != had);
        let added =
            client.zip(shared.open.as_mut()).map(|(client, open)| open.add(client, had, wanted));
        let added = added.transpose().map_err(refused)?;
        shared.wanted = wanted;
        Ok(added)
    }

    /// Takes away every connection of a port that is no longer in use.
    pub fn disconnect(&self, socket: Socket) {
        let running = self.shared().running();
        let Some(client) = running.as_deref().and_then(Running::client) else { return };
        if let Some(port) = client.port_by_name(&format!("{}:{}", client.name(), port_name(socket)))
        {
            let _ = client.disconnect(&port);
        }
    }

    /// Connects one of our ports to the one whose name holds `part`.
    pub fn connect(&self, socket: Socket, part: &str) -> Result<Box<dyn Connection>, DeviceError> {
        let running = self.shared().running();
        let running = running.ok_or_else(|| DeviceError::unopened(part, "JACK is not running"))?;
        let kind = match socket {
            Socket::Outlet(_) => DeviceKind::MidiOut,
            Socket::Inlet => DeviceKind::MidiIn,
        };
        Ok(Box::new(Cable::new(&running, &port_name(socket), kind, part)?))
    }

    fn shared(&self) -> MutexGuard<'_, Shared> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct Session {
    running: Arc<dyn Running>,
    watchdog: Watchdog,
    controls: Arc<Controls>,
    vitals: Arc<Vitals>,
    name: String,
}

impl Session {
    fn measure_latency(&self) {
        let Some(client) = self.running.client() else { return };
        if let Some(port) = client.port_by_name(&format!("{}:{}", client.name(), AUDIO_PORTS[0])) {
            let (_, longest) = port.get_latency_range(LatencyType::Playback);
            self.controls.latency.store(longest, Ordering::Relaxed);
        }
    }
}

impl Connection for Session {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn is_alive(&mut self) -> bool {
        self.measure_latency();
        self.watchdog.is_alive()
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.controls.is_closing.store(true, Ordering::Relaxed);
        let Some(client) = self.running.client() else { return };
        let enough = self.vitals.frames() + CLOSING_PERIODS * u64::from(client.buffer_size());
        let deadline = Instant::now() + CLOSING;
        while self.vitals.frames() < enough && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(2));
        }
    }
}

fn port_name(socket: Socket) -> String {
    match socket {
        Socket::Outlet(index) => format!("midi_out_{}", index + 1),
        Socket::Inlet => "clock_in".into(),
    }
}

/// The ports to which the sound goes.
fn speakers(client: &Client, plan: &Plan) -> Result<Vec<String>, DeviceError> {
    let ports = inputs_of_receiver(client, plan)?;
    match ports.get(plan.first_channel..).filter(|rest| plan.first_channel == 0 || !rest.is_empty())
    {
        Some(rest) => Ok(rest.to_vec()),
        None => Err(DeviceError::too_few_channels(HOST, ports.len(), plan.first_channel)),
    }
}

fn inputs_of_receiver(client: &Client, plan: &Plan) -> Result<Vec<String>, DeviceError> {
    let Some(part) = &plan.audio_to else {
        return Ok(client.ports(None, Some("audio"), PortFlags::IS_INPUT | PortFlags::IS_PHYSICAL));
    };
    let clients = client::audio_clients(client);
    let mismatch = |mismatch| DeviceError::mismatch("JACK audio client", part, mismatch);
    let chosen = &clients[match_name(part, &clients).map_err(mismatch)?];
    let mut ports = client::ports(client, DeviceKind::Audio);
    ports.retain(|port| client::client_of(port) == chosen);
    Ok(ports)
}

fn register(
    client: &Client,
    plan: &Plan,
    faults: &Arc<Faults>,
) -> Result<(Process, Attachment, HeapProd<Addition>), jack::Error> {
    let (to_add, additions) = HeapRb::new(MOST_OUTLETS + 1).split();
    let rate = client.sample_rate();
    let (progress, reporter) = Progress::new(rate);
    let mut attachment = Attachment { progress, feed: None, outlets: Vec::new(), inlet: None };
    let mut process = Process {
        audio: None,
        tracks: Vec::new(),
        additions,
        outlets: Vec::with_capacity(MOST_OUTLETS),
        inlet: None,
        reporter,
        rate: rate.into(),
        controls: Arc::default(),
        faults: faults.clone(),
    };
    if plan.has_audio {
        let [left, right] = AUDIO_PORTS.map(|name| client.register_port(name, AudioOut::default()));
        let (renderer, feed) = Renderer::new(rate, faults.clone());
        (process.audio, attachment.feed) = (Some((renderer, [left?, right?])), Some(feed));
    }
    for track in 1..=plan.track_outputs {
        let port =
            |side| client.register_port(&format!("track_{track}_{side}"), AudioOut::default());
        process.tracks.push([port("left")?, port("right")?]);
    }
    Ok((process, attachment, to_add))
}
