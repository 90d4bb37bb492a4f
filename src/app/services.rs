//! Starts and ends the threads around the instrument: controllers, OSC, the studio and files.
//!
//! Only the workers for files and the studio, and takes, touch the disk, so a slow one delays no key or knob.

use std::io;
use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use crossbeam_channel::{Sender, bounded, unbounded};

use super::controllers::{ControllerLoop, InputPorts, known_devices};
use super::file_worker::{FileJob, FileWorker};
use super::osc::{self, OscListener, OscSender};
use super::studio_worker::StudioWorker;
use super::takes::Takes;
use super::{Instrument, side_thread};
use crate::control::perform::osc::Endpoint;
use crate::control::perform::{Mapping, Setup, Target};
use crate::devices::DeviceError;
use crate::devices::threads::Worker;
use crate::files::set::{SetFile, StartedSet};
use crate::files::studio::Studio;
use crate::files::{FileError, config_folder, preset};
use crate::midi::PortName;
use crate::protocol::Request;
use crate::session::Document;

/// What the command line asks of a performance.
#[derive(Debug, Clone, Default)]
pub struct ServiceOptions {
    /// Ports named on the command line, which must be there unless `wait` is set.
    pub midi_in: Vec<PortName>,
    pub osc: Option<Endpoint>,
    pub osc_out: Option<Endpoint>,
    /// What the first controls that move are mapped to, in turn.
    pub learn: Vec<Target>,
    pub record: Option<PathBuf>,
    /// The piece that the instrument was opened with.
    pub document: Option<Document>,
    /// The set list that it is the first of.
    pub set: Option<StartedSet>,
    /// The seed of every preset that is browsed to.
    pub seed: Option<u64>,
    pub studio: Studio,
    pub wait: bool,
}

/// Why a performance cannot start.
#[derive(Debug, thiserror::Error)]
pub enum ServiceError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Device(#[from] DeviceError),
    #[error("cannot use {address} for OSC: {cause}")]
    Socket { address: Endpoint, cause: io::Error },
}

/// Drop it after the instrument. Its threads end in the order of its fields, so the file worker can
/// still read the scheduler's final state.
pub struct Services {
    _running: Sender<()>,
    _workers: Vec<Worker>,
    /// After the controllers, whose last mapping it writes.
    _studio: (Sender<()>, Worker),
    _files: FileThread,
}

impl Services {
    /// Call it before the instrument begins.
    pub fn start(instrument: &Instrument, options: &ServiceOptions) -> Result<Self, ServiceError> {
        let (ends, inboxes) = (instrument.ends(), instrument.inboxes());
        let (notices, inbox) = (&ends.notices, &ends.requests.to_controllers);
        let setup = Setup {
            clocked: options.studio.clocked_ports(),
            ..options.studio.read_with(Setup::read)?
        };
        unknown_presets(&setup).into_iter().for_each(|problem| notices.warn(problem));
        let (running, stopped) = bounded(0);

        // Whatever can fail comes before the take's file is made.
        let devices = known_devices(notices);
        let ports = InputPorts::open(notices, options, &setup, &devices, inbox)?;
        let listener = osc::open(notices, options.osc, setup.osc.listen, OscListener::open)?;
        let sender = osc::open(notices, options.osc_out, setup.osc.send, OscSender::open)?;
        let takes = Takes::new(ends, options.record.clone())?;

        let mut controllers = ControllerLoop::new(ends, &setup, devices, &options.learn);
        let mut files = FileWorker::new(ends, options);
        let (inputs, jobs) = (inboxes.controllers.clone(), inboxes.files.clone());
        let ((wanted, wanted_inputs), (studio_running, studio_stopped)) = (unbounded(), bounded(0));
        let mut studio =
            StudioWorker::new(ends, options, setup, instrument.wiring(), wanted, takes);
        let studio_jobs = inboxes.studio.clone();
        let run_studio = move || studio.run(&studio_jobs, &studio_stopped);
        let studio = (studio_running, side_thread::spawn("studio", notices, run_studio));
        let mut workers = Vec::from_iter(sender.map(|sender| sender.start(ends)));
        workers.extend(listener.map(|it| it.start(ends, inbox.clone(), stopped.clone())));
        workers.push(ports.start(wanted_inputs, stopped.clone()));
        let run_controllers = move || controllers.run(&inputs, &stopped);
        workers.push(side_thread::spawn("controllers", notices, run_controllers));
        let worker = side_thread::spawn("files", notices, move || files.run(&jobs));
        let files = FileThread { jobs: ends.requests.to_files.clone(), worker };
        Ok(Self { _running: running, _workers: workers, _studio: studio, _files: files })
    }
}

/// What is wrong with each mapping that names no preset or set list that there is now.
pub fn unknown_presets(setup: &Setup) -> Vec<String> {
    let config = config_folder();
    let problem = |mapping: &Mapping| {
        let Target::Action(action) = &mapping.target else { return None };
        let Request::OpenPreset(name) = &action.request else { return None };
        let unknown = preset::find(name, config.as_deref()).err()?;
        let is_list = SetFile::named(name, config.as_deref()).is_some();
        (!is_list).then(|| format!("the mapping of {}: {unknown}", mapping.control))
    };
    setup.mappings.iter().filter_map(problem).collect()
}

/// Dropping it waits for every job that has been sent, however slow the disk.
struct FileThread {
    jobs: Sender<FileJob>,
    worker: Worker,
}

impl Drop for FileThread {
    fn drop(&mut self) {
        // Sent again and again, since a worker that panics on it is restarted and waits for more.
        while !self.worker.is_finished() {
            if self.jobs.is_empty() {
                let _ = self.jobs.try_send(FileJob::Finish);
            }
            thread::sleep(Duration::from_millis(2));
        }
    }
}
