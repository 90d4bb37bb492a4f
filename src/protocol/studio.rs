//! The studio as a window shows it, and the changes that a window can ask for.

use crate::piece::Value;

/// A list of tables in the studio file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StudioList {
    Destination,
    Keyboard,
    Map,
}

impl StudioList {
    /// As the file calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Destination => "destination",
            Self::Keyboard => "keyboard",
            Self::Map => "map",
        }
    }
}

/// One table of a list, by its index.
pub type StudioItem = (StudioList, usize);

/// A key of the studio file, at its top or in one of its tables.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct StudioKey {
    pub item: Option<StudioItem>,
    pub name: &'static str,
}

impl StudioKey {
    pub const fn top(name: &'static str) -> Self {
        Self { item: None, name }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct StudioField {
    pub key: StudioKey,
    /// As it would be typed.
    pub value: String,
    pub unit: &'static str,
    pub help: &'static str,
    /// Values to choose from, apart from devices and ports. Others can be typed.
    pub choices: Vec<String>,
}

/// The studio that is in use: its file with the command line's options.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct StudioView {
    pub fields: Vec<StudioField>,
    pub midi_in: Vec<String>,
    pub clock_out: Vec<String>,
}

impl StudioView {
    pub fn field(&self, key: StudioKey) -> Option<&StudioField> {
        self.fields.iter().find(|field| field.key == key)
    }

    /// The value of a key in a table; empty if there is none.
    pub fn value(&self, item: StudioItem, name: &'static str) -> &str {
        self.field(StudioKey { item: Some(item), name }).map_or("", |field| &field.value)
    }

    pub fn items(&self, list: StudioList) -> Vec<StudioItem> {
        let mut items: Vec<_> = self.fields.iter().filter_map(|field| field.key.item).collect();
        items.retain(|(other, _)| *other == list);
        items.dedup();
        items
    }
}

/// The devices and ports that were there at the last look, as the studio file would name them.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Ports {
    pub audio: Vec<String>,
    pub outputs: Vec<String>,
    pub inputs: Vec<String>,
}

/// A key of the studio file that lists ports.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PortList {
    MidiIn,
    ClockOut,
}

#[derive(Debug, Clone, PartialEq)]
pub enum StudioEdit {
    Set(StudioKey, Value),
    /// Puts a port into a list, or takes it out.
    List {
        list: PortList,
        port: String,
        is_listed: bool,
    },
    /// Adds a destination that is named after its port, and sends a track to it.
    AddDestination {
        port: String,
        track: Option<usize>,
    },
    AddKeyboard,
    Remove(StudioItem),
}

/// What a take is turned into.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TakeFormat {
    Audio,
    Stems,
    Midi,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum StudioRequest {
    /// Looks for devices and ports.
    ListPorts,
    /// Plays a note on the destination of this name.
    TestNote(String),
    /// Starts or ends a take.
    Record,
    /// Writes the last take as other files, beside it.
    Export(TakeFormat),
}
