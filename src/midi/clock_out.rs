//! Makes MIDI clock from the transport and the passing of ticks.

use super::Message;
use crate::music::{BEAT, Tick};
use crate::protocol::{Event, EventKind, Transport};

/// Ticks from one clock pulse to the next.
pub const PULSE: u64 = BEAT / 24;
/// Ticks in the unit of a song position.
pub const SIXTEENTH: u64 = BEAT / 4;
/// Song positions have 14 bits, which is 1,024 bars of 4/4.
const POSITIONS: u64 = 1 << 14;

/// The clock of one port. Pulses go on while stopped, so that followers know the tempo.
#[derive(Debug, Clone, Default)]
pub struct ClockOut {
    next_pulse: Tick,
    /// While playing: a tick, and the place in the piece that it is.
    playing: Option<(Tick, Tick)>,
    /// Whether the follower has been told to run.
    is_running: bool,
}

impl ClockOut {
    pub fn handle(&mut self, event: &Event, out: &mut Vec<(Tick, Message)>) {
        let transport = match event.kind {
            EventKind::Transport(transport) => Some(transport),
            EventKind::End => None,
            // Clock goes before the notes of its tick, since a late sender keeps this order.
            EventKind::NoteOn(_) => return self.advance_to(event.tick + 1, out),
            _ => return,
        };
        self.advance_to(event.tick, out);
        self.playing = None;
        if std::mem::take(&mut self.is_running) {
            out.push((event.tick, Message::Stop));
        }
        if let Some(Transport::Playing { from }) = transport {
            self.playing = Some((event.tick, from));
            self.next_pulse = event.tick + (from.0.next_multiple_of(PULSE) - from.0);
        }
    }

    /// Sends the pulses before `end`.
    pub fn advance_to(&mut self, end: Tick, out: &mut Vec<(Tick, Message)>) {
        while self.next_pulse < end {
            let tick = self.next_pulse;
            let place = self.playing.map(|(since, from)| from.0 + (tick - since));
            // A follower can only be sent to a sixteenth, so it joins at the next one.
            if let Some(place) = place.filter(|it| !self.is_running && it.is_multiple_of(SIXTEENTH))
            {
                self.is_running = true;
                let position = Message::SongPosition((place / SIXTEENTH % POSITIONS) as u16);
                match place {
                    0 => out.push((tick, Message::Start)),
                    _ => out.extend([(tick, position), (tick, Message::Continue)]),
                }
            }
            out.push((tick, Message::Pulse));
            self.next_pulse += PULSE;
        }
    }

    /// Restarts a follower that has just been plugged in, and has been sent a Stop by its port.
    pub fn reconnect(&mut self) {
        self.is_running = false;
    }
}
