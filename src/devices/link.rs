//! This program's place in an Ableton Link session.

use std::time::{Duration, Instant};

use rusty_link::{AblLink, SessionState};

use crate::engine::{LinkChange, LinkReading};

/// Link gives a peer only the beat within a bar. With a bar this long, that is the session's count.
const ENDLESS_BAR: f64 = 1e9;
/// Link's clock is not `Instant`'s. Reading one between two of the other relates them, unless the
/// thread was interrupted for longer than this.
const PROMPT: Duration = Duration::from_micros(50);

/// It uses the network only while it is joined.
pub struct Peer {
    link: AblLink,
    state: SessionState,
    /// Link's time of the last reading, in microseconds.
    read: i64,
    /// While joined: whether it shares start and stop.
    joined: Option<bool>,
}

impl Default for Peer {
    fn default() -> Self {
        Self { link: AblLink::new(120.0), state: SessionState::new(), read: 0, joined: None }
    }
}

impl Peer {
    /// Joins, saying whether start and stop are shared, or with `None` leaves.
    pub fn join(&mut self, shares_start: Option<bool>) {
        if std::mem::replace(&mut self.joined, shares_start) != shares_start {
            self.link.enable_start_stop_sync(shares_start == Some(true));
            self.link.enable(shares_start.is_some());
        }
    }

    pub fn read(&mut self) -> (Instant, LinkReading) {
        let clocks = || (Instant::now(), self.link.clock_micros(), Instant::now());
        let mut tries = std::iter::repeat_with(clocks).take(3);
        let (instant, read, _) = tries.find(|it| it.2 - it.0 < PROMPT).unwrap_or_else(clocks);
        self.read = read;
        self.link.capture_app_session_state(&mut self.state);
        let (state, phase) = (&self.state, self.state.phase_at_time(read, ENDLESS_BAR));
        let reading = LinkReading {
            beat: if phase > ENDLESS_BAR / 2.0 { phase - ENDLESS_BAR } else { phase },
            bpm: state.tempo(),
            peers: self.link.num_peers(),
            start: state.is_playing().then(|| (state.time_for_is_playing() - read) as f64 / 1e6),
        };
        (instant, reading)
    }

    /// Makes a change, from so many seconds after the last reading.
    pub fn change(&mut self, after: f64, change: LinkChange) {
        let time = self.read + (after * 1e6).round() as i64;
        self.link.capture_app_session_state(&mut self.state);
        match change {
            LinkChange::Tempo(bpm) => self.state.set_tempo(bpm, time),
            LinkChange::Phase { beat, bar } => self.state.request_beat_at_time(beat, time, bar),
            LinkChange::Playing(is_playing) => self.state.set_is_playing(is_playing, time),
        }
        self.link.commit_app_session_state(&self.state);
    }
}
