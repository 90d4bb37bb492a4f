//! Plays pieces, and pairs their events into notes.

use std::collections::HashMap;

use lifesynth::unstable::life::Board;
use lifesynth::unstable::piece::Revision;
use lifesynth::{Command, Event, EventKind, Piece, Sequencer, Tick};

pub const BEAT: u64 = 960;
pub const BAR: u64 = 4 * BEAT;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Played {
    pub start: u64,
    /// `u64::MAX` while it sounds.
    pub end: u64,
    pub track: u8,
    pub pitch: f64,
    pub velocity: u8,
    pub cell: Option<(u32, u32)>,
}

/// The seeds to try: `LIFESYNTH_SEEDS` of them, or else the `usual` number.
pub fn seeds(usual: u64) -> std::ops::RangeInclusive<u64> {
    1..=std::env::var("LIFESYNTH_SEEDS").map_or(usual, |count| count.parse().unwrap())
}

/// A preset with changes written as `key=value; key=value`.
pub fn piece(preset: &str, changes: &str) -> Piece {
    changed(Piece::preset(preset).unwrap(), changes)
}

/// As [`piece`], for a preset as the first release had it.
pub fn first_release(preset: &str, changes: &str) -> Piece {
    changed(lifesynth::load(format!("tests/music/first_release/{preset}.toml")).unwrap(), changes)
}

pub fn changed(mut piece: Piece, changes: &str) -> Piece {
    for change in changes.split(';').filter(|change| !change.trim().is_empty()) {
        let (key, value) = change.split_once('=').unwrap();
        piece.set(key.trim(), value.trim()).unwrap();
    }
    piece
}

/// `plain` on a board drawn as rows of `.` and `O`, the top row first.
pub fn drawn(rows: &[&str], changes: &str) -> Piece {
    let cells = rows.join("$").replace('.', "b").replace('O', "o");
    let (width, height) = (rows[0].len(), rows.len());
    let mut piece = piece("plain", &format!("size={width}x{height}; edges=dead; {changes}"));
    piece.set("pattern", format!("x = {width}, y = {height}\n{cells}!")).unwrap();
    piece
}

/// What the program sends when a file changes from `before` to `after`.
pub fn revision(before: &Piece, after: &Piece) -> Command {
    Command::Revise(Revision::new(before, after, &[]).into())
}

/// Fails on a note-off without its note-on, or an id used twice.
pub fn paired(events: &[Event]) -> Vec<Played> {
    assert!(events.is_sorted_by_key(|event| event.tick));
    let (mut notes, mut places) = (Vec::new(), HashMap::new());
    for event in events {
        match event.kind {
            EventKind::NoteOn(note) => {
                assert!(places.insert(note.id, notes.len()).is_none());
                let (track, velocity, cell) = (note.track, note.velocity, note.cell);
                notes.push(Played {
                    start: event.tick.0,
                    end: u64::MAX,
                    track,
                    pitch: note.pitch.0,
                    velocity,
                    cell,
                });
            }
            EventKind::NoteOff(id) => {
                let note: &mut Played = &mut notes[places[&id]];
                assert_eq!(std::mem::replace(&mut note.end, event.tick.0), u64::MAX);
            }
            _ => {}
        }
    }
    notes
}

/// A sequencer with all that it has said.
#[derive(Clone)]
pub struct Player {
    pub sequencer: Sequencer,
    pub events: Vec<Event>,
}

impl Player {
    pub fn new(piece: &Piece) -> Self {
        Self { sequencer: Sequencer::new(piece), events: Vec::new() }
    }

    pub fn to(&mut self, tick: u64) -> &mut Self {
        self.sequencer.advance_to(Tick(tick), &mut self.events);
        self
    }

    pub fn send(&mut self, command: Command) -> &mut Self {
        self.sequencer.apply(command).unwrap();
        self
    }

    pub fn set(&mut self, key: &str, value: &str) -> &mut Self {
        self.send(Command::Set(self.sequencer.piece().key(key).unwrap(), value.into()))
    }

    pub fn get(&self, key: &str) -> String {
        let piece = self.sequencer.piece();
        piece.get(piece.key(key).unwrap()).to_string()
    }

    pub fn notes(&self) -> Vec<Played> {
        paired(&self.events)
    }

    pub fn board(&self) -> Board {
        self.sequencer.snapshot().board
    }
}

pub fn play(piece: &Piece, ticks: u64) -> Vec<Played> {
    Player::new(piece).to(ticks).notes()
}

/// The starts, tracks, pitches and velocities within a stretch, timed from its start.
pub fn stretch(notes: &[Played], from: u64, ticks: u64) -> Vec<(u64, u8, f64, u8)> {
    let within = notes.iter().filter(|note| (from..from + ticks).contains(&note.start));
    within.map(|note| (note.start - from, note.track, note.pitch, note.velocity)).collect()
}

pub fn pitches(notes: &[Played]) -> Vec<f64> {
    notes.iter().map(|note| note.pitch).collect()
}

pub fn starts(notes: &[Played]) -> Vec<u64> {
    notes.iter().map(|note| note.start).collect()
}
