//! Writes a piece into the text that it came from, changing only the values that differ.

use toml_edit::{DocumentMut, TableLike};

use super::lists::{List, with_lost_comments};
use super::read::{FORMAT, WRITTEN_BY};
use super::scene::SCENE;
use super::toml::{self, VERSION, put_at, remove_at, value_at, written};
use super::{Key, Piece, Scene, Section};
use crate::life::Rule;

/// The key that gives a scene's number.
pub(super) const NUMBER: &str = "number";

impl Piece {
    /// The piece as a preset that names no file but its samples. The comments that it was read with are kept.
    pub fn to_toml(&self) -> String {
        let text = toml::with_lists_in_lower_case(&self.text);
        let mut document: DocumentMut = text.parse().unwrap_or_default();
        let root = document.as_table_mut();
        put_at(root, VERSION, FORMAT.into());
        put_at(root, WRITTEN_BY, env!("CARGO_PKG_VERSION").into());
        let blank = self.blank_alike();
        for key in Section::Resume.keys(0).filter(|key| self.written(*key) == blank.written(*key)) {
            remove_at(root, key.param().key);
        }
        self.write_keys(root, Key::all_of(None, 0), &blank);
        self.write_world_beside_pattern(root);
        for section in Section::LISTS {
            self.write_list(root, section);
        }
        self.write_scenes(root);
        with_lost_comments(document.to_string(), &self.text)
    }

    /// Defaults throughout, with lists as long as this piece's.
    fn blank_alike(&self) -> Self {
        let mut blank = Self::blank();
        Section::LISTS.into_iter().for_each(|section| blank.renew(section, self.count(section)));
        blank
    }

    fn write_key(&self, table: &mut dyn TableLike, name: &str, key: Key) {
        put_at(table, name, written(key.param(), &self.written(key)));
    }

    /// Whether `key` would be read as this piece has it, from `name` in `table` or else `base`.
    fn is_read_from(&self, table: &dyn TableLike, name: &str, key: Key, base: &Self) -> bool {
        let Some(held) = value_at(table, name) else {
            return base.written(key) == self.written(key);
        };
        let mut trial = self.clone();
        trial.put(key, &held).is_ok() && trial.written(key) == self.written(key)
    }

    fn write_keys(&self, table: &mut dyn TableLike, keys: impl Iterator<Item = Key>, base: &Self) {
        for key in keys {
            if !self.is_read_from(table, key.param().key, key, base) {
                self.write_key(table, key.param().key, key);
            }
        }
    }

    /// Left out, the rule, size and edges would be those of the table's pattern, and layers would
    /// bring a 3D rule.
    fn write_world_beside_pattern(&self, table: &mut dyn TableLike) {
        let has = |table: &dyn TableLike, key: Key| value_at(table, key.param().key).is_some();
        for key in [Key::SIZE, Key::EDGES, Key::RULE] {
            let has_pattern = self.world.pattern.is_some() && has(table, Key::PATTERN);
            let may_have_layers = self.world.size.depth.is_some()
                || self
                    .places
                    .iter()
                    .flat_map(|it| &it.pattern)
                    .any(|it| it.cells.rule().is_some_and(Rule::is_3d));
            if (has_pattern || key == Key::RULE && may_have_layers) && !has(table, key) {
                self.write_key(table, key.param().key, key);
            }
        }
    }

    /// Writes a table for each item. Keys such as `track.1.rate` move into those.
    fn write_list(&self, table: &mut dyn TableLike, section: Section) {
        let (name, count) = (section.list().unwrap_or_default(), self.count(section));
        item_keys(table, section).iter().for_each(|dotted| remove_at(table, dotted));
        if count == 0 {
            return remove_at(table, name);
        }
        self.sort_tables(table, section);
        let Some(mut list) = List::of(table, name) else { return };
        list.resize(count, |item| item < count);
        let blank = self.blank_alike();
        for (item, table) in list.tables().into_iter().enumerate() {
            self.write_keys(table, Key::all_of(Some(name), item), &blank);
        }
    }

    pub(super) fn write_scenes(&self, root: &mut dyn TableLike) {
        if self.scenes.is_empty() {
            return remove_at(root, SCENE);
        }
        let Some(mut list) = List::of(root, SCENE) else { return };
        let mut held = Vec::new();
        for table in list.tables() {
            held.push(number_of(table, held.last().copied().unwrap_or(0)));
        }
        list.resize(self.scenes.len(), |index| self.scenes.contains_key(&held[index]));
        let kept = held.iter().filter(|number| self.scenes.contains_key(number));
        let added = self.scenes.keys().filter(|number| !held.contains(number));
        let (base, mut previous) = (self.as_scene(), 0);
        for (number, table) in kept.chain(added).zip(list.tables()) {
            if number_of(table, previous) != *number || !held.contains(number) {
                put_at(table, NUMBER, i64::from(*number).into());
            }
            self.scenes[number].write(table, &base);
            previous = *number;
        }
    }
}

