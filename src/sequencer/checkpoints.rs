//! A bounded set of earlier states, from which any place can be reached by replaying.

use std::sync::Arc;

use super::song::Song;

const MOST_CHECKPOINTS: usize = 64;

/// Songs on bar lines and after edits, in order of time: every recent one, and ever fewer further back.
#[derive(Debug, Clone, Default)]
pub struct Checkpoints(Vec<Arc<Song>>);

impl Checkpoints {
    pub fn keep(&mut self, song: &Arc<Song>) {
        self.0.retain(|earlier| earlier.time() < song.time());
        self.0.push(song.clone());
        if self.0.len() > MOST_CHECKPOINTS {
            // Drops the one that leaves the smallest gap for its age.
            let time = |index: usize| self.0[index].time() as f64;
            let loss = |index: &usize| {
                (time(index + 1) - time(index - 1)) / (song.time() as f64 - time(index - 1))
            };
            let least_missed = (1..MOST_CHECKPOINTS).min_by(|a, b| loss(a).total_cmp(&loss(b)));
            self.0.remove(least_missed.unwrap_or_default());
        }
    }

    /// The latest song at or before `time`.
    pub fn restore(&self, time: u64) -> Option<Song> {
        self.0.iter().rev().find(|song| song.time() <= time).map(|song| Song::clone(song))
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}
