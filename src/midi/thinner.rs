//! Spaces out moving controllers, so that they never crowd notes off a DIN cable.

use std::collections::VecDeque;

use super::{Message, Routed};
use crate::music::{TempoMap, Tick};

/// Seconds between controllers on a port: a fifth of what a DIN cable carries.
const SPACING: f64 = 0.005;
/// Seconds that a DIN cable takes for a message of three bytes.
const MESSAGE_TIME: f64 = 0.000_96;
/// Seconds for which a crowd of notes can hold controllers back. Most ports are far faster than a
/// cable, so the estimated backlog is capped.
const LONGEST_BACKLOG: f64 = 0.1;
/// Seconds of backlog from which the controllers of notes wait too: about 20 messages.
const CROWDED: f64 = 0.02;

/// The controllers that wait for their turn on one port. Each keeps only its latest value.
#[derive(Debug, Clone, Default)]
pub struct Thinner {
    waiting: VecDeque<Routed>,
    /// When the cable will have carried every note, and when the next controller may go.
    cable_free: f64,
    next_turn: f64,
}

impl Thinner {
    pub fn offer(&mut self, routed: Routed) {
        match self.waiting.iter_mut().find(|it| address(it.message) == address(routed.message)) {
            Some(waiting) => *waiting = routed,
            None => self.waiting.push_back(routed),
        }
    }

    /// Drops the value that waits for the controller of `newer`, which is sent directly.
    pub fn withdraw(&mut self, newer: Message) {
        self.waiting.retain(|waiting| address(waiting.message) != address(newer));
    }

    /// Whether the cable is too far behind at `seconds` to take a controller before a note.
    pub fn is_crowded(&self, seconds: f64) -> bool {
        self.cable_free > seconds + CROWDED
    }

    /// Reserves the cable's time for a message that is sent at `seconds`.
    pub fn give_way(&mut self, seconds: f64) {
        let free = self.cable_free.max(seconds) + MESSAGE_TIME;
        self.cable_free = free.min(seconds + LONGEST_BACKLOG);
    }

    /// Sends those whose turn comes from `from` to before `end`. Every note of these ticks must
    /// have been sent.
    pub fn release(&mut self, from: Tick, end: Tick, tempo: &TempoMap, out: &mut Vec<Routed>) {
        while let Some(&next) = self.waiting.front() {
            let turn = self.next_turn.max(self.cable_free);
            let tick = if turn > tempo.seconds_at(from) { tempo.tick_at(turn) + 1 } else { from };
            if tick >= end {
                break;
            }
            self.next_turn = tempo.seconds_at(tick) + SPACING;
            self.waiting.pop_front();
            out.push(Routed { tick, ..next });
        }
    }
}

fn address(message: Message) -> Option<(u8, u8)> {
    match message {
        Message::Control { channel, controller, .. } => Some((channel, controller)),
        _ => None,
    }
}
