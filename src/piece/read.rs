//! Reads a preset.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::scene::SCENE;
use super::toml::{self, Entry, Place, VERSION};
use super::write::NUMBER;
use super::{Given, Key, MOST_SCENES, Param, Piece, PieceError, Scene, Section, Value};
use crate::life::MAX_CELLS;
use crate::text::{Invalid, same_name};

/// The version of the preset format that this release writes.
pub const FORMAT: i64 = 1;
/// The key that gives the release that saved a preset.
pub(super) const WRITTEN_BY: &str = "written-by";

/// Replaces a value that names a file with what the file holds, and gives back any other.
pub type Resolve<'a> = dyn FnMut(&Param, Value) -> Result<Value, Invalid> + 'a;

impl Piece {
    /// Reads the text of a preset that names no file. [`load`](crate::load) reads those that do.
    pub fn from_toml(text: &str) -> Result<Self, PieceError> {
        Self::read(text, &mut |_, value| Ok(value)).map(|(piece, _)| piece)
    }

    /// Reads a preset, and gives the notices about its pattern.
    pub(crate) fn read(
        text: &str,
        resolve: &mut Resolve,
    ) -> Result<(Self, Vec<String>), PieceError> {
        let document = toml::parse(text, FORMAT)?;
        let (scenes, entries): (Vec<_>, Vec<_>) = toml::entries(document.as_table(), text)
            .into_iter()
            .filter(|entry| ![VERSION, WRITTEN_BY].iter().any(|key| same_name(key, &entry.key)))
            .partition(|entry| same_name(&entry.key, SCENE));

        let mut reader = Reader { text, resolve, cells: 0 };
        let (mut draft, notice) = reader.read(Self::blank(), &entries)?;
        if let Some(second) = scenes.get(1) {
            return Err(second.error("this is given twice"));
        } else if let Some(list) = scenes.first() {
            draft.piece.scenes = Arc::new(reader.read_scenes(&draft.piece, list)?);
        }
        let (given, piece) = (draft.given, draft.validated()?);
        let notices = notice.into_iter().chain(piece.pattern_warning(given)).collect();
        Ok((Self { text: text.into(), ..piece }, notices))
    }
}

/// A piece or a scene while it is being read.
struct Draft<'a> {
    piece: Piece,
    given: Given,
    has_cells: bool,
    /// Where each key was given.
    places: BTreeMap<String, Place<'a>>,
}

impl Draft<'_> {
    fn placed(&self, error: PieceError) -> PieceError {
        let place = error.key.as_ref().and_then(|key| self.places.get(key));
        error.on_line(place.and_then(|place| place.line()))
    }

    fn validated(self) -> Result<Piece, PieceError> {
        self.piece.validate().map_err(|error| self.placed(error))?;
        Ok(self.piece)
    }
}

struct Reader<'a, 'b> {
    text: &'a str,
    resolve: &'a mut Resolve<'b>,
    /// Live cells in all the patterns so far. A few bytes can stand for millions.
    cells: u64,
}

