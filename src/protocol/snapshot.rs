//! The state of the sequencer at one tick, for whatever shows it.

use std::sync::Arc;

use super::{Command, Note, SetProgress};
use crate::life::{Board, Creature, Frame};
use crate::music::{Meter, Pitch, Place, Position, Tick};
use crate::piece::{Key, Piece, Region};

/// Everything that a window, a pad grid or a status line shows of the music.
#[derive(Debug, Clone)]
pub struct Snapshot {
    /// The moment shown, on the same count as events. It runs on while stopped.
    pub tick: Tick,
    pub playing: bool,
    pub position: Position,
    pub meter: Meter,
    /// The same moment as a transport counts it.
    pub place: Place,
    /// Where the piece came on: after zero if another piece played before it.
    pub opening: Place,
    /// The settings, without modulation.
    pub piece: Arc<Piece>,
    /// In 3D, the layer that is shown and drawn on.
    pub board: Board,
    /// When the board last stepped, and the ticks between generations, for fading cells.
    pub stepped: Tick,
    pub generation_ticks: u64,
    /// Such as "D major", with transposition.
    pub key: String,
    /// Its tonic, from which notes are spelt.
    pub tonic: Pitch,
    /// Such as "Bm7"; empty in a piece without chords.
    pub chord: String,
    /// Whether a player has set that chord in place of the piece's own.
    pub is_chord_held: bool,
    /// `None` in a piece that never returns to earlier material.
    pub phrase: Option<PhraseView>,
    pub tracks: Vec<TrackView>,
    /// Notes that sound now, and those that ended within the last four beats.
    pub notes: Vec<Heard>,
    /// Changes within the last four beats that Life's rule did not make.
    pub marks: Vec<Mark>,
    /// What waits for its step, beat or bar. A toggle, turn or nudge has become a `Set`.
    pub pending: Vec<Command>,
    /// Ticks until the last of those comes.
    pub pending_ticks: u64,
    pub is_filling: bool,
    /// Whether changes will be taken back when `temp` is let go.
    pub is_temporary: bool,
    /// Live cells at each of the last generations, oldest first.
    pub population: Vec<u32>,
    /// The length in bars of the loop that is being kept.
    pub looping: Option<u32>,
    /// The scene last stored or recalled.
    pub scene: Option<u8>,
    /// How many times a player has changed this piece's settings, scenes or cells.
    pub edits: u64,
    /// `None` without a set list.
    pub set: Option<SetProgress>,
}

impl Snapshot {
    /// What [`Command::Locate`] takes to reach a bar as it is shown, counted from zero. A bar
    /// before the one at which the piece opened gives that one.
    pub fn place_of_bar(&self, bar: u64) -> Tick {
        let ticks = |bars: u64| bars.saturating_mul(self.meter.bar());
        let bar_line = self.place.back(self.position.offset);
        let place = match bar.checked_sub(self.position.bar) {
            Some(ahead) => bar_line + ticks(ahead),
            None => bar_line.back(ticks(self.position.bar - bar)),
        };
        Tick(place.max(self.opening).0)
    }

    /// Whether a track hears the board that is shown, and no other layer.
    pub fn is_on_board(&self, track: usize) -> bool {
        self.board.layer_index().is_none_or(|layer| layer == self.piece.layer_of(track))
    }

    /// Whether a change of `key` waits for its step, beat or bar.
    pub fn is_pending(&self, key: Key) -> bool {
        self.pending.iter().any(|command| matches!(command, Command::Set(set, _) if *set == key))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PhraseView {
    /// Its letter in the form.
    pub letter: char,
    /// Whether the world was rewound to play it.
    pub returning: bool,
    /// The bar within it, from zero, and its length.
    pub bar: u32,
    pub bars: u32,
}

#[derive(Debug, Clone, PartialEq)]
pub struct TrackView {
    /// Never empty: an unnamed track is called after its voice.
    pub name: String,
    pub region: Region,
    /// The playhead's column on the board.
    pub column: u32,
    /// The creature that it follows, and the frame around that.
    pub ride: Option<(Creature, Frame)>,
    /// The number of this step, by which its rhythm counts.
    pub step: u64,
    /// Ticks in a step, and how many of this one have passed.
    pub step_ticks: u64,
    pub step_elapsed: u64,
    /// False when muted, or when another track is soloed.
    pub audible: bool,
    /// True while the arc leaves it out.
    pub resting: bool,
    /// The cells of the sweep that `hold` repeats.
    pub held: Vec<(u32, u32)>,
    /// What each row of the region plays now, from the bottom.
    pub rows: Vec<Row>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Row {
    Silent,
    /// `in_chord` is true for the root alone in a piece without chords.
    Pitched {
        pitch: Pitch,
        in_chord: bool,
    },
    Drum(&'static str),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Heard {
    pub note: Note,
    pub start: Tick,
    /// `None` while it sounds.
    pub end: Option<Tick>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mark {
    pub tick: Tick,
    pub kind: MarkKind,
    /// Columns and rows; empty when the whole board changed.
    pub cells: Vec<(u32, u32)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MarkKind {
    /// The gardener added cells.
    Planted,
    /// The gardener removed cells.
    Pruned,
    /// The world went back to an earlier phrase.
    Rewound,
    /// The world went on from where its newest phrase had ended.
    Resumed,
}
