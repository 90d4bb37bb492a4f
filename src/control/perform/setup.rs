//! The sections of the studio file that concern controllers.

use toml_edit::{Table, TableLike};

use super::Mapping;
use super::keyboard::Zone;
use super::osc::OscSettings;
use crate::midi::PortName;
use crate::piece::PieceError;
use crate::piece::toml::{Entry, entries, read_table};
use crate::text::same_name;

/// A limit, since every message is compared with each entry.
const MOST_TABLES: usize = 1024;

/// A studio's `[[map]]`, `[[keyboard]]` and `[osc]`.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Setup {
    pub mappings: Vec<Mapping>,
    pub zones: Vec<Zone>,
    pub osc: OscSettings,
    /// The ports that a MIDI clock comes from or goes to.
    pub clocked: Vec<PortName>,
}

impl Setup {
    /// Reads the table of a whole studio file, which was parsed from `text`.
    pub fn read(studio: &Table, text: &str) -> Result<Self, PieceError> {
        let mut setup = Self::default();
        let lines = entries(studio, text);
        for (name, item) in studio {
            let is_within = |entry: &&Entry| entry.key.split('.').next() == Some(name);
            let place = lines.iter().find(is_within).map(|entry| entry.place).unwrap_or_default();
            let entry = Entry { key: name.to_owned(), item, place };
            if same_name(name, "map") {
                setup.mappings.extend(read_mappings(&entry, text)?);
            } else if same_name(name, "keyboard") {
                let alone = item.as_table_like().map(|table| Ok(vec![table]));
                for table in alone.unwrap_or_else(|| tables(&entry))? {
                    read_table(setup.zones.push_mut(Zone::default()), table, text)?;
                }
            } else if same_name(name, "osc") {
                let advice = || entry.error("write `osc.in = 9000` or `osc.out = 9001`");
                read_table(&mut setup.osc, item.as_table_like().ok_or_else(advice)?, text)?;
            }
        }
        Ok(setup)
    }
}

pub(super) fn read_mappings(entry: &Entry, text: &str) -> Result<Vec<Mapping>, PieceError> {
    let read =
        |table| Mapping::read(table, text).map_err(|error| error.on_line(entry.place.line()));
    tables(entry)?.into_iter().map(read).collect()
}

fn tables<'a>(entry: &'a Entry) -> Result<Vec<&'a dyn TableLike>, PieceError> {
    match entry.tables() {
        Some(tables) if tables.len() <= MOST_TABLES => Ok(tables),
        Some(_) => Err(entry.error(format!("there are more than the limit of {MOST_TABLES}"))),
        None => Err(entry.error(format!("start each one with `[[{}]]`", entry.key.to_lowercase()))),
    }
}
