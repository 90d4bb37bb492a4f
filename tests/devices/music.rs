//! A piece whose notes are easy to find, and ways of finding them.

#![cfg_attr(not(all(target_os = "linux", feature = "jack")), allow(dead_code))]

use std::collections::BTreeSet;

use lifesynth::unstable::midi::Message;
use lifesynth::unstable::music::Tick;
use lifesynth::unstable::piece::Piece;
use lifesynth::unstable::protocol::EventKind;
use lifesynth::unstable::sequencer::Sequencer;

/// Blocks under every column and a glider above them: each beat sounds, and no sweep is the last.
const CELLS: &str = "x = 16, y = 16\n2o2b2o2b2o2b2o$2o2b2o2b2o2b2o3$2b2o2b2o2b2o2b2o$2b2o2b2o2b2o2b2o4$3bo$4bo$2b3o5$!";

/// `plain` over those cells, with more settings as `KEY=VALUE`.
pub fn settings(more: &[&str]) -> Vec<String> {
    let cells = format!("pattern={CELLS}");
    [&cells[..]].iter().chain(more).map(|setting| (*setting).to_owned()).collect()
}

pub fn piece(more: &[&str]) -> Piece {
    let mut piece = Piece::preset("plain").unwrap();
    for setting in settings(more) {
        let (key, value) = setting.split_once('=').unwrap();
        piece.set(key, value).unwrap();
    }
    piece
}

/// The beat and key of each note in so many beats.
pub fn score(beats: u64) -> Vec<(u64, u8)> {
    let mut events = Vec::new();
    Sequencer::new(&piece(&[])).advance_to(Tick::from_beats(beats), &mut events);
    let note = |event: lifesynth::Event| match event.kind {
        EventKind::NoteOn(note) => Some((event.tick.0 / 960, note.pitch.key())),
        _ => None,
    };
    events.into_iter().filter_map(note).collect()
}

pub fn keys(messages: &[Message]) -> Vec<u8> {
    let key = |message: &Message| match message {
        Message::NoteOn { key, .. } => Some(*key),
        _ => None,
    };
    messages.iter().filter_map(key).collect()
}

/// The channels and keys that are down after some messages.
pub fn held(messages: &[Message]) -> BTreeSet<(u8, u8)> {
    let mut down = BTreeSet::new();
    for message in messages {
        match *message {
            Message::NoteOn { channel, key, .. } => assert!(down.insert((channel, key))),
            Message::NoteOff { channel, key } => drop(down.remove(&(channel, key))),
            _ => {}
        }
    }
    down
}

/// The frames at which sound starts after at least 10 ms of silence.
pub fn onsets(samples: &[f32]) -> Vec<usize> {
    let loud = samples.iter().enumerate().filter(|(_, sample)| sample.abs() > 1e-3);
    let mut last = None;
    loud.map(|(at, _)| at).filter(|at| last.replace(*at).is_none_or(|it| at - it > 480)).collect()
}
