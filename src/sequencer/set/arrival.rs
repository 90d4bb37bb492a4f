//! The moment at which the next piece comes on, and what it takes from the one before.

use std::sync::Arc;

use super::overlap::Overlap;
use crate::piece::{Arrangement, Guest, Key, MOST_TRACKS, Piece, Track, Value};
use crate::sequencer::playback::Playback;
use crate::sequencer::{Sequencer, is_audible};
use crate::setlist::{Carry, Transition, Turn};
use crate::text::same_name;

/// The lowest master level, which is silence, and the highest.
const LEVELS: (f32, f32) = (-60.0, 12.0);

impl Sequencer {
    /// While it is stopped: changes at once, so that the next start is the new piece's first bar.
    pub(super) fn arrive_at_rest(&mut self, turn: Arc<Turn>) {
        self.leave_loop();
        self.playback.state.cancel_closing();
        let (offset, bar) = (self.playback.state.position().offset, self.playback.state.meter());
        if offset > 0 {
            self.release_cued();
            self.playback.replay(
                self.playback.place + (bar.bar() - offset),
                None,
                self.steps.as_ref(),
            );
            self.report_standstill();
        }
        self.arrive(turn, Transition::Cut);
    }

    pub(super) fn arrive(&mut self, turn: Arc<Turn>, transition: Transition) {
        let term = self.set.term.clone();
        let opened_as = term.as_ref().map(|term| term.turn.piece.clone());
        self.step_out_of_set();
        self.leave_loop();
        self.rest_controls();
        // Both would reach back into a piece that is about to be forgotten.
        (self.undo, self.looper) = Default::default();
        if let Transition::Blend(_) = transition {
            self.ledger.hand_to_leavers();
        }
        let mut before = self.playback.clone();
        let left = turn.piece.document.and_then(|id| self.left.remove(&id));
        self.replace_playback(left.unwrap_or_else(|| Playback::new(turn.piece.clone())));

        let (mut piece, carry) = (self.piece().clone(), turn.settings.carry.clone());
        let carry = carry.unwrap_or_default();
        opened_as.iter().for_each(|it| keep_master(&mut piece, &turn.piece, it, &before.piece));
        take_settings(&mut piece, &before.piece, &carry);
        if carry.world && before.state.board().population() > 0 {
            self.playback.state.inherit_board(&piece, before.state.board());
            self.has_changed_cells = true;
        }
        let mut carried = Vec::new();
        for (index, track) in before.piece.tracks.iter().enumerate() {
            let guest = guest_of(track, &carry, opened_as.as_deref(), transition);
            if let Some(guest) = guest.filter(|_| is_audible(&before.piece, index as u8))
                && self.take_track(&mut piece, &before, index, guest, turn.settings.level)
            {
                carried.push(index);
            }
        }
        self.adopt(Arc::new(piece));
        self.begin_term(turn);

        if let Transition::Blend(length) = transition {
            let meter = self.piece().music.meter;
            let ticks = Turn::in_bars(length, self.bpm(), meter) * meter.bar();
            if let Some(term) = term {
                // The old piece's last arc lasts through the blend, or its tracks would rest at once.
                let bars = term.bars + ticks / meter.bar();
                before.state.fit_arcs(&before.piece, term.first_bar, bars);
            }
            self.playback.glide_tempo_from(&before, ticks);
            self.set.overlap =
                Some(Box::new(Overlap::new(before, &self.playback, ticks, &carried)));
        }
    }

    /// Adds a track of the piece `before` to `piece`, where it repeats its last sweep. False if
    /// there is no room, or it has nothing to repeat.
    fn take_track(
        &mut self,
        piece: &mut Piece,
        before: &Playback,
        index: usize,
        guest: Guest,
        trim: f32,
    ) -> bool {
        if piece.tracks.len() == MOST_TRACKS {
            return false;
        }
        let mut track = Track { guest: Some(guest), ..before.piece.tracks[index].clone() };
        (track.play.hold, track.play.solo, track.play.rides) = (true, false, false);
        (track.play.columns, track.play.rows) = (None, None);
        track.sound.level = (track.sound.level + before.trim - trim).clamp(LEVELS.0, LEVELS.1);
        while piece.tracks.iter().any(|other| same_name(other.name(), track.name())) {
            track.route.name = format!("old {}", track.name());
        }
        piece.tracks.push(track);
        let is_taken = piece.validate().is_ok()
            && self.playback.state.carry_hold(piece, &before.state, &before.played, index);
        if !is_taken {
            piece.tracks.pop();
        }
        is_taken
    }

    /// Removes a carried track once its `hold` has been let go.
    pub(in crate::sequencer) fn dismiss_guest(&mut self) {
        let is_let_go = |track: &Track| track.guest.is_some() && !track.play.hold;
        if let Some(index) = self.piece().tracks.iter().position(is_let_go)
            && let Ok(piece) = self.piece().arranged(Arrangement::RemoveTrack(index))
        {
            self.adopt_arranged(Arc::new(piece));
        }
    }
}

/// Why a track carries over, if it does. `opened_as` is its piece before any hand touched it.
fn guest_of(
    track: &Track,
    carry: &Carry,
    opened_as: Option<&Piece>,
    transition: Transition,
) -> Option<Guest> {
    let mut written = opened_as.iter().flat_map(|piece| &piece.tracks);
    let is_written_so = written.any(|it| it.name() == track.name() && it.play.hold);
    let is_by_hand = track.play.hold && !is_written_so && track.guest != Some(Guest::Listed);
    match transition {
        Transition::Pause(_) => None,
        _ if is_by_hand => Some(Guest::Held),
        _ => carry.tracks.iter().any(|it| same_name(it, track.name())).then_some(Guest::Listed),
    }
}

/// Gives `piece` its `own` master level and filter, with whatever a hand has done to those of the
/// piece before: that `opened_as` one thing and was `left_as` another.
fn keep_master(piece: &mut Piece, own: &Piece, opened_as: &Piece, left_as: &Piece) {
    let (own, opened, left) = (own.master, opened_as.master, left_as.master);
    let level = match left.level > LEVELS.0 {
        true => (own.level + left.level - opened.level).clamp(LEVELS.0, LEVELS.1),
        false => left.level,
    };
    let filter = if left.filter == opened.filter { own.filter } else { left.filter };
    for (key, value) in [(Key::MASTER_LEVEL, level), (Key::MASTER_FILTER, filter)] {
        // Both are in range.
        let _ = piece.put_for_stage(key, &Value::Number(value.into()));
    }
}

/// Takes the tempo and the key of the piece `before`, as far as they are carried and suit `piece`.
fn take_settings(piece: &mut Piece, before: &Piece, carry: &Carry) {
    let mut take = |values: &[(Key, Value)]| {
        let mut changed = piece.clone();
        let put = values.iter().try_for_each(|(key, value)| changed.put_for_stage(*key, value));
        if put.and_then(|()| changed.validate()).is_ok() {
            *piece = changed;
        }
    };
    let of = |key: Key| (key, before.get(key));
    if carry.tempo {
        take(&[of(Key::BPM)]);
    }
    if carry.key {
        take(&Carry::OF_KEY.map(of));
    }
}
