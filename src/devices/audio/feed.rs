//! The scheduler's end of the rings that reach the audio callback.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use ringbuf::HeapProd;
use ringbuf::traits::Producer;

use crate::devices::Faults;
use crate::synth::SynthEvent;

/// An event with the frame on which it happens.
#[derive(Debug, Clone, Copy)]
pub(super) struct Stamped {
    pub frame: i64,
    pub event: SynthEvent,
}

/// What the callback does at the start of its next run.
#[derive(Debug, Clone, Copy)]
pub(super) enum Prompt {
    Event(SynthEvent),
    /// Of the stamped events up to this count, drops the note-ons and plays the rest.
    Cancel(u64),
    /// Fades to silence over so many seconds, or with `None` comes back.
    Fade(Option<f32>),
    /// Lets go of whatever would ring for ever.
    RingOut,
}

/// What the callback shows of its sound.
#[derive(Debug, Default)]
pub(super) struct Meters {
    /// The falling peak of each side, as the bits of a float.
    pub peak: [AtomicU32; 2],
    /// Whether a note or an echo is still to be heard.
    pub is_pending: AtomicBool,
}

/// A ring, with a queue for what it has no room for yet.
pub(super) struct Backlogged<T> {
    ring: HeapProd<T>,
    backlog: VecDeque<T>,
}

impl<T: Copy> Backlogged<T> {
    pub fn new(ring: HeapProd<T>) -> Self {
        Self { ring, backlog: VecDeque::new() }
    }

    fn push(&mut self, item: T) {
        self.backlog.push_back(item);
        self.flush();
    }

    fn flush(&mut self) {
        while self.backlog.pop_front_if(|item| self.ring.try_push(*item).is_ok()).is_some() {}
    }
}

/// Sends events to an [`Engine`](super::Engine). When a ring is full, only note-ons are dropped.
pub struct Feed {
    pub(super) stamped: Backlogged<Stamped>,
    pub(super) prompts: Backlogged<Prompt>,
    pub(super) sent: u64,
    pub(super) latency: i64,
    pub(super) meters: Arc<Meters>,
    pub(super) faults: Arc<Faults>,
}

impl Feed {
    /// Frames by which the synth delays its sound. [`Self::send_at`] makes up for them.
    pub fn latency(&self) -> i64 {
        self.latency
    }

    /// Has an event sound from a frame of the device.
    pub fn send_at(&mut self, frame: i64, event: SynthEvent) {
        if self.admits(&event) {
            self.sent += 1;
            self.stamped.push(Stamped { frame: frame.saturating_sub(self.latency), event });
        }
    }

    pub fn send_now(&mut self, event: SynthEvent) {
        if self.admits(&event) {
            self.prompts.push(Prompt::Event(event));
        }
    }

    /// Takes back the notes that have not started.
    pub fn cancel(&mut self) {
        self.prompts.push(Prompt::Cancel(self.sent));
    }

    /// Fades to silence over so many seconds, or with `None` comes back.
    pub fn fade(&mut self, seconds: Option<f32>) {
        self.prompts.push(Prompt::Fade(seconds));
    }

    /// Lets go of whatever would ring for ever, such as a frozen reverb.
    pub fn ring_out(&mut self) {
        self.prompts.push(Prompt::RingOut);
    }

    /// Whether more is to come, even if the output is silent now.
    pub fn is_pending(&self) -> bool {
        self.meters.is_pending.load(Ordering::Relaxed)
    }

    /// Tries again to send what a full ring refused.
    pub fn flush(&mut self) {
        self.stamped.flush();
        self.prompts.flush();
    }

    /// The falling peak of the left and right output.
    pub fn peak(&self) -> [f32; 2] {
        self.meters.peak.each_ref().map(|peak| f32::from_bits(peak.load(Ordering::Relaxed)))
    }

    fn admits(&self, event: &SynthEvent) -> bool {
        let is_full = !(self.stamped.backlog.is_empty() && self.prompts.backlog.is_empty());
        let is_dropped = is_full && event.is_note_on();
        self.faults.dropped.add(is_dropped.into());
        !is_dropped
    }
}
