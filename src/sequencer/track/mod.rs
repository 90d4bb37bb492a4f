//! One step of one track: whether it sounds, which cells it takes, and how it plays them.

mod attack;
mod bass;
mod cadence;
mod expression;
mod gate;
mod hearing;
mod line;
mod melody;
mod memory;
mod pick;
mod ride;
mod traits;
mod voicing;

pub use expression::note_from;
pub use line::Counterpoint;
pub use memory::Memory;
pub use ride::Ride;
pub use traits::traits_of;

use super::plan::Plan;
use crate::life::Board;
use crate::music::{Dice, Harmony, Meter, Pitch, Place};
use crate::piece::{Follows, Pick, Piece, Region, Style, Track};

/// Notes that an arpeggio lets ring together, unless its track says otherwise.
const ARPEGGIO_NOTES: usize = 4;
/// Notes in a voicing, unless its track says otherwise.
const VOICING_NOTES: usize = 3;

/// Where a step falls in its phrase.
#[derive(Debug, Clone, Copy)]
pub struct PhrasePlace {
    /// The bar of material at which the phrase began, which tells one theme from another.
    pub first_bar: u64,
    /// Ticks since then.
    pub offset: u64,
    pub bars: u64,
    pub bar_ticks: u64,
    /// Whether it ends open, on a half cadence.
    pub asks: bool,
    /// Whether the phrase before it, and the one after it, belong to another section.
    pub starts_section: bool,
    pub ends_section: bool,
}

impl PhrasePlace {
    pub fn ticks_left(self) -> u64 {
        (self.bars * self.bar_ticks).saturating_sub(self.offset)
    }

    /// Ticks since the bar line.
    fn bar_offset(self) -> u64 {
        self.offset % self.bar_ticks
    }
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
    /// The creature whose columns the playhead scans, in place of the region's.
    pub ride: Option<Ride>,
    /// The playhead's column, counted from the left of the one or the other.
    pub along: u32,
    pub meter: Meter,
    pub time: Place,
    /// The length of the step.
    pub ticks: u64,
    /// Steps of material before this one.
    pub number: u64,
    /// From 0 between the eighths to 4 on the bar line.
    pub stress: u8,
    pub phrase: PhrasePlace,
    /// With a style, the board's energy; without, the height of the arc if the piece has one.
    pub energy: Option<f64>,
    /// Whether the board's energy leaps in this bar.
    pub erupts: bool,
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

    fn style(&self) -> Style {
        self.track.play.style
    }

    /// Whether a pitch would clash with no other track's note.
    fn is_free(&self, pitch: Pitch, plan: &Plan) -> bool {
        !self.avoids_clashes() || !plan.clashes(pitch, self.time, Some(self.index))
    }

    fn avoids_clashes(&self) -> bool {
        self.piece.music.avoid_clashes && self.track.voice().is_pitched()
    }

    /// How far `density` is below its middle, and how far above, each from 0 to 1.
    fn thinning_and_filling(&self) -> (f64, f64) {
        let lean = 2.0 * f64::from(self.piece.macros.density) - 1.0;
        let lean = lean * f64::from(self.track.play.density_depth);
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
        (None, _) if track.play.style == Style::Chords => VOICING_NOTES,
        (None, Pick::All) => usize::MAX,
        (None, Pick::Arpeggio) => ARPEGGIO_NOTES,
        (None, _) => 1,
    }
}

/// Whether a track plays a tune, which the chords of `chords = "life"` are chosen to suit.
pub fn is_tune(track: &Track) -> bool {
    matches!(track.play.style, Style::Song | Style::Waltz | Style::MusicBox) && !track.is_drums()
}

/// Adds the notes of one step to the plan.
pub fn play(step: &Step, memory: &mut Memory, plan: &mut Plan) {
    let struck = cadence::close(step, memory, plan).unwrap_or_else(|| {
        let (hit, heard) = gate::opens(step).map(|hit| (hit, hearing::candidates(step, plan)))?;
        let has_cells = !heard.is_empty();
        let struck = attack::admitted(step, hit, memory, heard)
            .map(|it| pick::choose(step, memory, plan, it));
        let struck = struck.filter(|chosen| !chosen.is_empty());
        if struck.is_none() && has_cells && is_tune(step.track) {
            line::hold(step, memory, plan);
        }
        Some((hit, struck?))
    });
    if let Some((hit, mut chosen)) = struck {
        chosen.first().inspect(|first| memory.remember(first.pitch));
        chosen.sort_by(|lower, higher| lower.pitch.0.total_cmp(&higher.pitch.0));
        match (step.style(), chosen.last()) {
            (Style::Chords, Some(top)) => voicing::remember(step, &chosen, top, memory, plan),
            (_, Some(note)) if is_tune(step.track) => line::remember(step, note.pitch, memory),
            _ => {}
        }
        expression::perform(step, hit, &chosen, plan);
    }
    if step.track.has_style() {
        memory.counterpoint.note(step, memory.last);
    }
}