impl Scene {
    /// Makes `table` hold what this scene changes in `base`.
    fn write(&self, table: &mut dyn TableLike, base: &Piece) {
        let piece = &self.piece;
        let is_its_own = |key: &Key| {
            Self::brings(*key)
                && !key.section().is_memory()
                && (self.has_cells || !key.gives_cells())
        };
        for key in Key::all_of(None, 0).filter(|key| key.gives_cells() && !self.has_cells) {
            remove_at(table, key.param().key);
        }
        piece.write_keys(table, Key::all_of(None, 0).filter(is_its_own), base);
        for section in Section::LISTS.into_iter().filter(|it| it.keys(0).all(|it| is_its_own(&it)))
        {
            let (name, count) = (section.list().unwrap_or_default(), piece.count(section));
            if count == base.count(section) && List::name_in(table, name).is_none() {
                piece.write_item_keys(table, section, base);
            } else if count > 0 || !is_empty_list(table, name) {
                piece.write_list(table, section);
                if count == 0 {
                    put_at(table, name, toml_edit::Array::new().into());
                }
            }
        }
        if !self.has_cells {
            piece.write_list(table, Section::Place);
        } else if !names_cells(table) {
            piece.write_key(table, Key::PATTERN.param().key, Key::PATTERN);
        }
        piece.write_world_beside_pattern(table);
    }
}

impl Piece {
    /// Writes what differs from `base` as keys such as `track.2.level`. Those that are right stay
    /// as they were typed, as `track.bass.level` or `track.*.level`.
    fn write_item_keys(&self, table: &mut dyn TableLike, section: Section, base: &Self) {
        let keys = self.keys().into_iter().filter(|key| key.section().list() == section.list());
        let keys: Vec<Key> = keys.collect();
        // A name in a key would mean another track, or none, once this table has renamed it.
        let renames = keys.iter().any(|key| {
            key.track().is_some_and(|it| {
                self.tracks[usize::from(it)].name() != base.tracks[usize::from(it)].name()
            })
        });
        let mut read = base.clone();
        for name in item_keys(table, section) {
            let named = read.keys_matching(&name).unwrap_or_default();
            let is_by_name = name.parse::<Key>().is_err() && !name.contains('*');
            match named[..] {
                [] => remove_at(table, &name),
                _ if renames && is_by_name => remove_at(table, &name),
                [key] if !self.is_read_from(table, &name, key, base) => {
                    self.write_key(table, &name, key)
                }
                _ => {}
            }
            if let Some(value) = value_at(table, &name) {
                named.iter().for_each(|key| drop(read.put(*key, &value)));
            }
        }
        let wrong: Vec<Key> =
            keys.into_iter().filter(|key| read.written(*key) != self.written(*key)).collect();
        let covers_wrong = |name: &String| {
            read.keys_matching(name).is_ok_and(|named| named.iter().any(|key| wrong.contains(key)))
        };
        // Only a `*` can be wrong by now. Without it, the others that it set need keys too.
        match item_keys(table, section).into_iter().filter(|it| it.contains('*')).find(covers_wrong)
        {
            Some(name) => {
                remove_at(table, &name);
                self.write_item_keys(table, section, base);
            }
            None => wrong.iter().for_each(|key| self.write_key(table, &key.to_string(), *key)),
        }
    }
}

/// The keys in `table` that reach into the items of a section's list, such as `track.2.level`.
fn item_keys(table: &dyn TableLike, section: Section) -> Vec<String> {
    let names = toml::entries(table, "").into_iter().map(|entry| entry.key);
    names.filter(|name| Key::split(name).is_some_and(|(list, ..)| list == section)).collect()
}

fn is_empty_list(table: &dyn TableLike, name: &str) -> bool {
    table.get(name).and_then(|item| item.as_array()).is_some_and(|list| list.is_empty())
}

/// Whether a scene that is read from `table` has cells of its own.
fn names_cells(table: &dyn TableLike) -> bool {
    let mut keys = toml::entries(table, "").into_iter().filter_map(|it| it.key.parse::<Key>().ok());
    keys.any(Key::gives_cells)
}

/// The number of the scene in `table`, which follows the scene `previous`.
fn number_of(table: &dyn TableLike, previous: u8) -> u8 {
    let given = value_at(table, NUMBER).and_then(|number| number.to_string().parse().ok());
    given.unwrap_or(previous.saturating_add(1))
}
