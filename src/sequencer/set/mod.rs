//! Plays a set list: counts each piece's bars, and changes to the next when its time or a cue comes.
//!
//! It knows only the piece that plays and the one after. Whoever reads files queues each in turn.

mod arrival;
mod overlap;
mod parts;
mod pivot;

use std::sync::Arc;

use super::Sequencer;
use super::state::HeldChord;
use crate::music::Tick;
use crate::protocol::{Next, SetProgress};
use crate::setlist::{Advance, Transition, Turn};
pub use overlap::Overlap;

/// Bars in a closing cadence, and in the move to another key.
const LEAD_IN: u64 = 2;
/// Bars that a piece must have before the run ends, besides its transition, to be worth starting.
const WORTH_STARTING: u64 = 4;

#[derive(Debug, Clone, Default)]
pub struct SetState {
    /// That of the turn that last came on; `None` without a list.
    serial: Option<u64>,
    /// `None` while a piece from outside the list plays.
    term: Option<Term>,
    next: Next,
    change: Option<Change>,
    /// Whether the last piece is closing, or has closed.
    is_finishing: bool,
    overlap: Option<Box<Overlap>>,
}

/// The bars that a turn fills, as its piece shows them.
#[derive(Debug, Clone)]
struct Term {
    turn: Arc<Turn>,
    first_bar: u64,
    bars: u64,
}

/// A change of piece that has been decided.
#[derive(Debug, Clone, Copy)]
struct Change {
    /// Whole bars until then, from the next bar line.
    bars: u64,
    transition: Transition,
    /// How many of those bars are a rest.
    rest: u64,
    is_cued: bool,
}

impl Sequencer {
    /// Counts the piece that plays as this turn of a list. The same turn again only gives it other
    /// settings, and an earlier one has come too late.
    pub(super) fn begin_term(&mut self, turn: Arc<Turn>) {
        let same = self.set.term.as_ref().filter(|term| term.turn.serial == turn.serial);
        let first_bar = match same {
            Some(term) => term.first_bar,
            None if self.set.serial > Some(turn.serial) => return,
            None => {
                (self.set.serial, self.set.next) = (Some(turn.serial), Next::Unknown);
                (self.set.change, self.set.is_finishing) = (None, false);
                self.playback.state.position().bar
            }
        };
        self.playback.trim = turn.settings.level;
        self.playback.modulate();
        self.set.term = Some(Term { bars: turn.bars(self.piece()), turn, first_bar });
    }

    /// Takes what follows the turn `after`, unless another has come on since.
    pub(super) fn queue(&mut self, after: Option<u64>, next: Next) {
        if after.is_some() && after != self.set.serial {
            return;
        }
        let was_cued = self.set.change.is_some_and(|change| change.is_cued);
        let is_alike = matches!((&self.set.next, &next), (Next::Piece(old), Next::Piece(new))
            if old.settings.transition == new.settings.transition);
        if !is_alike && self.set.next != next {
            self.call_off_change();
        }
        self.set.next = next;
        if was_cued && self.set.change.is_none() {
            self.cue_next();
        }
    }

