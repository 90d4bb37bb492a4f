//! The end that tells the player things: messages, faults and the state of connections.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use crossbeam_channel::{Receiver, Sender, bounded};

use crate::engine::Faults;
use crate::protocol::{Message, Status};
use crate::view::WindowSettings;

/// Messages that may wait to be shown, and to be printed.
const WAITING: usize = 256;
const MESSAGES_SHOWN: usize = 8;
/// Seconds for which the same message is not printed again.
const REPEAT_AFTER: f32 = 2.0;

/// Gives notices, from any thread.
#[derive(Clone)]
pub struct Notices(Arc<Shared>);

/// A message, with when it was raised and what the window says of it.
type Raised = (Instant, Message, Option<String>);

struct Shared {
    /// Messages pass through a queue, so that the scheduler never waits for the lock.
    sender: Sender<Raised>,
    receiver: Receiver<Raised>,
    log: Mutex<Log>,
    faults: Arc<Faults>,
}

#[derive(Default)]
struct Log {
    status: Status,
    shown: VecDeque<(Instant, Message)>,
    unprinted: VecDeque<Message>,
    last: Option<(Instant, Message)>,
    window: Option<WindowSettings>,
}

impl Notices {
    pub(super) fn new() -> Self {
        let (sender, receiver) = bounded(WAITING);
        Self(Arc::new(Shared { sender, receiver, log: Mutex::default(), faults: Arc::default() }))
    }

    /// Tells the player something, on stderr and in the window. It never waits.
    pub fn say(&self, text: impl ToString) {
        self.raise(text.to_string(), false);
    }

    /// Like [`Self::say`], for something that went wrong.
    pub fn warn(&self, text: impl ToString) {
        self.raise(text.to_string(), true);
    }

    /// Says something with a path on stderr, and only `brief`, if anything, in the window.
    pub fn say_of_file(&self, text: String, brief: Option<String>) {
        let message = Message { text, is_error: false, age: 0.0 };
        let _ = self.0.sender.try_send((Instant::now(), message, brief));
    }

    /// Leaves the window new settings from the studio file.
    pub(in crate::app) fn set_window_settings(&self, settings: WindowSettings) {
        self.log().window = Some(settings);
    }

    pub(in crate::app) fn take_window_settings(&self) -> Option<WindowSettings> {
        self.log().window.take()
    }

    pub fn faults(&self) -> &Arc<Faults> {
        &self.0.faults
    }

    /// Changes the status, except its peak, faults and messages. `change` runs under a lock, and so
    /// must not read or update the status itself.
    pub fn update_status(&self, change: impl FnOnce(&mut Status)) {
        change(&mut self.log().status);
    }

    /// The messages that stderr has not had.
    pub(in crate::app) fn take_unprinted(&self) -> VecDeque<Message> {
        std::mem::take(&mut self.log().unprinted)
    }

    /// The status with its faults and messages.
    pub(super) fn status(&self) -> Status {
        let log = self.log();
        let aged = |(raised, message): &(Instant, Message)| Message {
            age: raised.elapsed().as_secs_f32(),
            ..message.clone()
        };
        Status {
            faults: self.0.faults.summary(),
            messages: log.shown.iter().map(aged).collect(),
            ..log.status.clone()
        }
    }

    fn raise(&self, text: String, is_error: bool) {
        let shown = Some(text.clone());
        let _ =
            self.0.sender.try_send((Instant::now(), Message { text, is_error, age: 0.0 }, shown));
    }

    /// Locks the log, and adds the messages that wait.
    fn log(&self) -> MutexGuard<'_, Log> {
        let mut log = self.0.log.lock().unwrap_or_else(PoisonError::into_inner);
        self.0.receiver.try_iter().for_each(|raised| log.add(raised));
        log
    }
}

impl Log {
    fn add(&mut self, (raised, message, shown): Raised) {
        if self.last.as_ref().is_some_and(|(before, last)| {
            *last == message && (raised - *before).as_secs_f32() < REPEAT_AFTER
        }) {
            return;
        }
        if self.unprinted.len() < WAITING {
            self.unprinted.push_back(message.clone());
        }
        self.last = Some((raised, message.clone()));
        let Some(text) = shown else { return };
        if self.shown.len() == MESSAGES_SHOWN {
            self.shown.pop_front();
        }
        self.shown.push_back((raised, Message { text, ..message }));
    }
}
