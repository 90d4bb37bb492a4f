//! What a synth is told besides notes: its zone, programs and controllers.

use super::{Routed, Router};
use crate::midi::channels::Channels;
use crate::midi::{Message, SIXTEENTH};
use crate::piece::{ControllerValue, MOST_TRACKS, Source};
use crate::protocol::Transport;

/// A stop of at least this many ticks is a pause. A shorter one is a jump, or a leader's loop.
const PAUSE: u64 = SIXTEENTH;

impl Router {
    /// Tells a port everything again, since its synth may have been switched off.
    pub fn reconnect(&mut self, port: usize, out: &mut Vec<Routed>) {
        if let Some(port) = self.ports.get_mut(port) {
            port.channels = Channels::default();
            self.set_up_all(out);
        }
    }

    /// Tells virtual ports everything again at a start, since a synth may have joined unseen.
    /// Other ports are left alone, since a program change resets the knobs of a synth.
    pub(super) fn follow_transport(&mut self, transport: Transport, out: &mut Vec<Routed>) {
        if let Transport::Stopped { .. } = transport {
            self.stopped.get_or_insert(self.now);
        } else if self.stopped.take().is_some_and(|since| self.now - since >= PAUSE) {
            let ports = self.ports.iter_mut().zip(&self.port_names);
            for (port, _) in ports.filter(|(_, name)| name.is_virtual()) {
                port.channels.doubt_set_up();
            }
            self.set_up_all(out);
        }
    }

    pub(super) fn set_up_all(&mut self, out: &mut Vec<Routed>) {
        (0..MOST_TRACKS as u8).for_each(|track| self.set_up(track, out));
    }

    pub(super) fn set_up_awaiting(&mut self, out: &mut Vec<Routed>) {
        for track in 0..MOST_TRACKS as u8 {
            if self.tracks[usize::from(track)].awaits_set_up {
                self.set_up(track, out);
            }
        }
    }

    /// Sends what a track's synth needs before its notes.
    pub(super) fn set_up(&mut self, track: u8, out: &mut Vec<Routed>) {
        self.rest_left_channels(track, out);
        let state = &mut self.tracks[usize::from(track)];
        state.awaits_set_up = false;
        let Some(index) = state.destination else { return };
        let mut messages = Vec::new();
        let mut send = |message| messages.push(message);
        let home = self.home_channels(track).unwrap_or_default();
        let (destination, port) = &self.destinations[index];
        let channels = &mut self.ports[*port].channels;
        channels.open_zone(destination, &mut send);
        for channel in home {
            channels.select(channel, &self.tracks[usize::from(track)].route, &mut send);
        }
        messages.into_iter().for_each(|message| self.send(index, track, message, out));
        self.offer_signals(track, None);
    }

    pub(super) fn signal(&mut self, source: Source, amount: f32) {
        self.signals.retain(|(known, _)| *known != source);
        self.signals.push((source, (amount * 127.0).round().clamp(0.0, 127.0) as u8));
        (0..MOST_TRACKS as u8).for_each(|track| self.offer_signals(track, Some(source)));
    }

    /// Queues a track's controllers that follow `only` that source, or any.
    pub(super) fn offer_signals(&mut self, track: u8, only: Option<Source>) {
        let state = &self.tracks[usize::from(track)];
        let (Some(index), Some(list)) = (state.destination, &state.route.controllers) else {
            return;
        };
        let port = self.destinations[index].1;
        let channels = self.channels_of(track);
        let signals = self.signals.iter().filter(|(source, _)| only.is_none_or(|it| it == *source));
        for &(source, value) in signals {
            for &(controller, _) in
                list.0.iter().filter(|it| it.1 == ControllerValue::Moving(source))
            {
                for &channel in &channels {
                    let message = Message::Control { channel, controller, value };
                    let routed = self.address(index, track, message);
                    self.ports[port].thinner.offer(routed);
                }
            }
        }
    }
}
