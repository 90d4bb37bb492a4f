//! How threads reach the running instrument: one end sends requests, one reads its state, and one
//! gives notices to the player.

mod notices;
mod requests;
mod state;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use crossbeam_channel::{Receiver, Sender, bounded};

pub use notices::Notices;
pub use requests::Requests;
pub(super) use state::Publisher;
pub use state::State;

use super::TimedEvent;
use super::controllers::ControllerInput;
use super::file_worker::FileJob;
use super::midi_out::Outputs;
use super::studio_worker::StudioJob;
use crate::devices::AddedPorts;
use crate::midi::{ClockSettings, Destination};
use crate::protocol::{Command, Snapshot};
use crate::sequencer::Sequencer;

/// Jobs that may wait for the scheduler. It takes hundreds every two milliseconds.
const SCHEDULER_JOBS: usize = 4096;
/// Inputs that may wait for the controller loop: most of a second of the worst flood.
const CONTROLLER_INPUTS: usize = 8192;
const FILE_JOBS: usize = 64;

/// All three ends, for whatever starts a thread or needs them all.
#[derive(Clone)]
pub struct Ends {
    pub requests: Requests,
    pub state: State,
    pub notices: Notices,
}

/// What the scheduler's thread is asked to do.
pub(super) enum SchedulerJob {
    Command(Command),
    CopySequencer(Sender<Sequencer>),
    Subscribe(&'static str, Sender<TimedEvent>),
    Unsubscribe(&'static str),
    /// Other ports and destinations, and where to return the old ones.
    Rewire(Box<Outputs>, Sender<Box<Outputs>>),
    AddJackPorts(AddedPorts),
    Follow(ClockSettings),
    TestNote(Box<Destination>),
    /// At this instant it was so many seconds after midnight.
    TimeOfDay(Instant, f64),
}

/// Where requests arrive, one queue for each owner.
#[derive(Clone)]
pub(super) struct Inboxes {
    pub scheduler: Receiver<SchedulerJob>,
    pub controllers: Receiver<ControllerInput>,
    pub files: Receiver<FileJob>,
    pub studio: Receiver<StudioJob>,
}

/// Makes the ends, and what lies behind them. The state starts as `first`.
pub(super) fn connect(first: Snapshot) -> (Ends, Inboxes, Publisher) {
    let (to_scheduler, scheduler) = bounded(SCHEDULER_JOBS);
    let (to_controllers, controllers) = bounded(CONTROLLER_INPUTS);
    let (to_files, files) = bounded(FILE_JOBS);
    let (to_studio, studio) = bounded(FILE_JOBS);
    let (notices, quitting) = (Notices::new(), Arc::<AtomicBool>::default());
    let (state, publisher) =
        State::new(first, to_scheduler.clone(), notices.clone(), quitting.clone());
    let requests = Requests {
        to_scheduler,
        to_controllers,
        to_files,
        to_studio,
        quitting,
        notices: notices.clone(),
    };
    (
        Ends { requests, state, notices },
        Inboxes { scheduler, controllers, files, studio },
        publisher,
    )
}
