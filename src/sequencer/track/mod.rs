//! One step of one track: whether it sounds, which cells it takes, and how it plays them.

mod expression;
mod gate;
mod hearing;
mod melody;
mod memory;
mod pick;

pub use expression::note_from;
pub use memory::Memory;

use super::plan::Plan;
use crate::life::Board;
use crate::music::{Dice, Harmony, Pitch, Place};
use crate::piece::{Follows, Pick, Piece, Region, Track};

/// Notes that an arpeggio lets ring together, unless its track says otherwise.
const ARPEGGIO_NOTES: usize = 4;

/// Where a step falls in its phrase.
#[derive(Debug, Clone, Copy)]
pub struct PhrasePlace {
    /// The bar of material at which the phrase began, which tells one theme from another.
    pub first_bar: u64,
    /// Ticks since then.
    pub offset: u64,
    pub bars: u64,
    pub bar_ticks: u64,
}

/// All that a track can know at one step.
pub struct Step<'a> {
    pub piece: &'a Piece,
    pub track: &'a Track,
    pub index: u8,
    pub board: &'a Board,
    pub harmony: &'a Harmony,
    pub has_chords: bool,
    /// The pitch of each row from the bottom of the region.
    pub rows: &'a [Option<Pitch>],
    pub region: Region,
    /// The playhead's column on the board.
    pub column: u32,
    pub time: Place,
    /// The length of the step.
    pub ticks: u64,
    /// Steps of material before this one.
    pub number: u64,
    /// From 0 between the eighths to 4 on the bar line.
    pub stress: u8,
    pub phrase: PhrasePlace,
    /// The height of the arc, if the piece has one.
    pub energy: Option<f64>,
    /// The track's dice, before they branch for this step.
    pub dice: Dice,
}

impl Step<'_> {
    fn roll(&self, purpose: &str) -> Dice {
        self.dice.with(self.number).about(purpose)
    }

    /// Whether the track is a lead: one line that seeks its next note near its last.
    fn is_melody(&self) -> bool {
        let play = &self.track.play;
        let has_line = matches!(play.follows, Follows::Scale | Follows::Chord);
        play.pick == Pick::Nearest
            && has_line
            && note_cap(self.track) == 1
            && !self.track.is_drums()
    }

    fn avoids_clashes(&self) -> bool {
        self.piece.music.avoid_clashes && !self.track.is_drums()
    }

    /// How far `density` is below its middle, and how far above, each from 0 to 1.
    fn thinning_and_filling(&self) -> (f64, f64) {
        let lean = 2.0 * f64::from(self.piece.macros.density) - 1.0;
        ((-lean).max(0.0), lean.max(0.0))
    }

    /// The most notes that the track may sound together at this density.
    fn cap(&self) -> usize {
        let (written, (thinning, filling)) = (note_cap(self.track), self.thinning_and_filling());
        if thinning > 0.0 {
            (written.min(self.rows.len()) as f64 * (1.0 - 0.9 * thinning)).ceil() as usize
        } else if written > 1 && self.track.play.notes.is_none() && filling > 0.5 {
            written.saturating_add(1)
        } else {
            written
        }
    }
}

/// The most notes that a track sounds together, as written.
pub fn note_cap(track: &Track) -> usize {
    match (track.play.notes, track.play.pick) {
        (Some(notes), _) => notes.into(),
        (None, Pick::All) => usize::MAX,
        (None, Pick::Arpeggio) => ARPEGGIO_NOTES,
        (None, _) => 1,
    }
}

/// Adds the notes of one step to the plan.
pub fn play(step: &Step, memory: &mut Memory, plan: &mut Plan) {
    let Some(hit) = gate::opens(step) else { return };
    let heard = hearing::candidates(step, plan);
    let mut chosen = pick::choose(step, memory, plan, heard);
    if let Some(first) = chosen.first() {
        memory.remember(first.pitch);
    }
    chosen.sort_by(|lower, higher| lower.pitch.0.total_cmp(&higher.pitch.0));
    expression::perform(step, hit, &chosen, plan);
}
