//! The menus of pieces, tracks and settings.

use super::{Entry, Offer, Topic};
use crate::life::LIBRARY;
use crate::piece::{
    Arrangement, Hears, Key, Kind, Pick, Piece, Role, Section, Style, Value, Voice,
};
use crate::protocol::{Command, Request, Status};
use crate::view::{Page, WindowAction};

/// Recovered pieces that are listed before anything is typed.
const RECOVERED_SHOWN: usize = 3;

fn arranging(label: impl ToString, note: impl ToString, change: Arrangement) -> Entry {
    Entry::asking(label, note, Command::Arrange(change))
}

fn opening(label: &str, note: impl ToString, topic: Topic) -> Entry {
    Entry::new(label, note, WindowAction::Open(topic))
}

pub(super) fn pieces(status: &Status, typed: &str) -> Offer {
    let commands = vec![
        Entry::asking("New piece", "ctrl+n", Request::NewPiece),
        Entry::new("Save", "ctrl+s", WindowAction::Save),
        opening("Save as…", "ctrl+shift+s", Topic::SaveAs),
    ];
    let (mut entries, mut recovered) = (Vec::new(), 0);
    let mut pieces: Vec<_> = status.pieces.iter().collect();
    // A name that is typed finds the piece itself before its recovered copies.
    pieces.sort_by_key(|listed| listed.is_recovered && !typed.is_empty());
    for listed in pieces {
        recovered += usize::from(listed.is_recovered);
        if !listed.is_recovered || recovered <= RECOVERED_SHOWN || !typed.is_empty() {
            let open = |from_top| Request::OpenPiece { source: listed.source.clone(), from_top };
            let other = listed.resumes.then(|| ("from the top", WindowAction::Ask(open(true))));
            entries
                .push(Entry { other, ..Entry::asking(&listed.name, &listed.about, open(false)) });
        }
    }
    entries.iter_mut().take(1).for_each(|first| first.starts_group = true);
    // What is typed is more likely a piece's name.
    let entries = if typed.is_empty() { [commands, entries] } else { [entries, commands] };
    Offer { prompt: "type to find a piece", ..Offer::list("Pieces", entries.concat()) }
}

pub(super) fn save_as(typed: &str) -> Offer {
    let save = Entry::asking(format!("Save as {typed}"), "", Request::SaveAs(typed.into()));
    Offer::list("Save the piece", Vec::new()).or_typed("type a name", save)
}

pub(super) fn roles() -> Offer {
    let entry = |role: &Role| arranging(role, role.help(), Arrangement::AddTrack(*role));
    Offer::list("Add a track", Role::ALL.iter().map(entry).collect())
}

pub(super) fn track(piece: &Piece, index: usize) -> Offer {
    let Some(track) = piece.tracks.get(index) else { return Offer::list("", Vec::new()) };
    let destination = track.route.destination.as_deref().unwrap_or("built-in voice");
    let notes = WindowAction::ShowPage(Page { section: Section::Play, item: index });
    let mut entries = vec![
        opening("Voice…", track.sound.voice, Topic::Choice(Key::TRACK_VOICE.of_item(index))),
        opening("Send to…", destination, Topic::SendTrack(index)),
        Entry::new("Settings", "its notes and sound", notes),
        opening("Rename…", "", Topic::Rename(index)),
        arranging("Copy", "", Arrangement::CopyTrack(index)),
    ];
    let below = Some(index + 1).filter(|below| *below < piece.tracks.len());
    for (label, to) in [("Move up", index.checked_sub(1)), ("Move down", below)] {
        entries.extend(to.map(|to| arranging(label, "", Arrangement::MoveTrack(index, to))));
    }
    if piece.tracks.len() > 1 {
        entries.push(arranging("Remove", "ctrl+z brings it back", Arrangement::RemoveTrack(index)));
    }
    Offer::list(track.name(), entries)
}

pub(super) fn rename(piece: &Piece, index: usize, typed: &str) -> Offer {
    let name = piece.tracks.get(index).map_or("", |track| track.name());
    let set = Command::Set(Key::TRACK_NAME.of_item(index), typed.into());
    let entry = Entry::asking(format!("Call it {typed}"), "", set);
    Offer::list(format!("Rename {name}"), Vec::new()).or_typed("type a name", entry)
}

pub(super) fn choices(piece: &Piece, key: Key, typed: &str) -> Offer {
    let param = key.param();
    let names = if let Kind::Named(names) = param.kind { names() } else { Vec::new() };
    let present = piece.position(key).map(|position| (position / param.notch()).round() as usize);
    let entry = |name: &str, note: &str| Entry::asking(name, note, Command::Set(key, name.into()));
    let unset = param.unset.map(|word| entry(word, "").current(piece.get(key) == Value::Unset));
    let named = names.iter().enumerate().map(|(index, name)| {
        entry(name, meaning(key, name).unwrap_or_default()).current(present == Some(index))
    });
    Offer::list(param.key, unset.into_iter().chain(named).collect())
        .or_typed("type to find, or any value", entry(typed, "as typed"))
}

/// What a choice does, where its name does not say.
fn meaning(key: Key, name: &str) -> Option<&'static str> {
    match key.param().key {
        "voice" => name.parse().ok().map(Voice::help),
        "style" => name.parse().ok().map(Style::help),
        "hears" => name.parse().ok().map(Hears::help),
        "pick" => name.parse().ok().map(Pick::help),
        _ => None,
    }
}

pub(super) fn pages(piece: &Piece, track: usize) -> Offer {
    let entry = |page: Page| {
        let keys: Vec<_> = page.keys(piece).iter().take(3).map(|key| key.param().key).collect();
        Entry::new(page.title(piece), keys.join(", "), WindowAction::ShowPage(page))
    };
    Offer::list("Pages", Page::all(piece, track).into_iter().map(entry).collect())
}

/// Each setting of the piece and of one track, with the page that it is on.
fn keys(piece: &Piece, track: usize) -> impl Iterator<Item = (Key, Page)> {
    let on_page = |page: Page| page.keys(piece).into_iter().map(move |key| (key, page));
    Page::all(piece, track).into_iter().flat_map(on_page)
}

pub(super) fn settings(piece: &Piece, track: usize) -> Offer {
    let entry = |(key, page): (Key, Page)| {
        let note = format!("{} · {}", page.title(piece), key.param().help());
        Entry::new(key.param().key, note, WindowAction::ShowSetting(key))
    };
    Offer::list("Find a setting", keys(piece, track).map(entry).collect())
}

pub(super) fn modulation_targets(piece: &Piece, track: usize) -> Offer {
    let mut targets: Vec<_> = keys(piece, track).collect();
    targets.retain(|(key, page)| {
        key.param().is_continuous() && page.section != Section::Modulate && *key != Key::FILL
    });
    targets.sort_by_key(|(_, page)| page.section != Section::Sound);
    let entry = |(key, page): (Key, Page)| {
        arranging(key.param().key, page.title(piece), Arrangement::AddModulation(key))
    };
    Offer::list("What should move?", targets.into_iter().map(entry).collect())
}

pub(super) fn patterns() -> Offer {
    let entries =
        LIBRARY.iter().map(|it| arranging(it.name, it.about, Arrangement::AddPlace(it.name)));
    Offer::list("Place a pattern", entries.collect())
}
