//! The pages of settings: their order, and what each shows first or leaves out.

use crate::life::Edges;
use crate::piece::{Gardening, Key, Output, Piece, Section, Source};
use crate::text::printable;

const ORDER: [Section; 13] = [
    Section::Music,
    Section::Play,
    Section::Sound,
    Section::Sample,
    Section::Route,
    Section::World,
    Section::Form,
    Section::Master,
    Section::Bed,
    Section::Macros,
    Section::Stage,
    Section::Modulate,
    Section::Place,
];
/// The keys that lead their pages. The others follow as they are declared.
const FIRST: &[&str] = &[
    "bpm",
    "root",
    "scale",
    "chords",
    "style",
    "rate",
    "kit",
    "range",
    "rhythm",
    "chance",
    "length",
    "velocity",
    "swing",
    "follows",
    "hears",
    "rides",
    "voice",
    "level",
    "brightness",
    "colour",
    "attack",
    "decay",
    "target",
];
const LAST: &[&str] = &["about", "mute", "solo", "hold", "dice"];

/// The parameters of one section, for one track or other item.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Page {
    pub section: Section,
    pub item: usize,
}

impl Page {
    pub fn of(key: Key) -> Self {
        Self { section: key.section(), item: key.item() }
    }

    /// The whole piece's pages, and one track's.
    pub fn all(piece: &Piece, track: usize) -> Vec<Self> {
        let pages = |section: Section| {
            let items = match section.list() {
                Some("track") => track..(track + 1).min(piece.count(section)),
                _ => 0..piece.count(section),
            };
            items.map(move |item| Self { section, item })
        };
        ORDER.into_iter().flat_map(pages).filter(|page| !page.keys(piece).is_empty()).collect()
    }

    /// Those that apply, with what matters most first.
    pub fn keys(self, piece: &Piece) -> Vec<Key> {
        let mut keys: Vec<Key> = self.section.keys(self.item).collect();
        keys.retain(|key| applies(piece, *key));
        let is_ordered = !matches!(self.section, Section::Macros | Section::Form);
        keys.sort_by_key(|key| {
            let name = key.param().key;
            let first = FIRST.iter().position(|it| is_ordered && *it == name);
            (LAST.contains(&name), first.unwrap_or(FIRST.len()))
        });
        keys
    }

    pub fn title(self, piece: &Piece) -> String {
        let title = self.section.title();
        match (self.section.list(), piece.tracks.get(self.item)) {
            (Some("track"), Some(track)) => format!("{title}: {}", printable(track.name())),
            (Some(_), _) => format!("{title} {}", self.item + 1),
            (None, _) => title.to_owned(),
        }
    }
}

/// False for a parameter that has no effect as the piece stands.
fn applies(piece: &Piece, key: Key) -> bool {
    let track = key.track().and_then(|index| piece.tracks.get(usize::from(index)));
    match (key.section(), key.param().key, track) {
        (Section::Play, "kit", Some(track)) => track.is_drums(),
        (Section::Play, "range" | "follows", Some(track)) => !track.is_drums(),
        (Section::Sample, _, Some(track)) => track.sound.voice.plays_samples(),
        (Section::Route, "bank" | "program", Some(track)) if track.sound.voice.plays_samples() => {
            true
        }
        (Section::Route, "channel" | "mono" | "bank" | "program" | "cc", Some(track)) => {
            track.route.output != Output::Synth
        }
        (_, "layer", _) => piece.world.rule.is_3d(),
        (Section::World, "zoom", _) => !piece.world.rule.is_3d(),
        (Section::World, "follow", _) => piece.world.edges == Edges::Infinite,
        (Section::World, "population.min" | "population.max", _) => {
            piece.world.gardener != Gardening::Off
        }
        (Section::Modulate, "period", _) => (piece.modulations.get(key.item()))
            .is_some_and(|it| matches!(it.source, Source::Wave | Source::Drift)),
        _ => true,
    }
}
