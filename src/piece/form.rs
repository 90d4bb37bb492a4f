//! The parameters of a piece's shape in time.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use super::{Effect, Param, names, settings, text_settings};
use crate::music::Length;
use crate::text::Invalid;

const FORMS: &[&str] = &["A", "AA", "AB", "AAB", "AABA", "ABAB", "ABAC", "AABB", "ABACABA"];
const MOST_PHRASES: usize = 32;

text_settings!(Letters, Length);

settings! {
    /// Phrases, arcs and the end.
    pub struct FormSettings {
        /// The order of phrases. A letter that comes again rewinds the world to that phrase. A
        /// number after a letter gives that one's bars: "AAB6A".
        form "form": Letters = Letters(b"AABA".map(|letter| (letter, None)).into()), Param::named(|| names(FORMS));
        /// Length of a phrase.
        phrase "phrase": u32 = 4, Param::whole(1, 64).unit("bars");
        /// Length of one slow rise and fall, in which tracks enter and rest. A piece with an arc
        /// and a `length` ends on its tonic.
        arc "arc": Option<u32> = None, Param::whole(8, 4096).unit("bars").or("none");
        /// Where the piece ends: "64 bars", "90s", "10m" or "8h".
        length "length": Option<Length> = None,
            Param::text().or("endless").effect(Effect::BelongsToRun);
    }
}

/// A form such as `AABA` or `AAB6A`: 1 to 32 capitals, each with any length of its own in bars.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Letters(Arc<[(u8, Option<u8>)]>);

impl Letters {
    /// The letter of a phrase, counted from the start of the piece, and whether it has already
    /// come in this round of the form.
    pub fn at(&self, phrase: u64) -> (char, bool) {
        let slot = self.slot(phrase);
        let (letter, _) = self.0[slot];
        (letter.into(), self.0[..slot].iter().any(|(earlier, _)| *earlier == letter))
    }

    /// Whether a phrase is the last of a round of several.
    pub fn ends_round(&self, phrase: u64) -> bool {
        self.0.len() > 1 && self.slot(phrase) + 1 == self.0.len()
    }

    fn slot(&self, phrase: u64) -> usize {
        (phrase % self.0.len() as u64) as usize
    }
}

impl FormSettings {
    /// The length of a phrase, counted from the start of the piece.
    pub fn bars_of(&self, phrase: u64) -> u64 {
        self.form.0[self.form.slot(phrase)].1.map_or(self.phrase.into(), u64::from)
    }

    /// The phrase that a bar is in, and the bar within it.
    pub fn phrase_at(&self, bar: u64) -> (u64, u64) {
        let count = self.form.0.len() as u64;
        let round: u64 = (0..count).map(|phrase| self.bars_of(phrase)).sum();
        let (mut phrase, mut bar) = (bar / round * count, bar % round);
        while let Some(later) = bar.checked_sub(self.bars_of(phrase)) {
            (phrase, bar) = (phrase + 1, later);
        }
        (phrase, bar)
    }
}

impl FromStr for Letters {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let written = text.replace([' ', '-'], "").to_ascii_uppercase();
        let mut lengths = written.split(|letter: char| letter.is_ascii_uppercase());
        let starts_with_letter = lengths.next() == Some("");
        let phrase = |(letter, bars): (u8, &str)| match bars {
            "" => Some((letter, None)),
            _ => bars
                .parse()
                .ok()
                .filter(|bars| (1..=64).contains(bars))
                .map(|it| (letter, Some(it))),
        };
        let letters = written.bytes().filter(u8::is_ascii_uppercase);
        let phrases: Option<Arc<[_]>> = letters.zip(lengths).map(phrase).collect();
        let fits =
            |phrases: &Arc<[_]>| starts_with_letter && (1..=MOST_PHRASES).contains(&phrases.len());
        phrases.filter(fits).map(Self).ok_or_else(|| {
            Invalid::is_not(
                text,
                "a form of 1 to 32 letters, such as AABA, or AAB6A for a B of 6 bars",
            )
        })
    }
}

impl fmt::Display for Letters {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let phrase = |(letter, bars): &(u8, Option<u8>)| {
            format!("{}{}", char::from(*letter), bars.map(|it| it.to_string()).unwrap_or_default())
        };
        self.0.iter().map(phrase).collect::<String>().fmt(out)
    }
}
