//! Notices a host that asks for blocks faster than they are heard.
//!
//! Some bounce without saying so, and some compute tracks in bursts ahead of time. The worker then
//! lacks the time that the latency stands for, and the audio thread has that time to spare.

use std::time::Duration;

/// The host counts as ahead by what it gains on this many times real time.
const SPEED: u32 = 2;
/// What a host in real time may gain by splitting its device's buffer into blocks.
const SPLITTING: Duration = Duration::from_millis(15);
/// So that it is used up within a second of the return to real time.
const MOST: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct HeadStart(Duration);

impl HeadStart {
    /// Counts the last block, and the time since that was asked for. Gives the time for which this
    /// one may wait, which in real time is none.
    pub fn spare_time(&mut self, played: Duration, elapsed: Duration) -> Duration {
        self.0 = (self.0 + played).saturating_sub(elapsed * SPEED).min(MOST);
        self.0.saturating_sub(SPLITTING) / SPEED
    }
}
