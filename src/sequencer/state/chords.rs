//! `chords = "life"`: the board chooses each chord, as one would harmonise a tune.
//!
//! Rows climb the scale from the bottom of the board. A chord scores for the cells in its rows and
//! for suiting the tune that the cells are about to play, and pays for an awkward succession.

use serde::{Deserialize, Serialize};

use super::PlayState;
use super::keys::in_related_key;
use crate::music::{Chord, Harmony, Pitch, Tones};
use crate::piece::Piece;
use crate::sequencer::plan::Plan;
use crate::sequencer::track::is_tune;

/// The cost of going from the chord on one degree (row) to another (column). Falls of a fifth or a
/// third and rises of a step are cheap.
const SUCCESSION: [[f64; 7]; 7] = [
    [0.9, 0.15, 0.25, 0.0, 0.1, 0.05, 0.1],
    [0.35, 1.2, 0.35, 0.3, 0.0, 0.35, 0.2],
    [0.5, 0.35, 1.2, 0.0, 0.45, 0.0, 0.2],
    [0.1, 0.1, 0.35, 1.2, 0.0, 0.3, 0.1],
    [0.0, 0.55, 0.3, 0.3, 1.2, 0.05, 0.4],
    [0.45, 0.05, 0.15, 0.0, 0.15, 1.2, 0.1],
    [0.05, 0.7, 0.05, 0.15, 0.3, 0.2, 1.2],
];
/// The weights of the rows' cells and of the tune, and the cost of the chord before last.
const CELLS: f64 = 1.6;
const TUNE: f64 = 1.0;
const GOING_BACK: f64 = 0.2;
/// Steps of the tune that are tried ahead at most.
const MOST_STEPS: u64 = 32;

/// The board's present choice. Degrees count from 0.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Chosen {
    /// The degree of the home key on which the present key stands.
    pub key: u8,
    /// The letter of the phrase that it was chosen for; `None` before the first.
    pub letter: Option<char>,
    degree: u8,
    degree_before: u8,
    has_seventh: bool,
    /// Whether the third is in the bass.
    is_inverted: bool,
    /// Whether it is the dominant of a cadence, which in a minor key has a major third.
    leads_home: bool,
}

impl Chosen {
    pub fn is_away(&self) -> bool {
        self.key != 0
    }

    /// The same chords, counted from the key on another degree of the home key.
    pub fn in_other_key(self, key: u8) -> Self {
        let renumbered = |degree: u8| (degree % 7 + self.key % 7 + 7 - key) % 7;
        let (degree, degree_before) = (renumbered(self.degree), renumbered(self.degree_before));
        Self { key, degree, degree_before, ..self }
    }

    fn chord(&self, key: &Harmony) -> Chord {
        let degree = usize::from(self.degree % 7);
        let chord =
            match (self.leads_home && degree == 4 && key.is_natural_minor(), self.has_seventh) {
                (true, has_seventh) => Chord::dominant(has_seventh),
                (false, true) => Chord::seventh(degree),
                (false, false) => Chord::triad(degree),
            };
        chord.inverted(self.is_inverted.into())
    }
}

impl PlayState {
    /// The board's chord in its key; or, as the piece is about to end, the one that leads home.
    pub(super) fn chosen_harmony(&self, piece: &Piece, is_ending: bool) -> Harmony {
        let mut chosen = self.material.harmony;
        if is_ending {
            let home = in_related_key(piece, 0, &Chord::TONIC);
            let degree = [4, 6, 3].into_iter().find(|it| home.is_stable((*it).into())).unwrap_or(0);
            chosen = Chosen { degree, leads_home: true, ..Chosen::default() };
        }
        let key = in_related_key(piece, chosen.key, &Chord::TONIC);
        in_related_key(piece, chosen.key, &chosen.chord(&key))
    }

    /// For each note of the scale, how far the share of the live cells in its rows is above an
    /// even one.
    pub(super) fn census(&self, key: &Harmony) -> Vec<(Pitch, f64)> {
        let (board, count) = (self.board(), key.scale_count());
        let cells = board.viewport().live_cells();
        let mut shares = vec![if cells.is_empty() { 0.0 } else { -1.0 / count as f64 }; count];
        for (_, y) in &cells {
            shares[(board.size().height - 1 - y) as usize % count] += 1.0 / cells.len() as f64;
        }
        shares.into_iter().enumerate().map(|(steps, share)| (key.note_of(steps), share)).collect()
    }

