//! The address of a parameter.

use std::fmt;
use std::str::FromStr;

use super::scene::SCENE;
use super::toml::VERSION;
use super::{
    Bed, FormSettings, MOST_TRACKS, Macros, MasterSound, Modulation, MusicSettings, Param,
    PieceError, Placement, Resume, SavedTheme, StageSettings, TrackPlay, TrackRoute, TrackSample,
    TrackSound, WorldSettings,
};
use crate::text::{did_you_mean, printable, same_name};

/// The most patterns, modulations or saved phrases in a piece.
const MOST_ITEMS: usize = 64;
/// Bytes in a key as it is typed, with room for a track's name.
pub(super) const LONGEST_KEY: usize = 256;

/// A group of parameters that are declared together.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Section {
    Macros,
    Music,
    World,
    Form,
    Master,
    Bed,
    Stage,
    Resume,
    Route,
    Play,
    Sound,
    Sample,
    Place,
    Modulate,
    Theme,
}

impl Section {
    pub const ALL: [Self; 15] = [
        Self::Macros,
        Self::Music,
        Self::World,
        Self::Form,
        Self::Master,
        Self::Bed,
        Self::Stage,
        Self::Resume,
        Self::Route,
        Self::Play,
        Self::Sound,
        Self::Sample,
        Self::Place,
        Self::Modulate,
        Self::Theme,
    ];

    /// The first section of each list.
    pub(super) const LISTS: [Self; 4] = [Self::Route, Self::Place, Self::Modulate, Self::Theme];

    const fn declaration(self) -> (&'static str, Option<&'static str>, &'static [Param]) {
        match self {
            Self::Macros => ("Macros", None, Macros::PARAMS),
            Self::Music => ("Music", None, MusicSettings::PARAMS),
            Self::World => ("World", None, WorldSettings::PARAMS),
            Self::Form => ("Form", None, FormSettings::PARAMS),
            Self::Master => ("Effects", None, MasterSound::PARAMS),
            Self::Bed => ("Bed", None, Bed::PARAMS),
            Self::Stage => ("Playing live", None, StageSettings::PARAMS),
            Self::Resume => ("Saved place", None, Resume::PARAMS),
            Self::Route => ("Name and MIDI", Some("track"), TrackRoute::PARAMS),
            Self::Play => ("Notes", Some("track"), TrackPlay::PARAMS),
            Self::Sound => ("Sound", Some("track"), TrackSound::PARAMS),
            Self::Sample => ("Sample", Some("track"), TrackSample::PARAMS),
            Self::Place => ("Placed pattern", Some("place"), Placement::PARAMS),
            Self::Modulate => ("Modulation", Some("modulate"), Modulation::PARAMS),
            Self::Theme => ("Saved phrase", Some("theme"), SavedTheme::PARAMS),
        }
    }

    pub fn title(self) -> &'static str {
        self.declaration().0
    }

    /// The list whose every item has these parameters, such as `track`.
    pub fn list(self) -> Option<&'static str> {
        self.declaration().1
    }

    pub fn params(self) -> &'static [Param] {
        self.declaration().2
    }

    /// Whether saving writes it and no player sets it.
    pub fn is_memory(self) -> bool {
        matches!(self, Self::Resume | Self::Theme)
    }

    /// The keys of one item of its list, or of the section itself.
    pub fn keys(self, item: usize) -> impl Iterator<Item = Key> {
        let key = move |field: usize| Key { section: self, item: item as u8, field: field as u8 };
        (0..self.params().len()).map(key)
    }

    pub(super) fn most_items(self) -> usize {
        if self.list() == Some("track") { MOST_TRACKS } else { MOST_ITEMS }
    }

    /// The first section of the list called `name`.
    pub(super) fn of_list(name: &str) -> Option<Self> {
        Self::LISTS.into_iter().find(|section| section.list().is_some_and(|it| same_name(it, name)))
    }
}

/// Names one parameter of a piece, such as `bpm`, `reverb.decay` or `track.2.level`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key {
    section: Section,
    item: u8,
    field: u8,
}

/// Declares constants for the keys that code singles out. One that no parameter has does not compile.
macro_rules! key_constants {
    ($($constant:ident $section:ident $name:literal,)+) => {
        #[allow(dead_code, reason = "some serve the program alone")]
        impl Key {
            $(pub(crate) const $constant: Self = Self::declared(Section::$section, $name);)+
        }
    };
}

