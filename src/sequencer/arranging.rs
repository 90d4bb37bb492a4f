//! The commands that add, remove and reorder tracks and other items, and that name a track.

use std::sync::Arc;

use super::state::PlayState;
use super::undo::Scope;
use super::{CommandError, Sequencer};
use crate::piece::{Arrangement, DocumentId, Key, Piece};
use crate::protocol::Command;

impl Sequencer {
    pub(super) fn arrange(&mut self, change: Arrangement) -> Result<(), CommandError> {
        let piece = self.piece().arranged(change)?;
        let scope = if change.replants() { Scope::Both } else { Scope::Settings };
        self.undo.remember(scope, &self.playback);
        self.playback.edits += 1;
        self.adopt_arranged(Arc::new(piece));
        if change.replants() {
            self.playback.checkpoints.clear();
            self.each_state(PlayState::replant);
        }
        Ok(())
    }

    /// As [`Self::adopt`], for the same document with its tracks perhaps in other places.
    pub(super) fn adopt_arranged(&mut self, mut piece: Arc<Piece>) {
        let is_same_document = piece.document.is_some() && piece.document == self.piece().document;
        if is_same_document && piece.name != self.piece().name {
            // Undo does not take back the name that it was saved under.
            Arc::make_mut(&mut piece).name = self.piece().name.clone();
        }
        let moves = piece.moves_since(self.piece());
        let has_moved = |track: usize| moves.get(track) != Some(&Some(track));
        if (0..moves.len()).any(has_moved) {
            // The kept bars, and the changes that wait, know tracks by their old numbers.
            self.leave_loop();
            self.looper = Default::default();
            self.rest_controls();
            self.pending.follow_tracks(&moves);
            let ends = self.ledger.silence(|note| has_moved(note.track.into()));
            ends.into_iter().for_each(|kind| self.sound(kind));
            self.playback.end_glide(None);
            self.playback.state.follow_tracks(&moves);
            self.playback.checkpoints.change_each(|state| state.follow_tracks(&moves));
            self.jump = None;
        }
        self.adopt(piece);
    }

    /// `command`, for the track of this name in place of the one that it has.
    pub(super) fn on_track(&self, name: &str, command: Command) -> Result<Command, CommandError> {
        let index =
            self.piece().key(&format!("track.{name}.{}", Key::TRACK_NAME.param().key))?.item();
        Ok(match command {
            Command::Toggle(key) => Command::Toggle(key.of_item(index)),
            Command::Set(key, value) => Command::Set(key.of_item(index), value),
            Command::Momentary { key, value, is_down } => {
                Command::Momentary { key: key.of_item(index), value, is_down }
            }
            Command::Arrange(Arrangement::CopyTrack(_)) => {
                Command::Arrange(Arrangement::CopyTrack(index))
            }
            Command::Arrange(Arrangement::RemoveTrack(_)) => {
                Command::Arrange(Arrangement::RemoveTrack(index))
            }
            other => other,
        })
    }

    /// Forgets where the piece was saved, and plays it from its first cells.
    pub(super) fn go_to_top(&mut self) {
        self.undo.remember(Scope::Both, &self.playback);
        let mut piece = self.piece().clone();
        piece.forget_saved_place();
        self.adopt(Arc::new(piece));
        self.playback.checkpoints.clear();
        self.restart();
    }

    pub(super) fn rename(&mut self, document: DocumentId, name: &Arc<str>) {
        self.lasting.iter_mut().for_each(|lasting| lasting.rename(document, name));
        let all = self.left.values_mut().chain([&mut self.playback]);
        for playback in all.filter(|playback| playback.piece.document == Some(document)) {
            Arc::make_mut(&mut playback.piece).name = name.clone();
        }
    }
}
