//! Shapes a lead's choice among the cells into a line that could be sung.
//!
//! Each candidate gets a cost from the habits of tonal melody: move by step, seldom repeat, turn
//! back after a leap, rise and fall once in a phrase, and land on the chord when the beat is strong.

use std::f64::consts::PI;

use super::hearing::Candidate;
use super::{Memory, Step};
use crate::music::Tones;

/// Semitones up to which a move is a step, as the gaps of a pentatonic scale are.
const STEP: f64 = 3.4;
/// Semitones past which a leap is hard to sing.
const WIDE_LEAP: f64 = 7.2;
/// The stress from which a beat is strong.
const STRONG: u8 = 3;

/// The next note, or none where the line is better for holding its last.
pub fn next_note(step: &Step, memory: &Memory, offered: &[Candidate]) -> Option<Candidate> {
    let in_chord = |it: &Candidate| step.harmony.has(Tones::Chord, it.pitch);
    let must_land = step.has_chords && (step.stress >= STRONG || is_closing(step));
    let aim = aim(step)?;
    let cost = |it: &Candidate| {
        let off_chord =
            if in_chord(it) { 0.0 } else { 0.35 * f64::from(step.stress.saturating_sub(1)) };
        let whim = step.roll("melody").with(it.y.into()).unit();
        move_cost(memory, it)
            + off_chord
            + 0.16 * (it.pitch.0 - aim).abs()
            + 0.85 * f64::from(it.distance)
            + 0.8 * whim
    };
    let allowed = offered.iter().filter(|it| !must_land || in_chord(it));
    let best = allowed.min_by(|first, second| cost(first).total_cmp(&cost(second)))?;

    let moved = memory.last.map_or(1.0, |last| (best.pitch.0 - last.0).abs());
    let reluctance = match (moved, step.stress) {
        (0.0, 4) => 0.3,
        (0.0, _) => 0.85,
        (..=STEP, _) | (_, 4) => 0.0,
        (..=WIDE_LEAP, _) => 0.15,
        _ => 0.7,
    };
    let (_, filling) = step.thinning_and_filling();
    (!step.roll("hold").chance(reluctance * (1.0 - filling))).then_some(*best)
}

/// Whether this is the last bar of a phrase, where the line comes to rest.
fn is_closing(step: &Step) -> bool {
    let phrase = step.phrase;
    phrase.bars > 1 && phrase.offset / phrase.bar_ticks + 1 == phrase.bars && step.stress >= 2
}

/// The pitch towards which the line leans now: an arch whose height is the theme's own.
fn aim(step: &Step) -> Option<f64> {
    let mut pitches = step.rows.iter().flatten();
    let low = pitches.next()?.0;
    let high = pitches.last().map_or(low, |pitch| pitch.0);
    let phrase = step.phrase;
    let progress = phrase.offset as f64 / (phrase.bars * phrase.bar_ticks) as f64;
    let theme = step.dice.about("arch").with(phrase.first_bar);
    let (base, rise) = (0.15 + 0.3 * theme.unit(), 0.25 + 0.3 * theme.about("rise").unit());
    Some(low + (high - low) * (base + rise * libm::sin(PI * progress)))
}

pub fn move_cost(memory: &Memory, candidate: &Candidate) -> f64 {
    let Some(last) = memory.last else { return 0.0 };
    let (this_move, last_move) = (candidate.pitch.0 - last.0, memory.last_move());
    let size = match this_move.abs() {
        0.0 if last_move == 0.0 => 7.0,
        0.0 => 4.5,
        ..=2.3 => 0.0,
        ..=STEP => 0.4,
        leap @ ..=WIDE_LEAP => 0.4 + 0.22 * leap,
        leap => 0.4 * leap,
    };
    let goes_on = this_move * last_move > 0.0;
    let direction = match (last_move.abs() > STEP, goes_on) {
        (true, true) => 1.2,
        (false, false) => 0.4,
        _ => 0.0,
    };
    let trill = if memory.earlier == Some(candidate.pitch) { 1.3 } else { 0.0 };
    size + direction + trill
}
