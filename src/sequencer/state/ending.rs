//! Where a piece ends, and the cadence that brings it there.

use super::{News, PlayState};
use crate::music::{Length, Pitch, Place, Progression, Tones};
use crate::piece::Piece;
use crate::sequencer::gardener::Change;
use crate::sequencer::track::{note_cap, note_from};

/// Notes in one track's share of the last chord.
const FULLEST_CHORD: usize = 3;
/// The last chord is a little softer than the track's usual note.
const LAST_VELOCITY: f32 = 0.85;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Body,
    /// The bar whose chord leads home.
    Approach,
    /// The tonic chord, held from a time to the end.
    Last {
        from: Place,
    },
}

impl PlayState {
    /// The end that the piece's `length` gives, at the present tempo and time signature.
    pub fn written_end(&self, piece: &Piece) -> Option<Place> {
        Some(match self.length(piece)? {
            Length::Bars(bars) => {
                self.bar_line() + bars.saturating_sub(self.bars_played) * self.meter.bar()
            }
            Length::Seconds(seconds) => Place(self.tempo.tick_at(seconds).0),
        })
    }

    /// The piece's length, counted from where it opened.
    fn length(&self, piece: &Piece) -> Option<Length> {
        let written = piece.form.length?;
        Some(
            self.shortened.filter(|(whole, _)| *whole == written).map_or(written, |(_, left)| left),
        )
    }

    /// What is left of the piece's length at the start of this bar, in bars or seconds as that is.
    pub(super) fn length_left(&self, piece: &Piece) -> Option<f64> {
        Some(match self.length(piece)? {
            Length::Bars(bars) => bars.saturating_sub(self.bars_played) as f64,
            Length::Seconds(seconds) => seconds - self.seconds_to_bar_line(),
        })
    }

    /// The time at which the piece is over, if it has one.
    pub fn end(&self, piece: &Piece) -> Option<Place> {
        self.written_end(piece).into_iter().chain(self.closing_at).min()
    }

    /// Ends the piece two bars after the next bar line.
    pub fn close(&mut self) {
        let bar = self.meter.bar();
        let bar_line = self.time + (bar - self.position.offset) % bar;
        self.closing_at.get_or_insert(bar_line + 2 * bar);
    }

    /// On a bar line: ends the piece so many bars from now.
    pub fn close_after(&mut self, bars: u64) {
        self.closing_at = Some(self.time + bars * self.meter.bar());
    }

    /// Whether an end has been asked for.
    pub fn is_closing(&self) -> bool {
        self.closing_at.is_some()
    }

    /// Forgets an end that was asked for.
    pub fn cancel_closing(&mut self) {
        self.closing_at = None;
    }

    /// The stage of the bar that starts now.
    pub(super) fn stage_of_bar(&self, piece: &Piece) -> Stage {
        if let Some(start) = piece.loop_start {
            let is_last = self.end(piece).is_some_and(|end| end - self.time <= self.meter.bar());
            let turns = is_last && self.bars_played > start && !self.comes_round(piece, start);
            return if turns { Stage::Approach } else { Stage::Body };
        }
        let has_begun = self.time > Place(0) || !self.settled;
        let has_cadence = self.closing_at.is_some() || piece.form.arc.is_some() && has_begun;
        let end = self.end(piece).filter(|_| has_cadence);
        match (end.map(|end| (end - self.time) / self.meter.bar()), self.stage) {
            (Some(0 | 1), last @ Stage::Last { .. }) => last,
            (Some(0 | 1), _) => Stage::Last { from: self.time },
            (Some(2), _) => Stage::Approach,
            _ => Stage::Body,
        }
    }

    /// Whether the chords of this bar already suit the last of a loop that began after `start` bars.
    /// One that began later than the piece may not have begun at home, so less is changed in it.
    fn comes_round(&self, piece: &Piece, start: u64) -> bool {
        let bar = self.meter.bar();
        match &piece.music.chords {
            Some(Progression::Life) if self.material.harmony.is_away() => start > 0,
            Some(Progression::Life) => self.place_in_phrase(piece).ticks_left() <= bar,
            Some(chords) if start == 0 => {
                let next = self.material_tick().0 + bar;
                let next = chords.index_at(next, self.meter, piece.music.chord_length);
                next.is_multiple_of(chords.last_index() + 1)
            }
            _ => true,
        }
    }

    /// Each track that is playing takes the tonic nearest to its last note, and one that plays
    /// chords fills the chord in. Their cells are planted under the playheads.
    pub(super) fn play_last_chord(&mut self, piece: &Piece, news: &mut News) {
        self.plan.end_all(self.time);
        let end = self.end(piece).unwrap_or_default().max(self.time + 1);
        let tuning = self.tuning.clone();
        let mut planted = Vec::new();
        for (index, track) in piece.tracks.iter().enumerate() {
            if track.is_drums() || self.is_resting(index) {
                continue;
            }
            let region = track.region(self.board().size());
            let x = self.playhead(piece, index).column;
            let last = self.material.memories[index].last;
            let rows =
                (0..).zip(&tuning.rows[index]).filter_map(|(row, pitch)| Some((row, (*pitch)?)));
            let mut rows: Vec<(u32, Pitch)> =
                rows.filter(|(_, pitch)| tuning.harmony.has(Tones::Chord, *pitch)).collect();
            let remoteness = |pitch: Pitch| {
                let is_tonic = tuning.harmony.has(Tones::Root, pitch);
                last.map_or(pitch.0, |last| (pitch.0 - last.0).abs())
                    + if is_tonic { 0.0 } else { 128.0 }
            };
            rows.sort_by(|first, second| remoteness(first.1).total_cmp(&remoteness(second.1)));

            let mut chosen: Vec<Pitch> = Vec::new();
            for (row, pitch) in rows {
                let is_doubled =
                    chosen.iter().any(|other| tuning.harmony.is_same_note(*other, pitch));
                let is_full = chosen.len() >= note_cap(track).min(FULLEST_CHORD);
                if is_full || is_doubled || self.plan.clashes(pitch, self.time, None) {
                    continue;
                }
                chosen.push(pitch);
                let y = region.y_of(row);
                planted.push(Change { x, y, alive: true });
                let velocity = (track.play.velocity * LAST_VELOCITY).max(1.0) as u8;
                let note = note_from(index as u8, track, region, (x, y), pitch, velocity);
                self.plan.add(note, self.time, end);
            }
        }
        self.apply(&planted, news);
        self.held_until = end;
    }
}
