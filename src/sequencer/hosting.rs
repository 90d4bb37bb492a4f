//! What a plug-in needs in order to follow its host: replays on sequencers of their own, and going
//! on from one.

use std::sync::Arc;

use super::transport::share_of;
use super::{CommandError, Sequencer};
use crate::music::{Place, Position, Tick};
use crate::piece::Piece;
use crate::protocol::Command;

impl Sequencer {
    pub(crate) fn position(&self) -> Position {
        self.playback.state.position()
    }

    /// Whether `temp` is held.
    pub(crate) fn is_temporary(&self) -> bool {
        self.lasting.is_some()
    }

    /// As [`Self::apply`], without waiting for a beat or a bar.
    pub(crate) fn apply_at_once(&mut self, command: Command) -> Result<(), CommandError> {
        self.pending.cancel(&command);
        self.carry_out(command)?;
        self.announce();
        Ok(())
    }

    /// Plays on unheard for a small, counted share. True once it is at `place` or at the end.
    pub(crate) fn replay_share(&mut self, place: Tick) -> bool {
        let is_there = self.playback.replay(Place(place.0), Some(share_of(&self.playback)), None);
        // A replay never goes back, and many are kept.
        self.playback.checkpoints.clear();
        (self.undo, self.outbox) = Default::default();
        is_there
    }

    /// The scene last entered, and where.
    pub(crate) fn entered(&self) -> Option<(u8, Tick)> {
        self.playback.entered.map(|(number, place)| (number, Tick(place.0)))
    }

    /// Takes every setting but `freeze`, and keeps the cells.
    pub(crate) fn take_settings(&mut self, piece: &Piece) {
        let mut piece = piece.clone();
        piece.world.freeze = self.piece().world.freeze;
        self.playback.adopt(Arc::new(piece));
    }

    /// Drops all that a performance has added, and takes the place of `cue` with `piece` as the
    /// settings. Notes from a keyboard go on.
    pub(crate) fn land_on(&mut self, cue: &Self, piece: Piece, plays: bool) {
        self.drop_fill();
        self.release_cued();
        self.playback = cue.playback.clone();
        (self.lasting, self.pending, self.looper, self.undo) = Default::default();
        self.has_changed_cells = false;
        if piece != *self.piece() {
            self.playback.adopt(Arc::new(piece));
        }
        self.end_inaudible_notes();
        self.traces.note_generation(self.now, self.playback.state.board());
        self.playing = plays && !self.is_over();
        self.report_standstill();
        self.announce();
    }
}
