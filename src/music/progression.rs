//! Which chord comes when.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use super::chart::Chart;
use super::{Chord, Dice, Meter, Span};
use crate::text::{Invalid, same_name};

/// A wander comes home after this many chords.
const WANDER_LENGTH: u64 = 8;

/// Where a wander may go from each degree: mostly down a fifth or a third, or up a step. A degree
/// that is listed twice is twice as likely.
const RELATED: [&[usize]; 7] = [
    &[3, 3, 5, 5, 4, 1, 2, 6],
    &[4, 4, 3, 5, 0, 6],
    &[5, 5, 3, 3, 1, 6],
    &[0, 4, 4, 1, 5, 6],
    &[5, 5, 3, 0, 2],
    &[3, 3, 1, 4, 2, 6],
    &[0, 2, 5, 3],
];
/// Degrees that lead back to the tonic.
const HOMEWARD: [usize; 4] = [3, 4, 6, 1];

/// Chords in a loop, a seeded wander between related ones, or the board's choice.
#[derive(Debug, Clone, PartialEq)]
pub enum Progression {
    Written(Arc<Chart>),
    Wander,
    /// The sequencer chooses each from the cells, so it has no chord for an index.
    Life,
}

impl Progression {
    /// The index of the chord in force at `tick`. It rises with each chord. Each lasts for
    /// `chord_length`, unless bar lines say otherwise.
    pub fn index_at(&self, tick: u64, meter: Meter, chord_length: Span) -> u64 {
        match self {
            Self::Written(chart) if chart.has_bars() => chart.index_at(tick, meter),
            _ => tick / chord_length.ticks(meter),
        }
    }

    /// The chord at an index. A wander visits only degrees whose triad `is_stable`.
    pub fn chord(&self, index: u64, dice: Dice, is_stable: impl Fn(usize) -> bool) -> Chord {
        if let Self::Written(chart) = self {
            let chords = chart.chords();
            return chords[(index % chords.len() as u64) as usize].clone();
        }
        let home = index - index % WANDER_LENGTH;
        let (mut before, mut degree) = (0, 0);
        for step in home + 1..=index {
            let last = step + 1 == home + WANDER_LENGTH;
            let stable = RELATED[degree].iter().copied().filter(|next| is_stable(*next));
            let apt = |next: &usize| if last { HOMEWARD.contains(next) } else { *next != before };
            let mut choices: Vec<usize> = stable.clone().filter(apt).collect();
            if choices.is_empty() {
                choices = stable.collect();
            }
            let chosen = choices.get(dice.with(step).below(choices.len() as u32) as usize);
            (before, degree) = (degree, chosen.copied().unwrap_or(0));
        }
        Chord::triad(degree)
    }

    /// An index whose chord leads back to the first.
    pub fn last_index(&self) -> u64 {
        match self {
            Self::Written(chart) => chart.chords().len() as u64 - 1,
            Self::Wander | Self::Life => WANDER_LENGTH - 1,
        }
    }
}

impl FromStr for Progression {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        if same_name(text, "wander") {
            return Ok(Self::Wander);
        } else if same_name(text, "life") {
            return Ok(Self::Life);
        }
        Ok(Self::Written(Arc::new(text.parse()?)))
    }
}

impl fmt::Display for Progression {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Written(chart) => chart.fmt(out),
            Self::Wander => "wander".fmt(out),
            Self::Life => "life".fmt(out),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wander_moves_every_time_avoids_unstable_chords_and_comes_home() {
        let chord = |index| Progression::Wander.chord(index, Dice::new(7), |degree| degree != 6);
        for index in 0..400 {
            assert_ne!(chord(index), chord(index + 1));
            assert_ne!(chord(index), Chord::triad(6));
        }
        assert_eq!(chord(40), Chord::TONIC);
        assert!((1..8).any(|index| chord(index) != chord(index + 8)));
    }
}
