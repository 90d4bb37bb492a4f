//! How one piece hands over to the next, and what passes between them.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use crate::music::Length;
use crate::piece::{Key, MOST_TRACKS, text_settings};
use crate::text::{Invalid, same_name, unknown_name, words};

text_settings!(Transition, Carry);

const USUAL_BLEND: Length = Length::Bars(4);
const USUAL_PAUSE: Length = Length::Seconds(4.0);
/// The longest transition, either way of counting.
const MOST_BARS: u64 = 64;
const MOST_SECONDS: f64 = 300.0;
/// Bytes in a `carry`, of which each entry may have a copy.
const LONGEST_CARRY: usize = 1000;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Transition {
    /// On a bar line, while the old notes ring out.
    Cut,
    /// The old tracks leave as the new ones enter, over so long.
    Blend(Length),
    /// The old piece closes on its tonic, and so long a rest follows.
    Pause(Length),
}

impl Transition {
    pub const USUAL: Self = Self::Blend(USUAL_BLEND);
    pub const NAMES: &[&str] = &[
        "cut",
        "blend 2 bars",
        "blend 4 bars",
        "blend 8 bars",
        "blend 16 bars",
        "pause 2s",
        "pause 4s",
        "pause 8s",
    ];
}

impl FromStr for Transition {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let (kind, rest) = text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
        let length = |usual| match rest.parse() {
            _ if rest.is_empty() => Ok(usual),
            Ok(length @ Length::Bars(..=MOST_BARS)) => Ok(length),
            Ok(length @ Length::Seconds(..=MOST_SECONDS)) => Ok(length),
            _ => Err(Invalid::is_not(
                rest,
                format!("a length of up to {MOST_BARS} bars or {MOST_SECONDS}s"),
            )),
        };
        match kind.to_lowercase().as_str() {
            "cut" if rest.is_empty() => Ok(Self::Cut),
            "cut" => Err(Invalid::because("a cut takes no time; did you mean `blend`?")),
            "blend" => length(USUAL_BLEND).map(Self::Blend),
            "pause" => length(USUAL_PAUSE).map(Self::Pause),
            _ => Err(Invalid(unknown_name("transition", kind, ["cut", "blend", "pause"]))),
        }
    }
}

impl fmt::Display for Transition {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Cut => out.write_str("cut"),
            Self::Blend(length) => write!(out, "blend {length}"),
            Self::Pause(length) => write!(out, "pause {length}"),
        }
    }
}

/// What a piece takes from the one before it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Carry {
    pub tempo: bool,
    pub key: bool,
    pub world: bool,
    /// The names of tracks that go on repeating their last sweep.
    pub tracks: Arc<[String]>,
}

impl Carry {
    pub const NAMES: &[&str] =
        &["tempo", "key", "world", "tempo, key", "tempo, world", "tempo, key, world"];
    /// The parameters that make up a piece's key.
    pub const OF_KEY: [Key; 5] =
        [Key::ROOT, Key::SCALE, Key::KEYMAP, Key::TRANSPOSE, Key::CONCERT_PITCH];

    /// Every parameter that can be carried.
    pub fn keys() -> impl Iterator<Item = Key> {
        Self::OF_KEY.into_iter().chain([Key::BPM])
    }
}

impl FromStr for Carry {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        if text.len() > LONGEST_CARRY || words(text).count() > MOST_TRACKS {
            return Err(Invalid(format!("this is past the limit of {MOST_TRACKS} short names")));
        }
        let (mut carry, mut tracks) = (Self::default(), Vec::new());
        for word in words(text) {
            let track = word.split_once('.').filter(|(list, _)| same_name(list, "track"));
            match (word.to_lowercase().as_str(), track) {
                ("tempo", _) => carry.tempo = true,
                ("key", _) => carry.key = true,
                ("world", _) => carry.world = true,
                (_, Some((_, name))) if !name.is_empty() => tracks.push(name.to_owned()),
                _ => {
                    let known = ["tempo", "key", "world", "track.NAME"];
                    return Err(Invalid(unknown_name("thing to carry", word, known)));
                }
            }
        }
        Ok(Self { tracks: tracks.into(), ..carry })
    }
}

impl fmt::Display for Carry {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let flags = [("tempo", self.tempo), ("key", self.key), ("world", self.world)];
        let flags = flags.into_iter().filter(|(_, is_on)| *is_on).map(|(name, _)| name.to_owned());
        let tracks = self.tracks.iter().map(|name| format!("track.{name}"));
        out.write_str(&flags.chain(tracks).collect::<Vec<_>>().join(", "))
    }
}