impl<'a> Reader<'a, '_> {
    /// Sets `entries` in `piece`, and gives a notice if a pattern among them changed the board.
    fn read(
        &mut self,
        piece: Piece,
        entries: &[Entry<'a>],
    ) -> Result<(Draft<'a>, Option<String>), PieceError> {
        let mut draft =
            Draft { piece, given: Given::default(), has_cells: false, places: BTreeMap::new() };
        let mut seen = BTreeSet::new();
        for entry in entries {
            let read = self.read_entry(&mut draft, entry, &mut seen);
            read.map_err(|error| error.on_line(entry.place.line()))?;
        }
        let notice = draft.piece.fit_pattern(draft.given).map_err(|error| draft.placed(error))?;
        Ok((draft, notice))
    }

    fn read_entry(
        &mut self,
        draft: &mut Draft<'a>,
        entry: &Entry<'a>,
        seen: &mut BTreeSet<Vec<Key>>,
    ) -> Result<(), PieceError> {
        let first_word = entry.key.split('.').next().unwrap_or_default();
        let singular = first_word.strip_suffix(['s', 'S']).unwrap_or(first_word);
        if same_name(singular, SCENE) {
            return Err(entry.error("start each one with [[scene]], which holds no others"));
        }
        let list = Section::of_list(singular);
        let Some(section) = list.filter(|_| Key::split(&entry.key).is_none()) else {
            let keys = draft.piece.keys_matching(&entry.key)?;
            return self.put(draft, keys, entry, seen);
        };
        let list = section.list().unwrap_or_default();
        let tables = entry.tables().filter(|_| same_name(&entry.key, list));
        let tables =
            tables.ok_or_else(|| entry.error(format!("start each one with [[{list}]]")))?;
        if tables.len() > section.most_items() {
            let (count, most) = (tables.len(), section.most_items());
            return Err(entry.error(format!("there are {count}, past the limit of {most}")));
        }
        if !seen.insert(section.keys(0).collect()) {
            return Err(entry.error("this is given twice"));
        }
        draft.piece.renew(section, tables.len());
        for (item, table) in tables.into_iter().enumerate() {
            for entry in toml::entries(table, self.text) {
                let key = Key::find(Some(list), item, &entry.key);
                let put = key.and_then(|key| self.put(draft, vec![key], &entry, seen));
                put.map_err(|error| error.on_line(entry.place.line()))?;
            }
        }
        Ok(())
    }

    /// `seen` holds what earlier entries have named, since TOML lets `bpm` stand beside `BPM`.
    fn put(
        &mut self,
        draft: &mut Draft<'a>,
        keys: Vec<Key>,
        entry: &Entry<'a>,
        seen: &mut BTreeSet<Vec<Key>>,
    ) -> Result<(), PieceError> {
        if !entry.key.contains('*') && !seen.insert(keys.clone()) {
            return Err(entry.error("this is given twice"));
        }
        for key in keys {
            let value = (self.resolve)(key.param(), entry.value()?);
            draft.piece.put(key, &value.map_err(|problem| PieceError::of(key, problem))?)?;
            if let Value::Cells(pattern) = draft.piece.get(key) {
                self.cells += pattern.weight();
            }
            if self.cells > MAX_CELLS {
                let problem =
                    "the patterns together have more than the limit of 16 million live cells";
                return Err(PieceError::of(key, problem));
            }
            draft.given.note(key);
            draft.has_cells |= key.gives_cells();
            draft.places.insert(key.to_string(), entry.place);
        }
        Ok(())
    }

    /// Each scene holds only what differs from `base`.
    fn read_scenes(
        &mut self,
        base: &Piece,
        list: &Entry<'a>,
    ) -> Result<BTreeMap<u8, Scene>, PieceError> {
        let tables = list.tables().ok_or_else(|| list.error("start each one with [[scene]]"))?;
        let mut scenes = BTreeMap::new();
        let mut number = 0;
        for table in tables {
            let (numbers, entries): (Vec<_>, Vec<_>) = toml::entries(table, self.text)
                .into_iter()
                .partition(|entry| same_name(&entry.key, NUMBER));
            let given = match numbers.first() {
                Some(entry) => entry.value()?.to_string().parse().ok(),
                None => Some(number + 1),
            };
            let problem = format!("each scene needs a number of its own, from 1 to {MOST_SCENES}");
            number = given
                .filter(|number| (1..=MOST_SCENES).contains(number) && !scenes.contains_key(number))
                .ok_or_else(|| numbers.first().unwrap_or(list).error(problem))?;

            let (mut draft, _) = self.read(base.as_scene(), &entries)?;
            let has_cells = draft.has_cells;
            if !has_cells {
                draft.piece.world.pattern = None;
                draft.piece.forget_cells(false);
            }
            scenes.insert(number, Scene { piece: Arc::new(draft.validated()?), has_cells });
        }
        Ok(scenes)
    }
}
