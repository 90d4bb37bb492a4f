//! The two chords that lead from one piece's key to the next one's.

use crate::music::{Chord, Harmony, Pitch, Tones};
use crate::piece::Piece;
use crate::sequencer::Sequencer;
use crate::setlist::Turn;

/// Semitones from the new tonic up to a pivot's root, best first: chords that lead to a dominant.
const PIVOT_ROOTS: [i64; 10] = [2, 5, 9, 8, 3, 4, 10, 0, 7, 1];
/// The degrees of the chords that lead to a tonic, best first.
const LEADING_DEGREES: [usize; 3] = [4, 6, 3];

impl Sequencer {
    /// A chord that both keys have, or nearly, and then the new key's dominant. `None` if the key
    /// stays, or the piece that plays has no chords to move.
    pub(super) fn chords_towards(&self, turn: &Turn) -> Option<[Harmony; 2]> {
        let (state, piece, next) = (&self.playback.state, &self.playback.played, &*turn.piece);
        let (key, new_key) = (state.in_key(piece, &Chord::TONIC), home(next, &Chord::TONIC));
        let keeps_key = turn.settings.carry.as_ref().is_some_and(|carry| carry.key)
            || key.is_same_note(key.tonic(), new_key.tonic()) && key.foreign_notes(&new_key) == 0;
        if keeps_key || self.playback.held.is_some() || piece.music.chords.is_none() {
            return None;
        }
        let triads = (0..7).filter(|degree| key.is_stable(*degree));
        let pivot =
            triads.map(|it| state.in_key(piece, &Chord::triad(it))).min_by_key(|chord| {
                let is_foreign = |pitch: &Pitch| !new_key.is_near_scale(*pitch);
                let foreign = chord.ladder(Tones::Chord, 3).into_iter().filter(is_foreign).count();
                let root = ((chord.bass().0 - new_key.tonic().0).round() as i64).rem_euclid(12);
                (
                    foreign,
                    PIVOT_ROOTS.iter().position(|it| *it == root).unwrap_or(PIVOT_ROOTS.len()),
                )
            })?;
        let dominant = dominant(next, &new_key).unwrap_or_else(|| pivot.clone());
        Some([pivot, dominant])
    }
}

fn home(piece: &Piece, chord: &Chord) -> Harmony {
    piece.harmony(piece.music.root, chord)
}

/// The chord that leads into a piece, if it is one with chords.
fn dominant(piece: &Piece, key: &Harmony) -> Option<Harmony> {
    piece.music.chords.as_ref()?;
    let degree = LEADING_DEGREES.into_iter().find(|degree| key.is_stable(*degree))?;
    let is_raised = degree == 4 && key.is_natural_minor();
    Some(home(piece, &if is_raised { Chord::dominant(false) } else { Chord::triad(degree) }))
}
