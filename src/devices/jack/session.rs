//! The instrument's own client, from its opening to its last note-off.

use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};

use jack::{AudioOut, Client, LatencyType, MidiIn, MidiOut, PortFlags};
use ringbuf::HeapRb;
use ringbuf::traits::Split;

use super::client::{self, Cable, Notices, Running, refused};
use super::process::{Controls, Inlet, Outlet, Process};
use super::{HOST, Plan, Socket};
use crate::devices::progress::{Progress, Vitals, Watchdog};
use crate::devices::{Attachment, Connection, DeviceError, DeviceKind};
use crate::engine::{Faults, Renderer};
use crate::midi::{Outbox, match_name};
use crate::synth::SAMPLE_RATES;

const AUDIO_PORTS: [&str; 2] = ["out_left", "out_right"];
const RING: usize = 8192;
/// Periods that carry the last note-offs to their receivers, and the longest wait for them.
const CLOSING_PERIODS: u64 = 3;
const CLOSING: Duration = Duration::from_secs(1);

/// Opens the client, and connects the MIDI ports of whichever one is open.
#[derive(Clone, Default)]
pub struct Patchbay(Arc<Mutex<Option<Weak<dyn Running>>>>);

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
        let (process, attachment) = register(&client, plan, faults).map_err(refused)?;
        let (controls, vitals) = (process.controls.clone(), attachment.progress.vitals.clone());
        let name = format!("{HOST} at {rate} Hz");
        let notices = Notices { vitals: vitals.clone(), faults: faults.clone() };
        let running = client::activate(client, notices, process)?;
        // Only once, so that a patchbay may move these connections.
        if let Some(client) = running.client() {
            for (ours, theirs) in AUDIO_PORTS.iter().zip(speakers.iter().cycle()) {
                let _ = client.connect_ports_by_name(&format!("{}:{ours}", client.name()), theirs);
            }
        }
        *self.current() = Some(Arc::downgrade(&running));
        let watchdog = Watchdog::new(&attachment.progress);
        let session = Session { running, watchdog, controls, vitals, name };
        session.measure_latency();
        Ok((Box::new(session), attachment))
    }

    /// Connects one of our ports to the one whose name holds `part`.
    pub fn connect(&self, socket: Socket, part: &str) -> Result<Box<dyn Connection>, DeviceError> {
        let running = self.current().as_ref().and_then(Weak::upgrade);
        let running = running.ok_or_else(|| DeviceError::unopened(part, "JACK is not running"))?;
        let kind = match socket {
            Socket::Outlet(_) => DeviceKind::MidiOut,
            Socket::Inlet => DeviceKind::MidiIn,
        };
        Ok(Box::new(Cable::new(&running, &port_name(socket), kind, part)?))
    }

    fn current(&self) -> MutexGuard<'_, Option<Weak<dyn Running>>> {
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
) -> Result<(Process, Attachment), jack::Error> {
    let rate = client.sample_rate();
    let (progress, reporter) = Progress::new(rate);
    let mut attachment = Attachment { progress, feed: None, outlets: Vec::new(), inlet: None };
    let mut process = Process {
        audio: None,
        outlets: Vec::new(),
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
    for index in 0..plan.outlets {
        let port = client.register_port(&port_name(Socket::Outlet(index)), MidiOut::default())?;
        let (producer, posts) = HeapRb::new(RING).split();
        process.outlets.push(Outlet { port, posts, outbox: Outbox::new(rate.into()) });
        attachment.outlets.push(producer);
    }
    if plan.has_inlet {
        let port = client.register_port(&port_name(Socket::Inlet), MidiIn::default())?;
        let (received, consumer) = HeapRb::new(RING).split();
        (process.inlet, attachment.inlet) = (Some(Inlet { port, received }), Some(consumer));
    }
    Ok((process, attachment))
}
