//! The thread that sends one device its lights, so that a port that blocks holds up nothing else.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, bounded};

use crate::app::{Notices, side_thread};
use crate::control::perform::Device;
use crate::devices::midi::{self, Output};
use crate::devices::threads::Worker;
use crate::devices::{DeviceKind, jack};
use crate::midi::PortName;

/// A device's output may appear a little after its input.
const RETRY: Duration = Duration::from_millis(500);

/// Dropping it returns the device to its usual mode.
pub struct Lights {
    updates: Sender<Vec<[u8; 3]>>,
    is_open: Arc<AtomicBool>,
    worker: Worker,
}

impl Lights {
    pub fn start(device: Arc<Device>, input: &str, notices: &Notices) -> Self {
        let ((updates, waiting), input) = (bounded(1), input.to_owned());
        let is_open = Arc::<AtomicBool>::default();
        let opened = is_open.clone();
        let worker =
            side_thread::spawn("lights", notices, move || run(&device, &input, &opened, &waiting));
        Self { updates, is_open, worker }
    }

    /// Sends an update if the port is ready for one. An update holds only what has changed, so it
    /// is made only when it can be sent.
    pub fn update(&self, messages: impl FnOnce() -> Vec<[u8; 3]>) {
        if self.is_open.load(Ordering::Relaxed) && self.updates.is_empty() {
            let messages = messages();
            if !messages.is_empty() {
                let _ = self.updates.try_send(messages);
            }
        }
    }

    /// Starts to return the device to its usual mode, without waiting for that.
    pub fn close(self) -> Worker {
        self.worker
    }
}

fn run(device: &Device, input: &str, is_open: &AtomicBool, updates: &Receiver<Vec<[u8; 3]>>) {
    let mut output = loop {
        match open(device, input) {
            Some(output) => break output,
            None if updates.recv_timeout(RETRY) == Err(RecvTimeoutError::Timeout) => {}
            None => return,
        }
    };
    let mut send = |message: &[u8]| {
        output.send(message);
    };
    device.greeting().iter().for_each(|message| send(message));
    is_open.store(true, Ordering::Relaxed);
    updates.iter().flatten().for_each(|message| send(&message));
    device.farewell().iter().for_each(|message| send(message));
}

fn open(device: &Device, input: &str) -> Option<Output> {
    let name = match input.parse() {
        Ok(PortName::Jack(_)) => {
            device.output_for(input, jack::list(DeviceKind::MidiOut))?.parse().ok()?
        }
        _ => PortName::System(device.output_for(input, midi::outputs())?),
    };
    Output::open(&name).ok()
}
