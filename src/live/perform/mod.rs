//! Controllers, OSC, takes and saving.
//!
//! ```text
//! ports: a keeper each --+
//! OSC in ----------------+--> hub --+--> Handle
//! Handle's errands ------+          +--> lights: a thread for each device
//!                                   +--> clerk: presets, the studio file, recovery
//! Handle's events --> take, OSC out
//! ```
//!
//! Only the clerk and the take touch the disk, so a slow one delays no key or knob.

mod catalogue;
mod clerk;
mod hub;
mod lights;
mod merge;
mod osc;
mod ports;
mod recorder;
mod recovery;
mod saving;
mod shelf;

use std::io;
use std::path::PathBuf;
use std::thread;

use crossbeam_channel::{Sender, bounded};

pub use catalogue::read_device;
pub use merge::merge;
pub use shelf::fresh_seed;

use super::Handle;
use crate::control::perform::osc::Endpoint;
use crate::control::perform::{Setup, Target};
use crate::devices::DeviceError;
use crate::devices::threads::Worker;
use crate::files::FileError;
use crate::files::studio::Studio;
use crate::midi::PortName;
use clerk::Clerk;
use hub::Hub;
use ports::Ports;

/// Inputs that may wait for the hub: most of a second of the worst flood.
const INBOX: usize = 8192;
const CHORES: usize = 64;

/// What the command line asks of a performance.
#[derive(Debug, Clone, Default)]
pub struct PerformOptions {
    /// Ports named on the command line, which must be there unless `wait` is set.
    pub midi_in: Vec<PortName>,
    pub osc: Option<Endpoint>,
    pub osc_out: Option<Endpoint>,
    /// What the first controls that move are mapped to, in turn.
    pub learn: Vec<Target>,
    pub record: Option<PathBuf>,
    pub preset_path: Option<PathBuf>,
    /// The seed of every preset that is browsed to.
    pub seed: Option<u64>,
    pub studio: Studio,
    pub wait: bool,
}

/// Why a performance cannot start.
#[derive(Debug, thiserror::Error)]
pub enum PerformError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Device(#[from] DeviceError),
    #[error("cannot use {address} for OSC: {cause}")]
    Socket { address: Endpoint, cause: io::Error },
}

/// Dropped at exit, after the last event. Its threads end in the order of its fields.
pub struct Perform {
    _running: Sender<()>,
    _workers: Vec<Worker>,
    _clerk: Joined,
}

/// Called before the first event.
pub fn start(handle: &Handle, options: &PerformOptions) -> Result<Perform, PerformError> {
    let setup = options.studio.read_with(Setup::read)?;
    let (inbox, inputs) = bounded(INBOX);
    let (chores, chores_waiting) = bounded(CHORES);
    let (running, stopped) = bounded(0);

    // Whatever can fail comes before the take's file is made.
    let devices = catalogue::devices(handle);
    let ports = Ports::open(handle, options, &setup, &devices, &inbox)?;
    let listener = osc::open(handle, options.osc, setup.osc.listen, osc::Listener::open)?;
    let speaker = osc::open(handle, options.osc_out, setup.osc.send, osc::Speaker::open)?;
    let recorder =
        options.record.as_deref().map(|path| recorder::start(handle, path)).transpose()?;

    let hub = Hub::new(handle, &setup, devices, chores, &options.learn);
    let clerk = Clerk::new(handle, options);
    let mut workers = Vec::from_iter(recorder);
    workers.extend(speaker.map(|speaker| speaker.start(handle)));
    workers.extend(listener.map(|listener| listener.start(handle, inbox, stopped.clone())));
    workers.push(ports.start(stopped.clone()));
    workers.push(Worker::spawn("controllers", move || hub.run(&inputs, &stopped)));
    // A save that has begun is waited for, however slow the disk.
    let clerk = thread::spawn(move || clerk.run(&chores_waiting));
    Ok(Perform { _running: running, _workers: workers, _clerk: Joined(Some(clerk)) })
}

struct Joined(Option<thread::JoinHandle<()>>);

impl Drop for Joined {
    fn drop(&mut self) {
        self.0.take().map(thread::JoinHandle::join);
    }
}
