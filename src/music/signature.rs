//! Key signatures.

use super::{Pitch, Scale};

/// The most sharps or flats. Six serve every key, as C sharp major can be written as D flat.
const MOST_ACCIDENTALS: i32 = 6;

/// A key as staff notation and MIDI files give it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct KeySignature {
    /// Negative for flats.
    pub sharps: i8,
    pub is_minor: bool,
}

impl KeySignature {
    /// The signature that holds every note of the scale, such as no sharps or flats for D dorian. Where several
    /// or none do, it is the nearest to that of the major or minor key on `tonic`.
    pub fn of(tonic: Pitch, scale: &Scale) -> Self {
        // A bit for each number of fifths above the tonic. Seven semitones are one fifth, and
        // seven fifths one semitone.
        let fifths = |degree| (7 * scale.semitones(degree).round() as i64).rem_euclid(12);
        let notes = (0..scale.count() as i64).fold(0_u16, |notes, it| notes | 1 << fifths(it));
        let has = |fifths: i32| notes >> fifths.rem_euclid(12) & 1 == 1;
        let is_minor = has(-3) && !has(4);
        // With this many more sharps than the major key, the notes run from one fifth below.
        let holds_all = |more: &i32| !(more + 6..more + 11).any(has);
        let plain = if is_minor { -3 } else { 0 };
        let fitting = (-5..=1).filter(holds_all).min_by_key(|more| (more - plain).abs());
        let sharps = match tonic.fifths_from_c() + fitting.unwrap_or(plain) {
            many if many.abs() > MOST_ACCIDENTALS => many - 12 * many.signum(),
            few => few,
        };
        Self { sharps: sharps as i8, is_minor }
    }
}
