//! The one kind of list that opens over the window. Typing narrows it, or gives a value.

mod card;
mod piece;
mod set;
mod studio;

pub(super) use card::draw;

use super::{Point, WindowAction};
use crate::piece::Key;
use crate::protocol::{Request, Snapshot, Status, StudioKey};

/// What a menu is about. Tracks count from zero.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    Pieces,
    SaveAs,
    AddTrack,
    Track(usize),
    Rename(usize),
    SendTrack(usize),
    Choice(Key),
    Pages,
    Find,
    AddModulation,
    AddPlace,
    AddDestination,
    Studio(StudioKey),
    Sets,
    AddToSet,
    /// An entry of the set list, one of its own keys, and its settings of its piece.
    SetEntry(usize),
    SetValue(usize, &'static str),
    SetChanges(usize),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Menu {
    pub topic: Topic,
    pub typed: String,
    /// The entry that Enter takes.
    pub line: usize,
    /// The first entry shown.
    pub scroll: usize,
    /// Where it was clicked open.
    pub anchor: Option<Point>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Entry {
    pub label: String,
    pub note: String,
    /// Whether it is how things stand.
    pub is_current: bool,
    /// Whether a line parts it from the entry above.
    pub starts_group: bool,
    pub action: WindowAction,
    /// A second button on its line, which Shift with Enter presses.
    pub other: Option<(&'static str, WindowAction)>,
}

impl Entry {
    fn new(label: impl ToString, note: impl ToString, action: WindowAction) -> Self {
        let (label, note) = (label.to_string(), note.to_string());
        Self { label, note, is_current: false, starts_group: false, action, other: None }
    }

    fn asking(label: impl ToString, note: impl ToString, request: impl Into<Request>) -> Self {
        Self::new(label, note, WindowAction::Ask(request.into()))
    }

    fn current(self, is_current: bool) -> Self {
        Self { is_current, ..self }
    }

    /// How well it matches lower-case text, best first; `None` if not at all.
    fn rank(&self, typed: &str) -> Option<usize> {
        let (label, note) = (self.label.to_lowercase(), self.note.to_lowercase());
        let tests =
            [label == typed, label.starts_with(typed), label.contains(typed), note.contains(typed)];
        tests.into_iter().position(|passes| passes)
    }
}

/// What a topic offers.
struct Offer {
    title: String,
    /// What the empty field says.
    prompt: &'static str,
    entries: Vec<Entry>,
    /// The entry that takes the typed text as it is.
    typed: Option<Entry>,
}

impl Offer {
    fn list(title: impl ToString, entries: Vec<Entry>) -> Self {
        Self { title: title.to_string(), prompt: "type to find", entries, typed: None }
    }

    fn or_typed(self, prompt: &'static str, typed: Entry) -> Self {
        Self { prompt, typed: Some(typed), ..self }
    }
}

impl Menu {
    pub fn new(topic: Topic, anchor: Option<Point>) -> Self {
        Self { topic, typed: String::new(), line: 0, scroll: 0, anchor }
    }

    /// The entries that match what has been typed, best first. `track` is the selected one.
    pub fn entries(&self, snapshot: &Snapshot, status: &Status, track: usize) -> Vec<Entry> {
        self.offer(snapshot, status, track).entries
    }

    fn offer(&self, snapshot: &Snapshot, status: &Status, track: usize) -> Offer {
        let (piece, typed) = (&snapshot.piece, self.typed.trim());
        let mut offer = match self.topic {
            Topic::Pieces => piece::pieces(status, typed),
            Topic::SaveAs => piece::save_as(typed),
            Topic::AddTrack => piece::roles(),
            Topic::Track(index) => piece::track(piece, index),
            Topic::Rename(index) => piece::rename(piece, index, typed),
            Topic::Choice(key) => piece::choices(piece, key, typed),
            Topic::Pages => piece::pages(piece, track),
            Topic::Find => piece::settings(piece, track),
            Topic::AddModulation => piece::modulation_targets(piece, track),
            Topic::AddPlace => piece::patterns(),
            Topic::SendTrack(index) => studio::destinations(piece, status, index),
            Topic::AddDestination => studio::new_destination(status, typed),
            Topic::Studio(key) => studio::values(status, key, typed),
            Topic::Sets => set::lists(status),
            Topic::AddToSet => set::additions(status),
            Topic::SetEntry(index) => set::entry(status, index),
            Topic::SetValue(index, key) => set::values(status, index, key, typed),
            Topic::SetChanges(index) => set::changes(status, index, typed),
        };
        offer.entries.retain(|entry| !(status.is_hosted && entry.action.belongs_to_host()));
        if !typed.is_empty() {
            let lowered = typed.to_lowercase();
            offer.entries.retain(|entry| entry.rank(&lowered).is_some());
            offer.entries.sort_by_cached_key(|entry| entry.rank(&lowered));
            let best = offer.entries.first().and_then(|entry| entry.rank(&lowered));
            if let Some(entry) = offer.typed.take().filter(|_| best != Some(0)) {
                // A number means itself, and not a longer one that holds it.
                let is_number = typed.parse::<f64>().is_ok();
                offer.entries.insert(if is_number { 0 } else { offer.entries.len() }, entry);
            }
        }
        offer
    }
}
