//! The slow rise and fall in which tracks enter and rest.

use serde::{Deserialize, Serialize};

use super::PlayState;
use crate::piece::Piece;

/// How far through an arc its peak comes: near the golden section, as in much written music.
const PEAK_AT: f64 = 0.62;
/// Within this of an arc's peak every track plays, so that none misses a whole arc.
const NEAR_THE_PEAK: f64 = 0.05;
/// The chance that a track sits out a phrase pair that it could have played.
const SITS_OUT: f64 = 0.14;

/// Where the arc stands for one phrase.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Level {
    /// From 0 to 1; `None` in a piece without an arc.
    pub energy: Option<f64>,
    /// A bit for each track that rests.
    resting: u16,
}

impl Level {
    pub fn set_rest(&mut self, track: usize, rests: bool) {
        self.resting = self.resting & !(1 << track) | u16::from(rests) << track;
    }

    pub fn rests(self, track: usize) -> bool {
        self.resting >> track & 1 == 1
    }
}

/// How the arcs lie over the bars.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct Course {
    /// The `arc` that it was worked out for.
    written: u32,
    /// Bars in one arc.
    length: f64,
    /// The bar, as it is shown, at which the first arc began.
    first_bar: f64,
}

impl Course {
    /// A whole number of arcs over so many bars.
    fn filling(written: u32, first_bar: f64, bars: f64) -> Self {
        Self { written, length: bars / (bars / f64::from(written)).round().max(1.0), first_bar }
    }
}

impl PlayState {
    /// Lays the arcs over these bars, whatever the length of the run.
    pub fn fit_arcs(&mut self, piece: &Piece, first_bar: u64, bars: u64) {
        self.course = piece.form.arc.map(|it| Course::filling(it, first_bar as f64, bars as f64));
    }

    /// A saved piece keeps to its course, however long it is now asked to play.
    pub(super) fn arc_course(&self, piece: &Piece) -> Option<Course> {
        let written = piece.form.arc?;
        let mut course = Course { written, length: written.into(), first_bar: 0.0 };
        if let Some(end) = self.written_end(piece) {
            let bars_left = (end - self.bar_line()) as f64 / self.meter.bar() as f64;
            let bars = (self.bars_played as f64 + bars_left).max(1.0);
            let first_bar = self.position.bar as f64 - self.bars_played as f64;
            course = Course::filling(written, first_bar, bars);
        }
        Some(
            self.course
                .filter(|saved| saved.written == written && saved.length >= 1.0)
                .unwrap_or(course),
        )
    }

    /// The arc that a phrase from `bar` is in, its height there, and that of its peak.
    pub(super) fn arc_at(&self, piece: &Piece, bar: u64) -> Option<(u64, f64, f64)> {
        let Course { length, first_bar, .. } = self.arc_course(piece)?;
        let bar = (bar as f64 - first_bar).clamp(0.0, u32::MAX.into());
        let arcs = (bar + f64::from(piece.form.phrase) / 2.0) / length;
        let (arc, phase) = (arcs as u64, arcs.fract());
        let dice = Self::dice(piece, "arc");

        // Neighbouring arcs share the valley between them. The first rises all the way.
        let valley = |arc: u64| if arc == 0 { 0.3 } else { 0.05 + 0.3 * dice.with(arc).unit() };
        let peak = if arc == 0 { 1.0 } else { 0.75 + 0.25 * dice.with(arc).about("peak").unit() };
        let (floor, height) = match phase < PEAK_AT {
            true => (valley(arc), phase / PEAK_AT),
            false => (valley(arc + 1), (1.0 - phase) / (1.0 - PEAK_AT)),
        };
        Some((arc, floor + (peak - floor) * height * (2.0 - height), peak))
    }

    pub(super) fn arc_level(&self, piece: &Piece) -> Level {
        let Some((arc, energy, peak)) = self.arc_at(piece, self.position.bar) else {
            return Level::default();
        };
        let mut level = Level { energy: Some(energy), resting: 0 };
        for (index, track) in piece.tracks.iter().enumerate().filter(|(_, it)| it.play.enters > 0.0)
        {
            // Later arcs bring the tracks in in other orders and combinations.
            let dice = self.track_dice(piece, index).about("arc");
            let shift = if arc == 0 { 0.0 } else { 0.15 * dice.with(arc).either_way() };
            let pair = self.phrase(piece).0 / 2;
            let sits_out = arc > 0 && dice.about("rest").with(pair).chance(SITS_OUT);
            let is_too_low =
                energy < (f64::from(track.play.enters) + shift).min(peak - NEAR_THE_PEAK);
            level.set_rest(index, sits_out || is_too_low);
        }
        level
    }
}
