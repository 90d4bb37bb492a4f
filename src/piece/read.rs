//! Reads a preset.

use std::collections::BTreeMap;
use std::sync::Arc;

use toml_edit::TableLike;

use super::toml::{self, Entry};
use super::{Given, Key, MOST_SCENES, Param, Piece, PieceError, Scene, Section, Value};
use crate::text::{Invalid, same_name};

/// The version of the preset format that this release writes.
pub(super) const FORMAT: i64 = 1;

/// Replaces a value that names a file with what the file holds, and gives back any other.
pub type Resolve<'a> = dyn FnMut(&Param, Value) -> Result<Value, Invalid> + 'a;

impl Piece {
    /// Reads the text of a preset that names no file. [`load`](crate::load) reads those that do.
    pub fn from_toml(text: &str) -> Result<Self, PieceError> {
        Self::read(text, &mut |_, value| Ok(value)).map(|(piece, _)| piece)
    }

    /// Reads a preset, and gives a notice if its pattern changed the board.
    pub(crate) fn read(
        text: &str,
        resolve: &mut Resolve,
    ) -> Result<(Self, Option<String>), PieceError> {
        let document = toml::parse(text, FORMAT)?;
        let (scenes, entries): (Vec<_>, Vec<_>) = toml::entries(document.as_table(), text)
            .into_iter()
            .filter(|entry| !matches!(&*entry.key, "version" | "written-by"))
            .partition(|entry| entry.key == "scene");

        let mut reader = Reader::new(Self::blank(), text, resolve);
        let notice = reader.read(&entries)?;
        let Reader { mut piece, lines, .. } = reader;
        if let Some(entry) = scenes.first() {
            piece.scenes = Arc::new(read_scenes(&piece, entry, text, resolve)?);
        }
        piece.validate().map_err(|error| placed(error, &lines))?;
        piece.text = text.into();
        Ok((piece, notice))
    }
}

/// The line on which each key was given.
type Lines = BTreeMap<String, usize>;

fn placed(error: PieceError, lines: &Lines) -> PieceError {
    let line = error.key.as_ref().and_then(|key| lines.get(key)).copied();
    error.on_line(line)
}

struct Reader<'a, 'b> {
    piece: Piece,
    text: &'a str,
    resolve: &'a mut Resolve<'b>,
    given: Given,
    lines: Lines,
}

impl<'a, 'b> Reader<'a, 'b> {
    fn new(piece: Piece, text: &'a str, resolve: &'a mut Resolve<'b>) -> Self {
        Self { piece, text, resolve, given: Given::default(), lines: Lines::new() }
    }

    fn read(&mut self, entries: &[Entry]) -> Result<Option<String>, PieceError> {
        for entry in entries {
            self.read_entry(entry).map_err(|error| error.on_line(entry.line))?;
        }
        self.piece.fit_pattern(self.given).map_err(|error| placed(error, &self.lines))
    }

    fn read_entry(&mut self, entry: &Entry) -> Result<(), PieceError> {
        let first_word = entry.key.split('.').next().unwrap_or_default();
        let list = Section::of_list(first_word.strip_suffix('s').unwrap_or(first_word));
        let Some(section) = list.filter(|_| Key::split(&entry.key).is_none()) else {
            let keys = self.piece.keys_matching(&entry.key)?;
            return keys.into_iter().try_for_each(|key| self.put(key, entry));
        };
        let list = section.list().unwrap_or_default();
        let tables = entry.tables().filter(|_| entry.key == list);
        let tables =
            tables.ok_or_else(|| entry.error(format!("start each one with [[{list}]]")))?;
        if tables.len() > section.most_items() {
            let (count, most) = (tables.len(), section.most_items());
            return Err(entry.error(format!("there are {count}, past the limit of {most}")));
        }
        self.piece.renew(section, tables.len());
        for (item, table) in tables.into_iter().enumerate() {
            for entry in toml::entries(table, self.text) {
                let put =
                    Key::find(Some(list), item, &entry.key).and_then(|key| self.put(key, &entry));
                put.map_err(|error| error.on_line(entry.line))?;
            }
        }
        Ok(())
    }

    fn put(&mut self, key: Key, entry: &Entry) -> Result<(), PieceError> {
        let value = (self.resolve)(key.param(), entry.value()?);
        self.piece.put(key, &value.map_err(|problem| PieceError::of(key, problem))?)?;
        self.given.note(&key.to_string());
        self.lines.extend(entry.line.map(|line| (key.to_string(), line)));
        Ok(())
    }
}

/// Each scene holds only what differs from `base`.
fn read_scenes(
    base: &Piece,
    list: &Entry,
    text: &str,
    resolve: &mut Resolve,
) -> Result<BTreeMap<u8, Scene>, PieceError> {
    let tables: Vec<&dyn TableLike> =
        list.tables().ok_or_else(|| list.error("start each one with [[scene]]"))?;
    let mut scenes = BTreeMap::new();
    let mut number = 0;
    for table in tables {
        let (numbers, entries): (Vec<_>, Vec<_>) = toml::entries(table, text)
            .into_iter()
            .partition(|entry| same_name(&entry.key, "number"));
        let numbered = numbers.first().unwrap_or(list);
        let given = numbers.first().map_or(Some(i64::from(number) + 1), |it| it.item.as_integer());
        number = given
            .and_then(|given| u8::try_from(given).ok())
            .filter(|number| (1..=MOST_SCENES).contains(number) && !scenes.contains_key(number))
            .ok_or_else(|| numbered.error("each scene needs a number of its own, from 1 to 64"))?;

        let mut reader = Reader::new(base.as_scene(), text, resolve);
        reader.read(&entries)?;
        let has_cells = reader
            .lines
            .keys()
            .any(|key| matches!(&**key, "pattern" | "seed" | "fill") || key.starts_with("place."));
        if !has_cells {
            reader.piece.world.pattern = None;
            reader.piece.forget_cells(false);
        }
        reader.piece.validate().map_err(|error| placed(error, &reader.lines))?;
        scenes.insert(number, Scene { piece: Arc::new(reader.piece), has_cells });
    }
    Ok(scenes)
}

impl Piece {
    /// These settings without what only the whole piece has: scenes, song and saved place.
    pub(crate) fn as_scene(&self) -> Self {
        let blank = Self::blank();
        Self {
            macros: self.macros,
            music: self.music.clone(),
            world: self.world.clone(),
            form: self.form.clone(),
            master: self.master,
            tracks: self.tracks.clone(),
            places: self.places.clone(),
            modulations: self.modulations.clone(),
            ..blank
        }
    }
}
