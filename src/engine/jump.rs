//! A move to another place in the piece, which may take many turns to compute.

use crate::music::Tick;

/// A jump that has been asked for and not yet made.
#[derive(Debug, Clone, Copy)]
pub struct Jump {
    pub place: Tick,
    /// The sequencer's tick since which an outside leader has been playing on from `place`.
    pub leader_since: Option<Tick>,
}

impl Jump {
    /// Where it must land if it is made at the sequencer's tick `now`.
    pub fn target(&self, now: Tick) -> Tick {
        self.place + self.leader_since.map_or(0, |since| now - since)
    }
}
