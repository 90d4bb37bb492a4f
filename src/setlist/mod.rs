//! Set lists: pieces in an order, and how each leads to the next. It opens no file.

mod built_in;
mod edit;
mod order;
mod read;
mod transition;
mod turn;

use std::sync::Arc;

pub use edit::SetEdit;
pub use order::Cursor;
pub use read::{FORMAT as SET_FORMAT, MOST_PIECES, is_set_list};
pub use transition::{Carry, Transition};
pub use turn::Turn;

use crate::music::Length;
use crate::piece::{Param, Piece, PieceError, Track, Value, choice, names, settings};
use crate::text::{same_name, unknown_name};

#[derive(Debug, Clone, PartialEq)]
pub struct SetList {
    /// That of its file, or of the built-in list.
    pub name: Arc<str>,
    /// The TOML that it was read from, which edits change.
    pub text: Arc<str>,
    pub settings: ListSettings,
    /// What its entries have unless they say otherwise.
    pub usual: EntrySettings,
    /// Keys of a preset, for every piece.
    pub shared: Vec<(String, Value)>,
    pub entries: Vec<Entry>,
}

/// One `[[piece]]`.
#[derive(Debug, Clone, PartialEq)]
pub struct Entry {
    /// A preset's name, or its file.
    pub preset: String,
    /// The same however that is spelt, for telling whether two entries have one preset.
    pub identity: String,
    pub title: Option<String>,
    pub settings: EntrySettings,
    /// Keys of a preset, for this piece.
    pub changes: Vec<(String, Value)>,
    /// What is wrong with it as it is written. The rest of the list still plays.
    pub fault: Option<PieceError>,
}

impl SetList {
    pub fn title(&self) -> &str {
        self.settings.title.as_deref().unwrap_or(&self.name)
    }

    /// A remark if an entry carries a track that the piece `before` it does not have.
    pub fn doubt_about_carry(&self, entry: usize, before: &Piece) -> Option<String> {
        let carry = |entry: usize| self.entries.get(entry)?.settings.carry.as_ref();
        let passed_on = entry.checked_sub(1).and_then(carry).map_or(&[][..], |it| &it.tracks);
        let names =
            before.tracks.iter().map(Track::name).chain(passed_on.iter().map(String::as_str));
        let is_unknown = |name: &&String| !names.clone().any(|known| same_name(known, name));
        let name =
            carry(entry).filter(|_| !self.settings.shuffle)?.tracks.iter().find(is_unknown)?;
        let problem = unknown_name("track", name, names);
        Some(format!("piece {} cannot carry a track from {}: {problem}", entry + 1, before.name()))
    }
}

impl Entry {
    pub fn title(&self) -> &str {
        self.title.as_deref().unwrap_or(&self.preset)
    }
}

choice! {
    /// What ends a piece of a list.
    pub enum Advance "way to advance" {
        /// The next piece follows when this one has had its length.
        Auto "auto",
        /// It plays until you ask for another.
        Cue "cue",
    }
}

settings! {
    /// The keys of a list as a whole.
    pub struct ListSettings {
        /// What the list is called, and the album's name in tags.
        title "title": Option<String> = None, Param::text();
        /// A line about it, for lists.
        about "about": String = String::new(), Param::text();
        /// Decides the shuffle, and the seed of each piece that has none.
        seed "seed": Option<u64> = None, Param::typed("a whole number").or("random");
        /// Plays the pieces in a new order each time round, and none twice running.
        shuffle "shuffle": bool = false, Param::toggle();
        /// Goes round for ever, with new seeds each time.
        endless "endless": bool = false, Param::toggle();
    }
}

settings! {
    /// The keys of an entry, which a list can also give for all of them.
    pub struct EntrySettings {
        /// How long it plays. Auto is the piece's own length, or else one arc, or else 64 bars.
        length "length": Option<Length> = None, Param::text().or("auto");
        /// Whether the next piece follows by itself, or waits for a cue.
        advance "advance": Advance = Advance::Auto, Advance::PARAM;
        /// How it takes over from the piece before.
        transition "transition": Transition = Transition::USUAL,
            Param::named(|| names(Transition::NAMES));
        /// What it takes from the piece before: tempo, key, world, or tracks by name.
        carry "carry": Option<Carry> = None, Param::named(|| names(Carry::NAMES)).or("nothing");
        /// Makes it louder or softer, to match the others.
        level "level": f32 = 0.0, Param::number(-24.0, 12.0).unit("dB");
    }
}
