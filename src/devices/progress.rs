//! How a device's callback tells the other threads where it has got to.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Instant;

use ringbuf::traits::{Consumer, Producer, Split};
use ringbuf::{HeapCons, HeapProd, HeapRb};

/// Checks in a row, a quarter of a second apart, after which a silent callback is given up.
/// Bluetooth and suspended devices take a second or more to start.
const MOST_STALLED_CHECKS: u32 = 10;

/// One run of a callback.
#[derive(Debug, Clone, Copy)]
pub struct Report {
    /// Its first frame, counted from the opening of the device.
    pub frame: u64,
    pub frames: u32,
    /// When that frame is heard.
    pub heard: Instant,
}

/// Whether the callback is running, readable from any thread.
#[derive(Debug, Default)]
pub struct Vitals {
    frames: AtomicU64,
    has_failed: AtomicBool,
}

impl Vitals {
    /// Frames that the callback has finished.
    pub fn frames(&self) -> u64 {
        self.frames.load(Ordering::Acquire)
    }

    pub fn fail(&self) {
        self.has_failed.store(true, Ordering::Relaxed);
    }

    pub fn has_failed(&self) -> bool {
        self.has_failed.load(Ordering::Relaxed)
    }
}

/// The callback's end.
pub struct Reporter {
    reports: HeapProd<Report>,
    vitals: Arc<Vitals>,
}

impl Reporter {
    /// The first frame of the run that is under way.
    pub fn frame(&self) -> u64 {
        self.vitals.frames()
    }

    /// Ends a run of the callback.
    pub fn report(&mut self, frames: usize, heard: Instant) {
        let frame = self.frame();
        let _ = self.reports.try_push(Report { frame, frames: frames as u32, heard });
        self.vitals.frames.store(frame + frames as u64, Ordering::Release);
    }
}

/// The scheduler's end.
pub struct Progress {
    pub rate: u32,
    pub vitals: Arc<Vitals>,
    reports: HeapCons<Report>,
}

impl Progress {
    pub fn new(rate: u32) -> (Self, Reporter) {
        let (producer, reports) = HeapRb::new(1024).split();
        let vitals = Arc::<Vitals>::default();
        (Self { rate, vitals: vitals.clone(), reports }, Reporter { reports: producer, vitals })
    }

    pub fn next_report(&mut self) -> Option<Report> {
        self.reports.try_pop()
    }
}

/// Notices a callback that has failed, or stopped without an error. Dropping it marks the failure.
#[derive(Debug)]
pub struct Watchdog {
    vitals: Arc<Vitals>,
    seen: u64,
    stalled_checks: u32,
}

impl Watchdog {
    pub fn new(progress: &Progress) -> Self {
        Self { vitals: progress.vitals.clone(), seen: 0, stalled_checks: 0 }
    }

    /// Counts checks and not seconds, so that suspending the process loses no device.
    pub fn is_alive(&mut self) -> bool {
        let frames = self.vitals.frames();
        let has_moved = std::mem::replace(&mut self.seen, frames) != frames;
        self.stalled_checks = if has_moved { 0 } else { self.stalled_checks + 1 };
        !self.vitals.has_failed() && self.stalled_checks < MOST_STALLED_CHECKS
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        self.vitals.fail();
    }
}
