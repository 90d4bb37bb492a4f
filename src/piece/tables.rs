//! Keeps each item of a list in the table that it was read from, with that table's comments.

use toml_edit::{Item, Table, TableLike};

use super::lists::List;
use super::toml::value_at;
use super::{Key, Piece, Section};

impl Piece {
    /// Puts a list's `[[tables]]` in the order of its items, with an empty one for each new item.
    pub(super) fn sort_tables(&self, root: &mut dyn TableLike, section: Section) {
        let held = List::name_in(root, section.list().unwrap_or_default());
        let Some(Item::ArrayOfTables(tables)) = held.and_then(|held| root.get_mut(&held)) else {
            return;
        };
        let positions: Vec<_> = tables.iter().map(Table::position).collect();
        let mut left: Vec<Option<Table>> = tables.iter().cloned().map(Some).collect();
        let mut claim = |item: usize| {
            let is_its = |table: &Table| self.is_table_of(table, section, item);
            left.iter_mut().find_map(|table| table.take_if(|table| is_its(table)))
        };
        let claimed: Vec<Option<Table>> = (0..self.count(section)).map(&mut claim).collect();
        tables.clear();
        for (item, table) in claimed.into_iter().enumerate() {
            let mut table = table.or_else(|| left.get_mut(item)?.take()).unwrap_or_default();
            table.set_position(positions.get(item).or(positions.last()).copied().flatten());
            tables.push(table);
        }
    }

    /// Tracks are known by their names, old or new, modulations by target and places by pattern.
    fn is_table_of(&self, table: &Table, section: Section, item: usize) -> bool {
        let held = |key: Key| value_at(table, key.param().key).map(|value| value.to_string());
        let holds = |key: Key| held(key) == Some(self.get(key.of_item(item)).to_string());
        match section {
            Section::Route => match (held(Key::TRACK_NAME), &self.tracks[item]) {
                (Some(name), track) => name == track.route.name || name == track.dice(),
                (None, track) => track.dice().is_empty() && holds(Key::TRACK_VOICE),
            },
            Section::Modulate => holds(Key::MODULATION_TARGET),
            Section::Place => holds(Key::PLACE_PATTERN),
            _ => false,
        }
    }
}
