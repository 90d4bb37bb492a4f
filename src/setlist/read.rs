//! Reads the text of a set list.

use std::collections::BTreeSet;

use toml_edit::TableLike;

use super::{Entry, EntrySettings, ListSettings, SetList};
use crate::piece::toml::{self, VERSION};
use crate::piece::{Key, PieceError, Setting, Settings, Value};
use crate::text::{did_you_mean, essence, printable, same_name};

/// The version of the format that this release writes.
pub const FORMAT: i64 = 1;
pub const MOST_PIECES: usize = 1000;
/// The list that holds the entries, and the keys that only an entry has.
pub(super) const PIECE: &str = "piece";
pub(super) const PRESET: &str = "preset";
const TITLE: &str = "title";
/// Keys that people try, each with what to write in its place.
const GUESSES: [(&[&str], &str); 5] = [
    (&["name", "file", "path"], "write preset = \"NAME\", and title for what it is called"),
    (&["duration", "bars", "minutes"], "write length = 32 for bars, or length = \"3m\""),
    (&["crossfade", "fade", "blend", "gap"], "write transition = \"blend 8 bars\" or \"pause 4s\""),
    (&["loop", "forever"], "write endless = true, above every [[piece]]"),
    (&["track"], "change a track with a line such as track.1.level = -6"),
];

/// Whether a text is meant as a set list, whatever else is wrong with it.
pub fn is_set_list(text: &str) -> bool {
    let starts_entries = |line: &str| {
        let line = line.trim_start().trim_start_matches(['[', ' ', '"']);
        let (word, rest) = line.split_at(line.find(|c: char| !c.is_alphabetic()).unwrap_or(0));
        is_piece(word) && rest.trim_start_matches([' ', '"']).starts_with([']', '='])
    };
    // The lines alone could be those of a long string, so the parser has the last word.
    text.lines().any(starts_entries)
        && toml::parse(text, i64::MAX).ok().is_none_or(|it| it.iter().any(|(key, _)| is_piece(key)))
}

fn is_piece(word: &str) -> bool {
    same_name(word, PIECE) || same_name(word, "pieces")
}

impl SetList {
    /// A mistake in one entry becomes its `fault`; any other refuses the list.
    pub fn read(text: &str, name: &str) -> Result<Self, PieceError> {
        let document = toml::parse(text, FORMAT)?;
        let mut list = Self {
            name: printable(name).into(),
            text: text.into(),
            settings: ListSettings::default(),
            usual: EntrySettings::default(),
            shared: Vec::new(),
            entries: Vec::new(),
        };
        let (mut tables, mut seen) = (None, Seen::default());
        for entry in toml::entries(document.as_table(), text) {
            if is_piece(entry.key.split('.').next().unwrap_or_default()) {
                let found = entry.tables().filter(|_| same_name(&entry.key, PIECE));
                tables = Some(found.ok_or_else(|| entry.error("start each one with [[piece]]"))?);
            } else if same_name(&entry.key, PRESET) {
                return Err(entry.error("this belongs to one piece, under [[piece]]"));
            } else if !(same_name(&entry.key, VERSION)
                || put(&mut list.settings, &entry)?
                || put(&mut list.usual, &entry)?)
            {
                list.shared.push(change(&entry, ListSettings::PARAMS.iter().map(|it| it.key))?);
            }
            seen.note(&entry)?;
        }
        let tables = tables.filter(|tables| !tables.is_empty());
        let tables = tables.ok_or_else(|| PieceError::new("a set list needs a [[piece]]"))?;
        if tables.len() > MOST_PIECES {
            let problem = format!("there are {}, past the limit of {MOST_PIECES}", tables.len());
            return Err(PieceError::of(PIECE, problem));
        }
        list.entries = tables.into_iter().map(|it| read_entry(it, text, &list.usual)).collect();
        Ok(list)
    }
}

/// The keys of one table so far, since TOML lets `seed` stand beside `Seed`.
#[derive(Default)]
struct Seen(BTreeSet<String>);

impl Seen {
    fn note(&mut self, entry: &toml::Entry) -> Result<(), PieceError> {
        let is_new = self.0.insert(entry.key.to_lowercase());
        is_new.then_some(()).ok_or_else(|| entry.error("this is given twice"))
    }
}

fn read_entry(table: &dyn TableLike, text: &str, usual: &EntrySettings) -> Entry {
    let (preset, identity, title, changes, fault) = Default::default();
    let mut read = Entry { preset, identity, title, settings: usual.clone(), changes, fault };
    let mut seen = Seen::default();
    let mut entries = toml::entries(table, text);
    // These come first, so that even a broken entry has its name.
    entries.sort_by_key(|it| !(same_name(&it.key, PRESET) || same_name(&it.key, TITLE)));
    let outcome = entries.iter().try_for_each(|entry| {
        let text = || String::read(&entry.value()?).map_err(|problem| entry.error(problem));
        if same_name(&entry.key, PRESET) {
            read.preset = text()?.trim().to_owned();
            read.identity = essence(&read.preset).collect();
        } else if same_name(&entry.key, TITLE) {
            read.title = Some(text()?).filter(|title| !title.trim().is_empty());
        } else if !put(&mut read.settings, entry)? {
            let is_lists = |key| same_name(key, &entry.key) && entry.key.parse::<Key>().is_err();
            if ListSettings::PARAMS.iter().any(|param| is_lists(param.key)) {
                return Err(entry.error("this belongs to the whole list, above every [[piece]]"));
            }
            read.changes.push(change(entry, [PRESET, TITLE])?);
        }
        seen.note(entry)
    });
    let unnamed = || PieceError::new("it needs a preset, such as preset = \"garden\"");
    read.fault = outcome.err().or(read.preset.is_empty().then(unnamed));
    read
}

/// Sets one of `settings`. False if the key is not one of theirs.
fn put(settings: &mut dyn Settings, entry: &toml::Entry) -> Result<bool, PieceError> {
    let field = settings.params().iter().position(|param| same_name(param.key, &entry.key));
    let Some(field) = field else { return Ok(false) };
    settings.set(field, &entry.value()?).map_err(|problem| entry.error(problem))?;
    Ok(true)
}

/// A key of a preset with its value. Whether they suit a piece shows when that is read.
fn change(
    entry: &toml::Entry,
    others: impl IntoIterator<Item = &'static str>,
) -> Result<(String, Value), PieceError> {
    let is_guess = |keys: &[&str]| keys.iter().any(|key| same_name(key, &entry.key));
    if let Some((_, advice)) = GUESSES.iter().find(|(keys, _)| is_guess(keys)) {
        return Err(entry.error(format!("a set list has no such key; {advice}")));
    }
    let is_of_an_item = entry.key.splitn(3, '.').count() == 3;
    if let (Err(unknown), false) = (entry.key.parse::<Key>(), is_of_an_item) {
        let own = EntrySettings::PARAMS.iter().map(|param| param.key).chain(others);
        let error = match did_you_mean(&entry.key, own) {
            near if near.is_empty() => unknown,
            near => PieceError::new(format!("unknown key `{}`{near}", printable(&entry.key))),
        };
        return Err(error.on_line(entry.place.line()));
    }
    Ok((entry.key.clone(), entry.value()?))
}
