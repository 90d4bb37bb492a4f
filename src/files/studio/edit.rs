//! Makes the changes that a window asks for in a studio's text, and shows a studio to a window.

use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, Table, TableLike};

use super::Studio;
use crate::control::perform::{MappingKeys, Zone};
use crate::midi::{Destination, PortName};
use crate::piece::toml::{put_at, remove_at, value_at, written};
use crate::piece::{Kind, Param, Settings, Value};
use crate::protocol::{
    PortList, StudioEdit, StudioField, StudioItem, StudioKey, StudioList, StudioView,
};
use crate::text::{Invalid, same_name};

const MIDI_OUT: Param = Param::text().or("none").called(
    "midi.out",
    "The port of the tracks that name no destination, each on the channel of its number.",
);
const BUFFERS: [u32; 6] = [64, 128, 256, 512, 1024, 2048];
const OFFSETS: [i32; 9] = [-40, -20, -10, -5, 0, 5, 10, 20, 40];
/// The most whole numbers that are offered as a list.
const MOST_LISTED: f64 = 64.0;
/// Characters of a port's name that go into a destination's.
const LONGEST_NAME: usize = 20;

fn defaults_of(list: StudioList) -> Box<dyn Settings> {
    match list {
        StudioList::Destination => Box::new(Destination::default()),
        StudioList::Keyboard => Box::new(Zone::default()),
        StudioList::Map => Box::new(MappingKeys::default()),
    }
}

/// The tables of a list, however the file writes it.
fn tables_of(document: &mut DocumentMut, list: StudioList) -> Option<&mut ArrayOfTables> {
    let held = document.iter().map(|(name, _)| name).find(|name| same_name(name, list.name()));
    let name = held.unwrap_or(list.name()).to_owned();
    let item = document.entry(&name).or_insert(ArrayOfTables::new().into());
    let tables = match std::mem::take(item).into_array_of_tables() {
        Ok(tables) => tables,
        Err(other) => other.into_table().into_iter().collect(),
    };
    *item = Item::ArrayOfTables(tables);
    item.as_array_of_tables_mut()
}

fn is_unnamed(table: &Table) -> bool {
    value_at(table, "name").is_none_or(|name| name.to_string().is_empty())
}

fn put(table: &mut dyn TableLike, param: &Param, value: &Value) -> Result<(), Invalid> {
    match param.check(value).map_err(|why| Invalid(format!("{}: {why}", param.key)))? {
        Value::Unset => remove_at(table, param.key),
        value => put_at(table, param.key, written(param, &value)),
    }
    Ok(())
}

fn field(key: StudioKey, param: &Param, value: &Value) -> StudioField {
    let listed = match param.kind {
        _ if param.key == "audio.buffer" => BUFFERS.map(|it| it.to_string()).to_vec(),
        _ if param.key == "offset" => OFFSETS.map(|it| it.to_string()).to_vec(),
        Kind::Named(names) => names(),
        Kind::Whole { min, max } if max - min <= MOST_LISTED => {
            (min as i64..=max as i64).map(|number| number.to_string()).collect()
        }
        _ => Vec::new(),
    };
    let choices = param.unset.map(str::to_owned).into_iter().chain(listed).collect();
    StudioField { key, value: param.show(value), unit: param.unit, help: param.help(), choices }
}

impl Studio {
    /// The port of the tracks that name no destination.
    fn midi_out(&self) -> Option<&PortName> {
        self.destinations.iter().find(|it| it.name.is_empty())?.port.as_ref()
    }

    pub fn view(&self) -> StudioView {
        let mut fields = Vec::new();
        for section in [&self.audio as &dyn Settings, &self.clock] {
            let params = section.params().iter().enumerate();
            fields
                .extend(params.map(|(at, it)| field(StudioKey::top(it.key), it, &section.get(at))));
        }
        let midi_out = self.midi_out().map_or(Value::Unset, |port| port.to_string().into());
        fields.push(field(StudioKey::top(MIDI_OUT.key), &MIDI_OUT, &midi_out));
        let mut document: DocumentMut = self.text.parse().unwrap_or_default();
        for list in [StudioList::Destination, StudioList::Keyboard, StudioList::Map] {
            let defaults = defaults_of(list);
            let tables = tables_of(&mut document, list).into_iter().flat_map(|it| it.iter());
            let is_shown = |table: &Table| list != StudioList::Destination || !is_unnamed(table);
            for (index, table) in tables.enumerate().filter(|(_, table)| is_shown(table)) {
                for (at, param) in defaults.params().iter().enumerate() {
                    let value = value_at(table, param.key).unwrap_or_else(|| defaults.get(at));
                    let key = StudioKey { item: Some((list, index)), name: param.key };
                    fields.push(field(key, param, &value));
                }
            }
        }
        let names = |ports: &[PortName]| ports.iter().map(ToString::to_string).collect();
        StudioView { fields, midi_in: names(&self.midi_in), clock_out: names(&self.clock_out) }
    }

    /// The name that a new destination on `port` gets: that of its device, unless it is taken.
    pub fn name_for(&self, port: &str) -> String {
        let device = port.trim_start_matches("jack:").split(':').next().unwrap_or_default();
        let stem: String = device.trim().chars().take(LONGEST_NAME).collect();
        let numbered = (2..).map(|number| format!("{stem} {number}"));
        let is_free = |name: &String| self.destinations.iter().all(|it| !same_name(&it.name, name));
        [stem.clone()].into_iter().chain(numbered).find(is_free).unwrap_or_default()
    }

