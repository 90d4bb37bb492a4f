//! Threads that keep time: their priority, and their way of waiting.

use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError};

/// Real-time priorities. They are modest, so that the sound server's own threads come first.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Priority {
    Scheduler = 2,
    Audio = 3,
    Midi = 4,
}

/// Asks for real-time scheduling and exact timers on this thread, and says whether it got the
/// first. It neither allocates nor blocks.
#[cfg(target_os = "linux")]
pub fn raise_priority(priority: Priority) -> bool {
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: the calls touch only this thread and the two locals, which outlive them, and all
    // zeros is a valid `sched_param`.
    unsafe {
        libc::prctl(libc::PR_SET_TIMERSLACK, 1 as libc::c_ulong);
        // Some desktops kill a real-time thread that works for long, as a far jump can.
        libc::getrlimit(libc::RLIMIT_RTTIME, &mut limit);
        if priority == Priority::Scheduler && limit.rlim_cur != libc::RLIM_INFINITY {
            return false;
        }
        let mut parameters: libc::sched_param = std::mem::zeroed();
        parameters.sched_priority = priority as libc::c_int;
        libc::pthread_setschedparam(libc::pthread_self(), libc::SCHED_FIFO, &parameters) == 0
    }
}

/// Other systems give the audio callback its priority themselves.
#[cfg(not(target_os = "linux"))]
pub fn raise_priority(_: Priority) -> bool {
    false
}

/// Like `recv_deadline`, but as exact as a sleep.
pub fn receive_until<T>(receiver: &Receiver<T>, until: Instant) -> Result<T, RecvTimeoutError> {
    if !cfg!(windows) {
        return receiver.recv_deadline(until);
    }
    // Windows wakes a parked thread only every 16 ms, while its sleep is good to half of one.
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
