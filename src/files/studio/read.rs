//! Reads a studio's text.

use super::{FORMAT, Studio};
use crate::midi::{Destination, PortName};
use crate::piece::PieceError;
use crate::piece::toml::{Entry, VERSION, entries, parse, read_table};
use crate::text::{printable, same_name, unknown_name};

/// Sections that other modules declare and read, through [`Studio::read_with`].
const OTHER_SECTIONS: [&str; 3] = ["map", "keyboard", "osc"];
/// Keys that are not one plain value.
const OTHER_KEYS: [&str; 5] = [VERSION, "destination", "midi.out", "midi.in", "clock.out"];
/// Each port costs a thread.
const MOST_PORTS: usize = 64;

impl Studio {
    pub fn from_text(text: &str) -> Result<Self, PieceError> {
        let document = parse(text, FORMAT)?;
        let mut studio = Self { text: text.to_owned(), ..Self::default() };
        let mut midi_out = None;
        for entry in entries(document.as_table(), text) {
            let section = entry.key.split('.').next().unwrap_or_default();
            match OTHER_KEYS.into_iter().find(|key| same_name(key, &entry.key)) {
                _ if OTHER_SECTIONS.iter().any(|other| same_name(other, section)) => {}
                Some(VERSION) => {}
                Some("midi.out") => midi_out = Some(port(&entry, entry.item.as_str())?),
                Some("midi.in") => studio.midi_in = ports(&entry)?,
                Some("clock.out") => studio.clock_out = ports(&entry)?,
                Some(_) => studio.destinations = destinations(&entry, text)?,
                None if same_name(section, "destination") => return Err(not_tables(&entry)),
                None => studio.read_entry(&entry)?,
            }
        }
        midi_out.into_iter().for_each(|port| studio.set_midi_out(port));
        Ok(studio)
    }

    /// Whether a studio has a table, or a list of tables, called `name`.
    pub fn has_section(name: &str) -> bool {
        let mut sections =
            Self::default().keys().into_iter().filter_map(|key| key.split('.').next());
        sections.any(|section| section != VERSION && same_name(section, name))
    }

    fn keys(&mut self) -> Vec<&'static str> {
        let keys = self.sections().into_iter().flat_map(|it| it.params()).map(|param| param.key);
        keys.chain(OTHER_KEYS).chain(OTHER_SECTIONS).collect()
    }

    fn read_entry(&mut self, entry: &Entry) -> Result<(), PieceError> {
        let known = self.keys();
        if !known.iter().any(|key| same_name(key, &entry.key)) {
            let problem = unknown_name("key", &entry.key, known);
            return Err(PieceError::new(problem).on_line(entry.place.line()));
        }
        self.set(&entry.key, &entry.value()?).map_err(|problem| entry.error(problem))
    }
}

fn port(entry: &Entry, text: Option<&str>) -> Result<PortName, PieceError> {
    let text = text.ok_or_else(|| entry.error("this needs a port's name, in quotes"))?;
    text.parse().map_err(|problem| entry.error(problem))
}

/// One port, or a list of them.
fn ports(entry: &Entry) -> Result<Vec<PortName>, PieceError> {
    match entry.item.as_array() {
        Some(list) if list.len() > MOST_PORTS => Err(too_many(entry)),
        Some(list) => list.iter().map(|item| port(entry, item.as_str())).collect(),
        None => Ok(vec![port(entry, entry.item.as_str())?]),
    }
}

fn destinations(entry: &Entry, text: &str) -> Result<Vec<Destination>, PieceError> {
    let tables = entry.tables().ok_or_else(|| not_tables(entry))?;
    if tables.len() > MOST_PORTS {
        return Err(too_many(entry));
    }
    let mut destinations: Vec<Destination> = Vec::new();
    for table in tables {
        let mut destination = Destination::default();
        read_table(&mut destination, table, text)?;
        let name = printable(&destination.name);
        let line = entries(table, text).first().map_or(entry.place, |first| first.place).line();
        let refuse = |problem| Err(PieceError::of("destination", problem).on_line(line));
        match destinations.iter().any(|earlier| same_name(&earlier.name, &destination.name)) {
            true if name.is_empty() => return refuse("only one may be without a name".into()),
            true => return refuse(format!("there are two called `{name}`")),
            false if destination.port.is_none() && !name.is_empty() => {
                return refuse(format!("`{name}` needs a port; `lifesynth list devices` has them"));
            }
            false => destinations.push(destination),
        }
    }
    Ok(destinations)
}

fn not_tables(entry: &Entry) -> PieceError {
    entry.error("start each destination with `[[destination]]`, and give it a `name` and a `port`")
}

fn too_many(entry: &Entry) -> PieceError {
    entry.error(format!("there are more than the limit of {MOST_PORTS}"))
}
