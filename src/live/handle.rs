//! The only door to the running instrument.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender, bounded};

use crate::devices::Faults;
use crate::protocol::{Command, Event, Link, Message, Request, Snapshot, Status};
use crate::sequencer::Sequencer;

/// Orders that may wait for the conductor. It takes hundreds every two milliseconds.
const ORDERS: usize = 4096;
/// How long a sender waits for room among them before its request is dropped.
const PATIENCE: Duration = Duration::from_millis(20);
/// Events that may wait for a subscriber: many seconds of the densest music.
const SUBSCRIBED_EVENTS: usize = 1 << 14;
const WAITING: usize = 256;
const MESSAGES_SHOWN: usize = 8;
/// Seconds for which the same message is not printed again.
const REPEAT_AFTER: f32 = 2.0;

/// An event with its time.
#[derive(Debug, Clone)]
pub struct TimedEvent {
    pub event: Event,
    /// Seconds since the piece began, without the time for which the process stood still.
    pub seconds: f64,
    /// When it is heard.
    pub deadline: Instant,
}

/// What the conductor is asked to do.
pub(super) enum Order {
    Command(Command),
    Visit(Box<dyn FnOnce(&mut Sequencer) + Send>),
    Subscribe(Sender<TimedEvent>),
}

/// Both ends of a bounded channel.
struct Queue<T>(Sender<T>, Receiver<T>);

impl<T> Queue<T> {
    fn new(capacity: usize) -> Self {
        let (sender, receiver) = bounded(capacity);
        Self(sender, receiver)
    }
}

/// What only ordinary threads lock. The conductor reaches it through queues, and never waits.
struct Shown {
    snapshot: Arc<Snapshot>,
    unheard: VecDeque<(Instant, Arc<Snapshot>)>,
    status: Status,
    messages: VecDeque<(Instant, Message)>,
    unprinted: VecDeque<Message>,
}

struct Shared {
    orders: Queue<Order>,
    errands: Queue<Request>,
    snapshots: Queue<(Instant, Arc<Snapshot>)>,
    messages: Queue<(Instant, Message)>,
    shown: Mutex<Shown>,
    /// The left and right peaks, and the tempo of a followed clock or zero, as bits of floats.
    meters: [AtomicU32; 3],
    faults: Arc<Faults>,
    quitting: Arc<AtomicBool>,
}

/// Sends requests to the instrument and reads its state, from any thread.
#[derive(Clone)]
pub struct Handle(Arc<Shared>);

impl Handle {
    pub(super) fn new(first: Snapshot) -> Self {
        Self(Arc::new(Shared {
            orders: Queue::new(ORDERS),
            errands: Queue::new(WAITING),
            snapshots: Queue::new(WAITING),
            messages: Queue::new(WAITING),
            shown: Mutex::new(Shown {
                snapshot: Arc::new(first),
                unheard: VecDeque::new(),
                status: Status::default(),
                messages: VecDeque::new(),
                unprinted: VecDeque::new(),
            }),
            meters: Default::default(),
            faults: Arc::default(),
            quitting: Arc::default(),
        }))
    }

    /// Passes on a request or a command. A refused command comes back as a warning.
    pub fn send(&self, request: impl Into<Request>) {
        match request.into() {
            Request::Command(command) => self.order(Order::Command(command)),
            Request::Quit => self.0.quitting.store(true, Ordering::Relaxed),
            errand => drop(self.0.errands.0.try_send(errand)),
        }
    }

    /// The requests that need a file or a clock: all but commands and `Quit`.
    pub fn errands(&self) -> Receiver<Request> {
        self.0.errands.1.clone()
    }

    /// Runs `visit` on the conductor's thread, after the commands sent so far. It must be quick:
    /// clone the sequencer and send it away.
    pub fn with_sequencer(&self, visit: impl FnOnce(&mut Sequencer) + Send + 'static) {
        self.order(Order::Visit(Box::new(visit)));
    }

    /// Every event from now on, a little before it is heard; all of them if the instrument has
    /// not begun. The channel closes after the last note-off, or if its reader falls far behind.
    pub fn subscribe(&self) -> Receiver<TimedEvent> {
        let (sender, receiver) = bounded(SUBSCRIBED_EVENTS);
        self.order(Order::Subscribe(sender));
        receiver
    }

