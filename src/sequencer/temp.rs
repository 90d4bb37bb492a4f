//! `temp`: a copy of the sequencer plays on unheard while a player goes wild, and then takes over.

use super::Sequencer;
use crate::protocol::Command;

/// Whether a command is meant for good even while `temp` is held: the transport, the files, the
/// keyboard's chord, and the release of a button that was down before.
fn lasts(command: &Command) -> bool {
    use Command::*;
    let is_transport = matches!(command, Start | Stop | Restart | FromTop | End | Time { .. });
    is_transport
        || matches!(command, BeginSet(_) | Queue { .. } | NextPiece | LeaveSet | Forget(_))
        || matches!(command, Momentary { is_down: false, .. })
        || matches!(command, SetForStage(..) | Load(_) | Revise(_) | HoldChord(_) | FollowChords)
}

impl Sequencer {
    /// The sequencer as it is without temporary changes, which is what gets saved.
    pub(super) fn lasting(&self) -> &Self {
        self.lasting.as_deref().unwrap_or(self)
    }

    pub(super) fn begin_temp(&mut self) {
        if self.lasting.is_none() {
            let undo = std::mem::take(&mut self.undo);
            self.lasting = Some(Box::new(Self { undo, fill: None, ..self.clone() }));
        }
    }

    pub(super) fn pass_on_if_lasting(&mut self, command: &Command) {
        if let Some(lasting) = self.lasting.as_mut().filter(|_| lasts(command)) {
            // The player is told if it is refused here too.
            let _ = lasting.apply(command.clone());
        }
    }

    /// A scene stored under `temp` is how a player keeps what it led to.
    pub(super) fn pass_on_scene(&mut self, number: u8) {
        let piece = &self.playback.piece;
        if let Some((lasting, scene)) = self.lasting.as_mut().zip(piece.scenes.get(&number))
            && lasting.piece().document == piece.document
        {
            lasting.playback.add_scene(number, scene.clone());
            lasting.playback.edits += 1;
        }
    }

    pub(super) fn end_temp(&mut self) {
        let Some(mut lasting) = self.lasting.take() else { return };
        if !self.looper.is_looping() && !lasting.looper.is_looping() {
            let ends = lasting.playback.state.rejoin_from(&self.playback.state);
            ends.into_iter().for_each(|cue| self.follow(cue));
        } else if !self.looper.has_same_loop(&lasting.looper) {
            self.release_cued();
        }
        if lasting.playback.state.position() != self.playback.state.position() {
            self.looper.abandon_bar();
        }
        self.end_overlap();
        let has_moved = lasting.place() != self.place();
        self.set = lasting.set;
        self.looper.take_loop_from(lasting.looper);
        (self.playback, self.left, self.jump) = (lasting.playback, lasting.left, None);
        (self.pending, self.undo) = (lasting.pending, lasting.undo);
        self.has_changed_cells = lasting.has_changed_cells;
        self.end_inaudible_notes();
        if has_moved {
            self.report_standstill();
        }
    }
}
