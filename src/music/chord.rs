//! A chord before it meets a key.

use std::sync::Arc;

use super::quality::common_suffix;

/// Degrees above the root.
pub(super) const TRIAD: &[usize] = &[0, 2, 4];
pub(super) const SEVENTH: &[usize] = &[0, 2, 4, 6];

/// A chord by numeral or by name, which a [`Harmony`](super::Harmony) sets in a key.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Chord {
    pub(super) notes: ChordNotes,
    /// `None` when the root is the bass.
    pub(super) bass: Option<Note>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum ChordNotes {
    /// `N.C.`
    None,
    /// Degrees of the scale above one from 0 to 6, so that it suits any scale: `vi`, `V7`.
    Diatonic { degree: usize, shape: &'static [usize] },
    /// Rising semitones above a root: `F#m7`, `bVII`, `Vmaj`. A chord that is not a common one
    /// keeps its suffix, to be shown.
    Exact { root: Note, tones: Vec<i32>, suffix: Option<Arc<str>> },
}

/// A root or bass, as semitones above something.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Note {
    pub origin: Origin,
    pub semitones: i32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    /// A degree of the scale, from 0 to 6.
    Degree(usize),
    Tonic,
    C,
}

impl Note {
    pub fn degree(degree: usize) -> Self {
        Self { origin: Origin::Degree(degree % 7), semitones: 0 }
    }

    pub fn above_c(semitones: i32) -> Self {
        Self { origin: Origin::C, semitones }
    }

    pub fn raised(self, semitones: i32) -> Self {
        Self { semitones: (self.semitones + semitones).rem_euclid(12), ..self }
    }
}

impl Chord {
    pub const TONIC: Self = Self::triad(0);

    /// The scale's own triad on a degree from 0 to 6.
    pub const fn triad(degree: usize) -> Self {
        Self { notes: ChordNotes::Diatonic { degree, shape: TRIAD }, bass: None }
    }

    /// The scale's own seventh chord on a degree from 0 to 6.
    pub const fn seventh(degree: usize) -> Self {
        Self { notes: ChordNotes::Diatonic { degree, shape: SEVENTH }, bass: None }
    }

    /// The major triad or dominant seventh on the fifth degree, whatever the scale has there.
    pub fn dominant(has_seventh: bool) -> Self {
        let tones = [0, 4, 7].into_iter().chain(has_seventh.then_some(10)).collect();
        Self { notes: ChordNotes::Exact { root: Note::degree(4), tones, suffix: None }, bass: None }
    }

    /// The chord with one of its notes in the bass, counted up from the root: in a triad or
    /// seventh chord, 0 is the root, 1 the third, 2 the fifth and 3 the seventh. If the chord or
    /// the scale lacks that note, the root is the bass.
    pub fn inverted(self, tone: usize) -> Self {
        let bass = match &self.notes {
            ChordNotes::None => None,
            ChordNotes::Diatonic { degree, shape } => {
                shape.get(tone).map(|above| Note::degree(degree + above))
            }
            ChordNotes::Exact { root, tones, .. } => tones.get(tone).map(|it| root.raised(*it)),
        };
        Self { bass: bass.filter(|_| tone > 0), ..self }
    }

    /// The chord of some MIDI keys, in any inversion. Its root is the lowest if it has no name.
    pub fn from_keys(keys: &[u8]) -> Option<Self> {
        let mut keys = keys.to_vec();
        keys.sort_unstable();
        let above = |root: u8| {
            let interval = |key: &u8| (i32::from(*key) - i32::from(root)).rem_euclid(12);
            let mut tones: Vec<i32> = keys.iter().map(interval).collect();
            tones.sort_unstable();
            tones.dedup();
            tones
        };
        let key = keys.iter().find(|key| common_suffix(&above(**key)).is_some()).or(keys.first())?;
        let root = Note::above_c(i32::from(key % 12));
        Some(Self {
            notes: ChordNotes::Exact { root, tones: above(*key), suffix: None },
            bass: None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_in_any_inversion_keep_their_root() {
        assert_eq!(Chord::from_keys(&[64, 69, 60]), "Am".parse().ok());
        let cluster = ChordNotes::Exact { root: Note::above_c(0), tones: vec![0, 1], suffix: None };
        assert_eq!(Chord::from_keys(&[61, 60]).unwrap().notes, cluster);
        assert_eq!(Chord::from_keys(&[]), None);
    }
}
