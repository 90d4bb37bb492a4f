//! Writes a piece as a preset, into the text that it came from.

use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, TableLike};

use super::read::{FORMAT, WRITTEN_BY};
use super::scene::SCENE;
use super::toml::{VERSION, put_at, value_at, written};
use super::{Key, Piece, Scene, Section};

impl Piece {
    /// The piece as a preset that names no file. The comments that it was read with are kept.
    pub fn to_toml(&self) -> String {
        let mut document: DocumentMut = self.text.parse().unwrap_or_default();
        // Keys such as `track.1.rate` are written again below, each in the table of its item.
        document.retain(|name, item| {
            let list = Section::of_list(name.split('.').next().unwrap_or_default());
            list.is_none() || item.is_array_of_tables() || item.is_array() && !name.contains('.')
        });
        put_at(document.as_table_mut(), VERSION, FORMAT.into());
        put_at(document.as_table_mut(), WRITTEN_BY, env!("CARGO_PKG_VERSION").into());
        let blank = self.blank_alike();
        self.update(document.as_table_mut(), Key::all_of(None, 0), &blank);
        if self.world.pattern.is_some() {
            // Left out, these would be the pattern's own.
            for key in Key::all_of(None, 0) {
                let name = key.param().key;
                if matches!(name, "rule" | "size" | "edges")
                    && value_at(document.as_table(), name).is_none()
                {
                    self.put_key(document.as_table_mut(), name, key);
                }
            }
        }
        for section in Section::LISTS {
            self.update_list(document.as_table_mut(), section, &blank);
        }
        self.update_scenes(&mut document);
        document.to_string()
    }

    fn update_scenes(&self, document: &mut DocumentMut) {
        document.remove(SCENE);
        if !self.scenes.is_empty() {
            let scenes = self.scenes.iter().map(|(number, scene)| self.scene_table(*number, scene));
            document.insert(SCENE, Item::ArrayOfTables(scenes.collect()));
        }
    }

    /// A preset with every key of the piece, each under its help, and then its scenes.
    pub(crate) fn to_annotated_toml(&self) -> String {
        let mut text = format!("version = {FORMAT}\n");
        let mut item = None;
        for key in self.keys().into_iter().filter(|key| !key.section().is_memory()) {
            let (param, list) = (key.param(), key.section().list());
            if let Some(list) = list.filter(|list| item != Some((*list, key.item()))) {
                item = Some((list, key.item()));
                text += &format!("\n[[{list}]]\n");
            }
            let value = written(param, &self.get(key));
            text += &format!("\n# {} ({})\n{} = {value}\n", param.help(), param.range(), param.key);
        }
        let mut scenes = DocumentMut::new();
        self.update_scenes(&mut scenes);
        format!("{}\n", format!("{text}\n{scenes}").trim_end())
    }

    /// Defaults throughout, with lists as long as this piece's.
    fn blank_alike(&self) -> Self {
        let mut blank = Self::blank();
        Section::LISTS.into_iter().for_each(|section| blank.renew(section, self.count(section)));
        blank
    }

    fn put_key(&self, table: &mut dyn TableLike, name: &str, key: Key) {
        put_at(table, name, written(key.param(), &self.get(key)));
    }

    /// Writes those of `keys` for which the table, or else `blank`, gives another value.
    fn update(&self, table: &mut dyn TableLike, keys: impl Iterator<Item = Key>, blank: &Self) {
        let mut trial = blank.clone();
        for key in keys {
            let name = key.param().key;
            let readable = value_at(table, name).is_none_or(|held| trial.put(key, &held).is_ok());
            if !readable || trial.get(key) != self.get(key) {
                self.put_key(table, name, key);
            }
        }
    }

    fn update_list(&self, table: &mut Table, section: Section, blank: &Self) {
        let list = section.list().unwrap_or_default();
        let held = table.remove(list).and_then(|held| held.into_array_of_tables().ok());
        let mut held = held.unwrap_or_default().into_iter();
        let mut tables = ArrayOfTables::new();
        for item in 0..self.count(section) {
            let mut table = held.next().unwrap_or_default();
            self.update(&mut table, Key::all_of(Some(list), item), blank);
            tables.push(table);
        }
        if !tables.is_empty() {
            table.insert(list, Item::ArrayOfTables(tables));
        }
    }

    /// What `scene` changes in this piece.
    fn scene_table(&self, number: u8, scene: &Scene) -> Table {
        let (base, piece) = (self.as_scene(), &scene.piece);
        let mut table = Table::new();
        table.insert("number", i64::from(number).into());
        let is_alike = |section: Section| piece.count(section) == base.count(section);
        for key in piece.keys().into_iter().filter(|key| is_alike(key.section())) {
            let name = key.to_string();
            let differs = piece.get(key) != base.get(key);
            let needed = match &*name {
                "pattern" => scene.has_cells,
                "rule" | "size" | "edges" => scene.has_cells || differs,
                _ if matches!(&*name, "seed" | "fill") || key.section() == Section::Place => {
                    scene.has_cells && differs
                }
                _ => differs,
            };
            if needed {
                piece.put_key(&mut table, &name, key);
            }
        }
        for section in Section::LISTS.into_iter().filter(|section| !is_alike(*section)) {
            table.insert(section.list().unwrap_or_default(), toml_edit::Array::new().into());
            match piece.count(section) {
                0 => {}
                _ => piece.update_list(&mut table, section, &piece.blank_alike()),
            }
        }
        table
    }
}
