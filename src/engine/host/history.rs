//! Undo and redo of a player's changes to a score.

use std::collections::VecDeque;

use super::Score;
use crate::piece::Key;

const MOST_STEPS: usize = 100;

/// Changes in a row that are taken back together.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Gesture {
    Stroke,
    Turn(Key),
}

#[derive(Debug, Default)]
pub struct History {
    past: VecDeque<Score>,
    future: Vec<Score>,
    gesture: Option<Gesture>,
    is_drawing: bool,
}

impl History {
    /// Notes the score that a change has replaced.
    pub fn remember(&mut self, before: Score, gesture: Option<Gesture>) {
        let gesture = gesture.filter(|it| *it != Gesture::Stroke || self.is_drawing);
        if std::mem::replace(&mut self.gesture, gesture) != gesture || gesture.is_none() {
            self.past.truncate(MOST_STEPS - 1);
            self.past.push_front(before);
        }
        self.future.clear();
    }

    pub fn set_drawing(&mut self, is_drawing: bool) {
        (self.is_drawing, self.gesture) = (is_drawing, None);
    }

    pub fn undo(&mut self, present: &Score) -> Option<Score> {
        self.gesture = None;
        self.past.pop_front().inspect(|_| self.future.push(present.clone()))
    }

    pub fn redo(&mut self, present: &Score) -> Option<Score> {
        self.gesture = None;
        self.future.pop().inspect(|_| self.past.push_front(present.clone()))
    }
}
