//! Goes through a list, and reads each turn's piece when it is asked for. Live play and `render`
//! both take their turns from here.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use super::{ReadPiece, SetFile};
use crate::music::{Chord, Harmony, Length};
use crate::piece::{Key, Piece, Setting, Value};
use crate::setlist::{Advance, Carry, Cursor, SetList, Transition, Turn};
use crate::text::{Invalid, quoted};

/// Turns that are remembered, for going back.
const REMEMBERED: usize = 256;
/// Presets that a shuffle keeps away from after they have played.
const RECENT: usize = 3;
/// Seeds from which a shuffle takes the one that follows the piece before best.
const SEEDS_TRIED: usize = 12;

#[derive(Debug, Clone, PartialEq)]
pub struct SetPlayer {
    pub file: SetFile,
    /// Keys of a preset from the command line, for every piece.
    options: Vec<(String, Value)>,
    seed: u64,
    /// That of the whole run.
    pub length: Option<Length>,
    /// That of the turn that was last given out, and of the one that last came on.
    serial: u64,
    playing: Option<u64>,
    /// The turns that have been given out, oldest first.
    given: VecDeque<Given>,
    faults: BTreeMap<usize, String>,
    /// Faults that the user has not been told of.
    warnings: Vec<String>,
}

#[derive(Debug, Clone, PartialEq)]
struct Given {
    serial: u64,
    /// That of the turn before it.
    follows: Option<u64>,
    cursor: Cursor,
    identity: String,
    seed: u64,
    key: Harmony,
    bpm: f64,
    words: Vec<String>,
}

/// A turn, with where its piece came from.
#[derive(Debug, Clone)]
pub struct ReadTurn {
    pub turn: Turn,
    pub source: ReadPiece,
}

/// A list whose first turn has been read.
#[derive(Debug, Clone, PartialEq)]
pub struct StartedSet {
    pub player: SetPlayer,
    pub first: Arc<Turn>,
}

impl SetPlayer {
    pub fn new(
        file: SetFile,
        options: Vec<(String, Value)>,
        seed: u64,
        length: Option<Length>,
    ) -> Self {
        let (serial, playing, given, faults, warnings) = Default::default();
        Self { file, options, seed, length, serial, playing, given, faults, warnings }
    }

    /// Numbers its turns on from another player's.
    pub fn numbered_after(self, earlier: &Self) -> Self {
        Self { serial: earlier.serial, ..self }
    }

    pub fn list(&self) -> &Arc<SetList> {
        &self.file.list
    }

    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Whether it goes on until it is stopped.
    pub fn is_endless(&self) -> bool {
        let waits =
            self.list().entries.last().is_some_and(|it| it.settings.advance == Advance::Cue);
        self.list().settings.endless || waits
    }

    /// For a render, which gets no cues, and must end: after one round unless it has a length.
    pub fn leave_unattended(&mut self) {
        let list = Arc::make_mut(&mut self.file.list);
        list.settings.endless &= self.length.is_some();
        list.entries.iter_mut().for_each(|entry| entry.settings.advance = Advance::Auto);
    }

    /// Notes which turn has come on.
    pub fn note_playing(&mut self, serial: Option<u64>) {
        self.playing = serial;
    }

    fn given(&self, serial: Option<u64>) -> Option<&Given> {
        self.given.iter().rfind(|given| Some(given.serial) == serial)
    }

    /// The present index of a turn's entry, unless that has been removed.
    pub fn entry_of(&self, serial: u64) -> Option<usize> {
        let cursor = &self.given(Some(serial))?.cursor;
        (!cursor.is_removed).then_some(cursor.entry)
    }

    /// The turn after the one that plays, or the first. Broken entries are passed over.
    pub fn read_next(&mut self) -> Option<ReadTurn> {
        let earlier = std::iter::successors(self.given(self.playing), |it| self.given(it.follows));
        let heard: Vec<String> = earlier.take(RECENT).map(|it| it.identity.clone()).collect();
        let heard: Vec<&str> = heard.iter().map(String::as_str).collect();
        let mut cursor = self.given(self.playing).map(|given| given.cursor.clone());
        // The rest of this round, and all of the next.
        for _ in 0..2 * self.list().entries.len() {
            let next = self.list().after(cursor.as_ref(), self.seed, &heard)?;
            if let Ok(read) = self.read(next.clone(), None, self.playing) {
                return Some(read);
            }
            cursor = Some(next);
        }
        None
    }

    /// The turn before the one with this serial.
    pub fn read_before(&mut self, serial: Option<u64>) -> Result<ReadTurn, Invalid> {
        let first = || Invalid::because("this is the first piece of the set list");
        let mut from = self.given(serial).ok_or_else(first)?.clone();
        loop {
            let seed = match self.list().settings.shuffle {
                true => {
                    from = self.given(from.follows).ok_or_else(first)?.clone();
                    Some(from.seed)
                }
                false => {
                    from.cursor = self.list().before(&from.cursor).ok_or_else(first)?;
                    None
                }
            };
            let read = (!from.cursor.is_removed)
                .then(|| self.read(from.cursor.clone(), seed, from.follows));
            if let Some(Ok(read)) = read {
                return Ok(read);
            }
        }
    }

    /// This round's turn of any entry.
    pub fn read_entry(&mut self, entry: usize) -> Result<ReadTurn, Invalid> {
        let count = self.list().entries.len();
        if entry >= count {
            return Err(Invalid(format!(
                "the set list has no piece {}; it ends at {count}",
                entry + 1
            )));
        }
        let from = self.given(self.playing).map(|given| given.cursor.clone()).unwrap_or_default();
        self.read(from.moved_to(entry), None, self.playing)
    }

