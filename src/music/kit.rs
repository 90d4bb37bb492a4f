//! The drums that a drum track's rows play.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use super::Pitch;
use crate::life::MAX_BOARD_SIDE;
use crate::text::{Invalid, same_name, unknown_name, words};

/// One for each row of the largest board.
const MOST_DRUMS: usize = MAX_BOARD_SIDE as usize;

/// Words in the longest name.
const MOST_WORDS: usize = 3;

/// General MIDI's percussion keys with their names, of which the first is shown.
const DRUMS: &[(u8, &[&str])] = &[
    (35, &["deep-kick", "acoustic-bass-drum", "kick-2"]),
    (36, &["kick", "bass-drum", "bass-drum-1", "kick-drum"]),
    (37, &["rim", "side-stick", "rimshot", "cross-stick"]),
    (38, &["snare", "acoustic-snare", "snare-drum"]),
    (39, &["clap", "hand-clap"]),
    (40, &["tight-snare", "electric-snare", "snare-2"]),
    (41, &["low-floor-tom", "floor-tom"]),
    (42, &["hat", "hi-hat", "closed-hat", "closed-hi-hat"]),
    (43, &["high-floor-tom"]),
    (44, &["pedal-hat", "pedal-hi-hat"]),
    (45, &["low-tom"]),
    (46, &["open-hat", "open-hi-hat"]),
    (47, &["tom", "low-mid-tom", "mid-tom"]),
    (48, &["high-mid-tom"]),
    (49, &["crash", "crash-1", "crash-cymbal", "crash-cymbal-1"]),
    (50, &["high-tom"]),
    (51, &["ride", "ride-1", "ride-cymbal", "ride-cymbal-1"]),
    (52, &["china", "china-cymbal", "chinese-cymbal"]),
    (53, &["ride-bell"]),
    (54, &["tambourine"]),
    (55, &["splash", "splash-cymbal"]),
    (56, &["cowbell"]),
    (57, &["crash-2", "crash-cymbal-2"]),
    (58, &["vibraslap"]),
    (59, &["ride-2", "ride-cymbal-2"]),
    (60, &["bongo", "high-bongo"]),
    (61, &["low-bongo"]),
    (62, &["mute-conga", "mute-high-conga"]),
    (63, &["conga", "high-conga", "open-conga", "open-high-conga"]),
    (64, &["low-conga"]),
    (65, &["timbale", "high-timbale"]),
    (66, &["low-timbale"]),
    (67, &["agogo", "high-agogo"]),
    (68, &["low-agogo"]),
    (69, &["cabasa"]),
    (70, &["shaker", "maraca"]),
    (71, &["whistle", "short-whistle"]),
    (72, &["long-whistle"]),
    (73, &["guiro", "short-guiro"]),
    (74, &["long-guiro"]),
    (75, &["clave"]),
    (76, &["wood-block", "high-wood-block"]),
    (77, &["low-wood-block"]),
    (78, &["mute-cuica"]),
    (79, &["cuica", "open-cuica"]),
    (80, &["mute-triangle"]),
    (81, &["triangle", "open-triangle"]),
];

/// The key of a number, or of a name, which may be a plural or have `hi` for `high`.
fn key_of(word: &str) -> Option<u8> {
    let singular = word.strip_suffix(['s', 'S']).unwrap_or(word);
    let is_meant =
        |name: &&str| same_name(name, singular) || same_name(&name.replace("high", "hi"), singular);
    let named = DRUMS.iter().find(|(_, names)| names.iter().any(is_meant)).map(|(key, _)| *key);
    named.or(word.parse().ok().filter(|key| *key < 128))
}

/// The first drum of some words, and how many words it takes: `ride bell` is one drum, while
/// `crash 2` is two.
fn first_drum(words: &[&str]) -> Option<(u8, usize)> {
    (1..=words.len().min(MOST_WORDS)).rev().find_map(|count| {
        let is_list = count > 1 && words[..count].iter().all(|word| key_of(word).is_some());
        Some((key_of(&words[..count].join(" ")).filter(|_| !is_list)?, count))
    })
}

/// MIDI keys from the bottom row up, written as names or numbers: `kick snare 42`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Kit(Arc<[u8]>);

impl Kit {
    pub fn keys(&self) -> &[u8] {
        &self.0
    }

    /// The drum that ends a fill.
    pub fn last(&self) -> Option<Pitch> {
        self.0.last().map(|key| Pitch((*key).into()))
    }

    /// So many different keys, up to 128: its own, and then others from General MIDI's first on.
    pub fn with_count(&self, count: usize) -> Self {
        let mut is_taken = [false; 256];
        let keys = self.0.iter().copied().chain(DRUMS[0].0..128).chain(0..DRUMS[0].0);
        let is_new = |key: &u8| !std::mem::replace(&mut is_taken[usize::from(*key)], true);
        Self(keys.filter(is_new).take(count).collect())
    }

    pub fn name_of(key: u8) -> Option<&'static str> {
        DRUMS.iter().find(|(known, _)| *known == key).map(|(_, names)| names[0])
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
        let words: Vec<&str> = words(text).collect();
        let (mut rest, mut keys) = (&words[..], Vec::new());
        while let Some(word) = rest.first().filter(|_| keys.len() <= MOST_DRUMS) {
            let names = DRUMS.iter().flat_map(|(_, names)| *names);
            let unknown = || Invalid(unknown_name("drum", word, names));
            let (key, count) = first_drum(rest).ok_or_else(unknown)?;
            keys.push(key);
            rest = &rest[count..];
        }
        if !(1..=MOST_DRUMS).contains(&keys.len()) {
            let wanted = format!("a list of 1 to {MOST_DRUMS} drums, such as \"kick snare hat\"");
            return Err(Invalid::is_not(text, wanted));
        }
        Ok(Self(keys.into()))
    }
}

impl fmt::Display for Kit {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let name = |key: &u8| Self::name_of(*key).map_or_else(|| key.to_string(), str::to_owned);
        self.0.iter().map(name).collect::<Vec<_>>().join(" ").fmt(out)
    }
}
