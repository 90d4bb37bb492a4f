//! Turns the sequencer's ticks into the piece's seconds.

use super::{EventSink, StampedEvent};
use crate::music::{TempoMap, Tick};
use crate::protocol::{Event, EventKind};

/// A tempo map that starts at any tick and time, so that an outside clock can move it.
#[derive(Debug, Clone, Copy)]
pub struct Timeline {
    tick: Tick,
    seconds: f64,
    map: TempoMap,
    /// Whether an outside clock sets its tempo, in place of tempo events.
    is_led: bool,
}

impl Timeline {
    pub fn new(tick: Tick, seconds: f64, bpm: f64) -> Self {
        Self { tick, seconds, map: TempoMap::new(bpm), is_led: false }
    }

    /// Like [`Self::new`], but tempo events do not change it.
    pub fn led(tick: Tick, seconds: f64, bpm: f64) -> Self {
        Self { is_led: true, ..Self::new(tick, seconds, bpm) }
    }

    /// Stamps the next event with its time, gives it to `sink`, and returns that time. Every event
    /// gets its time here, whether it comes from a sequencer or from a take.
    pub fn send(&mut self, event: Event, is_answer: bool, sink: &mut impl EventSink) -> f64 {
        sink.advance_to(event.tick, self);
        if let (EventKind::Tempo(bpm), false) = (&event.kind, self.is_led) {
            self.set_bpm(event.tick, *bpm);
        }
        let seconds = self.seconds_at(event.tick);
        sink.handle(&StampedEvent { event, seconds, is_answer }, self);
        seconds
    }

    pub fn bpm(&self) -> f64 {
        self.map.bpm()
    }

    pub fn set_bpm(&mut self, tick: Tick, bpm: f64) {
        self.map.set_bpm(Tick(tick - self.tick), bpm);
    }

    /// A tick before the last change gets the time of that change.
    pub fn seconds_at(&self, tick: Tick) -> f64 {
        self.seconds + self.map.seconds_at(Tick(tick - self.tick))
    }

    /// The nearest tick. A time before the last change gets the tick of that change.
    pub fn tick_at(&self, seconds: f64) -> Tick {
        self.tick + self.map.tick_at(seconds - self.seconds).0
    }
}