    /// Why there is no piece to change to, if there is none.
    pub(super) fn lack_of_next(&self) -> Option<&'static str> {
        match self.set.next {
            Next::Piece(_) => None,
            Next::End => Some("this is the last piece of the set list"),
            Next::Unknown if self.set.serial.is_some() => {
                Some("the next piece is still being read")
            }
            Next::Unknown => Some("no set list is open"),
        }
    }

    /// Changes to the next piece where `quantize` says, or as soon after as its transition allows.
    /// A second cue cuts to it on the next bar.
    pub(super) fn cue_next(&mut self) {
        let Next::Piece(turn) = self.set.next.clone() else { return };
        if !self.playing {
            return self.arrive_at_rest(turn);
        }
        self.leave_loop();
        if let Some(change) = self.set.change.as_mut().filter(|change| change.is_cued) {
            *change = Change { bars: 0, transition: Transition::Cut, rest: 0, is_cued: true };
            return;
        } else if let Some(change) = &mut self.set.change {
            change.is_cued = true;
            return;
        }
        self.playback.state.cancel_closing();
        let (state, piece) = (&self.playback.state, self.piece());
        let (quantize, lead_in) =
            (piece.stage.quantize.in_bars(state.meter()), self.lead_in(&turn));
        let bars = (lead_in..).find(|bars| state.is_on_grid_after(*bars, quantize, piece));
        self.plan_change(&turn, bars.unwrap_or(lead_in), true);
    }

    /// Takes back a cue. False if none is waiting.
    pub(super) fn take_back_cue(&mut self) -> bool {
        let is_cued = self.set.change.is_some_and(|change| change.is_cued);
        if is_cued {
            self.call_off_change();
        }
        is_cued
    }

    /// Goes on with the piece that plays, as if no change or end had been decided.
    pub(super) fn call_off_change(&mut self) {
        if self.set.change.take().is_some() | std::mem::take(&mut self.set.is_finishing) {
            self.playback.state.cancel_closing();
            self.playback.guide = None;
        }
    }

    /// The piece that plays is about to be replaced by one from outside the list.
    pub(super) fn step_out_of_set(&mut self) {
        self.call_off_change();
        self.end_overlap();
        self.set.term = None;
    }

    /// Forgets the list.
    pub(super) fn leave_set(&mut self) {
        self.call_off_change();
        self.set = SetState { overlap: self.set.overlap.take(), ..SetState::default() };
    }

    /// At a stop, a cue that was waiting is carried out, as other commands are.
    pub(super) fn settle_set(&mut self) {
        if self.take_back_cue() {
            self.cue_next();
        }
    }

    /// Bars that the piece that plays needs to lead into a turn.
    fn lead_in(&self, turn: &Turn) -> u64 {
        match turn.settings.transition {
            Transition::Pause(_) => LEAD_IN,
            Transition::Blend(_) if self.chords_towards(turn).is_some() => LEAD_IN,
            _ => 0,
        }
    }

    fn plan_change(&mut self, turn: &Turn, bars: u64, is_cued: bool) {
        let transition = turn.settings.transition;
        let (bars, rest) = match transition {
            Transition::Pause(length) => {
                (bars.max(1), Turn::in_bars(length, self.bpm(), self.playback.state.meter()))
            }
            _ => (bars, 0),
        };
        self.set.change = Some(Change { bars: bars + rest, transition, rest, is_cued });
    }

    /// On a bar line, before it is played.
    pub(super) fn turn_set(&mut self) {
        if self.set.change.is_none() {
            self.plan_end_of_term();
        }
        if let (Some(change), Next::Piece(turn)) = (self.set.change, self.set.next.clone()) {
            match change.bars.checked_sub(1) {
                None => self.arrive(turn, change.transition),
                Some(bars) => {
                    self.set.change = Some(Change { bars, ..change });
                    self.lead_into(&turn, change);
                }
            }
        }
        if let Some(Term { first_bar, bars, .. }) = self.set.term {
            self.playback.state.fit_arcs(&self.playback.piece, first_bar, bars);
        }
    }

    /// The term, if it ends by itself.
    fn timed_term(&self) -> Option<&Term> {
        self.set.term.as_ref().filter(|term| term.turn.settings.advance == Advance::Auto)
    }

    fn plan_end_of_term(&mut self) {
        let Some(term) = self.timed_term() else { return };
        let state = &self.playback.state;
        let (bar, end) = (state.position().bar, term.first_bar + term.bars);
        // Nothing is decided in its first bar, which leaves a live reader the time to queue the next.
        let is_free = bar > term.first_bar && !self.looper.is_looping() && !state.is_closing();
        if !is_free || bar + LEAD_IN < end {
            return;
        }
        // It has run over if the next piece came late, or a loop was kept.
        let left = end.checked_sub(bar);
        match self.set.next.clone() {
            Next::Piece(turn) => {
                let bars = left.unwrap_or_else(|| self.lead_in(&turn));
                let needed = (bars + WORTH_STARTING) * state.meter().bar();
                if self.playback.ticks_left().is_none_or(|ticks| ticks >= needed) {
                    self.plan_change(&turn, bars, false);
                }
            }
            Next::End => {
                self.playback.state.close_after(left.unwrap_or(LEAD_IN));
                self.set.is_finishing = true;
            }
            Next::Unknown => {}
        }
    }

    /// Shapes the bar that starts now, `change.bars` before the next piece.
    fn lead_into(&mut self, turn: &Turn, change: Change) {
        let bars = change.bars.saturating_sub(change.rest);
        match change.transition {
            // Through the rest, the end stays a bar ahead, and so the piece stays silent.
            Transition::Pause(_) if bars <= LEAD_IN => self.playback.state.close_after(bars.max(1)),
            Transition::Blend(_) if bars <= LEAD_IN => {
                if let Some(chords) = self.chords_towards(turn) {
                    let harmony = chords[(LEAD_IN - bars) as usize].clone();
                    self.playback.guide = Some(HeldChord::Guided { harmony, has_chords: true });
                    self.playback.state.end_phrase_open();
                    self.playback.retune();
                }
            }
            _ => {}
        }
    }

    /// Whether an end that the piece is closing on is only the way to the next piece.
    pub(super) fn is_changing_piece(&self) -> bool {
        self.set.change.is_some()
    }

    /// Whether the end that it comes to is that of the whole performance.
    pub(crate) fn has_finish(&self) -> bool {
        self.piece().form.length.is_some() || self.set.is_finishing
    }

    /// The tick at which the performance ends at the present tempo, as far as that is known.
    pub(crate) fn finish(&self) -> Option<Tick> {
        let state = &self.playback.state;
        let last = self.timed_term().filter(|_| self.set.next == Next::End).map(|term| {
            let bars = (term.first_bar + term.bars).saturating_sub(state.position().bar);
            (bars * state.meter().bar()).saturating_sub(state.position().offset)
        });
        let ticks = self.ticks_left().filter(|_| self.has_finish()).into_iter().chain(last).min();
        Some(self.now + ticks?)
    }

    /// How the list stands; `None` without one.
    #[doc(hidden)]
    pub fn set_progress(&self) -> Option<SetProgress> {
        let (set, bar) = (&self.set, self.playback.state.position().bar);
        let is_mid_bar = self.playback.state.position().offset > 0;
        (set.serial.is_some() || set.next != Next::Unknown).then(|| SetProgress {
            serial: set.serial,
            turn: set.term.as_ref().map(|term| term.turn.clone()),
            bar: set.term.as_ref().map_or(0, |term| bar.saturating_sub(term.first_bar)),
            bars: set.term.as_ref().map_or(0, |term| term.bars),
            next: set.next.clone(),
            pieces: match (&set.next, &set.term) {
                (Next::Piece(turn), _) | (_, Some(Term { turn, .. })) => turn.entries,
                _ => 0,
            },
            change_in: set.change.map(|change| change.bars + u64::from(is_mid_bar)),
        })
    }
}
