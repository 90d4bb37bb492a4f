//! Sends events to the threads that listen, such as the take's. None can hold up the music.

use std::collections::BTreeSet;
use std::time::Instant;

use crossbeam_channel::Sender;

use super::Notices;
use crate::engine::Standing;
use crate::music::Tick;
use crate::protocol::{Event, EventKind, NoteId};

/// A subscriber is behind from when so many events wait for it, until half of them are read.
const MOST_WAITING: usize = 1 << 14;
/// Seconds before the player is told again that a subscriber is behind.
const QUIET: f64 = 30.0;

/// An event with its time.
#[derive(Debug, Clone)]
pub struct TimedEvent {
    pub event: Event,
    /// Seconds since the piece began, without the time for which the process stood still.
    pub seconds: f64,
    /// When it is heard.
    pub deadline: Instant,
}

/// The time of an event.
#[derive(Clone, Copy)]
struct Moment {
    tick: Tick,
    seconds: f64,
    deadline: Instant,
}

pub struct Subscribers {
    list: Vec<Subscriber>,
    latest: Moment,
    notices: Notices,
}

/// While it is behind, whole notes are left out and only the latest of each setting is kept. Every
/// note that it has seen start still gets its note-off. That bounds its queue.
struct Subscriber {
    name: &'static str,
    queue: Sender<TimedEvent>,
    is_behind: bool,
    is_gone: bool,
    /// The notes that it has seen start, and not end.
    sounding: BTreeSet<NoteId>,
    /// Settings that wait until it has caught up, oldest first.
    held: Standing,
    /// The second at which the player was last told that it is behind.
    warned: Option<f64>,
}

impl Subscribers {
    pub fn new(notices: Notices) -> Self {
        let latest = Moment { tick: Tick(0), seconds: 0.0, deadline: Instant::now() };
        Self { list: Vec::new(), latest, notices }
    }

    /// `queue` must be unbounded. It first gets the `standing` settings, at the present moment.
    pub fn add(&mut self, name: &'static str, queue: Sender<TimedEvent>, standing: &Standing) {
        let (is_behind, is_gone, sounding, warned) = Default::default();
        let held = standing.clone();
        let subscriber = Subscriber { name, queue, is_behind, is_gone, sounding, held, warned };
        self.list.push_mut(subscriber).resume(self.latest);
    }

    /// Notes how far the music has been computed, for one that joins or leaves there.
    pub fn reach(&mut self, tick: Tick, seconds: f64, deadline: Instant) {
        self.latest = Moment { tick, seconds: seconds.max(self.latest.seconds), deadline };
    }

    pub fn send(&mut self, event: &Event, seconds: f64, deadline: Instant) {
        // An outside clock may pull time back a little, which subscribers never see.
        self.reach(event.tick, seconds, deadline);
        for subscriber in &mut self.list {
            subscriber.offer(&event.kind, self.latest, &self.notices);
        }
    }

    /// Resumes with those that have caught up, and forgets those that have gone.
    pub fn tend(&mut self) {
        self.list.retain(|subscriber| !subscriber.is_gone);
        let has_caught_up =
            |it: &&mut Subscriber| it.is_behind && it.queue.len() <= MOST_WAITING / 2;
        self.list.iter_mut().filter(has_caught_up).for_each(|it| it.resume(self.latest));
    }

    /// Sends what was held, ends every note and closes every queue.
    pub fn close(&mut self) {
        self.close_those(|_| true);
    }

    /// The same for the subscribers whose names are `chosen`.
    pub fn close_those(&mut self, chosen: impl Fn(&str) -> bool) {
        for mut subscriber in self.list.extract_if(.., |it| chosen(it.name)) {
            subscriber.resume(self.latest);
            for id in std::mem::take(&mut subscriber.sounding) {
                subscriber.send(EventKind::NoteOff(id), self.latest);
            }
        }
    }
}

impl Drop for Subscribers {
    /// Leaves no note on when the scheduler panics.
    fn drop(&mut self) {
        self.close();
    }
}

impl Subscriber {
    fn offer(&mut self, kind: &EventKind, moment: Moment, notices: &Notices) {
        if !self.is_behind && self.queue.len() >= MOST_WAITING {
            self.is_behind = true;
            if self.warned.is_none_or(|warned| moment.seconds - warned >= QUIET) {
                self.warned = Some(moment.seconds);
                let name = self.name;
                notices.warn(format!("{name} is behind, and leaves out notes until it catches up"));
            }
        }
        match kind {
            EventKind::NoteOn(_) if self.is_behind => notices.faults().dropped.add(1),
            EventKind::NoteOn(note) => {
                self.sounding.insert(note.id);
                self.send(kind.clone(), moment);
            }
            EventKind::NoteOff(id) if self.sounding.remove(id) => self.send(kind.clone(), moment),
            EventKind::NoteOff(_) => {}
            _ if !self.is_behind => self.send(kind.clone(), moment),
            // These mean nothing later, and a late panic would end the wrong notes.
            EventKind::Beat { .. } | EventKind::Panic => {}
            _ => self.held.keep(kind),
        }
    }

    fn resume(&mut self, moment: Moment) {
        self.is_behind = false;
        std::mem::take(&mut self.held)
            .events()
            .iter()
            .for_each(|kind| self.send(kind.clone(), moment));
    }

    fn send(&mut self, kind: EventKind, Moment { tick, seconds, deadline }: Moment) {
        let timed = TimedEvent { event: Event::new(tick, kind), seconds, deadline };
        self.is_gone |= self.queue.send(timed).is_err();
    }
}
