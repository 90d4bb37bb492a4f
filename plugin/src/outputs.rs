//! The worker's end of the rings that reach a playout.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use lifesynth::EventKind;
use lifesynth::unstable::engine::{Dispatcher, Faults, Feed, Outputs, RendererEvent};
use lifesynth::unstable::midi::{Destination, Message, Tuning};
use lifesynth::unstable::synth::SynthEvent;
use ringbuf::HeapProd;
use ringbuf::traits::{Observer, Producer};

use crate::playout::Timing;

/// Places in the ring of messages that are kept for the end of every note that can be on.
pub const KEPT_FOR_ENDINGS: usize = 16 * 128;
/// Frames. A note that lies halfway between two then takes the same one at any block size.
const HALFWAY: f64 = 1e-3;

pub struct Rings {
    pub timing: Timing,
    /// The host's frame that is the renderer's first.
    pub start: i64,
    pub feed: Feed,
    pub messages: HeapProd<(i64, Message)>,
    pub faults: Arc<Faults>,
    pub host_frame: Arc<AtomicI64>,
}

/// Gives each event its frame, and keeps them in order. Without rings, it discards them.
pub struct HostOutputs {
    pub rings: Option<Rings>,
    /// The second of an event that is wanted at once.
    pub present: f64,
    /// The frame up to which the music is being computed. No event is put after it.
    pub limit: i64,
    last: i64,
}

impl HostOutputs {
    /// Every track sends on its own channel, unless bends make notes take turns.
    pub fn dispatcher(rings: Option<Rings>, bends: bool) -> Dispatcher<Self> {
        let start = rings.as_ref().map_or(0, |rings| rings.start);
        let outputs = Self { rings, present: 0.0, limit: start, last: start };
        let tuning = if bends { Tuning::Bend } else { Tuning::Off };
        Dispatcher::new(outputs, &[Destination { tuning, ..Destination::default() }], &[None])
    }

    /// `None` for a note that is too late to play.
    fn stamp(&mut self, seconds: Option<f64>, is_note_on: bool) -> Option<(i64, &mut Rings)> {
        let rings = self.rings.as_mut()?;
        let frame = (seconds.unwrap_or(self.present) * rings.timing.rate + HALFWAY).round() as i64;
        self.last = self.last.max(frame.min(self.limit));
        let lateness = rings.host_frame.load(Ordering::Relaxed) - self.last - rings.timing.ahead;
        let is_dropped = is_note_on && lateness > rings.timing.latest();
        rings.faults.dropped.add(is_dropped.into());
        (!is_dropped).then_some((self.last, rings))
    }

    fn send_to_renderer(&mut self, seconds: Option<f64>, event: RendererEvent) {
        if let Some((frame, Rings { feed, start, .. })) = self.stamp(seconds, event.is_note_on()) {
            // The limiter's delay is part of the reported latency.
            feed.send_at(frame - *start + feed.latency(), event);
        }
    }
}

impl Outputs for HostOutputs {
    fn send_to_synth(&mut self, seconds: Option<f64>, kind: &EventKind) {
        if let Some(event) = SynthEvent::from_event(kind) {
            self.send_to_renderer(seconds, event.into());
        }
    }

    fn set_ringing_out(&mut self, is_on: bool, seconds: f64) {
        let event = if is_on { RendererEvent::RingOut } else { RendererEvent::PlayOn };
        self.send_to_renderer(Some(seconds), event);
    }

    fn send_to_port(&mut self, _port: usize, seconds: Option<f64>, message: Message) {
        let is_note_on = matches!(message, Message::NoteOn { .. });
        if let Some((frame, rings)) = self.stamp(seconds, is_note_on)
            && (rings.messages.vacant_len() > KEPT_FOR_ENDINGS
                || matches!(message, Message::NoteOff { .. }))
        {
            let due = frame + rings.timing.ahead + rings.feed.latency();
            let _ = rings.messages.try_push((due, message));
        }
    }
}
