//! A bounded set of earlier states, from which any place can be reached by replaying.

use std::sync::Arc;

use super::state::PlayState;
use crate::music::Place;

const MOST_CHECKPOINTS: usize = 64;

/// States on bar lines and after edits, in order of time: every recent one, and ever fewer further
/// back.
#[derive(Debug, Clone, Default)]
pub struct Checkpoints(Vec<Arc<PlayState>>);

impl Checkpoints {
    pub fn keep(&mut self, state: &PlayState) {
        self.0.retain(|earlier| earlier.time() < state.time());
        self.0.push(Arc::new(state.clone()));
        while self.0.len() > state.board().copies_kept(MOST_CHECKPOINTS) {
            // Drops the one that leaves the smallest gap for its age.
            let time = |index: usize| self.0[index].time();
            let loss = |index: &usize| {
                (time(index + 1) - time(index - 1)) as f64 / (state.time() - time(index - 1)) as f64
            };
            let least_missed = (1..self.0.len() - 1).min_by(|a, b| loss(a).total_cmp(&loss(b)));
            self.0.remove(least_missed.unwrap_or_default());
        }
    }

    /// The latest state at or before `place`.
    pub fn restore(&self, place: Place) -> Option<PlayState> {
        self.0.iter().rev().find(|state| state.time() <= place).map(|it| PlayState::clone(it))
    }

    pub fn change_each(&mut self, change: impl Fn(&mut PlayState)) {
        self.0.iter_mut().for_each(|state| change(Arc::make_mut(state)));
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}
