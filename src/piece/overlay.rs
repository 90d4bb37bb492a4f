//! Lays settings over a piece, as the command line and a set list's entry do.

use super::{Effect, Given, Key, Piece, PieceError, Value};

/// Settings that are given together.
pub struct Overlay<'a> {
    pub piece: &'a mut Piece,
    before: Piece,
    given: Given,
    named: Vec<Key>,
}

impl<'a> Overlay<'a> {
    pub fn on(piece: &'a mut Piece) -> Self {
        Self { before: piece.clone(), piece, given: Given::default(), named: Vec::new() }
    }

    /// `value` must name no file.
    pub fn set(&mut self, key: Key, value: &Value) -> Result<(), PieceError> {
        if key == Key::PATTERN {
            // The pattern replaces all the first cells, and any place saved among them.
            self.piece.forget_cells(self.given.fill);
        }
        match key.param().effect {
            Effect::BelongsToRun => self.piece.put_for_stage(key, value)?,
            _ => self.piece.edit(key, value)?,
        }
        self.named.push(key);
        self.given.note(key);
        Ok(())
    }

    /// Lets a pattern that was given decide the board, and gives a notice if that changed it.
    pub fn fit_pattern(&mut self) -> Result<Option<String>, PieceError> {
        self.piece.fit_pattern(self.given)
    }

    /// Checks the piece as a whole. Gives the keys that were named, and any new doubts about it.
    pub fn finish(self) -> Result<(Vec<Key>, Vec<String>), PieceError> {
        self.piece.validate()?;
        self.piece.pass_changes_to_scenes(&self.before);
        let told = self.before.doubts();
        let doubts = self.piece.doubts().into_iter().filter(|it| !told.contains(it));
        Ok((self.named, self.piece.pattern_warning(self.given).into_iter().chain(doubts).collect()))
    }
}
