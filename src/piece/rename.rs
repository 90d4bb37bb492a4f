//! Keeps a piece's music the same when one of its tracks is renamed.

use std::sync::Arc;

use super::{Key, Piece, Track};
use crate::text::same_name;

impl Piece {
    /// Gives each named track's `dice` the value that it has by default.
    pub(crate) fn spell_out_dice(&mut self) {
        for track in self.tracks.iter_mut().filter(|track| !track.route.name.is_empty()) {
            track.play.dice = Some(track.dice().to_owned());
        }
        for scene in Arc::make_mut(&mut self.scenes).values_mut() {
            Arc::make_mut(&mut scene.piece).spell_out_dice();
        }
    }

    /// Brings the dice, modulations and scenes into line with the new name of a track, which was
    /// as `before`.
    pub(super) fn follow_rename(&mut self, index: usize, before: &Track) {
        let track = &mut self.tracks[index];
        if track.route.name == before.route.name {
            return;
        }
        track.play.dice = Some(before.dice().to_owned()).filter(|dice| *dice != track.route.name);
        let name = track.route.name.clone();

        // A name that no key can hold is replaced by the track's number.
        let named = format!("track.{}.level", self.tracks[index].name());
        let item = match self.key(&named).is_ok_and(|key| key.item() == index) {
            true => self.tracks[index].name().to_owned(),
            false => (index + 1).to_string(),
        };
        if !self.tracks.iter().any(|track| same_name(track.name(), before.name())) {
            for modulation in &mut self.modulations {
                let target = Key::split(modulation.target.trim());
                if let Some((_, _, key)) = target.filter(|it| same_name(it.1, before.name())) {
                    modulation.target = format!("track.{item}.{key}");
                }
            }
        }

        for scene in Arc::make_mut(&mut self.scenes).values_mut() {
            if scene.piece.tracks.get(index).is_some_and(|it| it.route.name == before.route.name) {
                let key = Key::TRACK_NAME.of_item(index);
                // The piece itself has taken this name.
                let _ = Arc::make_mut(&mut scene.piece).edit(key, &name.as_str().into());
            }
        }
    }
}
