//! `key-change`: under `chords = "life"`, the board moves a phrase to a related key, and home again.

use super::PlayState;
use crate::music::{Chord, Harmony, Pitch, Progression, Scale, Tones};
use crate::piece::Piece;

/// The degrees on which a related key may stand, and the cost of each: the dominant, the relative
/// minor or major, and the subdominant come first.
const RELATED_KEYS: [(u8, f64); 5] = [(4, 0.0), (5, 0.03), (2, 0.03), (3, 0.03), (6, 0.1)];
/// What `key-change`, a recent eruption and the present energy must add up to for the key to move.
const REASON_TO_MOVE: f64 = 0.75;

/// A chord in the key on a degree of the piece's own: major or minor, as that degree's triad is.
pub(super) fn in_related_key(piece: &Piece, degree: u8, chord: &Chord) -> Harmony {
    let (music, degree) = (&piece.music, i64::from(degree % 7));
    if degree == 0 || music.scale.count() != 7 || music.keymap.is_some() {
        return piece.harmony(music.root, chord);
    }
    let rise = music.scale.semitones(degree);
    let mut moved = piece.clone();
    moved.music.scale = if music.scale.semitones(degree + 2) - rise > 3.5 {
        Scale::major()
    } else {
        Scale::minor()
    };
    moved.harmony(Pitch(music.root.0 + if rise > 6.0 { rise - 12.0 } else { rise }), chord)
}

/// Whether every note of a chord is in the scale of a key.
fn belongs(chord: &Harmony, key: &Harmony) -> bool {
    chord.ladder(Tones::Chord, 4).into_iter().all(|pitch| key.has(Tones::Scale, pitch))
}

impl PlayState {
    /// A chord in the present key.
    pub fn in_key(&self, piece: &Piece, chord: &Chord) -> Harmony {
        let is_chosen = piece.music.chords == Some(Progression::Life);
        in_related_key(piece, if is_chosen { self.material.harmony.key } else { 0 }, chord)
    }

    /// At the start of a phrase. The form's first letter is at home. Another moves, if the board
    /// gives reason, to a key that has the last chord and whose own is at home: both are pivots.
    pub(super) fn choose_key(&mut self, piece: &Piece) {
        let (form, before) = (&piece.form.form, self.material.harmony);
        let letter = self.form.current.unwrap_or(form.at(self.phrase(piece).0).0);
        if piece.music.chords != Some(Progression::Life) || before.letter == Some(letter) {
            return;
        }
        let (energy, readiness) = (self.material.energy, f64::from(piece.music.key_change));
        let reason = readiness + 0.3 * energy.level + if energy.has_erupted { 0.5 } else { 0.0 };
        let moves = letter != form.at(0).0 && readiness > 0.0 && reason >= REASON_TO_MOVE;
        let (home, last) =
            (in_related_key(piece, 0, &Chord::TONIC), self.chosen_harmony(piece, false));
        let census = self.census(&home);
        let scored = RELATED_KEYS.into_iter().filter(|_| moves).filter_map(|(degree, cost)| {
            let key = in_related_key(piece, degree, &Chord::TONIC);
            let is_related =
                key.tonic() != home.tonic() && belongs(&key, &home) && belongs(&last, &key);
            let cells: f64 =
                census.iter().filter(|it| key.has(Tones::Root, it.0)).map(|it| it.1).sum();
            (is_related && degree != before.key).then_some((degree, cells - cost))
        });
        let key = scored.max_by(|first, second| first.1.total_cmp(&second.1)).map_or(0, |it| it.0);
        self.material.harmony = before.in_other_key(key);
        self.material.energy.has_erupted = false;
    }
}
