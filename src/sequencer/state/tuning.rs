//! The chord in force, and what each row of each track plays under it.

use std::sync::Arc;

use super::{PlayState, Stage};
use crate::music::{Chord, Harmony, Pitch, Progression, Tones};
use crate::piece::{Follows, Piece, Style, Track};
use crate::sequencer::track::Ride;

const HIGHEST_KEY: f64 = 127.0;

/// The harmony that a keyboard has put in place of the piece's own.
#[derive(Debug, Clone, PartialEq)]
pub enum HeldChord {
    Chord(Chord),
    /// One key: it becomes the root, under its tonic chord.
    Root(u8),
    /// That of a change of piece, in whichever key it has.
    Guided {
        harmony: Harmony,
        has_chords: bool,
    },
}

impl HeldChord {
    pub fn from_keys(keys: &[u8]) -> Option<Self> {
        let first = keys.first()?;
        match keys.iter().all(|key| key % 12 == first % 12) {
            true => Some(Self::Root(*first)),
            false => Chord::from_keys(keys).map(Self::Chord),
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Tuning {
    pub harmony: Harmony,
    /// False in a piece that stays on its tonic without saying so, and under `N.C.`.
    pub has_chords: bool,
    /// For each track, the pitch of each row from the bottom of its region.
    pub rows: Vec<Vec<Option<Pitch>>>,
    pub(super) chord_index: u64,
    stage: Stage,
}

impl Tuning {
    /// The tonic chord, for no tracks yet.
    pub(super) fn tonic(piece: &Piece) -> Self {
        let harmony = piece.harmony(piece.music.root, &Chord::TONIC);
        Self { harmony, has_chords: false, rows: Vec::new(), chord_index: 0, stage: Stage::Body }
    }

    pub(super) fn is_for(&self, chord_index: u64, stage: Stage) -> bool {
        (self.chord_index, self.stage) == (chord_index, stage)
    }
}

/// The pitches or drums that a track can play, rising.
pub(super) fn ladder(piece: &Piece, track: &Track, harmony: &Harmony) -> Vec<Pitch> {
    match track.play.range {
        _ if track.is_drums() => {
            track.kit().keys().iter().map(|key| Pitch((*key).into())).collect()
        }
        Some(range) => harmony.within(track.play.follows.tones(), piece.transposed(range)),
        None => harmony.ladder(
            track.play.follows.tones(),
            track.region(piece.world.size.face).height as usize,
        ),
    }
}

fn rows(piece: &Piece, track: &Track, harmony: &Harmony, ride: Option<Ride>) -> Vec<Option<Pitch>> {
    let (region, ladder) = (track.region(piece.world.size.face), ladder(piece, track, harmony));
    let follows = if track.is_drums() { Follows::Chord } else { track.play.follows };
    let pitch = |row: u32| match ride {
        Some(ride) => ride.pitch_of(row, region, follows, harmony, &ladder),
        // Rows that outnumber the notes share them in order, so that higher is still higher.
        None => ladder
            .get((row as usize).min(row as usize * ladder.len() / region.height as usize))
            .copied(),
    };
    let is_playable = |pitch: &Pitch| (0.0..=HIGHEST_KEY).contains(&pitch.0);
    (0..region.height).map(|row| pitch(row).filter(is_playable)).collect()
}

impl PlayState {
    pub(super) fn chord_index(&self, piece: &Piece) -> u64 {
        // The notes that a reopened piece holds belong to the chord that it was saved under.
        let saved = self.reopening.map(|reopening| reopening.chord);
        let (tick, length) = (self.material_tick().0, piece.music.chord_length);
        let present = |chords: &Progression| chords.index_at(tick, self.meter, length);
        saved.or(piece.music.chords.as_ref().map(present)).unwrap_or(0)
    }

    /// Works out the harmony and the rows again, and ends the notes that no longer belong.
    pub fn retune(&mut self, piece: &Piece, held: Option<&HeldChord>) {
        let chord_index = self.chord_index(piece);
        let mut root = piece.music.root;
        if let Some(HeldChord::Root(key)) = held {
            // To the nearest octave, so that the music stays in its register.
            root.0 += (f64::from(*key) - root.0 + 6.0).rem_euclid(12.0) - 6.0;
        }
        let chord = match (self.stage, held, &piece.music.chords) {
            (Stage::Last { .. }, ..) | (_, Some(HeldChord::Root(_)), _) | (_, None, None) => {
                Chord::TONIC
            }
            (_, Some(HeldChord::Chord(chord)), _) => chord.clone(),
            (_, Some(HeldChord::Guided { harmony, has_chords }), _) => {
                return self.tune_to(piece, harmony.clone(), *has_chords);
            }
            (stage, None, Some(Progression::Life)) => {
                return self.tune_to(
                    piece,
                    self.chosen_harmony(piece, stage == Stage::Approach),
                    true,
                );
            }
            (stage, None, Some(chords)) => {
                let index =
                    if stage == Stage::Approach { chords.last_index() } else { chord_index };
                let key = piece.harmony(root, &Chord::TONIC);
                chords.chord(index, Self::dice(piece, "chords"), |degree| key.is_stable(degree))
            }
        };
        let harmony = piece.harmony(root, &chord);
        let has_chords = (held.is_some() || piece.music.chords.is_some()) && harmony.has_chord();
        self.tune_to(piece, harmony, has_chords);
    }

    pub(super) fn tune_to(&mut self, piece: &Piece, harmony: Harmony, has_chords: bool) {
        if harmony != self.tuning.harmony {
            // A tied voicing that is about to step leads its own voices, and may suspend one.
            let leads_voices = |track: &Track| {
                let is_voicing = track.play.style == Style::Chords
                    && track.play.tie
                    && track.play.rhythm.is_none();
                is_voicing && self.next_step(piece, track).until == 0
            };
            let is_spared = |(index, track): (usize, &Track)| {
                track.play.hold && self.is_held(index)
                    || leads_voices(track) && !self.level.rests(index)
            };
            let spared: Vec<bool> = piece.tracks.iter().enumerate().map(is_spared).collect();
            self.plan.end_where(self.time, |note| {
                let index = usize::from(note.track);
                let track = piece.tracks.get(index).filter(|_| !spared[index]);
                let belongs = |tones| match tones {
                    Tones::Scale if has_chords => harmony.has(Tones::Chord, note.pitch),
                    tones => harmony.has(tones, note.pitch),
                };
                track.is_some_and(|track| !track.is_drums() && !belongs(track.play.follows.tones()))
            });
        }
        let tracks = piece.tracks.iter().enumerate();
        let rows =
            tracks.map(|(index, it)| rows(piece, it, &harmony, self.ride(piece, index))).collect();
        let chord_index = self.chord_index(piece);
        self.tuning =
            Arc::new(Tuning { harmony, has_chords, rows, chord_index, stage: self.stage });
    }
}
