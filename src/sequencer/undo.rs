//! Undo and redo of a player's changes.

use std::collections::VecDeque;
use std::sync::Arc;

use super::playback::Playback;
use crate::life::Board;
use crate::music::{BEAT, Tick};
use crate::piece::{Key, Piece};

const MOST_STEPS: usize = 100;
/// Ticks of rest after which turning the same knob again is a new step.
const TURN_GAP: u64 = 4 * BEAT;

/// What a change replaces. Undoing a knob leaves the world running.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Settings,
    Cells,
    Both,
}

/// What one change replaced.
#[derive(Debug, Clone)]
pub struct Before {
    pub piece: Option<Arc<Piece>>,
    pub board: Option<Board>,
}

impl Before {
    /// The same parts as they are now.
    fn replaced_in(&self, present: &Playback) -> Self {
        Self {
            piece: self.piece.as_ref().map(|_| present.piece.clone()),
            board: self.board.as_ref().map(|_| present.state.board().clone()),
        }
    }
}

/// The gesture that further changes of its kind belong to.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Gesture {
    #[default]
    None,
    /// A stroke that has drawn nothing yet.
    StrokeBegun,
    Stroke,
    Turn(Key, Tick),
}

#[derive(Debug, Clone, Default)]
pub struct Undo {
    past: VecDeque<Before>,
    future: Vec<Before>,
    gesture: Gesture,
}

impl Undo {
    pub fn begin_stroke(&mut self) {
        self.gesture = Gesture::StrokeBegun;
    }

    pub fn end_stroke(&mut self) {
        self.gesture = Gesture::None;
    }

    /// Whether a cell drawn now is a step of its own.
    pub fn starts_a_step(&self) -> bool {
        self.gesture != Gesture::Stroke
    }

    pub fn begin_turning(&mut self, key: Key, now: Tick) {
        self.gesture = Gesture::Turn(key, now);
    }

    /// Whether a change of `key` belongs to the step before.
    pub fn continues_turning(&mut self, key: Key, now: Tick) -> bool {
        let continues = key.param().is_continuous()
            && matches!(self.gesture, Gesture::Turn(turned, at) if turned == key && now - at < TURN_GAP);
        if continues {
            self.begin_turning(key, now);
        }
        continues
    }

    /// Notes what is about to be changed.
    pub fn remember(&mut self, scope: Scope, present: &Playback) {
        self.past.truncate(MOST_STEPS - 1);
        let mut boards = self.past.iter().enumerate().filter(|(_, it)| it.board.is_some());
        if let Some((spare, _)) = boards.nth(present.state.board().copies_kept(MOST_STEPS)) {
            self.past.truncate(spare);
        }
        self.past.push_front(Before {
            piece: (scope != Scope::Cells).then(|| present.piece.clone()),
            board: (scope != Scope::Settings).then(|| present.state.board().clone()),
        });
        self.future.clear();
        self.gesture =
            if self.gesture == Gesture::StrokeBegun { Gesture::Stroke } else { Gesture::None };
    }

    /// What to restore to take back the last change.
    pub fn step_back(&mut self, present: &Playback) -> Option<Before> {
        let before = self.past.pop_front()?;
        self.future.push(before.replaced_in(present));
        self.gesture = Gesture::None;
        Some(before)
    }

    /// What to restore to make the last undone change again.
    pub fn step_forward(&mut self, present: &Playback) -> Option<Before> {
        let after = self.future.pop()?;
        self.past.push_front(after.replaced_in(present));
        self.gesture = Gesture::None;
        Some(after)
    }
}
