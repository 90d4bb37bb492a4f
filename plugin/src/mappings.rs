//! The `[[map]]` and `[[keyboard]]` tables of an instance, which a project keeps as text.

use std::time::Duration;

use lifesynth::PieceError;
use lifesynth::unstable::control::perform::{Controllers, Input, Reply, Setup, Target};
use lifesynth::unstable::piece::toml::{parse, value_at};
use lifesynth::unstable::protocol::{Learnable, Snapshot, Status};
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table};

use crate::events::KeysDown;

pub use lifesynth::unstable::control::perform::GATHERING;

/// All MIDI comes from one port, since a host does not say which device sent it.
const PORT: (usize, &str) = (0, "host");
const FORMAT: i64 = 1;

pub struct Mappings {
    tables: DocumentMut,
    controllers: Controllers,
    keys_down: KeysDown,
}

impl Default for Mappings {
    fn default() -> Self {
        Self::with(DocumentMut::new(), &Setup::default())
    }
}

impl Mappings {
    fn with(tables: DocumentMut, setup: &Setup) -> Self {
        let mut controllers = Controllers::new(setup);
        controllers.connect(PORT.0, PORT.1, None);
        Self { tables, controllers, keys_down: KeysDown::default() }
    }

    pub fn read(text: &str) -> Result<Self, PieceError> {
        let document = parse(text, FORMAT)?;
        let setup = Setup::read(document.as_table(), text)?;
        Ok(Self::with(document.into_mut(), &setup))
    }

    /// The tables of a studio file that are for any port, or for the host's.
    pub fn of_studio(studio: &Table, text: &str) -> Result<Self, PieceError> {
        // Its mistakes are named by their own lines.
        Setup::read(studio, text)?;
        let is_for_host = |table: &Table| {
            let port = value_at(table, "port").map(|port| port.to_string().to_lowercase());
            port.is_none_or(|port| port == "any" || port == PORT.1)
        };
        let (whole, mut kept) = (parse(text, FORMAT)?.into_mut(), DocumentMut::new());
        for (name, item) in whole.iter().map(|(name, item)| (name.to_lowercase(), item.clone())) {
            let tables = match item.into_array_of_tables() {
                Ok(tables) => tables.into_iter().collect(),
                Err(item) => Vec::from_iter(item.into_table()),
            };
            if name == "map" || name == "keyboard" {
                let tables = ArrayOfTables::from_iter(tables.into_iter().filter(is_for_host));
                kept.insert(&name, Item::ArrayOfTables(tables));
            }
        }
        Self::read(&kept.to_string())
    }

    /// The same tables, to be saved. Nothing listens through the copy.
    pub fn copy_to_save(&self) -> Self {
        Self { tables: self.tables.clone(), ..Self::default() }
    }

    pub fn text(&self) -> String {
        self.tables.to_string()
    }

    pub fn has_keys_down(&self) -> bool {
        !self.keys_down.is_empty()
    }

    pub fn receive(&mut self, input: Input, now: Duration, snapshot: &Snapshot, reply: &mut Reply) {
        if let Input::Message(message) = input {
            self.keys_down.follow(message);
        }
        self.controllers.receive(PORT.0, input, now, snapshot, reply);
        self.keep_learnt(reply);
    }

    /// Finishes chords and learning whose time is up, and shows what the controllers are doing.
    pub fn tend(&mut self, now: Duration, status: &mut Status, reply: &mut Reply) {
        self.controllers.tend(now, reply);
        self.keep_learnt(reply);
        status.learning = self.controllers.learning().map(ToString::to_string);
        status.monitor = self.controllers.take_monitor().or(status.monitor.take());
    }

    pub fn learn(&mut self, wanted: Option<Learnable>, status: &mut Status, reply: &mut Reply) {
        match wanted.as_ref().map(Target::try_from).transpose() {
            Ok(target) => self.controllers.learn(target, reply),
            Err(problem) => reply.notices.push(problem.to_string()),
        }
        status.learning = self.controllers.learning().map(ToString::to_string);
    }

    /// Releases every key, button and wheel.
    pub fn let_go(&mut self, reply: &mut Reply) {
        self.controllers.disconnect(PORT.0, reply);
        self.controllers.connect(PORT.0, PORT.1, None);
        self.keys_down = KeysDown::default();
    }

    fn keep_learnt(&mut self, reply: &Reply) {
        reply.learned.iter().for_each(|learned| learned.write(&mut self.tables));
    }
}
