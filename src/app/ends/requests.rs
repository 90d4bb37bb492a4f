//! The end that sends each request to the thread that owns it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crossbeam_channel::Sender;

use super::{Notices, SchedulerJob};
use crate::app::controllers::ControllerInput;
use crate::app::file_worker::FileJob;
use crate::app::studio_worker::StudioJob;
use crate::protocol::Request;

/// How long a sender waits for room in a queue before its request is dropped.
const PATIENCE: Duration = Duration::from_millis(20);

/// Sends requests, from any thread.
#[derive(Clone)]
pub struct Requests {
    pub(super) to_scheduler: Sender<SchedulerJob>,
    pub(in crate::app) to_controllers: Sender<ControllerInput>,
    pub(in crate::app) to_files: Sender<FileJob>,
    pub(super) to_studio: Sender<StudioJob>,
    pub(in crate::app) quitting: Arc<AtomicBool>,
    pub(super) notices: Notices,
}

impl Requests {
    /// Passes on a request or a command. A refused command comes back as a warning.
    pub fn send(&self, request: impl Into<Request>) {
        match request.into() {
            Request::Command(command) => {
                self.send_to(&self.to_scheduler, SchedulerJob::Command(command));
            }
            Request::TapTempo => {
                self.send_to(&self.to_controllers, ControllerInput::Tap(Instant::now()));
            }
            Request::Learn(target) => {
                self.send_to(&self.to_controllers, ControllerInput::Learn(target));
            }
            Request::BrowsePresets(places) => self.send_file_job(FileJob::Browse(places)),
            Request::OpenPreset(name) => self.send_file_job(FileJob::OpenPreset(name)),
            Request::Save => self.send_file_job(FileJob::Save),
            Request::SaveLastBars => self.send_file_job(FileJob::SaveLastBars),
            Request::SaveAs(name) => self.send_file_job(FileJob::SaveAs(name)),
            Request::NewPiece => self.send_file_job(FileJob::New),
            Request::ListPieces => self.send_file_job(FileJob::List),
            Request::OpenPiece { source, from_top } => {
                self.send_file_job(FileJob::Open(source, from_top))
            }
            Request::Set(request) => self.send_file_job(FileJob::Set(request)),
            Request::KeepPiece => self.send_file_job(FileJob::KeepPiece),
            Request::EditStudio(edit) => self.send_studio_job(StudioJob::Edit(edit)),
            Request::Studio(request) => self.send_studio_job(StudioJob::Request(request)),
            Request::Quit => self.quitting.store(true, Ordering::Relaxed),
        }
    }

    /// Tells the scheduler the local time. Reading it may open files, which that thread must not.
    pub(in crate::app) fn send_time_of_day(&self) {
        let (instant, now) = (Instant::now(), jiff::ZonedDateTime::now());
        let minutes = f64::from(now.hour()) * 60.0 + f64::from(now.minute());
        let seconds = f64::from(now.second()) + f64::from(now.subsec_nanosecond()) / 1e9;
        let _ =
            self.to_scheduler.try_send(SchedulerJob::TimeOfDay(instant, minutes * 60.0 + seconds));
    }

    /// Never waits, so that a slow disk delays no key or knob.
    pub(in crate::app) fn send_file_job(&self, job: FileJob) {
        if self.to_files.try_send(job).is_err() {
            self.notices.warn("the disk is too slow for so many saves and changes of preset");
        }
    }

    /// Never waits, since opening a device can take seconds.
    pub(in crate::app) fn send_studio_job(&self, job: StudioJob) {
        if self.to_studio.try_send(job).is_err() {
            self.notices.warn("changes to the studio come faster than they can be made");
        }
    }

    /// Waits long for room, since the scheduler must agree with the wiring.
    pub(in crate::app) fn send_job(&self, job: SchedulerJob) {
        let _ = self.to_scheduler.send_timeout(job, 100 * PATIENCE);
    }

    fn send_to<T>(&self, queue: &Sender<T>, item: T) {
        let is_dropped = queue.send_timeout(item, PATIENCE).is_err();
        if is_dropped && !self.quitting.load(Ordering::Relaxed) {
            self.notices
                .warn("commands come faster than they can be played, and some were dropped");
        }
    }
}
