//! The menus of devices, ports and destinations.

use super::{Entry, Offer};
use crate::piece::{Key, Piece, Value};
use crate::protocol::{Command, Request, Status, StudioEdit, StudioKey, StudioList};
use crate::text::same_name;

fn editing(label: &str, note: &str, edit: StudioEdit) -> Entry {
    Entry::asking(label, note, Request::EditStudio(edit))
}

fn port_note(port: &str) -> &'static str {
    if port.ends_with("virtual") { "for other programs to connect to" } else { "" }
}

fn adding(port: &str, track: Option<usize>) -> Entry {
    editing(port, port_note(port), StudioEdit::AddDestination { port: port.to_owned(), track })
}

/// The built-in voice, the studio's destinations, and then the ports that have none yet.
pub(super) fn destinations(piece: &Piece, status: &Status, index: usize) -> Offer {
    let Some(track) = piece.tracks.get(index) else { return Offer::list("", Vec::new()) };
    let (studio, present) = (&status.studio, track.route.destination.as_deref());
    let send = |value| Command::Set(Key::TRACK_DESTINATION.of_item(index), value);
    let own = Entry::asking("built-in voice", track.sound.voice, send(Value::Unset));
    let mut entries = vec![own.current(present.is_none())];
    let items = studio.items(StudioList::Destination);
    for item in &items {
        let name = studio.value(*item, "name");
        let entry = Entry::asking(name, studio.value(*item, "port"), send(name.into()));
        entries.push(entry.current(present.is_some_and(|present| same_name(present, name))));
    }
    let is_new = |port: &&String| items.iter().all(|item| studio.value(*item, "port") != *port);
    entries.extend(status.ports.outputs.iter().filter(is_new).map(|it| adding(it, Some(index))));
    Offer::list(format!("Send {} to", track.name()), entries)
}

pub(super) fn new_destination(status: &Status, typed: &str) -> Offer {
    let entries = status.ports.outputs.iter().map(|port| adding(port, None));
    Offer::list("Which port is the synth on?", entries.collect())
        .or_typed("type to find, or a port's name", adding(typed, None))
}

pub(super) fn values(status: &Status, key: StudioKey, typed: &str) -> Offer {
    let Some(field) = status.studio.field(key) else { return Offer::list("", Vec::new()) };
    let ports = match (key.item, key.name) {
        (None, "audio.device") => &status.ports.audio[..],
        (None, "midi.out") | (Some((StudioList::Destination, _)), "port") => &status.ports.outputs,
        (None, "clock.in") | (Some(_), "port") => &status.ports.inputs,
        _ => &[],
    };
    let entry = |value: &str, note: &str| {
        editing(value, note, StudioEdit::Set(key, value.into())).current(value == field.value)
    };
    let unit = |value: &str| if value.parse::<f64>().is_ok() { field.unit } else { "" };
    let choices = field.choices.iter().map(|value| entry(value, unit(value)));
    let entries: Vec<_> = choices.chain(ports.iter().map(|it| entry(it, port_note(it)))).collect();
    let prompt = if entries.is_empty() { "type a value" } else { "type to find, or any value" };
    Offer::list(format!("{}: {}", key.name, field.value), entries)
        .or_typed(prompt, entry(typed, "as typed"))
}
