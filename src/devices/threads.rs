//! Starting threads, keeping them running, and waiting on time.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError};

/// A thread is given up after so many panics, each within [`HEALTHY`] of its start.
const MOST_PANICS: u32 = 5;
const HEALTHY: Duration = Duration::from_secs(2);
const RESTART_PAUSE: Duration = Duration::from_millis(50);

/// Runs `work`, and after a panic calls `on_restart` and runs it again. `None` if it keeps
/// panicking. Whatever `work` borrows must be fit for use after it was left at any point.
pub fn restart_on_panic<T>(mut on_restart: impl FnMut(), mut work: impl FnMut() -> T) -> Option<T> {
    let mut panics = 0;
    loop {
        let started = Instant::now();
        if let Ok(result) = catch_unwind(AssertUnwindSafe(&mut work)) {
            return Some(result);
        }
        panics = if started.elapsed() < HEALTHY { panics + 1 } else { 1 };
        if panics == MOST_PANICS {
            return None;
        }
        on_restart();
        thread::sleep(RESTART_PAUSE);
    }
}

/// Like `recv_deadline`, but as exact as a sleep.
pub fn receive_until<T>(receiver: &Receiver<T>, until: Instant) -> Result<T, RecvTimeoutError> {
    if !cfg!(windows) {
        return receiver.recv_deadline(until);
    }
    // Windows wakes a parked thread only every 16 ms, while a sleep is accurate to 0.5 ms.
    loop {
        let left = until.saturating_duration_since(Instant::now());
        match receiver.try_recv() {
            Ok(received) => return Ok(received),
            Err(error) if error.is_disconnected() => return Err(RecvTimeoutError::Disconnected),
            Err(_) if left.is_zero() => return Err(RecvTimeoutError::Timeout),
            Err(_) => thread::sleep(left.min(Duration::from_millis(1))),
        }
    }
}

/// A thread that is waited for when dropped, but not for ever: a driver may hang.
#[derive(Debug)]
pub struct Worker(Receiver<()>);

impl Worker {
    const PATIENCE: Duration = Duration::from_millis(1500);

    /// # Panics
    /// If the system has no room for a thread, as `thread::spawn` does.
    pub fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> Self {
        let (running, finished) = crossbeam_channel::bounded(0);
        let spawned = thread::Builder::new().name(name.to_owned()).spawn(move || {
            let _running = running;
            work();
        });
        spawned.expect("the system refused a thread");
        Self(finished)
    }

    pub fn is_finished(&self) -> bool {
        self.0.try_recv().is_err_and(|error| error.is_disconnected())
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        let _ = self.0.recv_timeout(Self::PATIENCE);
    }
}
