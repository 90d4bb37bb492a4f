//! Changes of the whole piece: to another one, back to one that was left, or by an edited file.

use std::sync::Arc;

use super::Sequencer;
use super::playback::Playback;
use super::undo::{Before, Scope};
use crate::piece::{DocumentId, Piece, Revision};
use crate::protocol::Command;

impl Sequencer {
    /// Every document that has played, with how many times a player has changed it.
    pub(crate) fn edits(&self) -> impl Iterator<Item = (DocumentId, u64)> {
        let all = self.lasting().left.values().chain([&self.lasting().playback]);
        all.filter_map(|playback| Some((playback.piece.document?, playback.edits)))
    }

    fn playback_of(&self, document: Option<DocumentId>) -> Option<&Playback> {
        match document == self.playback.piece.document {
            true => Some(&self.playback),
            false => self.left.get(&document?),
        }
    }

    /// A document as it will stand once the edits of its file that wait for the bar have come.
    fn revised(&self, document: Option<DocumentId>) -> Option<Playback> {
        let mut playback = self.playback_of(document)?.clone();
        for command in self.pending.commands() {
            match command {
                Command::Revise(it) if it.document() == document => revise(&mut playback, it),
                _ => {}
            }
        }
        Some(playback)
    }

    /// The settings of a document that has played, with every edit of its file.
    pub(crate) fn settings_of(&self, document: DocumentId) -> Option<Arc<Piece>> {
        Some(self.lasting().revised(Some(document))?.piece)
    }

    /// As [`Self::saved`], for any document that has played.
    pub(crate) fn saved_document(&self, document: DocumentId) -> Option<Piece> {
        Some(self.lasting().revised(Some(document))?.moment_to_save().saved())
    }

    /// A piece that goes on as this one does, note for note.
    #[doc(hidden)]
    pub fn saved(&self) -> Piece {
        let lasting = self.lasting();
        let revised = lasting.revised(lasting.playback.piece.document);
        revised.as_ref().unwrap_or(&lasting.playback).moment_to_save().saved()
    }

    /// The document that plays, or that is waiting for the bar to do so.
    pub(crate) fn intended_document(&self) -> Option<DocumentId> {
        let loading = |command: &Command| match command {
            Command::Load(piece) => Some(piece.document),
            _ => None,
        };
        self.pending.commands().find_map(loading).unwrap_or(self.playback.piece.document)
    }

    pub(super) fn load(&mut self, piece: Arc<Piece>) {
        self.rest_controls();
        self.undo.remember(Scope::Both, &self.playback);
        let present = &self.playback;
        let next = match piece.document {
            // The piece that plays starts again, with its edits.
            Some(_) if piece.document == present.piece.document => {
                let mut next = Playback::new(present.piece.clone());
                next.edits = present.edits;
                next
            }
            document => document.and_then(|it| self.left.remove(&it)).unwrap_or_else(|| {
                let mut piece = Arc::unwrap_or_clone(piece);
                piece.set_seed(piece.music.seed.or(present.piece.music.seed));
                Playback::new(Arc::new(piece))
            }),
        };
        self.change_to(next);
    }

    fn change_to(&mut self, next: Playback) {
        self.step_out_of_set();
        self.replace_playback(next);
    }

    pub(super) fn replace_playback(&mut self, mut next: Playback) {
        self.leave_loop();
        next.take_over_from(&self.playback);
        let before = std::mem::replace(&mut self.playback, next);
        if let Some(id) = before.piece.document.filter(|it| Some(*it) != self.piece().document) {
            self.left.insert(id, before.set_aside());
        }
        self.jump = None;
        // A mid-bar change leaves no checkpoint of its own.
        self.has_changed_cells = self.playback.state.position().offset > 0;
        self.end_inaudible_notes();
    }

    pub(super) fn revise(&mut self, revision: &Revision) {
        if revision.document() == self.piece().document {
            let mut revised = self.playback.clone();
            revise(&mut revised, revision);
            let shape =
                |piece: &Piece| (piece.world.dimensions(), piece.world.edges, piece.world.zoom);
            let is_reshaped = shape(&revised.piece) != shape(self.piece());
            self.undo
                .remember(if is_reshaped { Scope::Both } else { Scope::Settings }, &self.playback);
            self.playback = revised;
            self.end_inaudible_notes();
        } else if let Some(left) = revision.document().and_then(|id| self.left.get_mut(&id)) {
            revise(left, revision);
        }
    }

    /// Carries out a step of undo or redo.
    pub(super) fn restore(&mut self, before: Before) {
        let document = before.piece.as_ref().and_then(|piece| piece.document);
        if let Some(left) = document.and_then(|id| self.left.remove(&id)) {
            return self.change_to(left);
        }
        self.playback.edits += 1;
        self.playback.end_glide(None);
        if let Some(restored) = &before.board {
            self.each_state(|state, _| state.rework(|board| *board = restored.clone()));
        }
        self.adopt_arranged(before.piece.unwrap_or_else(|| self.playback.piece.clone()));
        let Playback { scene, piece, .. } = &mut self.playback;
        scene.take_if(|scene| !piece.scenes.contains_key(scene));
    }
}

fn revise(playback: &mut Playback, revision: &Revision) {
    let before = playback.piece.clone();
    playback.bar_start = None;
    playback.adopt(Arc::new(revision.apply(&before).piece));
    let Playback { scene, piece, .. } = playback;
    // A song takes its scene again if that has changed.
    let is_outdated =
        |it: &u8| piece.stage.song.is_some() && piece.scenes.get(it) != before.scenes.get(it);
    scene.take_if(|scene| !piece.scenes.contains_key(scene) || is_outdated(scene));
    playback.rejoin_song();
}
