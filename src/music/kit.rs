//! The drums that a drum track's rows play.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use crate::life::MAX_BOARD_SIDE;
use crate::text::{Invalid, same_name, unknown_name, words};

/// One for each row of the largest board.
const MOST_DRUMS: usize = MAX_BOARD_SIDE as usize;

/// Names for General MIDI's percussion keys.
const DRUMS: &[(&str, u8)] = &[
    ("kick", 36),
    ("rim", 37),
    ("snare", 38),
    ("clap", 39),
    ("hat", 42),
    ("pedal-hat", 44),
    ("low-tom", 45),
    ("open-hat", 46),
    ("tom", 47),
    ("crash", 49),
    ("high-tom", 50),
    ("ride", 51),
    ("tambourine", 54),
    ("cowbell", 56),
    ("conga", 63),
    ("low-conga", 64),
    ("shaker", 70),
    ("clave", 75),
];

/// MIDI keys from the bottom row up, written as names or numbers: `kick snare 42`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Kit(Arc<[u8]>);

impl Kit {
    pub fn keys(&self) -> &[u8] {
        &self.0
    }

    pub fn name_of(key: u8) -> Option<&'static str> {
        DRUMS.iter().find(|(_, known)| *known == key).map(|(name, _)| *name)
    }
}

impl Default for Kit {
    fn default() -> Self {
        Self([36, 38, 42, 46].into())
    }
}

impl FromStr for Kit {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let key = |word: &str| {
            let named = DRUMS.iter().find(|(name, _)| same_name(name, word)).map(|(_, key)| *key);
            let names = DRUMS.iter().map(|(name, _)| name);
            let key = named.or(word.parse().ok().filter(|key| *key < 128));
            key.ok_or_else(|| Invalid(unknown_name("drum", word, names)))
        };
        let keys: Arc<[u8]> = words(text).map(key).collect::<Result<_, _>>()?;
        if !(1..=MOST_DRUMS).contains(&keys.len()) {
            let wanted = format!("a list of 1 to {MOST_DRUMS} drums, such as \"kick snare hat\"");
            return Err(Invalid::is_not(text, wanted));
        }
        Ok(Self(keys))
    }
}

impl fmt::Display for Kit {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let name = |key: &u8| Self::name_of(*key).map_or_else(|| key.to_string(), str::to_owned);
        self.0.iter().map(name).collect::<Vec<_>>().join(" ").fmt(out)
    }
}
