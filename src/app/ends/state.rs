//! The end that reads the instrument's state, and the scheduler's side of it.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender, bounded, unbounded};

use super::{Notices, SchedulerJob};
use crate::app::TimedEvent;
use crate::protocol::{Link, Snapshot, Status};
use crate::sequencer::Sequencer;
use crate::text::plural;

const WAITING_SNAPSHOTS: usize = 256;
/// The scheduler's answer is waited for in so many spells of this length. They are counted and not
/// timed as a whole, so that suspending the process does not use them up.
const SPELLS: u32 = 250;
const SPELL: Duration = Duration::from_millis(20);

/// Reads the instrument's state, from any thread.
#[derive(Clone)]
pub struct State(Arc<Shared>);

/// Writes the state. It belongs to the scheduler's thread, and never waits for a reader.
pub struct Publisher {
    shared: Arc<Shared>,
    snapshots: Sender<(Instant, Arc<Snapshot>)>,
}

struct Shared {
    to_scheduler: Sender<SchedulerJob>,
    snapshots: Mutex<Snapshots>,
    /// The left and right peaks, and the tempo of a followed clock or zero, as bits of floats.
    meters: [AtomicU32; 3],
    final_sequencer: OnceLock<Sequencer>,
    has_panicked: AtomicBool,
    notices: Notices,
    quitting: Arc<AtomicBool>,
    #[cfg(feature = "unstable")]
    thread_to_panic: Mutex<Option<&'static str>>,
}

struct Snapshots {
    heard: Arc<Snapshot>,
    /// Later ones, each with the moment at which it is heard.
    unheard: VecDeque<(Instant, Arc<Snapshot>)>,
    arriving: Receiver<(Instant, Arc<Snapshot>)>,
}

impl State {
    pub(super) fn new(
        first: Snapshot,
        to_scheduler: Sender<SchedulerJob>,
        notices: Notices,
        quitting: Arc<AtomicBool>,
    ) -> (Self, Publisher) {
        let (snapshots, arriving) = bounded(WAITING_SNAPSHOTS);
        let (heard, unheard) = (Arc::new(first), VecDeque::new());
        let shared = Arc::new(Shared {
            to_scheduler,
            snapshots: Mutex::new(Snapshots { heard, unheard, arriving }),
            meters: Default::default(),
            final_sequencer: OnceLock::new(),
            has_panicked: AtomicBool::default(),
            notices,
            quitting,
            #[cfg(feature = "unstable")]
            thread_to_panic: Mutex::default(),
        });
        (Self(shared.clone()), Publisher { shared, snapshots })
    }

    /// The music as it is heard now.
    pub fn snapshot(&self) -> Arc<Snapshot> {
        self.panic_if_asked();
        let mut snapshots = lock(&self.0.snapshots);
        let Snapshots { heard, unheard, arriving } = &mut *snapshots;
        unheard.extend(arriving.try_iter());
        let now = Instant::now();
        // From the back, since a later snapshot is due sooner when the clock has been set back.
        if let Some(latest) = unheard.iter().rposition(|(due, _)| *due <= now) {
            *heard = unheard[latest].1.clone();
            unheard.drain(..=latest);
        }
        heard.clone()
    }

    pub fn status(&self) -> Status {
        let status = self.0.notices.status();
        let [left, right, bpm] =
            self.0.meters.each_ref().map(|meter| f32::from_bits(meter.load(Ordering::Relaxed)));
        let clock = match status.clock {
            Link::Working(port) if bpm > 0.0 => Link::Working(format!("{bpm:.1} BPM from {port}")),
            Link::Working(port) => Link::Waiting(format!("no clock from {port}")),
            other => status
                .peers
                .map_or(other, |it| Link::Working(format!("Link, {}", plural(it, "peer")))),
        };
        Status { clock, peak: [left, right], ..status }
    }

    /// A copy of the sequencer after every command sent so far, or its final state once the
    /// scheduler has ended. `None` if the scheduler gives no answer in five seconds, as when the
    /// instrument has not begun.
    pub fn sequencer(&self) -> Option<Sequencer> {
        let (sender, copy) = bounded(1);
        let mut unsent = Some(SchedulerJob::CopySequencer(sender));
        (0..SPELLS).find_map(|_| {
            if let Some(last) = self.0.final_sequencer.get() {
                return Some(last.clone());
            }
            let job = unsent.take().map(|job| self.0.to_scheduler.try_send(job));
            unsent = job.and_then(Result::err).map(|refused| refused.into_inner());
            copy.recv_timeout(SPELL).ok().or_else(|| self.0.final_sequencer.get().cloned())
        })
    }

    /// Every event from now on, a little before it is heard; all of them if the instrument has
    /// not begun. The channel closes after the last note-off. A reader that falls far behind
    /// misses whole notes until it catches up, and the player is told so under this `name`.
    pub fn subscribe(&self, name: &'static str) -> Receiver<TimedEvent> {
        let (sender, receiver) = unbounded();
        let job = SchedulerJob::Subscribe(name, sender);
        let _ = self.0.to_scheduler.send_timeout(job, SPELL * SPELLS);
        receiver
    }

    /// True from a request to quit, a signal, or the end of the piece's last tail.
    pub fn is_quitting(&self) -> bool {
        self.panic_if_asked();
        self.0.quitting.load(Ordering::Relaxed)
    }

    /// Whether a panic of the scheduler has ended the music.
    pub fn has_panicked(&self) -> bool {
        self.0.has_panicked.load(Ordering::Relaxed)
    }

    /// For tests: makes the thread of this name panic when it next reads the state.
    #[cfg(feature = "unstable")]
    pub fn panic_in(&self, thread: &'static str) {
        *lock(&self.0.thread_to_panic) = Some(thread);
    }

    fn panic_if_asked(&self) {
        #[cfg(feature = "unstable")]
        {
            let is_this = |name: &mut &str| std::thread::current().name() == Some(*name);
            let is_asked = lock(&self.0.thread_to_panic).take_if(is_this).is_some();
            assert!(!is_asked, "a fault, on purpose");
        }
    }
}

impl Publisher {
    pub fn publish(&self, heard: Instant, snapshot: Snapshot) {
        let _ = self.snapshots.try_send((heard, Arc::new(snapshot)));
    }

    pub fn set_meters(&self, [left, right]: [f32; 2], followed_bpm: Option<f32>) {
        let values = [left, right, followed_bpm.unwrap_or(0.0)];
        for (meter, value) in self.shared.meters.iter().zip(values) {
            meter.store(value.to_bits(), Ordering::Relaxed);
        }
    }

    /// Leaves the sequencer for readers, and makes the instrument quit.
    pub fn finish(&self, last: &Sequencer) {
        self.shared.has_panicked.store(std::thread::panicking(), Ordering::Relaxed);
        self.shared.final_sequencer.get_or_init(|| last.clone());
        self.shared.quitting.store(true, Ordering::Relaxed);
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
