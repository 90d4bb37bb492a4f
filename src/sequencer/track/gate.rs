//! Whether a step may sound: rhythm, chance, density and the arc, against one roll of the dice.
//!
//! Since the roll stays the same, turning `density` up only ever opens more steps.

use super::Step;
use crate::music::Hit;

/// Exponents by stress, from between the eighths to the bar line. Above 1 makes a step rarer.
const THINNED_FIRST: [f64; 5] = [3.0, 2.4, 1.7, 1.2, 0.7];
const FILLED_LAST: [f64; 5] = [2.2, 1.6, 1.2, 1.0, 1.0];
const MELODY_LEANS_ON: [f64; 5] = [2.6, 1.5, 0.85, 0.55, 0.2];
/// Thinning up to this spares the bar lines, where a missing chord would be a hole.
const BAR_LINES_HOLD: f64 = 0.5;
/// What is left of the steps at no density, before stress: near silence, and not silence.
const LEAST_KEPT: f64 = 0.04;
/// Below this height the arc thins the steps between bar lines, down to the share after it.
const ARC_IS_FULL: f64 = 0.7;
const ARC_KEEPS: f64 = 0.72;
/// Bars after which a lead's rhythm comes round again.
const MOTIF_BARS: u64 = 2;

/// How the step is struck, if it is. With a style only the rhythm counts, and the cells do the rest.
pub fn opens(step: &Step) -> Option<Hit> {
    let (play, stress) = (&step.track.play, usize::from(step.stress));
    let hit = play.rhythm.as_ref().map_or(Hit::Plain, |rhythm| rhythm.at(step.number));
    if step.track.has_style() {
        return Some(hit).filter(|hit| *hit != Hit::Rest);
    }
    let (thinning, filling) = step.thinning_and_filling();

    let mut chance = if hit == Hit::Rest { 0.0 } else { f64::from(play.chance) };
    let mut roll = step.roll("gate");
    if step.is_melody() {
        chance = if is_breath(step) { 0.0 } else { libm::pow(chance, MELODY_LEANS_ON[stress]) };
        // The same roll at the same place in the motif gives each theme a rhythm to be known by.
        let in_motif = step.phrase.offset % (MOTIF_BARS * step.phrase.bar_ticks);
        if step.ticks < step.phrase.bar_ticks {
            roll = step.dice.about("motif").with(step.phrase.first_bar).with(in_motif);
        }
    }
    chance += (1.0 - chance) * libm::pow(filling, FILLED_LAST[stress]);

    let thinning = match stress {
        4 => (thinning - BAR_LINES_HOLD).max(0.0) / (1.0 - BAR_LINES_HOLD),
        _ => thinning,
    };
    let mut kept = 1.0 - thinning * (1.0 - LEAST_KEPT);
    // A written rhythm that never rests is the groove, which the arc leaves whole.
    let is_spared =
        stress == 4 || hit == Hit::Accent || play.rhythm.is_some() && play.enters == 0.0;
    if let Some(energy) = step.energy.filter(|_| !is_spared) {
        let lull = (1.0 - energy / ARC_IS_FULL).max(0.0) * (1.0 - filling);
        kept *= 1.0 - (1.0 - ARC_KEEPS) * lull;
    }
    roll.chance(chance * libm::pow(kept, THINNED_FIRST[stress])).then_some(hit)
}

/// A lead starts nothing in the last half bar of a phrase, as a singer would breathe there.
fn is_breath(step: &Step) -> bool {
    let phrase = step.phrase;
    phrase.bars > 1 && phrase.bars * phrase.bar_ticks - phrase.offset <= phrase.bar_ticks / 2
}
