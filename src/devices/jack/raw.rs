//! Single ports for controllers, which need no frames but do need system exclusive.
//!
//! Messages cross a ring of bytes, each after two bytes of its length.

use std::sync::Arc;
use std::time::{Duration, Instant};

use jack::contrib::ClosureProcessHandler;
use jack::{Client, Control, MidiIn, MidiOut, ProcessScope, RawMidi};
use ringbuf::traits::{Consumer, Observer, Producer, Split};
use ringbuf::{HeapCons, HeapProd, HeapRb};

use super::client::{Cable, Notices, Running, activate, connect, refused};
use crate::devices::midi::{Halves, Input, Listener, Sink};
use crate::devices::threads::Worker;
use crate::devices::{Connection, DeviceError, DeviceKind};

const RING: usize = 1 << 16;
const LONGEST: usize = 1024;
/// The callback must not wake a thread, so the listener's thread polls the ring this often.
const POLL: Duration = Duration::from_millis(1);
/// The longest wait for the last messages to be taken, and then to reach their receiver.
const DRAINING: Duration = Duration::from_millis(500);
const DELIVERY: Duration = Duration::from_millis(50);

/// A connection, with the client that exists only for it.
struct Owned {
    cable: Cable,
    _running: Arc<dyn Running>,
    listening: Option<Worker>,
}

impl Connection for Owned {
    fn name(&self) -> String {
        self.cable.name()
    }

    fn is_alive(&mut self) -> bool {
        self.cable.is_alive() && !self.listening.as_ref().is_some_and(Worker::is_finished)
    }
}

struct RingSink(HeapProd<u8>, Arc<dyn Running>);

impl Sink for RingSink {
    fn send(&mut self, bytes: &[u8]) -> bool {
        push(&mut self.0, bytes)
    }
}

impl Drop for RingSink {
    fn drop(&mut self) {
        let deadline = Instant::now() + DRAINING;
        while !self.0.is_empty() && self.1.client().is_some() && Instant::now() < deadline {
            std::thread::sleep(POLL);
        }
        std::thread::sleep(DELIVERY);
    }
}

pub fn open_output(part: &str) -> Result<Halves, DeviceError> {
    let client = connect("lifesynth-out")?;
    let mut port = client.register_port("out", MidiOut::default()).map_err(refused)?;
    let (producer, mut ring) = HeapRb::new(RING).split();
    let running = run(client, move |scope| {
        let (mut writer, mut buffer) = (port.writer(scope), [0; LONGEST]);
        while writer.max_event_size() >= LONGEST
            && let Some(bytes) = pop(&mut ring, &mut buffer)
        {
            let _ = writer.write(&RawMidi { time: 0, bytes });
        }
    })?;
    let cable = Cable::new(&running, "out", DeviceKind::MidiOut, part)?;
    let sink = RingSink(producer, running.clone());
    Ok((Box::new(sink), Box::new(Owned { cable, _running: running, listening: None })))
}

pub fn open_input(part: &str, mut listener: Listener) -> Result<Input, DeviceError> {
    let client = connect("lifesynth-in")?;
    let port = client.register_port("in", MidiIn::default()).map_err(refused)?;
    let (mut producer, mut ring) = HeapRb::new(RING).split();
    let running = run(client, move |scope| {
        for message in port.iter(scope) {
            push(&mut producer, message.bytes);
        }
    })?;
    let cable = Cable::new(&running, "in", DeviceKind::MidiIn, part)?;
    let alive = Arc::downgrade(&running);
    let listening = Worker::spawn("jack-in", move || {
        let mut buffer = [0; LONGEST];
        while alive.strong_count() > 0 {
            match pop(&mut ring, &mut buffer) {
                Some(bytes) => listener(bytes),
                None => std::thread::sleep(POLL),
            }
        }
    });
    Ok(Box::new(Owned { cable, _running: running, listening: Some(listening) }))
}

fn run(
    client: Client,
    mut work: impl FnMut(&ProcessScope) + Send + 'static,
) -> Result<Arc<dyn Running>, DeviceError> {
    let process = ClosureProcessHandler::new(move |_: &Client, scope: &ProcessScope| {
        work(scope);
        Control::Continue
    });
    activate(client, Notices { vitals: Arc::default(), faults: Arc::default() }, process)
}

fn push(ring: &mut HeapProd<u8>, bytes: &[u8]) -> bool {
    let fits = bytes.len() <= LONGEST && ring.vacant_len() >= bytes.len() + 2;
    if fits {
        ring.push_slice(&(bytes.len() as u16).to_le_bytes());
        ring.push_slice(bytes);
    }
    fits
}

fn pop<'a>(ring: &mut HeapCons<u8>, buffer: &'a mut [u8; LONGEST]) -> Option<&'a [u8]> {
    let mut header = [0; 2];
    let has_header = ring.peek_slice(&mut header) == 2;
    let length = usize::from(u16::from_le_bytes(header));
    if !has_header || ring.occupied_len() < length + 2 {
        return None;
    }
    let message = buffer.get_mut(..length)?;
    ring.skip(2);
    ring.pop_slice(message);
    Some(message)
}
