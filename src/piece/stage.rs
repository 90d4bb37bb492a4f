//! Values that a performance lays over a piece. They are played and shown, and never saved.

use super::{Arrangement, Effect, Key, Piece, PieceError, Value};

impl Piece {
    /// Sets a parameter for this performance alone, and remembers the piece's own value.
    pub(crate) fn put_for_stage(&mut self, key: Key, value: &Value) -> Result<(), PieceError> {
        let own = self.own_value(key);
        self.put(key, value)?;
        match self.get(key) == own {
            true => self.displaced.remove(&key),
            false => self.displaced.insert(key, own),
        };
        Ok(())
    }

    /// The value that saving writes.
    pub(crate) fn own_value(&self, key: Key) -> Value {
        self.displaced.get(&key).cloned().unwrap_or_else(|| self.written(key))
    }

    /// This piece with its own values in place of the stage's.
    pub(crate) fn without_stage(&self) -> Self {
        let mut own = self.clone();
        for (key, value) in std::mem::take(&mut own.displaced) {
            // It has held this value before.
            let _ = own.put(key, &value);
        }
        while let Some(guest) = own.tracks.iter().position(|track| track.guest.is_some())
            && let Ok(without) = own.arranged(Arrangement::RemoveTrack(guest))
        {
            own = without;
        }
        own
    }

    /// Takes what outlasts a change of piece from the piece that played `before`.
    pub(crate) fn carry_over_from(&mut self, before: &Self) {
        let blank = Self::blank();
        for key in Key::all_of(None, 0) {
            let is_carried = match key.param().effect {
                Effect::CarriesOver => self.own_value(key) == blank.get(key),
                effect => effect == Effect::BelongsToRun,
            };
            if is_carried {
                // It is a value of the same parameter.
                let _ = self.put_for_stage(key, &before.get(key));
            }
        }
    }
}