key_constants! {
    SEED Music "seed",
    BPM Music "bpm",
    ROOT Music "root",
    SCALE Music "scale",
    KEYMAP Music "keymap",
    CONCERT_PITCH Music "concert-pitch",
    METER Music "meter",
    TRANSPOSE Music "transpose",
    TRANSPOSE_STEPS Music "transpose-steps",
    SIZE World "size",
    EDGES World "edges",
    RULE World "rule",
    PATTERN World "pattern",
    ZOOM World "zoom",
    STRIDE World "stride",
    FILL World "fill",
    FREEZE World "freeze",
    LENGTH Form "length",
    MASTER_LEVEL Master "master.level",
    BED Bed "bed",
    MASTER_FILTER Master "master.filter",
    DELAY_TIME Master "delay.time",
    TRACK_NAME Route "name",
    TRACK_DESTINATION Route "destination",
    TRACK_VOICE Sound "voice",
    TRACK_LEVEL Sound "level",
    TRACK_RHYTHM Play "rhythm",
    PLACE_PATTERN Place "pattern",
    MODULATION_TARGET Modulate "target",
    TRACK_MUTE Play "mute",
    TRACK_SOLO Play "solo",
    TRACK_HOLD Play "hold",
    TRACK_DICE Play "dice",
}

impl Key {
    /// The key called `name` in a section, or in the first item of its list.
    const fn declared(section: Section, name: &str) -> Self {
        let mut field = 0;
        while !section.declaration().2[field].key.eq_ignore_ascii_case(name) {
            field += 1;
        }
        Self { section, item: 0, field: field as u8 }
    }

    /// Whether a scene that sets it has cells of its own.
    pub(super) fn gives_cells(self) -> bool {
        matches!(self, Self::PATTERN | Self::SEED | Self::FILL) || self.section == Section::Place
    }

    /// The same parameter in another item of its list.
    pub(crate) fn of_item(self, item: usize) -> Self {
        Self { item: item as u8, ..self }
    }

    #[doc(hidden)]
    pub fn param(self) -> &'static Param {
        &self.section.params()[self.field()]
    }

    #[doc(hidden)]
    pub fn section(self) -> Section {
        self.section
    }

    /// The index of its track, if it belongs to one.
    #[doc(hidden)]
    pub fn track(self) -> Option<u8> {
        (self.section.list() == Some("track")).then_some(self.item)
    }

    pub(crate) fn item(self) -> usize {
        self.item.into()
    }

    pub(super) fn field(self) -> usize {
        self.field.into()
    }

    /// The keys of one item of a list, or with `None` those outside every list.
    pub(super) fn all_of(list: Option<&str>, item: usize) -> impl Iterator<Item = Self> {
        let sections = Section::ALL.into_iter().filter(move |section| section.list() == list);
        sections.flat_map(move |section| section.keys(item))
    }

    /// Finds the parameter called `name` in one item of a list, or outside every list.
    pub(super) fn find(list: Option<&str>, item: usize, name: &str) -> Result<Self, PieceError> {
        let called = |key: &Self| same_name(key.param().key, name);
        Self::all_of(list, item).find(called).ok_or_else(|| {
            let tables = Section::LISTS.into_iter().filter_map(Section::list).chain([SCENE]);
            let others = tables.chain([VERSION]).filter(|_| list.is_none());
            let keys = Self::all_of(list, item).map(|key| key.param().key);
            let near = did_you_mean(name, keys.chain(others));
            let advice = match list {
                None if Self::all_of(Some("track"), 0).any(|key| called(&key)) => format!(
                    ": it belongs to a track, under [[track]] or as track.1.{}",
                    printable(name)
                ),
                Some(_) if Self::all_of(None, 0).any(|key| called(&key)) => {
                    ": it belongs to the whole piece, at the top, above every [[…]]".to_owned()
                }
                _ if near.is_empty() => "; `lifesynth list params` shows them all".to_owned(),
                _ => near,
            };
            PieceError::new(format!("unknown key `{}`{advice}", printable(name)))
        })
    }

    /// Splits `track.2.level` into its list, item and name.
    pub(super) fn split(text: &str) -> Option<(Section, &str, &str)> {
        let (list, rest) = text.split_once('.')?;
        let (item, name) = rest.split_once('.')?;
        Some((Section::of_list(list)?, item, name))
    }
}

/// Reads a key whose track, if any, is given by number. [`Piece::key`](super::Piece::key) knows
/// tracks by name too.
impl FromStr for Key {
    type Err = PieceError;

    fn from_str(text: &str) -> Result<Self, PieceError> {
        let Some((section, item, name)) = Self::split(text.trim()) else {
            return Self::find(None, 0, text.trim());
        };
        let most = section.most_items();
        match item.parse::<usize>() {
            Ok(number) if (1..=most).contains(&number) => {
                Self::find(section.list(), number - 1, name)
            }
            _ => Err(PieceError::of(text, format!("the number must be from 1 to {most}"))),
        }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.section.list() {
            Some(list) => out.pad(&format!("{list}.{}.{}", self.item() + 1, self.param().key)),
            None => out.pad(self.param().key),
        }
    }
}
