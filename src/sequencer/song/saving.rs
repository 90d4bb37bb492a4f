//! Writes a song's cells, position and phrase memory into a piece, and reads them back.

use std::sync::Arc;

use super::form::Theme;
use super::world::board_with;
use super::{Material, News, Song};
use crate::piece::{Piece, Resume, SavedTheme, Touches};

fn from_one(count: u64) -> u32 {
    (count % (1 << 30)) as u32 + 1
}

impl Song {
    /// `piece` with this song's present cells as its first ones.
    pub fn with_cells(&self, piece: &Piece) -> Piece {
        let mut saved = piece.clone();
        saved.world.pattern = Some(self.board().to_pattern().into());
        saved.forget_cells(false);
        saved
    }

    /// A piece that opens at the start of this bar, with these cells and phrases.
    pub fn saved(&self, piece: &Piece) -> Piece {
        let mut song = self.clone();
        song.conform(piece);
        if song.position.offset == 0 {
            song.turn_world(piece, &mut News::default());
        }
        let mut saved = song.with_cells(piece);
        let form = &song.form;
        saved.resume = Resume {
            bar: from_one(song.position.bar),
            form: from_one(form.first_bar),
            material: from_one(song.material.bar),
            returning: form.current.filter(|_| form.returning),
        };
        let theme = |letter, start: &Material, touches: &[_]| SavedTheme {
            letter,
            material: from_one(start.bar),
            pattern: Some(start.board.to_pattern().into()),
            touches: Touches(touches.to_vec()),
        };
        let themes =
            form.themes.iter().map(|(letter, it)| theme(Some(*letter), &it.start, &it.touches));
        let frontier = form.frontier.iter().map(|frontier| theme(None, frontier, &[]));
        saved.themes = themes.chain(frontier).filter(|_| piece.macros.repeat > 0.0).collect();
        saved
    }

    /// Takes up the position and phrases that `piece` was saved with, if any.
    pub(super) fn resume(&mut self, piece: &Piece) {
        self.position.bar = u64::from(piece.resume.bar) - 1;
        self.form.first_bar = self.position.bar.min(u64::from(piece.resume.form) - 1);
        self.material.bar = u64::from(piece.resume.material) - 1;
        for saved in &piece.themes {
            let Some(shape) = &saved.pattern else { continue };
            let board = board_with(piece, &shape.cells);
            let size = board.size();
            let start = Material {
                board,
                bar: u64::from(saved.material) - 1,
                memories: Default::default(),
            };
            let mut touches = saved.touches.0.clone();
            touches.retain(|touch| touch.x < size.width && touch.y < size.height);
            match saved.letter {
                Some(letter) => {
                    self.form.themes.insert(letter, Arc::new(Theme { start, touches, rounds: 0 }));
                }
                None => self.form.frontier = Some(Arc::new(start)),
            }
        }
        let (phrase, bar) = self.phrase(piece);
        let (letter, _) = piece.form.form.at(phrase);
        let is_known = |letter: &char| self.form.themes.contains_key(letter);
        let returning = piece.resume.returning.filter(is_known);
        self.form.current = returning.or(Some(letter).filter(is_known));
        self.form.returning = returning.is_some();
        if bar == 0 && returning.is_none() {
            self.form.keep(letter, &self.material);
        }
    }
}