    /// The state of the music as it is heard now.
    pub fn snapshot(&self) -> Arc<Snapshot> {
        self.shown().snapshot.clone()
    }

    pub fn status(&self) -> Status {
        let shown = self.shown();
        let aged = |(raised, message): &(Instant, Message)| Message {
            age: raised.elapsed().as_secs_f32(),
            ..message.clone()
        };
        let [left, right, bpm] =
            self.0.meters.each_ref().map(|meter| f32::from_bits(meter.load(Ordering::Relaxed)));
        let clock = match shown.status.clock.clone() {
            Link::Working(port) if bpm > 0.0 => Link::Working(format!("{bpm:.1} BPM from {port}")),
            Link::Working(port) => Link::Waiting(format!("no clock from {port}")),
            other => other,
        };
        Status {
            clock,
            peak: [left, right],
            faults: self.0.faults.summary(),
            messages: shown.messages.iter().map(aged).collect(),
            ..shown.status.clone()
        }
    }

    pub fn faults(&self) -> &Arc<Faults> {
        &self.0.faults
    }

    /// Changes the status, but for its peak, faults and messages. `change` must not use this handle.
    pub fn update_status(&self, change: impl FnOnce(&mut Status)) {
        change(&mut self.shown().status);
    }

    /// Tells the player something, on stderr and in the window. It never waits.
    pub fn say(&self, text: impl ToString) {
        self.raise(text.to_string(), false);
    }

    /// Like [`Self::say`], for something that went wrong.
    pub fn warn(&self, text: impl ToString) {
        self.raise(text.to_string(), true);
    }

    /// True from a request to quit, a signal, or the end of the piece's last tail.
    pub fn is_quitting(&self) -> bool {
        self.0.quitting.load(Ordering::Relaxed)
    }

    pub(super) fn quitting_flag(&self) -> Arc<AtomicBool> {
        self.0.quitting.clone()
    }

    pub(super) fn orders(&self) -> &Receiver<Order> {
        &self.0.orders.1
    }

    pub(super) fn publish(&self, heard: Instant, snapshot: Snapshot) {
        let _ = self.0.snapshots.0.try_send((heard, Arc::new(snapshot)));
    }

    pub(super) fn set_meters(&self, [left, right]: [f32; 2], followed_bpm: Option<f32>) {
        for (meter, value) in self.0.meters.iter().zip([left, right, followed_bpm.unwrap_or(0.0)]) {
            meter.store(value.to_bits(), Ordering::Relaxed);
        }
    }

    /// The messages that stderr has not had.
    pub(super) fn take_unprinted(&self) -> VecDeque<Message> {
        std::mem::take(&mut self.shown().unprinted)
    }

    fn order(&self, order: Order) {
        let refused = self.0.orders.0.send_timeout(order, PATIENCE).is_err();
        if refused && !self.is_quitting() {
            self.warn("commands come faster than they can be played, and some were dropped");
        }
    }

    fn raise(&self, text: String, is_error: bool) {
        let _ = self.0.messages.0.try_send((Instant::now(), Message { text, is_error, age: 0.0 }));
    }

    /// Locks what is shown, and brings it up to date.
    fn shown(&self) -> MutexGuard<'_, Shown> {
        let mut shown = self.0.shown.lock().unwrap_or_else(PoisonError::into_inner);
        shown.unheard.extend(self.0.snapshots.1.try_iter());
        let now = Instant::now();
        // A later snapshot is due sooner when the clock has been set back.
        if let Some(heard) = shown.unheard.iter().rposition(|(heard, _)| *heard <= now) {
            shown.snapshot = shown.unheard[heard].1.clone();
            shown.unheard.drain(..=heard);
        }
        self.0.messages.1.try_iter().for_each(|(raised, message)| shown.add(raised, message));
        shown
    }
}

impl Shown {
    fn add(&mut self, raised: Instant, message: Message) {
        if self.messages.back().is_some_and(|(before, last)| {
            *last == message && (raised - *before).as_secs_f32() < REPEAT_AFTER
        }) {
            return;
        }
        if self.unprinted.len() < WAITING {
            self.unprinted.push_back(message.clone());
        }
        if self.messages.len() == MESSAGES_SHOWN {
            self.messages.pop_front();
        }
        self.messages.push_back((raised, message));
    }
}
