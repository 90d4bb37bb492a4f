//! What receives a scheduler's events.

use super::Timeline;
use crate::music::Tick;
use crate::protocol::Event;

/// An event with its time.
#[derive(Debug, Clone)]
pub struct StampedEvent {
    pub event: Event,
    /// When it is heard, on the scheduler's count of seconds.
    pub seconds: f64,
    /// Whether a command has just caused it, so that a player is waiting to hear it.
    pub is_answer: bool,
}

/// Takes events in the order of their ticks. `timeline` gives the time of the ticks between them.
pub trait EventSink {
    fn handle(&mut self, stamped: &StampedEvent, timeline: &Timeline);

    /// Every event before `end` has been given.
    fn advance_to(&mut self, _end: Tick, _timeline: &Timeline) {}

    /// Takes back the notes that have not started, and sends the other waiting events at once.
    fn cancel(&mut self) {}

    /// The piece has reached its length, so its sound should die away from `seconds` on; or, with
    /// `is_finished` false, there is more to play after all.
    fn set_finished(&mut self, _is_finished: bool, _seconds: f64) {}

    /// The clock that was being followed has stopped sending.
    fn clock_lost(&mut self) {}
}

/// Discards everything, for music that is computed but not heard.
impl EventSink for () {
    fn handle(&mut self, _: &StampedEvent, _: &Timeline) {}
}
