//! Undo and redo of a player's changes.

use std::collections::VecDeque;
use std::sync::Arc;

use super::{CommandError, Sequencer};
use crate::life::Board;
use crate::music::{BEAT, Tick};
use crate::piece::{Key, Piece};

const MOST_STEPS: usize = 100;
/// Ticks of rest after which turning the same knob again is a new step.
const TURN_GAP: u64 = 4 * BEAT;

/// What one change replaced. Undoing a knob leaves the world running.
#[derive(Debug, Clone)]
struct Before {
    piece: Option<Arc<Piece>>,
    board: Option<Board>,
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
}

impl Sequencer {
    fn present(&self, piece: bool, board: bool) -> Before {
        Before {
            piece: piece.then(|| self.piece.clone()),
            board: board.then(|| self.song.board().clone()),
        }
    }

    /// Notes the settings, the cells or both, just before a change to them.
    pub(super) fn remember(&mut self, piece: bool, board: bool) {
        let before = self.present(piece, board);
        let undo = &mut self.undo;
        undo.past.truncate(MOST_STEPS - 1);
        undo.past.push_front(before);
        undo.future.clear();
        undo.gesture =
            if undo.gesture == Gesture::StrokeBegun { Gesture::Stroke } else { Gesture::None };
    }

    /// Takes back what is still waiting, or else the last change.
    pub(super) fn step_back(&mut self) -> Result<(), CommandError> {
        if !self.pending.take_back() {
            let before = self.undo.past.pop_front();
            let replaced = self.restore(before.ok_or_else(|| nothing_to("undo"))?);
            self.undo.future.push(replaced);
        }
        Ok(())
    }

    pub(super) fn step_forward(&mut self) -> Result<(), CommandError> {
        let before = self.undo.future.pop().ok_or_else(|| nothing_to("redo"))?;
        let replaced = self.restore(before);
        self.undo.past.push_front(replaced);
        Ok(())
    }

    fn restore(&mut self, before: Before) -> Before {
        let replaced = self.present(before.piece.is_some(), before.board.is_some());
        self.undo.gesture = Gesture::None;
        self.modulator.arrive(None);
        if let Some(restored) = &before.board {
            self.each_song(|song, _| song.rework(|board| *board = restored.clone()));
        }
        self.adopt(before.piece.unwrap_or_else(|| self.piece.clone()));
        self.scene.take_if(|scene| !self.piece.scenes.contains_key(scene));
        replaced
    }
}

fn nothing_to(action: &str) -> CommandError {
    CommandError::Impossible(format!("nothing to {action}"))
}
