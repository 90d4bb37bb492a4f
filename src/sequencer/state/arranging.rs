//! Has what each track remembers follow it to another place among the tracks.

use std::sync::Arc;

use super::{Material, PlayState};

impl Material {
    fn follow_tracks(&mut self, moves: &[Option<usize>]) {
        let before = std::mem::take(&mut self.memories);
        for (memory, moved) in before.into_iter().zip(moves) {
            moved.iter().for_each(|index| self.memories[*index] = memory);
        }
    }
}

impl PlayState {
    /// `moves` has each track's new index, or `None` if it has gone. The notes of those end.
    pub fn follow_tracks(&mut self, moves: &[Option<usize>]) {
        let has_moved = |track: usize| moves.get(track) != Some(&Some(track));
        self.plan.end_where(self.time, |note| has_moved(note.track.into()));
        self.material.follow_tracks(moves);
        self.holds.follow_tracks(moves);
        self.form.frontier.iter_mut().for_each(|it| Arc::make_mut(it).follow_tracks(moves));
        for letter in 'A'..='Z' {
            if let Some(mut theme) = self.form.themes.get(letter).cloned().map(Arc::unwrap_or_clone)
            {
                theme.start.follow_tracks(moves);
                self.form.themes.insert(letter, theme);
            }
        }
        let before = self.level;
        (0..moves.len()).for_each(|index| self.level.set_rest(index, false));
        for (index, moved) in moves.iter().enumerate() {
            moved.iter().for_each(|to| self.level.set_rest(*to, before.rests(index)));
        }
    }
}
