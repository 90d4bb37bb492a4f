//! The instrument as a whole: its devices, its scheduler, and the order in which they stop.

use std::time::Instant;

use super::Ends;
use super::clocked_devices::ClockedDevices;
use super::ends::{self, Inboxes};
use super::outputs::LiveOutputs;
use super::reconnector::Reconnector;
use super::scheduler_thread::SchedulerThread;
use super::wiring::Wiring;
use crate::devices::DeviceError;
use crate::devices::jack::Patchbay;
use crate::devices::threads::Worker;
use crate::engine::{Dispatcher, Scheduler, TRANSPORT_LEAD, TransportSource};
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
    reconnectors: Vec<Reconnector>,
}

impl Instrument {
    /// Opens the devices. Nothing plays until [`Self::begin`].
    pub fn open(piece: &Piece, studio: &Studio, demands: &Demands) -> Result<Self, DeviceError> {
        let transport = TransportSource::new(&studio.clock, piece.music.bpm);
        let scheduler = Scheduler::new(piece, &transport);
        let (ends, inboxes, publisher) = ends::connect(scheduler.sequencer().snapshot());
        let (epoch, patchbay, reconnectors) = (Instant::now(), Patchbay::default(), Vec::new());
        let notices = &ends.notices;
        let mut wiring = Wiring { studio, demands, notices, epoch, patchbay, reconnectors };
        let devices = ClockedDevices::new(wiring.open_devices()?, epoch);
        let outputs = LiveOutputs::new(devices, wiring.open_midi_out()?, notices.clone());
        let (destinations, ports) = (studio.wired(), studio.output_ports());
        let clock_offsets: Vec<_> = ports.iter().map(|port| studio.clock_offset(port)).collect();
        let earliest = destinations.iter().fold(0.0, |earliest, it| it.offset.min(earliest));
        let scheduler = SchedulerThread {
            scheduler,
            transport,
            sink: Dispatcher::new(outputs, &destinations, &clock_offsets),
            ends: ends.clone(),
            jobs: inboxes.scheduler.clone(),
            publisher,
            clock_messages: wiring.open_clock_in()?,
            lead: TRANSPORT_LEAD - earliest / 1000.0,
            allowance: 0.0,
        };
        let reconnectors = wiring.reconnectors;
        Ok(Self { ends, inboxes, waiting: Some(scheduler), running: None, reconnectors })
    }

    pub fn ends(&self) -> &Ends {
        &self.ends
    }

    pub(super) fn inboxes(&self) -> &Inboxes {
        &self.inboxes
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
        // In reverse order, so that ports close before the JACK client that carries them.
        while self.reconnectors.pop().is_some() {}
    }
}
