//! The messages that wait for their moment on one port. Once made, it never allocates.

use std::collections::VecDeque;

use super::Message;
use super::wire::Wire;

const CAPACITY: usize = 4096;
/// As a message's time: send it as soon as the earlier ones on its channel have gone.
pub const AT_ONCE: i64 = i64::MIN;

/// What the scheduler tells a port. Times are in the port's own unit: nanoseconds or frames.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Post {
    At(i64, Message),
    /// Drops the note-ons that wait, and sends the rest now. The clock keeps its times, since a
    /// follower that misses a pulse stays behind.
    Cancel,
    /// Cancels, ends every note and stops the clock at once.
    Release,
    /// Ends every note, also those that the synth has from elsewhere.
    Silence,
    /// The synth has gone, perhaps before its latest note-offs reached it.
    Lost,
    /// The synth is there again.
    Found,
}

/// Sends messages in the order of their times, and of their posting within a channel.
#[derive(Debug)]
pub struct Outbox {
    waiting: VecDeque<(i64, Message)>,
    wire: Wire,
    /// How late a note may still start.
    stale_after: i64,
}

impl Outbox {
    /// A note-on is dropped once it is `stale_after` late, as after the process was suspended.
    pub fn new(stale_after: i64) -> Self {
        let waiting = VecDeque::with_capacity(CAPACITY);
        Self { waiting, wire: Wire::default(), stale_after }
    }

    /// Whether it can take another post.
    pub fn has_room(&self) -> bool {
        self.waiting.len() < CAPACITY
    }

    pub fn next(&self) -> Option<(i64, Message)> {
        self.waiting.front().copied()
    }

    /// Whether the port has refused note-offs, which are tried again by [`Self::send_due`].
    pub fn is_owing(&self) -> bool {
        self.wire.is_owing()
    }

    /// `send` says whether the port took a message.
    pub fn post(&mut self, post: Post, send: &mut impl FnMut(Message) -> bool) {
        match post {
            Post::At(time, message) => self.insert(time, message),
            Post::Cancel => self.cancel(send),
            Post::Release => {
                self.cancel(send);
                self.waiting.clear();
                self.wire.release(send);
            }
            Post::Silence => {
                self.cancel(send);
                self.wire.silence(send);
            }
            Post::Lost => self.wire.strand(),
            Post::Found => self.wire.rescue(send),
        }
    }

    /// Sends what is due at or before `now`, each with its time. Gives the count of stale notes.
    pub fn send_due(&mut self, now: i64, send: &mut impl FnMut(i64, Message) -> bool) -> u64 {
        self.wire.settle(&mut |message| send(AT_ONCE, message));
        let mut stale = 0;
        while let Some((time, message)) = self.waiting.pop_front_if(|(time, _)| *time <= now) {
            let is_stale = time != AT_ONCE && now - time > self.stale_after;
            if is_stale && matches!(message, Message::NoteOn { .. }) {
                stale += 1;
            } else {
                self.wire.send(message, &mut |message| send(time, message));
            }
        }
        stale
    }

    fn insert(&mut self, time: i64, message: Message) {
        // A leader's Stop reaches us when later pulses have already been queued.
        if message == Message::Stop {
            self.waiting.retain(|(due, other)| *due <= time || *other != Message::Pulse);
        }
        let mut later = self.waiting.iter().rev().take_while(|(due, _)| *due > time);
        let blocking = later.find(|(_, other)| other.channel() == message.channel());
        let time = blocking.map_or(time, |(due, _)| *due);
        // The clock goes before the notes of its moment.
        let order = |time, message: Message| (time, message.channel().is_some());
        let place = self.waiting.partition_point(|it| order(it.0, it.1) <= order(time, message));
        self.waiting.insert(place, (time, message));
    }

    fn cancel(&mut self, send: &mut impl FnMut(Message) -> bool) {
        self.waiting.retain(|&(_, message)| {
            let is_clock = message.channel().is_none();
            if !is_clock && !matches!(message, Message::NoteOn { .. }) {
                self.wire.send(message, send);
            }
            is_clock
        });
    }
}
