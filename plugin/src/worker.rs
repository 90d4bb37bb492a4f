//! The thread that runs the sequencer ahead of the sound, and the one that uses files for it.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use crate::instance::Instance;

/// The sleep when there is nothing to do. Each of the host's blocks cuts it short.
const IDLE: Duration = Duration::from_millis(50);
/// The pause between shares of a replay, in which the editor can have the lock.
const PAUSE: Duration = Duration::from_micros(50);
/// The time between looks for samples that have yet to be loaded.
const LOOK: Duration = Duration::from_millis(200);

/// Dropping it ends the threads, and waits for that.
pub struct Worker {
    /// The sequencer's comes first.
    threads: Vec<JoinHandle<()>>,
    is_ending: Arc<AtomicBool>,
}

impl Worker {
    pub fn start(instance: Arc<Instance>) -> io::Result<Self> {
        let mut worker = Self { threads: Vec::new(), is_ending: Arc::default() };
        let (for_files, requests) = mpsc::channel();
        let (is_ending, owner) = (worker.is_ending.clone(), instance.clone());
        worker.spawn("lifesynth", move || {
            while !is_ending.load(Ordering::Acquire) {
                // In a bounce the audio thread does it all, so that nothing depends on timing.
                if instance.is_offline.load(Ordering::Relaxed) {
                    thread::park_timeout(IDLE);
                    continue;
                }
                instance.catch_up().into_iter().for_each(|request| _ = for_files.send(request));
                let has_more = instance.with(|instrument| instrument.use_spare_time());
                thread::park_timeout(if has_more == Some(true) { PAUSE } else { IDLE });
            }
        })?;
        worker.spawn("lifesynth files", move || {
            loop {
                match requests.recv_timeout(LOOK) {
                    Ok(request) => owner.use_files(request),
                    Err(RecvTimeoutError::Timeout) => owner.load_samples(),
                    Err(RecvTimeoutError::Disconnected) => break,
                }
            }
        })?;
        Ok(worker)
    }

    fn spawn(&mut self, name: &str, run: impl FnOnce() + Send + 'static) -> io::Result<()> {
        self.threads.push(thread::Builder::new().name(name.into()).spawn(run)?);
        Ok(())
    }

    /// Neither locks nor waits.
    pub fn wake(&self) {
        self.threads.first().inspect(|it| it.thread().unpark());
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.is_ending.store(true, Ordering::Release);
        self.wake();
        self.threads.drain(..).for_each(|thread| drop(thread.join()));
    }
}
