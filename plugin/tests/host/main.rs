//! The plug-in inside a host on `clack-host`.

#![allow(clippy::unwrap_used)]

mod automation;
mod daw;
mod editing;
#[path = "../../src/head_start.rs"]
mod head_start;
mod safety;
mod samples;
mod sound;
mod state;
mod transport;

use std::collections::BTreeSet;

use lifesynth::Piece;
use lifesynth::unstable::midi::Message;

#[cfg(debug_assertions)]
#[global_allocator]
static ALLOCATOR: assert_no_alloc::AllocDisabler = assert_no_alloc::AllocDisabler;

/// A built-in preset with a seed and some more settings.
fn piece(name: &str, settings: &[(&str, &str)]) -> Piece {
    let mut piece = Piece::preset(name).unwrap();
    [("seed", "7")].iter().chain(settings).for_each(|(key, it)| piece.set(key, *it).unwrap());
    piece
}

/// The state of a piece with drums, swing and long notes, at the host's usual tempo.
fn groove() -> String {
    piece("groove", &[("bpm", "120"), ("meter", "4/4")]).to_toml()
}

type Start = (i64, u8, u8, u8);

/// The frame, channel, key and velocity of each note that starts within `frames`, counted from the
/// first of those.
fn starts(messages: &[(i64, Message)], frames: std::ops::Range<i64>) -> Vec<Start> {
    let start = |(frame, message): &(i64, Message)| match *message {
        Message::NoteOn { channel, key, velocity } if frames.contains(frame) => {
            Some((frame - frames.start, channel, key, velocity))
        }
        _ => None,
    };
    let mut starts: Vec<Start> = messages.iter().filter_map(start).collect();
    starts.sort();
    starts
}

const ALL: std::ops::Range<i64> = 0..i64::MAX;

/// The same notes, and at least a few, with their frames at most `slack` apart.
#[track_caller]
fn assert_alike(heard: &[Start], wanted: &[Start], slack: i64) {
    let by_key = |starts: &[Start]| {
        let mut starts = starts.to_vec();
        starts.sort_by_key(|(frame, channel, key, _)| (*channel, *key, *frame));
        starts
    };
    assert!(wanted.len() >= 4, "too few notes to tell: {wanted:?}");
    assert_eq!(heard.len(), wanted.len(), "{heard:?}\n{wanted:?}");
    for (heard, wanted) in by_key(heard).into_iter().zip(by_key(wanted)) {
        assert!((heard.0 - wanted.0).abs() <= slack, "{heard:?} for {wanted:?}");
        assert_eq!((heard.1, heard.2, heard.3), (wanted.1, wanted.2, wanted.3), "at {}", wanted.0);
    }
}

#[track_caller]
fn assert_none_left_on(messages: &[(i64, Message)]) {
    let mut down = BTreeSet::new();
    for (frame, message) in messages {
        match *message {
            Message::NoteOn { channel, key, .. } => assert!(down.insert((channel, key)), "{frame}"),
            Message::NoteOff { channel, key } => assert!(down.remove(&(channel, key)), "{frame}"),
            _ => {}
        }
    }
    assert!(down.is_empty(), "{down:?}");
}
