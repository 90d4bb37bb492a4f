//! The thread that sends one port's messages, each at its time.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, bounded};

use crate::devices::threads::{Priority, Worker, raise_priority, receive_until};
use crate::engine::Faults;
use crate::midi::{AT_ONCE, Message, Outbox, Post};

const POSTS: usize = 8192;
/// The end of a wait is spun away, since a sleep overshoots by about this much.
const SPIN: Duration = Duration::from_micros(if cfg!(windows) { 1000 } else { 300 });
/// How often note-offs that the port refused are tried again, and how often at the end.
const RETRY: Duration = Duration::from_millis(5);
const LAST_TRIES: usize = 100;
const IDLE: Duration = Duration::from_secs(1);
/// Nanoseconds after its time at which a note counts as late, and is no longer worth starting.
const LATE: i64 = 5_000_000;
const STALE: i64 = 1_000_000_000;

/// Something that takes MIDI bytes.
pub trait Sink: Send {
    /// Sends one whole message, and says whether it was taken.
    fn send(&mut self, bytes: &[u8]) -> bool;
}

enum Letter {
    Post(Post),
    Plug(Box<dyn Sink>),
}

/// A thread for one port, so that a port that blocks delays no other. When the last clone is
/// dropped, or the thread panics, every note is released.
#[derive(Clone)]
pub struct Sender {
    letters: crossbeam_channel::Sender<Letter>,
    _worker: Arc<Worker>,
}

impl Sender {
    /// Times are nanoseconds after `epoch`. Until a sink is plugged in, messages go nowhere.
    pub fn start(epoch: Instant, faults: Arc<Faults>) -> Self {
        let (letters, inbox) = bounded(POSTS);
        let port = Port { outbox: Outbox::new(STALE), sink: None, epoch, faults };
        Self { letters, _worker: Arc::new(Worker::spawn("midi", move || port.run(&inbox))) }
    }

    /// Never waits. Says whether there was room.
    pub fn post(&self, post: Post) -> bool {
        self.letters.try_send(Letter::Post(post)).is_ok()
    }

    /// Sends to `sink` from now on. Says whether there was room for the order.
    pub fn plug(&self, sink: Box<dyn Sink>) -> bool {
        self.letters.send_timeout(Letter::Plug(sink), IDLE).is_ok()
    }
}

struct Port {
    outbox: Outbox,
    sink: Option<Box<dyn Sink>>,
    epoch: Instant,
    faults: Arc<Faults>,
}

impl Port {
    fn run(mut self, inbox: &Receiver<Letter>) {
        raise_priority(Priority::Midi);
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
                    Ok(letter) => self.read(letter),
                    Err(RecvTimeoutError::Timeout) => self.send_at(due),
                    Err(RecvTimeoutError::Disconnected) => return,
                }
            } else {
                std::thread::sleep(due.saturating_duration_since(now + spin));
                self.send_at(due);
            }
        }
    }

    fn read(&mut self, letter: Letter) {
        match letter {
            Letter::Post(post) => self.outbox.post(post, &mut |it| write(&mut self.sink, it)),
            Letter::Plug(sink) => self.sink = Some(sink),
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

impl Drop for Port {
    fn drop(&mut self) {
        for _ in 0..LAST_TRIES {
            self.read(Letter::Post(Post::Release));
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
