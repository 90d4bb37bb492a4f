//! The chord in force, and what each row of each track plays under it.

use std::sync::Arc;

use super::{Song, Stage};
use crate::music::{Chord, Harmony, Pitch, PitchRange, Tones};
use crate::piece::{Follows, Piece, Track};

const HIGHEST_KEY: f64 = 127.0;

/// The harmony that a keyboard has put in place of the piece's own.
#[derive(Debug, Clone, PartialEq)]
pub enum HeldChord {
    Chord(Chord),
    /// One key: it becomes the root, under its tonic chord.
    Root(u8),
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
    chord_index: u64,
    stage: Stage,
}

impl Tuning {
    fn harmony(piece: &Piece, root: Pitch, chord: &Chord) -> Harmony {
        let music = &piece.music;
        let mapped = music.keymap.as_ref().and_then(|keymap| keymap.apply(&music.scale, root).ok());
        let (root, scale) = mapped.unwrap_or_else(|| (root, music.scale.clone()));
        Harmony::new(root, &scale, chord, music.transpose)
    }

    /// The tonic chord, for no tracks yet.
    pub(super) fn tonic(piece: &Piece) -> Self {
        let harmony = Self::harmony(piece, piece.music.root, &Chord::TONIC);
        Self { harmony, has_chords: false, rows: Vec::new(), chord_index: 0, stage: Stage::Body }
    }

    pub(super) fn is_for(&self, chord_index: u64, stage: Stage) -> bool {
        (self.chord_index, self.stage) == (chord_index, stage)
    }
}

fn tones(track: &Track) -> Tones {
    match track.play.follows {
        Follows::Scale => Tones::Scale,
        Follows::Chord => Tones::Chord,
        Follows::Root => Tones::Bass,
        Follows::Pedal => Tones::Pedal,
    }
}

fn rows(piece: &Piece, track: &Track, harmony: &Harmony) -> Vec<Option<Pitch>> {
    let height = track.region(piece.world.size).height as usize;
    let moved = |pitch: Pitch| Pitch(pitch.0 + f64::from(piece.music.transpose));
    let ladder = match track.play.range {
        _ if track.is_drums() => {
            track.play.kit.keys().iter().map(|key| Pitch((*key).into())).collect()
        }
        Some(PitchRange { low, high }) => {
            harmony.within(tones(track), PitchRange { low: moved(low), high: moved(high) })
        }
        None => harmony.ladder(tones(track), height),
    };
    // Rows that outnumber the notes share them in order, so that higher is still higher.
    let rung = |row: usize| row.min(row * ladder.len() / height);
    let is_playable = |pitch: &Pitch| (0.0..=HIGHEST_KEY).contains(&pitch.0);
    (0..height).map(|row| ladder.get(rung(row)).copied().filter(is_playable)).collect()
}

impl Song {
    pub(super) fn chord_index(&self, piece: &Piece) -> u64 {
        let (tick, length) = (self.material_tick(), piece.music.chord_length);
        piece.music.chords.as_ref().map_or(0, |chords| chords.index_at(tick, self.meter, length))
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
            (stage, None, Some(chords)) => {
                let index =
                    if stage == Stage::Approach { chords.last_index() } else { chord_index };
                let key = Tuning::harmony(piece, root, &Chord::TONIC);
                chords.chord(index, Self::dice(piece, "chords"), |degree| key.is_stable(degree))
            }
        };
        let harmony = Tuning::harmony(piece, root, &chord);
        let has_chords = (held.is_some() || piece.music.chords.is_some()) && harmony.has_chord();
        if harmony != self.tuning.harmony {
            self.plan.end_where(self.time, |note| {
                let track = piece.tracks.get(usize::from(note.track));
                let belongs = |tones| match tones {
                    Tones::Scale if has_chords => harmony.has(Tones::Chord, note.pitch),
                    tones => harmony.has(tones, note.pitch),
                };
                track.is_some_and(|track| !track.is_drums() && !belongs(tones(track)))
            });
        }
        let rows = piece.tracks.iter().map(|track| rows(piece, track, &harmony)).collect();
        self.tuning =
            Arc::new(Tuning { harmony, has_chords, rows, chord_index, stage: self.stage });
    }
}
