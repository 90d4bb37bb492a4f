//! Starting, stopping and moving about in the piece.

use std::sync::Arc;

use super::Sequencer;
use super::song::Song;
use crate::music::Tick;
use crate::protocol::{EventKind, Transport};

impl Sequencer {
    pub(super) fn start(&mut self) {
        if self.is_over() {
            self.locate(Tick(0));
        }
        self.playing = true;
    }

    pub(super) fn stop(&mut self) {
        self.silence();
        if std::mem::take(&mut self.playing) {
            self.report_standstill();
            self.carry_out_where(|_| true);
            // A restart that was waiting has gone back to the start, and stays there.
            self.playing = false;
            self.modulator.arrive(None);
            self.modulate();
        }
    }

    pub(super) fn restart(&mut self) {
        self.locate(Tick(0));
        self.playing = true;
    }

    /// Ends every note.
    pub(super) fn silence(&mut self) {
        self.ledger.silence(|_| true).into_iter().for_each(|kind| self.sound(kind));
    }

    /// Ends the song's notes, which the next song will know nothing of.
    pub(super) fn release_cued(&mut self) {
        self.ledger.clear_cued().into_iter().for_each(|kind| self.sound(kind));
    }

    fn report_standstill(&mut self) {
        self.is_underway = false;
        self.emit(EventKind::Transport(Transport::Stopped { at: self.place }));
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
            self.checkpoints.keep(&Arc::new(self.song.clone()));
        }
    }

    /// Restores the nearest checkpoint before `place`, and plays on from there unheard.
    pub(super) fn locate(&mut self, place: Tick) {
        self.keep_changed_cells();
        self.leave_loop();
        self.release_cued();
        self.looper.abandon_bar();
        self.modulator.arrive(None);
        self.song = self.checkpoints.restore(place.0).unwrap_or_else(|| Song::new(&self.piece));
        self.song.reopen();
        self.place = Tick(self.song.time());
        self.rejoin_chain();
        self.adopt(self.piece.clone());
        while self.place < place && !self.is_over() {
            let idle = self.idle_ticks().min(place - self.place);
            if idle == 0 {
                let bar_start =
                    (self.song.position().offset == 0).then(|| Arc::new(self.song.clone()));
                self.play_song(bar_start.as_ref());
            }
            self.pass(idle.max(1));
        }
        self.traces.note_generation(self.now, self.song.board());
        self.report_standstill();
    }
}
