//! Brings the edits of a preset file into the piece that is playing.

use std::sync::Arc;

use crate::piece::{Key, Piece};

/// `playing`, with whatever changed in its file between `before` and `after`. What the edit did not
/// touch stays as knobs, scenes and options have left it, and `pinned` keys stay even so.
pub fn merge(before: &Piece, after: &Piece, playing: &Piece, pinned: &[Key]) -> Piece {
    let mut merged = Piece { name: playing.name.clone(), ..after.clone() };
    for key in after.keys() {
        let twin = |other: &Piece| twin_of(key, after, other);
        let Some(live) = twin(playing) else { continue };
        let is_untouched = twin(before).is_some_and(|old| before.get(old) == after.get(key));
        if is_untouched || pinned.contains(&live) {
            // It is a value of the same parameter, so it cannot be refused.
            let _ = merged.put(key, &playing.get(live));
        }
    }
    let is_untouched = |number: &u8| before.scenes.get(number) == after.scenes.get(number);
    let stored = playing.scenes.iter().filter(|(number, _)| is_untouched(number));
    Arc::make_mut(&mut merged.scenes)
        .extend(stored.map(|(number, scene)| (*number, scene.clone())));
    match merged.validate() {
        Ok(()) => merged,
        Err(_) => Piece { name: playing.name.clone(), ..after.clone() },
    }
}

/// The parameter of `other` that is `key` of `piece`. Tracks are known by name where the edit has
/// added, removed or reordered some.
fn twin_of(key: Key, piece: &Piece, other: &Piece) -> Option<Key> {
    let Some(track) = key.track().map(usize::from) else {
        let is_alike = other.places.len() == piece.places.len()
            && other.modulations.len() == piece.modulations.len()
            && other.themes.len() == piece.themes.len();
        return (key.section().list().is_none() || is_alike).then_some(key);
    };
    let name = piece.tracks[track].name();
    let is_namesake = |index: &usize| other.tracks.get(*index).is_some_and(|it| it.name() == name);
    let namesake = [track].into_iter().chain(0..other.tracks.len()).find(is_namesake);
    let index = namesake.or((other.tracks.len() == piece.tracks.len()).then_some(track))?;
    key.section().keys(index).find(|it| it.param().key == key.param().key)
}

/// The parameters that options have changed, going by the piece as its file has it and as it opened.
pub fn overridden(written: &Piece, opened: &Piece) -> Vec<Key> {
    written.keys().into_iter().filter(|key| written.get(*key) != opened.get(*key)).collect()
}
