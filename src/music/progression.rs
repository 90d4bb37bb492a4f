//! Which chord comes when.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use super::{Chord, Dice};
use crate::text::{Invalid, same_name, words};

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

/// Chords in a loop, or a seeded wander between related ones.
#[derive(Debug, Clone, PartialEq)]
pub enum Progression {
    Written { text: Arc<str>, chords: Arc<[Chord]> },
    Wander,
}

impl Progression {
    /// The chord at an index. A wander visits only degrees whose triad `is_stable`.
    pub fn chord(&self, index: u64, dice: Dice, is_stable: impl Fn(usize) -> bool) -> Chord {
        if let Self::Written { chords, .. } = self {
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
            Self::Written { chords, .. } => chords.len() as u64 - 1,
            Self::Wander => WANDER_LENGTH - 1,
        }
    }
}

impl FromStr for Progression {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        if same_name(text, "wander") {
            return Ok(Self::Wander);
        }
        // `I-vi-IV` is a list, while `C-7` is one chord.
        let split = |word| match Chord::read(word) {
            Some(_) => vec![word],
            None => str::split(word, ['-', '–', '|']).filter(|it| !it.is_empty()).collect(),
        };
        let names: Vec<&str> = words(text).flat_map(split).collect();
        let chords: Arc<[Chord]> =
            names.iter().map(|name| name.parse()).collect::<Result<_, _>>()?;
        if chords.is_empty() {
            return Err(Invalid::is_not(text, "a list of chords such as \"I vi IV V\", or wander"));
        }
        Ok(Self::Written { text: names.join(" ").into(), chords })
    }
}

impl fmt::Display for Progression {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Written { text, .. } => text.fmt(out),
            Self::Wander => "wander".fmt(out),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chords_may_be_divided_in_any_usual_way() {
        for text in ["I vi IV V", "I-vi-IV-V", "| I | vi | IV, V |"] {
            assert_eq!(text.parse::<Progression>().unwrap().to_string(), "I vi IV V");
        }
        assert!("|".parse::<Progression>().is_err());
    }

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
