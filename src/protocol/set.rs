//! What is asked and told of a set list.

use std::sync::Arc;

use crate::setlist::{Advance, SetEdit, SetList, Turn};

/// What follows the piece that plays.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Next {
    /// It has not been read yet.
    #[default]
    Unknown,
    Piece(Arc<Turn>),
    /// Nothing: the list ends.
    End,
}

/// How far the sequencer has come in a list.
#[derive(Debug, Clone, PartialEq)]
pub struct SetProgress {
    /// That of the turn that last came on.
    pub serial: Option<u64>,
    /// `None` while a piece from outside the list plays.
    pub turn: Option<Arc<Turn>>,
    /// The bar of that turn, from zero, and its length.
    pub bar: u64,
    pub bars: u64,
    pub next: Next,
    /// How many entries the list has.
    pub pieces: usize,
    /// Bars until the next piece comes on, counting this one, once that is decided.
    pub change_in: Option<u64>,
}

impl SetProgress {
    /// The length of the turn that plays, if it ends by itself.
    pub fn timed_bars(&self) -> Option<u64> {
        self.turn.as_ref().filter(|turn| turn.settings.advance == Advance::Auto).map(|_| self.bars)
    }

    /// The entries of the turn that plays, and of the one that follows.
    pub fn entries(&self) -> (Option<usize>, Option<usize>) {
        let next = if let Next::Piece(turn) = &self.next { Some(turn.entry) } else { None };
        (self.turn.as_ref().map(|turn| turn.entry), next)
    }
}

/// What needs the list's files. Entries count from zero.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum SetRequest {
    Previous,
    Play(usize),
    /// Opens a built-in list or one of the user's, by name.
    Open(String),
    /// Changes the list and its file, or starts a list.
    Edit(SetEdit),
    /// Adds the piece that plays, with its seed.
    AddPlaying,
    UndoEdit,
    /// Closes the list, while the piece plays on.
    Close,
}

/// The open list, for whatever shows it.
#[derive(Debug, Clone, PartialEq)]
pub struct SetStatus {
    pub list: Arc<SetList>,
    pub playing: Option<usize>,
    pub next: Option<usize>,
    /// For each entry: why it cannot be played, if it is known that it cannot.
    pub faults: Vec<Option<String>>,
    /// The command that plays the present piece again.
    pub replay: Option<String>,
    pub can_undo: bool,
}