    /// Reads an entry only to see whether it can be. Gives its notices.
    pub fn check(&mut self, entry: usize) -> Result<Vec<String>, Invalid> {
        self.read_piece(entry).map(|read| read.notices)
    }

    pub fn fault(&self, entry: usize) -> Option<&String> {
        self.faults.get(&entry)
    }

    /// Each fault comes once, however often its entry is tried.
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    /// Goes on from the same place in another version of the list.
    pub fn replace_file(&mut self, file: SetFile) {
        let moves = self.list().moves_to(&file.list);
        self.given.iter_mut().for_each(|given| given.cursor.follow(&moves));
        let faults = std::mem::take(&mut self.faults).into_iter();
        self.faults = faults.filter_map(|(entry, fault)| Some((moves[entry]?, fault))).collect();
        if file.list.settings.seed != self.list().settings.seed {
            self.seed = file.list.settings.seed.unwrap_or(self.seed);
        }
        self.file = file;
    }

    /// A turn with its entry's present place and settings. Its piece stays as it was read.
    pub fn refreshed(&self, turn: &Turn) -> Option<Turn> {
        let entry = self.entry_of(turn.serial)?;
        let mut settings = self.list().entries[entry].settings.clone();
        settings.length = settings.length.or(own_length(&turn.piece));
        Some(Turn { entry, entries: self.list().entries.len(), settings, ..turn.clone() })
    }

    /// A turn's title as it is written, with any characters.
    pub fn title_of<'a>(&'a self, turn: &'a Turn) -> &'a str {
        let entry = self.entry_of(turn.serial).map(|entry| &self.list().entries[entry]);
        entry.and_then(|entry| entry.title.as_deref()).unwrap_or(turn.piece.name())
    }

    /// The command that plays a turn by itself: as `piece`, and for any number of `bars`.
    pub fn replay(&self, serial: u64, piece: &Piece, bars: Option<u64>) -> Option<String> {
        let mut words = self.given(Some(serial))?.words.clone();
        words.push(format!("--seed {}", piece.seed()));
        words.extend(bars.map(|bars| format!("--bars {bars}")));
        for key in Carry::keys().filter(|key| piece.displaced.contains_key(key)) {
            words.push(format!("--set {}", quoted(&format!("{key}={}", piece.get(key)))));
        }
        Some(format!("lifesynth play {}", words.join(" ")))
    }

    fn read_piece(&mut self, entry: usize) -> Result<ReadPiece, Invalid> {
        let read = self.file.read_entry(entry, &self.options);
        match &read {
            Ok(_) => drop(self.faults.remove(&entry)),
            Err(Invalid(fault)) => {
                if self.faults.insert(entry, fault.clone()).as_ref() != Some(fault) {
                    self.warnings.push(format!("{fault}; it is passed over"));
                }
            }
        }
        read
    }

    fn read(
        &mut self,
        cursor: Cursor,
        seed: Option<u64>,
        follows: Option<u64>,
    ) -> Result<ReadTurn, Invalid> {
        let mut source = self.read_piece(cursor.entry)?;
        let (entry, piece) = (&self.file.list.entries[cursor.entry], &mut source.piece);
        if piece.music.seed.is_none() {
            let seed = seed.unwrap_or_else(|| self.choose_seed(&cursor, piece));
            piece.set_seed(Some(seed));
        }
        let mut settings = entry.settings.clone();
        settings.length = settings.length.or(piece.form.length);
        piece.put_for_stage(Key::LENGTH, &self.length.write()).map_err(Invalid::because)?;

        self.serial += 1;
        let turn = Turn {
            serial: self.serial,
            entry: cursor.entry,
            entries: self.file.list.entries.len(),
            piece: piece.clone().into(),
            settings,
        };
        let (identity, words) = (entry.identity.clone(), source.words.clone());
        let (seed, key, bpm) = (piece.seed(), key_of(piece), piece.music.bpm);
        self.given.push_back(Given {
            serial: self.serial,
            follows,
            cursor,
            identity,
            seed,
            key,
            bpm,
            words,
        });
        if self.given.len() > REMEMBERED {
            self.given.remove(usize::from(Some(self.given[0].serial) == self.playing));
        }
        Ok(ReadTurn { turn, source })
    }

    /// In a shuffle, a piece that blends in takes a seed whose key and tempo are near to the last.
    fn choose_seed(&self, cursor: &Cursor, piece: &Piece) -> u64 {
        let list = self.list();
        let blends = matches!(list.entries[cursor.entry].settings.transition, Transition::Blend(_));
        let before = self.given(self.playing).filter(|_| list.settings.shuffle && blends);
        let distance = |seed: &u64| {
            let Some(before) = before else { return 0 };
            let mut piece = piece.clone();
            piece.set_seed(Some(*seed));
            let key = key_of(&piece);
            let stays = key.is_same_note(key.tonic(), before.key.tonic());
            let ratio = (piece.music.bpm / before.bpm).max(before.bpm / piece.music.bpm);
            // Any neighbouring key will do, so that over hours the music visits them all.
            2 * key.foreign_notes(&before.key).max(1)
                + usize::from(stays)
                + usize::from(ratio > 1.3)
        };
        list.seeds(cursor, self.seed).take(SEEDS_TRIED).min_by_key(distance).unwrap_or_default()
    }
}

fn key_of(piece: &Piece) -> Harmony {
    piece.harmony(piece.music.root, &Chord::TONIC)
}

/// The length that its preset gives, whatever the run's.
fn own_length(piece: &Piece) -> Option<Length> {
    Setting::read(&piece.own_value(Key::LENGTH)).ok().flatten()
}
