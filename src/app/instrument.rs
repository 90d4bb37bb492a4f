//! The instrument as a whole: its devices, its scheduler, and the order in which they stop.

use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::Instant;

use super::clocked_devices::ClockedDevices;
use super::ends::{self, Inboxes};
use super::foreseer::Foreseer;
use super::outputs::LiveOutputs;
use super::scheduler_thread::SchedulerThread;
use super::wiring::{Wires, Wiring};
use super::{Ends, LiveFades};
use crate::devices::DeviceError;
use crate::devices::threads::Worker;
use crate::engine::{Dispatcher, Scheduler, TransportSource};
use crate::files::studio::Studio;
use crate::midi::PortName;
use crate::piece::Piece;
use crate::protocol::Request;

/// What must be there at the start. All else that the studio names is waited for.
#[derive(Debug, Clone, Default)]
pub struct Demands {
    pub audio: bool,
    pub ports: Vec<PortName>,
}

/// Dropping it ends every note, fades the sound and closes the devices, also in a panic.
pub struct Instrument {
    ends: Ends,
    inboxes: Inboxes,
    /// The scheduler, until it begins.
    waiting: Option<SchedulerThread>,
    running: Option<Worker>,
    /// The studio's thread changes it, until it is closed.
    wiring: Arc<Mutex<Option<Wiring>>>,
}

impl Instrument {
    /// Opens the devices. Nothing plays until [`Self::begin`].
    pub fn open(piece: &Piece, studio: &Studio, demands: &Demands) -> Result<Self, DeviceError> {
        let transport = TransportSource::new(&studio.clock, piece.music.bpm);
        let mut scheduler = Scheduler::new(piece, &transport);
        let (ends, inboxes, publisher) = ends::connect(scheduler.sequencer().snapshot());
        let epoch = Instant::now();
        let (wiring, Wires { arrivals, clock_messages, outputs }) =
            Wiring::open(studio, demands, &ends, epoch)?;
        let (lead, devices) = (outputs.lead(), ClockedDevices::new(arrivals, epoch));
        let live = LiveOutputs::new(devices, outputs.midi, ends.notices.clone());
        let scheduler = SchedulerThread {
            foreseer: Foreseer::start(&mut scheduler, &ends.notices),
            scheduler,
            transport,
            sink: Dispatcher::new(live, &outputs.destinations, &outputs.clock_offsets),
            ends: ends.clone(),
            jobs: inboxes.scheduler.clone(),
            publisher,
            clock_messages,
            lead,
            allowance: 0.0,
            fades: LiveFades::default(),
            #[cfg(feature = "link")]
            link: Default::default(),
        };
        let wiring = Arc::new(Mutex::new(Some(wiring)));
        Ok(Self { ends, inboxes, waiting: Some(scheduler), running: None, wiring })
    }

    pub fn ends(&self) -> &Ends {
        &self.ends
    }

    pub(super) fn inboxes(&self) -> &Inboxes {
        &self.inboxes
    }

    pub(super) fn wiring(&self) -> Weak<Mutex<Option<Wiring>>> {
        Arc::downgrade(&self.wiring)
    }

    /// Call it before [`Self::begin`].
    pub fn set_fades(&mut self, fades: LiveFades) {
        self.waiting.iter_mut().for_each(|scheduler| scheduler.fades = fades);
    }

    /// Starts the music.
    pub fn begin(&mut self) {
        if let Some(scheduler) = self.waiting.take() {
            self.ends.requests.send_time_of_day();
            self.running = Some(Worker::spawn("scheduler", move || scheduler.run()));
        }
    }
}

impl Drop for Instrument {
    fn drop(&mut self) {
        self.ends.requests.send(Request::Quit);
        (self.waiting, self.running) = (None, None);
        *self.wiring.lock().unwrap_or_else(PoisonError::into_inner) = None;
    }
}
