//! What a port has really been sent: the last guard against a stuck note.

use super::Message;
use super::cc::{ALL_NOTES_OFF, ALL_SOUND_OFF, SUSTAIN};
use super::message::{BEND_CENTRE, CHANNELS};
use crate::protocol::TrackControl;

/// Note-offs that are sent again to a synth that was unplugged before we noticed.
const REMEMBERED: usize = 64;

/// A bit for each key of each channel.
type Keys = [u128; CHANNELS];

/// A bit for each control of each channel that [`resting`] lists.
type Controls = [u8; CHANNELS];

#[derive(Debug)]
pub struct Wire {
    down: Keys,
    /// Keys whose note-off the port refused, to be sent again.
    owed: Keys,
    /// Keys that may be down on a synth that was unplugged.
    stranded: Keys,
    /// The latest note-offs, oldest first.
    released: [Option<(u8, u8)>; REMEMBERED],
    /// The controls that are off their rest, and those that ever were.
    moved: Controls,
    ever_moved: Controls,
    is_clock_running: bool,
}

impl Default for Wire {
    fn default() -> Self {
        Self {
            down: [0; _],
            owed: [0; _],
            stranded: [0; _],
            released: [None; _],
            moved: [0; _],
            ever_moved: [0; _],
            is_clock_running: false,
        }
    }
}

impl Wire {
    /// `port` says whether it took a message. A note-off for a key that is up is left out.
    pub fn send(&mut self, message: Message, port: &mut impl FnMut(Message) -> bool) {
        let lane = usize::from(message.channel().unwrap_or(0)) % CHANNELS;
        match message {
            Message::NoteOn { key, .. } => {
                if self.owed[lane] & bit(key) == 0 && port(message) {
                    self.down[lane] |= bit(key);
                }
                return;
            }
            Message::NoteOff { channel, key } => {
                if self.down[lane] & bit(key) != 0 {
                    self.down[lane] &= !bit(key);
                    self.owed[lane] |= if port(message) { 0 } else { bit(key) };
                    self.released.rotate_left(1);
                    self.released[REMEMBERED - 1] = Some((channel, key));
                }
                return;
            }
            Message::Start | Message::Continue => self.is_clock_running = true,
            Message::Stop => self.is_clock_running = false,
            _ => self.note_movement(lane, message),
        }
        port(message);
    }

    pub fn is_owing(&self) -> bool {
        self.owed != [0; _]
    }

    /// Sends the note-offs that are owed, until the port refuses one.
    pub fn settle(&mut self, port: &mut impl FnMut(Message) -> bool) {
        for (channel, owed) in (0..).zip(&mut self.owed) {
            while *owed != 0 {
                let key = owed.trailing_zeros() as u8;
                if !port(Message::NoteOff { channel, key }) {
                    return;
                }
                *owed &= !bit(key);
            }
        }
    }

    /// Ends our notes, puts our bends and pedals back, and stops our clock.
    pub fn release(&mut self, port: &mut impl FnMut(Message) -> bool) {
        self.end_notes(port);
        self.rest_controls(port);
        if self.is_clock_running {
            self.send(Message::Stop, port);
        }
    }

    pub fn silence(&mut self, port: &mut impl FnMut(Message) -> bool) {
        self.end_notes(port);
        for channel in 0..CHANNELS as u8 {
            for controller in [SUSTAIN, ALL_NOTES_OFF, ALL_SOUND_OFF] {
                self.send(Message::Control { channel, controller, value: 0 }, port);
            }
        }
        self.rest_controls(port);
    }

    /// Remembers every key that may be down on a synth that has just been unplugged.
    pub fn strand(&mut self) {
        for (channel, key) in self.released.into_iter().flatten() {
            self.stranded[usize::from(channel) % CHANNELS] |= bit(key);
        }
        merge(&mut self.stranded, self.down);
    }

    /// Releases the stranded keys on a synth that is back, and the controls whose return it may
    /// have missed.
    pub fn rescue(&mut self, port: &mut impl FnMut(Message) -> bool) {
        merge(&mut self.owed, std::mem::take(&mut self.stranded));
        self.moved = self.ever_moved;
        self.release(port);
    }

    fn end_notes(&mut self, port: &mut impl FnMut(Message) -> bool) {
        merge(&mut self.owed, std::mem::take(&mut self.down));
        self.settle(port);
    }

    fn note_movement(&mut self, lane: usize, message: Message) {
        let is_of_control = |rest: &Message| match (*rest, message) {
            (Message::Control { controller: one, .. }, Message::Control { controller, .. }) => {
                one == controller
            }
            (rest, _) => std::mem::discriminant(&rest) == std::mem::discriminant(&message),
        };
        let resting = resting(lane as u8);
        if let Some(index) = resting.iter().position(is_of_control) {
            let moved = u8::from(message != resting[index]) << index;
            self.moved[lane] = self.moved[lane] & !(1 << index) | moved;
            self.ever_moved[lane] |= moved;
        }
    }

    fn rest_controls(&mut self, port: &mut impl FnMut(Message) -> bool) {
        for lane in 0..CHANNELS {
            for (index, message) in resting(lane as u8).into_iter().enumerate() {
                if self.moved[lane] >> index & 1 == 1 {
                    self.send(message, port);
                }
            }
        }
    }
}

/// The messages that put a channel's bend, pressure and pedals at rest.
fn resting(channel: u8) -> [Message; 6] {
    let [sustain, sostenuto, soft, hold] =
        TrackControl::PEDALS.map(|controller| Message::Control { channel, controller, value: 0 });
    let bend = Message::Bend { channel, value: BEND_CENTRE };
    [bend, Message::Pressure { channel, value: 0 }, sustain, sostenuto, soft, hold]
}

fn bit(key: u8) -> u128 {
    1 << (key & 0x7F)
}

fn merge(keys: &mut Keys, more: Keys) {
    keys.iter_mut().zip(more).for_each(|(keys, more)| *keys |= more);
}
