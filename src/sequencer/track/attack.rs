//! Which cells are strong enough to be struck, in a track with a style.
//!
//! A cell's strength and the beat's weight are set against a threshold, and no dice are rolled. So
//! the same cells give the same rhythm, and raising `density` only ever adds notes.

use super::hearing::Candidate;
use super::{Memory, Step, cadence, is_tune};
use crate::life::Creature;
use crate::music::Hit;
use crate::piece::Style;

/// The threshold with `chance` at 0, and how far `chance`, the board's energy, and `density` below
/// and above its middle move it. A newborn cell has strength 1.
const HIGHEST: f64 = 1.5;
const PER_CHANCE: f64 = 0.75;
const PER_ENERGY: f64 = 0.55;
const PER_THINNING: f64 = 0.9;
const PER_FILLING: f64 = 1.2;
/// The least energy for a track that rides a spaceship, so that one alone is still a motif.
const SPACESHIP: f64 = 0.42;
/// The least strength of any cell on a step that holds the music together.
const ANCHOR: f64 = 1.3;
/// Energy from which a fill takes half a bar and not one beat, and from which every phrase gets one.
const LONG_FILL: f64 = 0.55;
const EXTRA_FILL: f64 = 0.8;

/// What a style adds to a cell's strength, by stress from between the eighths to the bar line.
fn weights(style: Style) -> [f64; 5] {
    match style {
        Style::Song => [-0.45, 0.0, 0.15, 0.3, 0.8],
        Style::Waltz => [-0.6, -0.05, 0.45, 0.45, 0.9],
        Style::MusicBox => [-0.3, 0.3, 0.5, 0.6, 0.8],
        Style::Acid => [0.1, 0.15, 0.0, 0.1, 0.5],
        Style::Bass | Style::Chords => [-0.15, 0.0, 0.1, 0.3, 0.6],
        Style::Beat => [0.0, 0.15, 0.3, 0.4, 0.5],
        Style::Fill => [0.55, 0.7, 0.9, 0.9, 0.9],
        Style::Figure | Style::Dice => [0.0; 5],
    }
}

/// The cells of `heard` that may be struck; `None` if the step rests or holds.
pub fn admitted(
    step: &Step,
    hit: Hit,
    memory: &Memory,
    mut heard: Vec<Candidate>,
) -> Option<Vec<Candidate>> {
    let (style, play) = (step.style(), &step.track.play);
    if style == Style::Dice {
        return Some(heard);
    } else if play.chance == 0.0 || style == Style::Fill && !is_fill(step) && !is_crash(step) {
        return None;
    }
    let (thinning, filling) = step.thinning_and_filling();
    let rides_spaceship = step.ride.is_some_and(|it| it.kind == Creature::Spaceship);
    let energy = step.energy.unwrap_or(0.5).max(if rides_spaceship { SPACESHIP } else { 0.0 });
    let threshold = HIGHEST - PER_CHANCE * f64::from(play.chance) - PER_ENERGY * (energy - 0.5)
        + PER_THINNING * thinning
        - PER_FILLING * filling;
    let is_anchor = hit == Hit::Accent
        || match style {
            Style::Bass | Style::Acid => step.stress == 4 || memory.counterpoint.is_new_bass(step),
            Style::Chords => play.tie || play.rhythm.is_none() && step.stress == 4,
            Style::Fill => is_crash(step),
            _ => false,
        };
    // A note off the beat or off the chord asks for another, and an upbeat is easily had.
    let wanted = match is_tune(step.track) {
        true if memory.is_unresolved && step.stress >= 2 => 0.3,
        true if cadence::is_upbeat(step) => 0.3,
        _ => 0.0,
    };
    // Chaos has a birth in nearly every column, and a tune takes only the most crowded.
    let is_swamped = is_tune(step.track) && step.ride.is_some_and(|it| it.kind == Creature::Chaos);
    let weight =
        weights(style)[usize::from(step.stress)] + wanted - if is_swamped { 0.36 } else { 0.0 };
    let is_strong = |it: &Candidate| match is_anchor {
        true => it.strength().max(ANCHOR) + weight.max(0.3) >= threshold,
        false => it.strength() + weight >= threshold,
    };
    // One strong cell strikes the whole chord, and a tune may prefer a weaker neighbour.
    if style == Style::Chords || is_tune(step.track) {
        return heard.iter().any(is_strong).then_some(heard);
    }
    heard.retain(is_strong);
    Some(heard)
}

fn is_fill(step: &Step) -> bool {
    let (phrase, energy) = (step.phrase, step.energy.unwrap_or_default());
    let ticks = match (phrase.ends_section, energy) {
        (false, ..EXTRA_FILL) => 0,
        (true, LONG_FILL..) => phrase.bar_ticks / 2,
        _ => step.meter.pulse(),
    };
    phrase.ticks_left() <= ticks
}

/// Whether this is the bar line of a new section or of an eruption.
pub fn is_crash(step: &Step) -> bool {
    let starts_section = step.phrase.offset == 0 && step.phrase.starts_section;
    step.stress == 4 && (starts_section || step.erupts)
}
