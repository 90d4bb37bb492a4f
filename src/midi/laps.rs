//! Learns a leader's loop, so that its next jump can be played before it is announced.

/// A jump from one place to another, in ticks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Jump {
    pub from: u64,
    pub to: u64,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Laps {
    last: Option<Jump>,
    /// Only the same jump twice in a row counts as a loop.
    is_repeated: bool,
}

impl Laps {
    /// Takes a jump that the leader has made without missing a pulse.
    pub fn note(&mut self, jump: Jump) {
        self.is_repeated = self.last.replace(jump) == Some(jump) && jump.to < jump.from;
    }

    /// The jump that lies ahead of a leader at `place`.
    pub fn ahead_of(&self, place: u64) -> Option<Jump> {
        self.last.filter(|jump| self.is_repeated && (jump.to..=jump.from).contains(&place))
    }
}