    /// The notes that the first tune would play from now until `ticks` later under no chord, each
    /// with the weight of its length and beat. The first is there only if it starts now.
    fn rehearse(&self, piece: &Piece, ticks: u64) -> (Option<Pitch>, Vec<(Pitch, f64)>) {
        let index = (0..piece.tracks.len())
            .find(|it| is_tune(&piece.tracks[*it]) && !self.level.rests(*it));
        let Some(index) = index else { return (None, Vec::new()) };
        let mut copy = Self { plan: Plan::default(), ..self.clone() };
        copy.tune_to(piece, self.in_key(piece, &Chord::TONIC), false);
        let (end, generation) = (self.time + ticks, piece.generation_ticks(self.meter));
        for _ in 0..MOST_STEPS {
            copy.play_track(piece, index);
            copy.pass(1);
            let (until, before) =
                (copy.next_step(piece, &piece.tracks[index]).until, copy.material_tick().0 - 1);
            if copy.time + until >= end {
                break;
            }
            copy.pass(until);
            let generations = copy.material_tick().count(generation) - before / generation;
            // From afar, the next steps may not have been computed yet.
            (0..generations.min(MOST_STEPS))
                .filter(|_| !self.is_still(piece) && !self.board().is_afar())
                .for_each(|_| _ = copy.step_world(piece, None));
        }
        let starts: Vec<_> = copy.plan.starts().collect();
        let ends = starts.iter().skip(1).map(|(start, _)| *start).chain([end]);
        let weighed = starts.iter().zip(ends).map(|((start, pitch), end)| {
            // Swing and a loose hand start a note a little after its step.
            let offset = self.position.offset + (*start - self.time);
            let stress = self
                .meter
                .stress(offset - offset % piece.tracks[index].play.rate.ticks(self.meter));
            (*pitch, (end - *start) as f64 * (1.0 + 0.4 * f64::from(stress)))
        });
        let step = piece.tracks[index].play.rate.ticks(self.meter);
        (
            starts.first().filter(|(start, _)| *start - self.time < step).map(|it| it.1),
            weighed.collect(),
        )
    }

