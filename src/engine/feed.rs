//! The sending end of the rings that reach a renderer.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use ringbuf::HeapProd;
use ringbuf::traits::Producer;

use super::Faults;
use crate::synth::SynthEvent;

/// What a renderer can be told to do on a frame.
#[derive(Debug, Clone)]
pub enum RendererEvent {
    Synth(SynthEvent),
    /// Releases every note and a frozen reverb, and fades the sound out once it has died away.
    RingOut,
    /// Ends a ring-out.
    PlayOn,
}

impl RendererEvent {
    pub fn is_note_on(&self) -> bool {
        matches!(self, Self::Synth(event) if event.is_note_on())
    }
}

impl From<SynthEvent> for RendererEvent {
    fn from(event: SynthEvent) -> Self {
        Self::Synth(event)
    }
}

/// An event with the frame on which it happens.
#[derive(Debug, Clone)]
pub(super) struct Stamped {
    pub frame: i64,
    pub event: RendererEvent,
}

/// What the renderer does at the start of its next run.
#[derive(Debug, Clone)]
pub(super) enum Prompt {
    Event(RendererEvent),
    /// Of the stamped events up to this count, drops the note-ons and plays the rest.
    Cancel(u64),
    /// Fades to silence over so many seconds.
    FadeOut(f32),
}

/// What the renderer shows of its sound, and the level that it is asked for.
#[derive(Debug, Default)]
pub(super) struct Meters {
    /// The falling peak of each side, as the bits of a float.
    pub peak: [AtomicU32; 2],
    pub has_rung_out: AtomicBool,
    /// How far the sound is turned down, from 0 to 1, as the bits of a float.
    pub dimming: AtomicU32,
}

/// A ring, with a queue for what it has no room for yet.
pub(super) struct Backlogged<T> {
    ring: HeapProd<T>,
    backlog: VecDeque<T>,
}

impl<T: Clone> Backlogged<T> {
    pub fn new(ring: HeapProd<T>) -> Self {
        Self { ring, backlog: VecDeque::new() }
    }

    fn push(&mut self, item: T) {
        self.backlog.push_back(item);
        self.flush();
    }

    fn flush(&mut self) {
        while self.backlog.pop_front_if(|item| self.ring.try_push(item.clone()).is_ok()).is_some() {
        }
    }
}

/// Sends events to a [`Renderer`](super::Renderer). When a ring is full, only note-ons are dropped.
pub struct Feed {
    pub(super) stamped: Backlogged<Stamped>,
    pub(super) prompts: Backlogged<Prompt>,
    pub(super) sent: u64,
    /// What events have shared with the renderer, which must not be the one to free it.
    pub(super) shared: Vec<Arc<dyn Send + Sync>>,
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
    pub fn send_at(&mut self, frame: i64, event: impl Into<RendererEvent>) {
        let event = event.into();
        if self.admits(&event) {
            self.sent += 1;
            self.stamped.push(Stamped { frame: frame.saturating_sub(self.latency), event });
        }
    }

    pub fn send_now(&mut self, event: impl Into<RendererEvent>) {
        let event = event.into();
        if self.admits(&event) {
            self.prompts.push(Prompt::Event(event));
        }
    }

    /// Takes back the notes that have not started.
    pub fn cancel(&mut self) {
        self.prompts.push(Prompt::Cancel(self.sent));
    }

    /// Fades to silence over so many seconds, for good.
    pub fn fade_out(&mut self, seconds: f32) {
        self.prompts.push(Prompt::FadeOut(seconds));
    }

    /// Turns the sound up or down to a `level` from 0 to 1, smoothly.
    pub fn set_level(&self, level: f32) {
        self.meters.dimming.store((1.0 - level).to_bits(), Ordering::Relaxed);
    }

    /// Whether the last frame of a ring-out has been made.
    pub fn has_rung_out(&self) -> bool {
        self.meters.has_rung_out.load(Ordering::Relaxed)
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

    fn admits(&mut self, event: &RendererEvent) -> bool {
        if let RendererEvent::Synth(event) = event
            && let Some(shared) = event.shared()
        {
            self.shared.retain(|it| Arc::strong_count(it) > 1 && !Arc::ptr_eq(it, &shared));
            self.shared.push(shared);
        }
        let is_full = !(self.stamped.backlog.is_empty() && self.prompts.backlog.is_empty());
        let is_dropped = is_full && event.is_note_on();
        self.faults.dropped.add(is_dropped.into());
        !is_dropped
    }
}
