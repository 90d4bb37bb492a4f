//! The parameters of a piece's shape in time.

use std::fmt;
use std::str::FromStr;

use super::{Effect, Param, names, settings, text_settings};
use crate::music::Length;
use crate::text::Invalid;

const FORMS: &[&str] = &["A", "AA", "AB", "AAB", "AABA", "ABAB", "ABAC", "AABB", "ABACABA"];
const MOST_PHRASES: usize = 32;

text_settings!(Letters, Length);

settings! {
    /// Phrases, arcs and the end.
    pub struct FormSettings {
        /// The order of phrases. A letter that comes again rewinds the world to that phrase.
        form "form": Letters = Letters("AABA".into()), Param::named(|| names(FORMS));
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

/// A form such as `AABA`: 1 to 32 capitals.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Letters(String);

impl Letters {
    /// The letter of a phrase, counted from the start of the piece, and whether it has already
    /// come in this round of the form.
    pub fn at(&self, phrase: u64) -> (char, bool) {
        let letters = self.0.as_bytes();
        let slot = (phrase % letters.len() as u64) as usize;
        (letters[slot].into(), letters[..slot].contains(&letters[slot]))
    }
}

impl FromStr for Letters {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let letters = text.replace([' ', '-'], "").to_ascii_uppercase();
        let fits = (1..=MOST_PHRASES).contains(&letters.len());
        match fits && letters.bytes().all(|letter| letter.is_ascii_uppercase()) {
            true => Ok(Self(letters)),
            false => Err(Invalid::is_not(text, "a form of 1 to 32 letters, such as AABA")),
        }
    }
}

impl fmt::Display for Letters {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(out)
    }
}
