//! The menus of set lists and their entries.

use super::{Entry, Offer, Topic};
use crate::piece::{Key, Kind, Settings, Value};
use crate::protocol::{PieceSource, Request, SetRequest, Status};
use crate::setlist::{self, EntrySettings, SetEdit};
use crate::text::same_name;
use crate::view::WindowAction;

const LENGTHS: [&str; 8] = ["16 bars", "32 bars", "64 bars", "128 bars", "2m", "3m", "5m", "10m"];
const LEVELS: [&str; 6] = ["3", "1.5", "0", "-1.5", "-3", "-6"];

fn asking(label: impl ToString, note: impl ToString, request: SetRequest) -> Entry {
    Entry::asking(label, note, Request::Set(request))
}

fn editing(label: impl ToString, note: impl ToString, edit: SetEdit) -> Entry {
    asking(label, note, SetRequest::Edit(edit))
}

fn setting(label: &str, note: &str, index: usize, (key, value): (&str, &str)) -> Entry {
    editing(label, note, SetEdit::Set { entry: Some(index), key: key.into(), value: value.into() })
}

fn entry_at(status: &Status, index: usize) -> Option<&setlist::Entry> {
    status.set.as_ref()?.list.entries.get(index)
}

pub(super) fn lists(status: &Status) -> Offer {
    let open = status.set.as_ref().map(|set| &*set.list.name);
    let entry = |(name, about): &(String, String)| {
        asking(name, about, SetRequest::Open(name.clone())).current(open == Some(name))
    };
    let mut entries: Vec<Entry> = status.sets.iter().map(entry).collect();
    let close = asking("Close the list", "the piece plays on", SetRequest::Close);
    entries.extend(open.map(|_| Entry { starts_group: true, ..close }));
    Offer::list("Set lists", entries)
}

pub(super) fn additions(status: &Status) -> Offer {
    let mut entries = vec![asking("This piece", "with its seed", SetRequest::AddPlaying)];
    for listed in status.pieces.iter().filter(|listed| !listed.is_recovered) {
        let preset = match &listed.source {
            PieceSource::BuiltIn(name) => name.clone(),
            PieceSource::File(path) => path.to_string_lossy().into_owned(),
            PieceSource::Unsaved(_) => continue,
        };
        let entry = editing(&listed.name, &listed.about, SetEdit::Add(preset, None));
        entries.push(Entry { starts_group: entries.len() == 1, ..entry });
    }
    Offer { prompt: "type to find a piece", ..Offer::list("Add to the set list", entries) }
}

/// What an entry has for one of the keys that its menu offers; empty if nothing.
fn value_of(entry: &setlist::Entry, key: &str) -> String {
    let field = EntrySettings::PARAMS.iter().position(|param| param.key == key);
    let change = || entry.changes.iter().find(|(other, _)| same_name(other, key));
    match field {
        Some(field) => EntrySettings::PARAMS[field].show(&entry.settings.get(field)),
        None if key == "title" => entry.title.clone().unwrap_or_default(),
        None => change().map(|(_, value)| Value::to_string(value)).unwrap_or_default(),
    }
}

pub(super) fn entry(status: &Status, index: usize) -> Offer {
    let Some(entry) = entry_at(status, index) else { return Offer::list("", Vec::new()) };
    let mut entries = vec![asking("Play", "", SetRequest::Play(index))];
    for (label, key) in [
        ("Length…", "length"),
        ("Advance…", "advance"),
        ("Transition…", "transition"),
        ("Carry…", "carry"),
        ("Seed…", Key::SEED.param().key),
        ("Level…", "level"),
        ("Title…", "title"),
    ] {
        entries.push(Entry::new(
            label,
            value_of(entry, key),
            WindowAction::Open(Topic::SetValue(index, key)),
        ));
    }
    entries.push(Entry::new(
        "Settings…",
        "any key of its piece",
        WindowAction::Open(Topic::SetChanges(index)),
    ));
    let count = status.set.as_ref().map_or(0, |set| set.list.entries.len());
    let below = Some(index + 1).filter(|below| *below < count);
    for (label, to) in [("Move up", index.checked_sub(1)), ("Move down", below)] {
        entries.extend(to.map(|to| editing(label, "", SetEdit::Move(index, to))));
    }
    entries.extend(
        (count > 1).then(|| editing("Remove", "undo brings it back", SetEdit::Remove(index))),
    );
    Offer::list(entry.title(), entries)
}

pub(super) fn values(status: &Status, index: usize, key: &str, typed: &str) -> Offer {
    let Some(entry) = entry_at(status, index) else { return Offer::list("", Vec::new()) };
    let param = EntrySettings::PARAMS.iter().find(|param| param.key == key);
    let mut names = match (key, param.map(|param| param.kind)) {
        (_, Some(Kind::Named(names))) => names(),
        ("length", _) => LENGTHS.map(String::from).into(),
        ("level", _) => LEVELS.map(String::from).into(),
        _ => Vec::new(),
    };
    names.extend(param.and_then(|param| param.unset).map(String::from));
    let present = value_of(entry, key);
    let named = names.iter().map(|it| setting(it, "", index, (key, it)).current(*it == present));
    let usual = setting("As usual", "takes the key out of this entry", index, (key, ""));
    Offer::list(format!("{key} of {}", entry.title()), named.chain([usual]).collect())
        .or_typed("type to find, or any value", setting(typed, "as typed", index, (key, typed)))
}

pub(super) fn changes(status: &Status, index: usize, typed: &str) -> Offer {
    let Some(entry) = entry_at(status, index) else { return Offer::list("", Vec::new()) };
    let removing = |(key, value): &(String, Value)| {
        setting(&format!("{key} = {value}"), "takes it out", index, (key, ""))
    };
    let mut offer = Offer::list(
        format!("Settings of {}", entry.title()),
        entry.changes.iter().map(removing).collect(),
    );
    offer.prompt = "type KEY=VALUE, such as bpm=90";
    if let Some((key, value)) = typed.split_once('=') {
        offer.entries.clear();
        offer.typed = Some(setting(typed, "sets it", index, (key.trim(), value.trim())));
    }
    offer
}
