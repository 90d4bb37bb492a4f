//! Starts and ends notes: mono, the cap on notes, repeated keys and bends.

use super::{Routed, Router};
use crate::midi::channels::bend_value;
use crate::midi::keys_down::Sounding;
use crate::midi::message::BEND_CENTRE;
use crate::midi::{Message, Tuning};
use crate::piece::Mono;
use crate::protocol::{Note, NoteId};

/// Where a note will sound.
#[derive(Clone, Copy)]
struct Seat {
    destination: usize,
    port: usize,
    channel: u8,
    key: u8,
    /// `None` for a note that is on its key.
    bend: Option<u16>,
}

impl Router {
    pub(super) fn start_note(&mut self, note: &Note, out: &mut Vec<Routed>) {
        let Some(seat) = self.seat(note) else { return };
        let mono = self.tracks[usize::from(note.track)].route.mono;
        let Some(displaced) = self.displaced(note, seat, mono) else { return };
        let is_displaced = |sounding: &Sounding| displaced.contains(&place(sounding));

        // A glide needs both keys down for an instant, on one channel.
        let glides_from = |sounding: &Sounding| {
            mono == Mono::Legato
                && (sounding.track, sounding.destination) == (note.track, seat.destination)
                && sounding.channel == seat.channel
        };
        self.release(|sounding| is_displaced(sounding) && !glides_from(sounding), out);
        self.prepare_channel(note.track, seat, out);
        self.send_note_controllers(note, seat.destination, seat.channel, out);
        self.press(note, seat, mono, out);
        self.release(|sounding| is_displaced(sounding) && sounding.key != seat.key, out);
    }

    pub(super) fn end_note(&mut self, id: NoteId, out: &mut Vec<Routed>) {
        self.ports.iter_mut().for_each(|port| port.keys_down.let_go(id));
        // A legato key stays down to the end of the tick, in case the next note starts in it.
        let is_legato = self.tracks.each_ref().map(|track| track.route.mono == Mono::Legato);
        self.release(|key| key.holders.is_empty() && !is_legato[usize::from(key.track)], out);
    }

    /// Sends the note-offs of the keys that `chosen` picks.
    pub(super) fn release(&mut self, chosen: impl Fn(&Sounding) -> bool, out: &mut Vec<Routed>) {
        for port in 0..self.ports.len() {
            for sounding in self.ports[port].keys_down.take(&chosen) {
                self.ports[port].channels.touch(sounding.channel, sounding.track);
                self.send(sounding.destination, sounding.track, sounding.note_off(), out);
            }
        }
    }

    fn seat(&self, note: &Note) -> Option<Seat> {
        let track = self.tracks.get(usize::from(note.track))?;
        let (destination, port) = &self.destinations[track.destination?];
        let seat = |channel, bend| {
            let key = note.pitch.key();
            Some(Seat { destination: track.destination?, port: *port, channel, key, bend })
        };
        if let Some(map) = self.drum_map(track) {
            let trigger = map.trigger(note.pitch.key())?;
            let channel = trigger.channel.or(self.home_channel(note.track))?;
            return Some(Seat { key: trigger.key, ..seat(channel, None)? });
        }
        if !self.rotates(track, destination) {
            return seat(self.home_channel(note.track)?, None);
        }
        let bend = bend_value(note.pitch.bend(), destination.full_bend());
        let (port, among) = (&self.ports[*port], destination.rotation());
        let last = port.channels.owned_by(note.track).pop();
        let kept = last.filter(|last| track.route.mono != Mono::Off && among.contains(last));
        let shares = destination.tuning != Tuning::Mpe;
        let chosen = || port.channels.choose(&among, note.track, bend, shares, &port.keys_down);
        seat(kept.unwrap_or_else(chosen), Some(bend))
    }

    /// The keys to release so that a note can sound. `None` means that the note is dropped: one of
    /// them started on this very tick and would be a mere click.
    fn displaced(&self, note: &Note, seat: Seat, mono: Mono) -> Option<Vec<(usize, u8, u8)>> {
        let port = &self.ports[seat.port];
        let rebends = !port.channels.is_bent_to(seat.channel, seat.bend.unwrap_or(BEND_CENTRE));
        let is_here = |key: &Sounding| self.destinations[key.destination].1 == seat.port;
        let everywhere = self.ports.iter().flat_map(|port| port.keys_down.iter());
        let (mut displaced, mut rest): (Vec<_>, Vec<_>) = everywhere.partition(|key| {
            (mono != Mono::Off && key.track == note.track)
                || (rebends && is_here(key) && key.channel == seat.channel)
        });
        if let Some(most) = self.destinations[seat.destination].0.most_notes {
            let is_repeated = |key: &Sounding| (key.channel, key.key) == (seat.channel, seat.key);
            rest.retain(|key| key.destination == seat.destination && !is_repeated(key));
            displaced.extend(&rest[..(rest.len() + 1).saturating_sub(most.into())]);
        }
        let is_new = |key: &&Sounding| key.start == self.now && !key.holders.is_empty();
        (!displaced.iter().any(is_new)).then(|| displaced.into_iter().map(place).collect())
    }

    fn prepare_channel(&mut self, track: u8, seat: Seat, out: &mut Vec<Routed>) {
        let mut messages = Vec::new();
        let mut send = |message| messages.push(message);
        let follows_notes = self.home_channel(track).is_none();
        let port = &mut self.ports[seat.port];
        let is_new_here = follows_notes && !port.channels.owned_by(track).contains(&seat.channel);
        if follows_notes && port.keys_down.iter().all(|sounding| sounding.channel != seat.channel) {
            port.channels.select(seat.channel, &self.tracks[usize::from(track)].route, &mut send);
        }
        if seat.bend.is_some() {
            let range = self.destinations[seat.destination].0.full_bend();
            port.channels.set_range(seat.channel, range, &mut send);
        }
        port.channels.bend(seat.channel, seat.bend.unwrap_or(BEND_CENTRE), &mut send);
        port.channels.touch(seat.channel, track);
        messages.into_iter().for_each(|message| self.send(seat.destination, track, message, out));
        if is_new_here {
            self.bring_controls(track, seat.destination, seat.channel, out);
            self.offer_signals(track, None);
        }
    }

    /// Puts the key down. One that is down already is struck again, unless it is tied.
    fn press(&mut self, note: &Note, seat: Seat, mono: Mono, out: &mut Vec<Routed>) {
        let Seat { destination, port, channel, key, .. } = seat;
        let mut holders = Vec::new();
        if let Some(down) = self.ports[port].keys_down.at(channel, key) {
            if mono == Mono::Legato && down.track == note.track {
                (down.holders, down.start) = (vec![note.id], self.now);
                return;
            }
            if down.start == self.now {
                return down.holders.push(note.id);
            }
            holders = std::mem::take(&mut down.holders);
            let down = place(down);
            self.release(|sounding| place(sounding) == down, out);
        }
        holders.push(note.id);
        let (track, start) = (note.track, self.now);
        self.ports[port].keys_down.add(Sounding {
            channel,
            key,
            track,
            destination,
            start,
            holders,
        });
        let velocity = note.velocity.clamp(1, 127);
        self.send(destination, track, Message::NoteOn { channel, key, velocity }, out);
    }
}

/// Identifies a key that is down, across all ports.
fn place(sounding: &Sounding) -> (usize, u8, u8) {
    (sounding.destination, sounding.channel, sounding.key)
}
