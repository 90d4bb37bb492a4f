//! Chords by numeral and by name.

use std::str::FromStr;

use super::pitch::{split_accidental, split_note_name};
use super::scale::MAJOR_SCALE;
use crate::text::{Invalid, did_you_mean, printable};

const NUMERALS: [&str; 7] = ["i", "ii", "iii", "iv", "v", "vi", "vii"];

/// Suffixes of named chords, with semitones above the root. The first spelling is the one shown.
const QUALITIES: &[(&[&str], &[i32])] = &[
    (&["", "maj", "M"], &[0, 4, 7]),
    (&["m", "min", "-"], &[0, 3, 7]),
    (&["dim", "°", "o"], &[0, 3, 6]),
    (&["aug", "+"], &[0, 4, 8]),
    (&["sus4", "sus"], &[0, 5, 7]),
    (&["sus2"], &[0, 2, 7]),
    (&["5"], &[0, 7]),
    (&["7", "dom7"], &[0, 4, 7, 10]),
    (&["maj7", "M7", "Δ7", "Δ"], &[0, 4, 7, 11]),
    (&["m7", "min7", "-7"], &[0, 3, 7, 10]),
    (&["m7b5", "ø", "ø7"], &[0, 3, 6, 10]),
    (&["dim7", "°7", "o7"], &[0, 3, 6, 9]),
    (&["mmaj7", "mM7"], &[0, 3, 7, 11]),
    (&["7sus4", "7sus"], &[0, 5, 7, 10]),
    (&["6"], &[0, 4, 7, 9]),
    (&["m6"], &[0, 3, 7, 9]),
    (&["add9"], &[0, 2, 4, 7]),
    (&["madd9"], &[0, 2, 3, 7]),
    (&["9"], &[0, 2, 4, 7, 10]),
    (&["maj9", "M9"], &[0, 2, 4, 7, 11]),
    (&["m9", "min9"], &[0, 2, 3, 7, 10]),
];

/// Suffixes with which a numeral still takes its notes from the scale, as degrees above its root.
const SHAPES: &[(&str, &[usize])] = &[
    ("", TRIAD),
    ("5", &[0, 4]),
    ("6", &[0, 2, 4, 5]),
    ("7", &[0, 2, 4, 6]),
    ("9", &[0, 1, 2, 4, 6]),
    ("add9", &[0, 1, 2, 4]),
    ("sus2", &[0, 1, 4]),
    ("sus4", &[0, 3, 4]),
    ("sus", &[0, 3, 4]),
];
const TRIAD: &[usize] = &[0, 2, 4];

/// A chord before it meets a key.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Chord {
    /// Built from the scale, so that it suits any: `vi`, `V7`.
    Diatonic { degree: usize, shape: &'static [usize] },
    /// Exact semitones on a degree of the scale: `Vmaj`, `IVm`.
    OnDegree { degree: usize, tones: &'static [i32] },
    /// Exact semitones on a root so far above the tonic: `bVII`.
    Borrowed { root: i32, tones: &'static [i32] },
    /// Exact semitones on a root so far above C: `F#m7`.
    Named { root: i32, tones: Vec<i32> },
}

impl Chord {
    pub const TONIC: Self = Self::triad(0);

    /// The scale's own triad on a degree from 0 to 6.
    pub const fn triad(degree: usize) -> Self {
        Self::Diatonic { degree, shape: TRIAD }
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
        let root = keys.iter().find(|key| suffix(&above(**key)).is_some()).or(keys.first())?;
        Some(Self::Named { root: i32::from(root % 12), tones: above(*root) })
    }

    pub(super) fn read(text: &str) -> Option<Self> {
        let (accidental, rest) = split_accidental(text);
        let length = rest.find(|c| !matches!(c, 'i' | 'v' | 'I' | 'V')).unwrap_or(rest.len());
        let (numeral, ending) = rest.split_at(length);
        let Some(degree) = NUMERALS.iter().position(|it| it.eq_ignore_ascii_case(numeral)) else {
            let (root, ending) = split_note_name(text)?;
            return Some(Self::Named { root, tones: quality(ending)?.to_vec() });
        };
        if accidental != 0 {
            let minor = numeral.starts_with(char::is_lowercase);
            let tones = quality(&format!("m{ending}")).filter(|_| minor).or(quality(ending))?;
            return Some(Self::Borrowed { root: MAJOR_SCALE[degree] + accidental, tones });
        }
        match SHAPES.iter().find(|(suffix, _)| *suffix == ending) {
            Some((_, shape)) => Some(Self::Diatonic { degree, shape }),
            None => Some(Self::OnDegree { degree, tones: quality(ending)? }),
        }
    }
}

fn quality(suffix: &str) -> Option<&'static [i32]> {
    let suffix = suffix.replace('♭', "b");
    QUALITIES.iter().find(|(spellings, _)| spellings.contains(&&*suffix)).map(|(_, tones)| *tones)
}

/// What follows the root in the name of a chord with these rising semitones.
pub(super) fn suffix(tones: &[i32]) -> Option<&'static str> {
    QUALITIES.iter().find(|(_, known)| *known == tones).map(|(spellings, _)| spellings[0])
}

impl FromStr for Chord {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        Self::read(text).ok_or_else(|| {
            let root =
                split_note_name(text).map_or("", |(_, rest)| &text[..text.len() - rest.len()]);
            let near = QUALITIES.iter().map(|(spellings, _)| format!("{root}{}", spellings[0]));
            Invalid(format!(
                "unknown chord `{}`: write a numeral such as IV, vi7 or bVII, or a name such as \
                 F#m7{}",
                printable(text),
                did_you_mean(text, near.chain(["wander".to_owned()]))
            ))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_leading_b_is_a_flat_before_a_numeral_and_a_note_otherwise() {
        assert_eq!("bVII".parse(), Ok(Chord::Borrowed { root: 10, tones: &[0, 4, 7] }));
        assert_eq!("bvi7".parse(), Ok(Chord::Borrowed { root: 8, tones: &[0, 3, 7, 10] }));
        assert_eq!("bm".parse(), Ok(Chord::Named { root: 11, tones: vec![0, 3, 7] }));
        assert_eq!("B♭".parse(), Ok(Chord::Named { root: 10, tones: vec![0, 4, 7] }));
        for text in ["VIII", "H7", "Cmaj8", ""] {
            assert!(text.parse::<Chord>().is_err(), "{text}");
        }
    }

    #[test]
    fn an_inversion_keeps_its_root() {
        assert_eq!(Chord::from_keys(&[64, 69, 60]), "Am".parse().ok());
        assert_eq!(Chord::from_keys(&[61, 60]), Some(Chord::Named { root: 0, tones: vec![0, 1] }));
        assert_eq!(Chord::from_keys(&[]), None);
    }
}