    pub(super) fn choose_chord(&mut self, piece: &Piece) {
        let (phrase, before) = (self.place_in_phrase(piece), self.material.harmony);
        let (key, left) = (self.in_key(piece, &Chord::TONIC), phrase.ticks_left());
        let ticks = piece.music.chord_length.ticks(self.meter);
        let has_cadence = phrase.bars * phrase.bar_ticks > ticks.max(phrase.bar_ticks);
        let closing = ticks.max(phrase.bar_ticks);
        let (is_last, is_next_to_last) =
            (has_cadence && left <= closing, left <= closing + ticks && phrase.offset > 0);
        let (first_note, tune) = match is_last {
            true => (None, Vec::new()),
            false => self.rehearse(piece, ticks.min(phrase.bar_ticks - self.position.offset)),
        };
        let census = self.census(&key);
        let letter = self.form.current.unwrap_or(piece.form.form.at(self.phrase(piece).0).0);
        let opens_section = phrase.offset == 0 && before.letter != Some(letter);
        let leads_home = if phrase.asks { is_last } else { is_next_to_last && !is_last };

        // What its place in the phrase makes of each degree.
        let place = |degree: u8| match (degree, phrase.asks) {
            (0, _) if before.letter.is_none() => 9.0,
            _ if before.letter.is_none() => 0.0,
            (4, true) | (0, false) if is_last => 9.0,
            (6 | 3, true) if is_last => {
                if key.is_stable(4) {
                    0.0
                } else {
                    8.0
                }
            }
            _ if is_last => 0.0,
            (4, false) if is_next_to_last => 1.6,
            (3 | 6, false) if is_next_to_last => 1.2,
            (1, false) if is_next_to_last => 0.7,
            (4, true) if is_next_to_last => -1.0,
            (0, _) if is_next_to_last && !phrase.asks => -1.0,
            (0, _) if opens_section => {
                if before.degree == 0 {
                    0.8
                } else {
                    0.45
                }
            }
            (0, _) if phrase.offset == 0 => 0.25,
            _ => 0.0,
        };
        let total: f64 = tune.iter().map(|(_, weight)| weight).sum();
        let score = |chosen: &Chosen| {
            let harmony = self.in_key(piece, &chosen.chord(&key));
            let fit = |pitch: Pitch| match harmony.has(Tones::Chord, pitch) {
                true => 1.0,
                false if harmony.is_harsh(pitch) || !harmony.has(Tones::Scale, pitch) => -1.0,
                false => 0.0,
            };
            let in_chord = census.iter().filter(|(pitch, _)| harmony.has(Tones::Chord, *pitch));
            let cells: f64 = in_chord.map(|(_, share)| share).sum();
            let suits: f64 =
                tune.iter().map(|(pitch, weight)| fit(*pitch) * weight / total.max(1.0)).sum();
            let stays = chosen.degree == before.degree % 7 && self.material.energy.level == 0.0;
            let succession = SUCCESSION[usize::from(before.degree % 7)][usize::from(chosen.degree)];
            CELLS * cells + TUNE * suits + place(chosen.degree)
                - if stays { 0.0 } else { succession }
                - if chosen.degree == before.degree_before && !stays { GOING_BACK } else { 0.0 }
                - if chosen.has_seventh {
                    0.28 + 0.1 * f64::from(u8::from(before.has_seventh))
                } else {
                    0.0
                }
        };
        let degrees = (0..7).filter(|degree| *degree == 0 || key.is_stable((*degree).into()));
        let choices = degrees.flat_map(|degree| {
            [false, true].map(|has_seventh| Chosen {
                letter: Some(letter),
                degree,
                degree_before: before.degree,
                has_seventh: has_seventh
                    && !is_last
                    && before.letter.is_some()
                    && key.scale_count() == 7,
                is_inverted: false,
                leads_home,
                ..before
            })
        });
        let scored = choices.map(|chosen| (score(&chosen), chosen));
        let Some((_, chosen)) = scored.max_by(|first, second| first.0.total_cmp(&second.0)) else {
            return;
        };
        let is_firm = is_last || before.letter.is_none() || opens_section && chosen.degree == 0;
        self.material.harmony = self.with_best_bass(piece, chosen, first_note, is_firm, &census);
    }

    /// Puts the third in the bass where that steps, has more cells, or avoids parallels with the
    /// tune. A chord that `is_firm` stands on its root but for the last.
    fn with_best_bass(
        &self,
        piece: &Piece,
        chosen: Chosen,
        tune: Option<Pitch>,
        is_firm: bool,
        census: &[(Pitch, f64)],
    ) -> Chosen {
        let (key, before) = (self.in_key(piece, &Chord::TONIC), self.tuning.harmony.bass());
        let index = piece.tracks.iter().position(is_tune).unwrap_or_default();
        let cost = |chosen: &Chosen| {
            let bass = self.in_key(piece, &chosen.chord(&key)).bass();
            let leap = (key.moved_near(bass, before.0).0 - before.0).abs();
            let cells: f64 =
                census.iter().filter(|it| key.is_same_note(it.0, bass)).map(|it| it.1).sum();
            let is_parallel = tune
                .is_some_and(|it| self.material.memories[index].counterpoint.is_parallel(it, bass));
            let doubles_third =
                chosen.is_inverted && tune.is_some_and(|it| key.is_same_note(it, bass));
            let follows_inversion = chosen.is_inverted && self.material.harmony.is_inverted;
            let costs = [
                (leap < 0.5, 0.2),
                (leap > 2.5, 0.45),
                (chosen.is_inverted, if is_firm { 2.0 } else { 0.0 }),
                (chosen.is_inverted && chosen.leads_home, 0.3),
                (follows_inversion, 0.1),
                (doubles_third, 0.4),
                (is_parallel, 3.0),
            ];
            costs.into_iter().filter(|(applies, _)| *applies).map(|(_, cost)| cost).sum::<f64>()
                - 0.6 * cells
        };
        let inverted = Chosen { is_inverted: true, ..chosen };
        if cost(&inverted) < cost(&chosen) { inverted } else { chosen }
    }
}
