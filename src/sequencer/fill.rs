//! `fill`: a run of quick notes on one track, in place of its own, that swells to the bar line.
//!
//! It lies over the piece and changes nothing in it, so it plays over a kept loop or a held track.

use super::plan::Cue;
use super::track::{note_from, traits_of};
use super::{Sequencer, is_audible};
use crate::music::{BEAT, Pitch, Tick, Tones};
use crate::piece::{Piece, Style, Track};
use crate::protocol::{Note, NoteId};

/// A fill sounds one note at a time, under an id that no plan reaches.
const ID: NoteId = NoteId(u64::MAX);
const SIXTEENTH: u64 = BEAT / 4;
/// The tempo up to which the last beat of the bar is a roll of thirty-seconds.
const FASTEST_ROLL: f64 = 150.0;
/// The track's velocity is multiplied by these, at the start and the end of the bar.
const SWELL: (f32, f32) = (0.8, 1.25);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Until {
    Released,
    Beat,
    BarLine,
    /// It is over, and only its last note is left.
    LastNoteEnds,
}

#[derive(Debug, Clone, Copy)]
pub struct Fill {
    began: Tick,
    until: Until,
    last: Option<Pitch>,
}

impl Fill {
    pub fn is_running(self) -> bool {
        self.until != Until::LastNoteEnds
    }
}

/// A track that is heard if there is one: that of the style `fill`, the last with drums, or the first.
fn filling_track(piece: &Piece) -> usize {
    let fitness = |index: &usize| {
        let (track, is_heard) = (&piece.tracks[*index], is_audible(piece, *index as u8));
        let order = if track.is_drums() { *index } else { usize::MAX - index };
        (is_heard, track.is_drums(), track.play.style == Style::Fill, order)
    };
    (0..piece.tracks.len()).max_by_key(fitness).unwrap_or(0)
}

/// The last drum of a track that keeps it for the bar line.
fn cymbal(track: &Track) -> Option<Pitch> {
    let keeps_one = track.is_drums() && track.play.style == Style::Fill;
    track.kit().last().filter(|_| keeps_one)
}

impl Sequencer {
    /// A button let go within a beat was a tap, and fills to the end of the bar.
    pub(super) fn ask_for_fill(&mut self, is_down: Option<bool>) {
        let begin = |until| Some(Fill { began: self.now, until, last: None });
        self.fill = match (is_down, self.fill) {
            (Some(true), _) => begin(Until::Released),
            (None, _) => begin(Until::BarLine),
            (Some(false), Some(fill)) if fill.until == Until::Released => {
                let until = if self.now - fill.began < BEAT { Until::BarLine } else { Until::Beat };
                Some(Fill { until, ..fill })
            }
            (Some(false), fill) => fill,
        };
    }

    pub(super) fn drop_fill(&mut self) {
        self.fill = None;
        self.follow(Cue::End(ID));
    }

    /// Plays this tick of the fill, and gives the track whose own notes make way for it.
    pub(super) fn play_fill(&mut self) -> Option<u8> {
        let mut fill = self.fill?;
        let (offset, meter) = (self.playback.state.position().offset, self.playback.state.meter());
        let index = filling_track(self.piece());
        let rolls = meter.bar() - offset <= BEAT && self.bpm() <= FASTEST_ROLL;
        if offset.is_multiple_of(if rolls { SIXTEENTH / 2 } else { SIXTEENTH }) {
            if !fill.is_running() {
                self.drop_fill();
                return None;
            }
            let is_over = match fill.until {
                Until::Beat => offset.is_multiple_of(meter.pulse()),
                Until::BarLine => offset == 0 && self.now - fill.began >= BEAT / 2,
                _ => false,
            };
            let note = self.fill_note(index, fill.last);
            fill.last = Some(note.pitch);
            let crash = cymbal(&self.piece().tracks[index]).filter(|_| offset == 0);
            let note = match is_over {
                true => crash.map(|pitch| Note { pitch, velocity: 110, ..note }),
                false => Some(note),
            };
            fill.until = if is_over { Until::LastNoteEnds } else { fill.until };
            self.fill = Some(fill);
            self.follow(Cue::End(ID));
            let start =
                note.and_then(|note| self.ledger.follow(self.stepped(Cue::Start(note)), true));
            start.into_iter().for_each(|kind| self.sound(kind));
        }
        fill.is_running().then_some(index as u8)
    }

    /// From the live cell nearest to a point that falls down the playhead's column in each half bar.
    /// On an empty board that point itself is played.
    fn fill_note(&self, index: usize, last: Option<Pitch>) -> Note {
        let (state, track) = (&self.playback.state, &self.playback.played.tracks[index]);
        let (region, tuning) = (track.region(state.board().size()), state.tuning());
        let board = state.board_of(&self.playback.played, index);
        let (offset, bar) = (state.position().offset, state.meter().bar());
        let column = state.playhead(&self.playback.played, index).column;
        let aim = region.top + (u64::from(region.height) * (2 * offset % bar) / bar) as u32;

        let pitch = |y: u32| tuning.rows[index].get(region.row_of(y) as usize).copied().flatten();
        let rows = (region.top..region.top + region.height).filter_map(|y| Some((y, pitch(y)?)));
        let choices = rows.map(|(y, pitch)| {
            let live = (region.left..region.left + region.width).filter(|x| board.is_alive(*x, y));
            let x = live.min_by_key(|x| x.abs_diff(column));
            let is_repeat = !track.is_drums() && Some(pitch) == last;
            let is_harsh = !track.is_drums() && !tuning.harmony.has(Tones::Chord, pitch);
            let faults = (Some(pitch) == cymbal(track), is_repeat, x.is_none());
            ((faults, y.abs_diff(aim) + 2 * u32::from(is_harsh)), (x.unwrap_or(column), y), pitch)
        });
        let (_, cell, pitch) = choices.min_by_key(|choice| choice.0).unwrap_or((
            Default::default(),
            (column, aim),
            Pitch(tuning.harmony.tonic().0.clamp(0.0, 127.0)),
        ));
        let swell = SWELL.0 + (SWELL.1 - SWELL.0) * offset as f32 / bar as f32;
        let velocity = (track.play.velocity * swell).clamp(1.0, 127.0) as u8;
        let step = state.material_tick().0 / track.play.rate.ticks(state.meter()).max(1);
        let traits = traits_of(track, region, cell, board.cell(cell.0, cell.1), step);
        Note { id: ID, traits, ..note_from(index as u8, track, region, cell, pitch, velocity) }
    }
}