    /// This studio, as its file has it, after an edit. Nothing is written.
    /// A new destination gets `channel`.
    pub fn edited(&self, edit: &StudioEdit, channel: u8) -> Result<Self, Invalid> {
        let mut document: DocumentMut = self.text.parse().unwrap_or_default();
        if document.is_empty() {
            put_at(document.as_table_mut(), "version", super::FORMAT.into());
        }
        self.make(edit, channel, &mut document)?;
        let studio = Self::from_text(&document.to_string());
        Ok(Self {
            path: self.path.clone(),
            ..studio.map_err(|error| Invalid::because(error.problem))?
        })
    }

    fn make(
        &self,
        edit: &StudioEdit,
        channel: u8,
        document: &mut DocumentMut,
    ) -> Result<(), Invalid> {
        let gone = || Invalid::because("the studio file has changed; try again");
        let add = |document: &mut DocumentMut, list, table| {
            tables_of(document, list).map(|tables| tables.push(table)).ok_or_else(gone)
        };
        match edit {
            StudioEdit::Set(StudioKey { item: Some((list, index)), name }, value) => {
                let param = defaults_of(*list).params().iter().find(|it| it.key == *name);
                let table = tables_of(document, *list).and_then(|tables| tables.get_mut(*index));
                put(table.ok_or_else(gone)?, param.ok_or_else(gone)?, value)
            }
            StudioEdit::Set(StudioKey { name, .. }, value) if *name == MIDI_OUT.key => {
                let tables = tables_of(document, StudioList::Destination).ok_or_else(gone)?;
                tables.iter_mut().filter(|it| is_unnamed(it)).for_each(|it| remove_at(it, "port"));
                put(document.as_table_mut(), &MIDI_OUT, value)
            }
            StudioEdit::Set(StudioKey { name, .. }, value) => {
                // Another device may not have that channel.
                if *name == "audio.device" {
                    remove_at(document.as_table_mut(), "audio.channel");
                }
                let mut params = self.audio.params().iter().chain(self.clock.params());
                put(
                    document.as_table_mut(),
                    params.find(|it| it.key == *name).ok_or_else(gone)?,
                    value,
                )
            }
            StudioEdit::List { list, port, is_listed } => {
                let (key, ports) = match list {
                    PortList::MidiIn => ("midi.in", &self.midi_in),
                    PortList::ClockOut => ("clock.out", &self.clock_out),
                };
                let others = ports.iter().map(ToString::to_string).filter(|other| other != port);
                let ports: Array = others.chain(is_listed.then(|| port.clone())).collect();
                put_at(document.as_table_mut(), key, ports.into());
                Ok(())
            }
            StudioEdit::AddDestination { port, .. } => {
                let mut table = Table::new();
                put_at(&mut table, "name", self.name_for(port).into());
                put_at(&mut table, "port", port.into());
                put_at(&mut table, "channel", i64::from(channel).into());
                add(document, StudioList::Destination, table)
            }
            StudioEdit::AddKeyboard => {
                let table = Table::from_iter([("mode", "play")]);
                add(document, StudioList::Keyboard, table)
            }
            StudioEdit::Remove(item) => remove(document, *item).ok_or_else(gone),
        }
    }

    /// This studio, which is the file `before` with options, once the file has become `after`. An
    /// option holds until the file, or an `edit`, changes what it set.
    pub fn following(&self, before: &Self, after: &Self, edit: Option<&StudioEdit>) -> Self {
        let is_set =
            |key| matches!(edit, Some(StudioEdit::Set(it, _)) if *it == StudioKey::top(key));
        let (mut next, mut present, mut earlier) = (after.clone(), self.clone(), before.clone());
        let sections = present.sections().into_iter().zip(earlier.sections());
        for (next, (present, earlier)) in next.sections().into_iter().zip(sections) {
            for (field, param) in next.params().iter().enumerate() {
                if earlier.get(field) == next.get(field) && !is_set(param.key) {
                    // It is a value of the same parameter.
                    let _ = next.set(field, &present.get(field));
                }
            }
        }
        let keeps_out = before.midi_out() == after.midi_out() && !is_set(MIDI_OUT.key);
        self.midi_out()
            .filter(|_| keeps_out)
            .into_iter()
            .for_each(|it| next.set_midi_out(it.clone()));
        for (list, ports, present, earlier) in [
            (PortList::MidiIn, &mut next.midi_in, &self.midi_in, &before.midi_in),
            (PortList::ClockOut, &mut next.clock_out, &self.clock_out, &before.clock_out),
        ] {
            for option in present.iter().filter(|port| !earlier.contains(port)) {
                let removal = StudioEdit::List { list, port: option.to_string(), is_listed: false };
                if edit != Some(&removal) && !ports.contains(option) {
                    ports.push(option.clone());
                }
            }
        }
        next
    }
}

/// The comments above a table may speak of more than it, so they stay.
fn remove(document: &mut DocumentMut, (list, index): StudioItem) -> Option<()> {
    let tables = tables_of(document, list)?;
    let comments = tables.get(index)?.decor().prefix().and_then(|it| it.as_str());
    let comments = comments.filter(|text| text.contains('#')).unwrap_or_default().to_owned();
    tables.remove(index);
    let trailing = document.trailing().as_str().unwrap_or_default().to_owned();
    document.set_trailing(trailing + &comments);
    Some(())
}
