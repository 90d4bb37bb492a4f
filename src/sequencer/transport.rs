//! Starting, stopping and moving about in the piece.

use super::Sequencer;
use super::playback::Playback;
use crate::music::{Place, Tick};
use crate::protocol::{EventKind, Transport};

/// Cells of board that one call of [`Sequencer::prepare_jump`] works through, counting the whole
/// board for each eventful tick; and the most such ticks, which bounds the work on a small board.
const JUMP_CELLS: u64 = 1 << 16;
const JUMP_TICKS: u64 = 64;

/// The eventful ticks in one share of a replay.
pub(super) fn share_of(playback: &Playback) -> u64 {
    let size = playback.state.board().size();
    (JUMP_CELLS / u64::from(size.width * size.height)).min(JUMP_TICKS)
}

impl Sequencer {
    pub(super) fn start(&mut self) {
        if self.is_over() {
            self.locate(Place(0));
        }
        self.playing = true;
    }

    pub(super) fn stop(&mut self) {
        self.silence();
        if std::mem::take(&mut self.playing) {
            self.report_standstill();
            let waiting = self.pending.take_all();
            self.carry_out_all(waiting);
            // A restart that was waiting has gone back to the start, and stays there.
            self.playing = false;
            self.settle_set();
            self.playback.end_glide(None);
            self.playback.modulate();
        }
    }

    pub(super) fn restart(&mut self) {
        self.locate(Place(0));
        self.playing = true;
    }

    /// Ends every note, and puts wheels and pedals back.
    pub(super) fn silence(&mut self) {
        self.drop_fill();
        self.end_overlap();
        self.ledger.silence(|_| true).into_iter().for_each(|kind| self.sound(kind));
        self.rest_controls();
    }

    /// Ends the notes of a state that is about to be replaced.
    pub(super) fn release_cued(&mut self) {
        self.ledger.clear_cued().into_iter().for_each(|kind| self.sound(kind));
    }

    pub(super) fn report_standstill(&mut self) {
        self.is_underway = false;
        self.emit(EventKind::Transport(Transport::Stopped { at: self.place() }));
    }

    /// Goes on for a listener who has heard nothing so far: no earlier note is ended, and
    /// every setting is announced again.
    pub(crate) fn rejoin(&mut self) {
        self.release_cued();
        self.outbox.clear();
        self.announcer = Default::default();
        self.announce();
    }

    /// Makes a checkpoint if cells were changed by hand, since replaying would not change them.
    pub(super) fn keep_changed_cells(&mut self) {
        if std::mem::take(&mut self.has_changed_cells) && !self.looper.is_looping() {
            self.playback.checkpoints.keep(&self.playback.state);
            self.jump = None;
        }
    }

    /// Does a small, counted share of the replaying that a jump needs, on a copy, so that the music
    /// can go on meanwhile. True once [`Command::Locate`](crate::Command::Locate) will be quick,
    /// to this place or to one a little later.
    #[doc(hidden)]
    pub fn prepare_jump(&mut self, place: Tick) -> bool {
        let place = Place(place.0);
        if self.check_place(place).is_err() {
            return true;
        }
        self.end_temp();
        self.keep_changed_cells();
        self.jump.take_if(|jump| jump.place > place);
        let jump = self.jump.get_or_insert_with(|| {
            let mut copy = Box::new(self.playback.clone());
            copy.rewind(place);
            copy
        });
        jump.replay(place, Some(share_of(jump)), self.steps.as_ref())
    }

    /// Restores the nearest checkpoint before `place`, and plays on from there unheard.
    pub(super) fn locate(&mut self, place: Place) {
        self.keep_changed_cells();
        self.leave_loop();
        self.call_off_change();
        self.end_overlap();
        self.release_cued();
        self.looper.abandon_bar();
        // At the very start there is nothing to gain, and the piece is better made afresh.
        if let Some(mut jump) = self.jump.take().filter(|it| (1..=place.0).contains(&it.place.0)) {
            jump.checkpoints.keep(&jump.state);
            (self.playback.checkpoints, self.playback.opening) = (jump.checkpoints, jump.opening);
        }
        self.playback.rewind(place);
        self.playback.replay(place, None, self.steps.as_ref());
        self.end_inaudible_notes();
        self.traces.note_generation(self.now, self.playback.state.board());
        self.report_standstill();
    }

    /// Goes back to the state that was waiting behind a kept loop, if there is one.
    pub(super) fn leave_loop(&mut self) {
        if let Some(state) = self.looper.leave() {
            self.release_cued();
            (self.playback.state, self.playback.bar_start) = (state, None);
            self.adopt(self.playback.piece.clone());
        }
    }
}
