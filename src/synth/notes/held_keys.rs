//! The keys that a player holds on `bass`, which sounds only the latest of each track.

use super::{Strike, TRACKS};
use crate::protocol::NoteId;

/// The most keys remembered; only a sustain pedal reaches it. Past this the oldest is dropped.
const MOST_KEYS: usize = 64;

/// Lets a line return to an earlier key. Only [`Self::new`] allocates.
pub struct HeldKeys {
    /// Oldest first.
    keys: Vec<Strike>,
    /// For each track, a note that has ended over other keys. It is kept until the next frame,
    /// since those may be let go in the same instant.
    ended: [Option<NoteId>; TRACKS],
}

impl HeldKeys {
    pub fn new() -> Self {
        Self { keys: Vec::with_capacity(MOST_KEYS), ended: [None; TRACKS] }
    }

    pub fn press(&mut self, strike: &Strike) {
        if self.keys.len() == MOST_KEYS {
            self.keys.remove(0);
        }
        self.keys.push(*strike);
    }

    /// Forgets one key, or all.
    pub fn lift(&mut self, id: Option<NoteId>) {
        self.keys.retain(|key| id.is_some_and(|id| id != key.id));
    }

    /// The key that a track returns to.
    pub fn latest(&self, track: usize) -> Option<Strike> {
        self.keys.iter().rfind(|key| key.track == track).copied()
    }

    /// Puts off the end of a track's sounding note if a key may take over from it, and says so.
    pub fn postpone(&mut self, track: usize, id: NoteId) -> bool {
        let has_heir = self.latest(track).is_some();
        if has_heir {
            self.ended[track] = Some(id);
        }
        has_heir
    }

    /// The note whose end was put off, for the caller to end now.
    pub fn take_ended(&mut self, track: usize) -> Option<NoteId> {
        self.ended[track].take()
    }
}
