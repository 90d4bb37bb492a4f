//! The thread that sends one port's messages, each at its time.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, bounded};

use crate::devices::priority::{Priority, raise_priority};
use crate::devices::threads::{Worker, receive_until, restart_on_panic};
use crate::engine::Faults;
use crate::midi::{AT_ONCE, Message, Outbox, Post};

const POSTS: usize = 8192;
/// The last part of a wait is a busy loop, since a sleep overshoots by about this much.
const SPIN: Duration = Duration::from_micros(if cfg!(windows) { 1000 } else { 300 });
/// The pause before refused note-offs are tried again, and the number of tries when closing.
const RETRY: Duration = Duration::from_millis(5);
const LAST_TRIES: usize = 100;
const IDLE: Duration = Duration::from_secs(1);
/// Nanoseconds after its time at which a note counts as late, and at which it is dropped.
const LATE: i64 = 5_000_000;
const STALE: i64 = 1_000_000_000;

/// Something that takes MIDI bytes.
pub trait Sink: Send {
    /// Sends one whole message, and says whether it was taken.
    fn send(&mut self, bytes: &[u8]) -> bool;
}

enum Job {
    Post(Post),
    Plug(Option<Box<dyn Sink>>),
}

/// A thread for one port, so that a port that blocks delays no other. When the last clone is
/// dropped, every note is released. A panic also releases them, and the thread then restarts.
#[derive(Clone)]
pub struct Sender {
    jobs: crossbeam_channel::Sender<Job>,
    _worker: Arc<Worker>,
}

impl Sender {
    /// Times are nanoseconds after `epoch`. Until a sink is plugged in, messages go nowhere.
    pub fn start(epoch: Instant, faults: Arc<Faults>) -> Self {
        let (jobs, inbox) = bounded(POSTS);
        let port = PortThread { outbox: Outbox::new(STALE), sink: None, epoch, faults };
        Self { jobs, _worker: Arc::new(Worker::spawn("midi", move || port.run(&inbox))) }
    }

    /// Never waits. Says whether there was room.
    pub fn post(&self, post: Post) -> bool {
        self.jobs.try_send(Job::Post(post)).is_ok()
    }

    /// Sends to `sink` from now on. Says whether there was room for that job.
    pub fn plug(&self, sink: Box<dyn Sink>) -> bool {
        self.jobs.send_timeout(Job::Plug(Some(sink)), IDLE).is_ok()
    }

    /// Lets go of the sink. Never waits.
    pub fn unplug(&self) {
        let _ = self.jobs.try_send(Job::Plug(None));
    }
}

struct PortThread {
    outbox: Outbox,
    sink: Option<Box<dyn Sink>>,
    epoch: Instant,
    faults: Arc<Faults>,
}

impl PortThread {
    fn run(mut self, inbox: &Receiver<Job>) {
        raise_priority(Priority::Midi);
        let faults = self.faults.clone();
        restart_on_panic(|| faults.restarts.add(1), || self.serve(inbox));
    }

    fn serve(&mut self, inbox: &Receiver<Job>) {
        // After a panic, a note-off may have been lost.
        self.take(Job::Post(Post::Release));
        loop {
            let now = Instant::now();
            let latest = now + if self.outbox.is_owing() { RETRY } else { IDLE };
            let (due, spin) = self.outbox.next().map_or((latest, Duration::ZERO), |next| {
                let due = self.epoch + Duration::from_nanos(next.0.max(0) as u64);
                let is_timed = matches!(next.1, Message::NoteOn { .. } | Message::Pulse);
                let is_edge = is_timed || matches!(next.1, Message::NoteOff { .. });
                (due.min(latest), if is_edge { SPIN } else { Duration::ZERO })
            });
            if due > now + spin && self.outbox.has_room() {
                match receive_until(inbox, due - spin) {
                    Ok(job) => self.take(job),
                    Err(RecvTimeoutError::Timeout) => self.send_at(due),
                    Err(RecvTimeoutError::Disconnected) => return,
                }
            } else {
                std::thread::sleep(due.saturating_duration_since(now + spin));
                self.send_at(due);
            }
        }
    }

    fn take(&mut self, job: Job) {
        match job {
            Job::Post(post) => self.outbox.post(post, &mut |it| write(&mut self.sink, it)),
            Job::Plug(sink) => self.sink = sink,
        }
    }

    fn send_at(&mut self, due: Instant) {
        while Instant::now() < due {
            std::hint::spin_loop();
        }
        let now = self.epoch.elapsed().as_nanos() as i64;
        let stale = self.outbox.send_due(now, &mut |time, message| {
            let is_note = matches!(message, Message::NoteOn { .. });
            self.faults.late.add((is_note && time != AT_ONCE && now - time > LATE).into());
            write(&mut self.sink, message)
        });
        self.faults.dropped.add(stale);
    }
}

impl Drop for PortThread {
    fn drop(&mut self) {
        for _ in 0..LAST_TRIES {
            self.take(Job::Post(Post::Release));
            if !self.outbox.is_owing() {
                break;
            }
            std::thread::sleep(RETRY);
        }
    }
}

fn write(sink: &mut Option<Box<dyn Sink>>, message: Message) -> bool {
    sink.as_mut().is_none_or(|sink| sink.send(message.encode(&mut [0; 3])))
}
