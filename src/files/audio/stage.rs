//! One stage of a render, on a thread of its own.

use std::io;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::{self, JoinHandle};

use crate::files::FileError;

/// Batches that the thread may hold. Whoever is further ahead waits, so memory stays flat.
const QUEUED: usize = 3;

/// A worker `W` that takes batches `B` in order. Dropping it waits until the worker is dropped.
pub(super) struct Stage<W, B> {
    /// The batch that is being filled.
    pub batch: B,
    emptied: Receiver<(B, Result<(), FileError>)>,
    running: Option<(Sender<B>, JoinHandle<W>)>,
}

impl<W: Send + 'static, B: Default + Send + 'static> Stage<W, B> {
    /// `work` must leave its batch empty, to be filled again.
    pub fn start(
        name: &str,
        mut worker: W,
        work: fn(&mut W, &mut B) -> Result<(), FileError>,
    ) -> io::Result<Self> {
        let ((sender, filled), (give_back, emptied)) = (channel::<B>(), channel());
        let thread = thread::Builder::new().name(name.to_owned()).spawn(move || {
            (0..QUEUED).for_each(|_| drop(give_back.send((B::default(), Ok(())))));
            for mut batch in filled {
                let outcome = work(&mut worker, &mut batch);
                let has_failed = outcome.is_err();
                if give_back.send((batch, outcome)).is_err() || has_failed {
                    break;
                }
            }
            worker
        })?;
        Ok(Self { batch: B::default(), emptied, running: Some((sender, thread)) })
    }

    /// Passes the batch on. The error may be that of an earlier one; later ones are discarded.
    pub fn pass(&mut self) -> Result<(), FileError> {
        if let Some((sender, _)) = &self.running {
            // A thread that has ended has left its error to be received.
            let _ = sender.send(std::mem::take(&mut self.batch));
        }
        let Ok((batch, outcome)) = self.emptied.recv() else { return Ok(()) };
        outcome.map(|()| self.batch = batch)
    }

    /// Passes the last batch on, and gives the worker back when it has done them all.
    ///
    /// # Panics
    /// If the worker did.
    pub fn finish(mut self) -> Result<W, FileError> {
        self.pass()?;
        let (sender, thread) = self.running.take().expect("only finishing and dropping end it");
        drop(sender);
        let worker = thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        self.emptied.try_iter().try_for_each(|(_, outcome)| outcome).map(|()| worker)
    }
}

impl<W, B> Drop for Stage<W, B> {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.running.take() {
            drop(sender);
            let _ = thread.join();
        }
    }
}
