//! The notes that sound on one port, so that each note-off goes where its note-on went.

use super::Message;
use crate::music::Tick;
use crate::protocol::NoteId;

/// A key that is down.
#[derive(Debug, Clone)]
pub struct Sounding {
    pub channel: u8,
    pub key: u8,
    pub track: u8,
    pub destination: usize,
    pub start: Tick,
    /// The notes that share the key. It comes up when the last of them ends.
    pub holders: Vec<NoteId>,
}

impl Sounding {
    pub fn note_off(&self) -> Message {
        Message::NoteOff { channel: self.channel, key: self.key }
    }
}

/// The keys that are down, oldest first.
#[derive(Debug, Clone, Default)]
pub struct KeysDown(Vec<Sounding>);

impl KeysDown {
    pub fn iter(&self) -> impl Iterator<Item = &Sounding> {
        self.0.iter()
    }

    pub fn add(&mut self, sounding: Sounding) {
        self.0.push(sounding);
    }

    pub fn at(&mut self, channel: u8, key: u8) -> Option<&mut Sounding> {
        self.0.iter_mut().find(|sounding| (sounding.channel, sounding.key) == (channel, key))
    }

    /// Removes the keys that `chosen` picks, for the caller to send their note-offs.
    pub fn take(&mut self, chosen: impl Fn(&Sounding) -> bool) -> Vec<Sounding> {
        self.0.extract_if(.., |sounding| chosen(sounding)).collect()
    }

    /// Removes a note from its key's holders. The key stays listed until [`Self::take`] removes it.
    pub fn let_go(&mut self, id: NoteId) {
        for sounding in &mut self.0 {
            sounding.holders.retain(|holder| *holder != id);
        }
    }
}
