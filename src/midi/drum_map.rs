//! Where a drum machine listens for each drum.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use crate::music::{Kit, Pitch};
use crate::piece::text_settings;
use crate::text::{Invalid, same_name, unknown_name};

macro_rules! maps {
    ($($name:literal),+ $(,)?) => {
        &[$(($name, include_str!(concat!("../../drum-maps/", $name, ".txt")))),+]
    };
}

const BUILT_IN: &[(&str, &str)] =
    maps!["general-midi", "digitakt", "drm1", "tr-8s", "tr-909", "volca-beats", "volca-sample"];

/// General MIDI drums that can stand in for each other: kicks, snares, short hats, toms, cymbals.
const FAMILIES: [&[u8]; 5] = [
    &[35, 36],
    &[37, 38, 39, 40],
    &[42, 44, 54, 69, 70],
    &[41, 43, 45, 47, 48, 50],
    &[49, 51, 52, 53, 55, 57, 59],
];

/// What plays one drum of a machine.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Trigger {
    pub key: u8,
    /// From zero. Without one, the track's.
    pub channel: Option<u8>,
}

/// Names of built-in maps and single drums, of which the later win: `tr-8s, cowbell=56@11`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DrumMap {
    text: String,
    /// By General MIDI key.
    triggers: BTreeMap<u8, Trigger>,
}

text_settings!(DrumMap);

impl DrumMap {
    pub fn names() -> impl Iterator<Item = &'static str> {
        BUILT_IN.iter().map(|(name, _)| *name)
    }

    /// The trigger of a General MIDI drum, or else of the nearest of its family.
    pub fn trigger(&self, drum: u8) -> Option<Trigger> {
        let family = FAMILIES.into_iter().find(|family| family.contains(&drum));
        let known = family.into_iter().flatten().filter(|it| self.triggers.contains_key(it));
        self.triggers.get(known.min_by_key(|it| it.abs_diff(drum)).unwrap_or(&drum)).copied()
    }

    /// Each channel that it uses, once, for a track whose own is `usual`.
    pub fn channels(&self, usual: u8) -> Vec<u8> {
        let all = self.triggers.values().map(|trigger| trigger.channel.unwrap_or(usual));
        let mut channels: Vec<u8> = all.collect();
        channels.sort_unstable();
        channels.dedup();
        channels
    }

    fn add(&mut self, text: &str) -> Result<(), Invalid> {
        let lines = text.lines().filter(|line| !line.trim_start().starts_with('#'));
        for entry in lines.flat_map(|line| line.split(',')).map(str::trim) {
            match entry.split_once('=') {
                Some((drum, trigger)) => {
                    self.triggers.insert(read_drum(drum)?, read_trigger(trigger.trim())?);
                }
                None if entry.is_empty() => {}
                None => {
                    let map = BUILT_IN.iter().find(|(name, _)| same_name(name, entry));
                    let unknown = || Invalid(unknown_name("drum map", entry, Self::names()));
                    self.add(map.ok_or_else(unknown)?.1)?;
                }
            }
        }
        Ok(())
    }
}

fn read_drum(name: &str) -> Result<u8, Invalid> {
    match name.parse::<Kit>()?.keys() {
        [key] => Ok(*key),
        _ => Err(Invalid::is_not(name.trim(), "one drum")),
    }
}

fn read_trigger(text: &str) -> Result<Trigger, Invalid> {
    let refusal =
        || Invalid::is_not(text, "a key, or a key and a channel from 1 to 16, as in 36@2");
    let (key, channel) = text.split_once('@').map_or((text, None), |(key, it)| (key, Some(it)));
    let from_zero =
        |text: &str| text.trim().parse::<u8>().ok()?.checked_sub(1).filter(|it| *it < 16);
    Ok(Trigger {
        key: key.trim().parse::<Pitch>().map_err(|_| refusal())?.key(),
        channel: channel.map(|text| from_zero(text).ok_or_else(refusal)).transpose()?,
    })
}

impl FromStr for DrumMap {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let mut map = Self { text: text.trim().to_owned(), triggers: BTreeMap::new() };
        map.add(text)?;
        let empty = || Invalid::is_not(text, "a drum map, such as \"tr-8s\" or \"kick=36@1\"");
        Some(map).filter(|map| !map.triggers.is_empty()).ok_or_else(empty)
    }
}

impl fmt::Display for DrumMap {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.text.fmt(out)
    }
}
