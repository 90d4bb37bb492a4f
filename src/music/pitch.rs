//! Pitches and their names.

use std::fmt;
use std::str::FromStr;

use crate::text::Invalid;

/// The octave of a note written without one.
const USUAL_OCTAVE: i32 = 3;

/// A pitch as a MIDI note number, with a fraction when it lies between the keys. C4 is 60.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub struct Pitch(pub f64);

impl Pitch {
    /// The frequency, with A4 at 440 Hz.
    pub fn hertz(self) -> f64 {
        440.0 * libm::exp2((self.0 - 69.0) / 12.0)
    }

    /// The nearest MIDI note.
    pub fn key(self) -> u8 {
        self.0.round().clamp(0.0, 127.0) as u8
    }

    /// Semitones from the nearest MIDI note to this pitch.
    pub(crate) fn bend(self) -> f64 {
        self.0 - f64::from(self.key())
    }

    /// The nearest note's octave.
    pub(super) fn octave(self) -> i64 {
        (self.0.round() as i64).div_euclid(12) - 1
    }
}

/// Splits a leading note letter and accidental, as semitones above C, from the rest.
pub(super) fn split_note_name(text: &str) -> Option<(i32, &str)> {
    let mut letters = text.chars();
    let natural = [9, 11, 0, 2, 4, 5, 7]["abcdefg".find(letters.next()?.to_ascii_lowercase())?];
    let (accidental, rest) = split_accidental(letters.as_str());
    Some((natural + accidental, rest))
}

/// Splits a leading sharp or flat, as semitones, from the rest.
pub(super) fn split_accidental(text: &str) -> (i32, &str) {
    let sharp = text.strip_prefix(['#', '♯']).map(|rest| (1, rest));
    sharp.or_else(|| text.strip_prefix(['b', '♭']).map(|rest| (-1, rest))).unwrap_or((0, text))
}

impl FromStr for Pitch {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let named = || {
            let (class, octave) = split_note_name(text.trim())?;
            let octave = match octave.trim() {
                "" => USUAL_OCTAVE,
                number => number.parse::<i8>().ok()?.into(),
            };
            Some(class + 12 * (octave + 1))
        };
        let key = text.trim().parse().ok().or_else(named).filter(|key| (0..=127).contains(key));
        key.map(|key| Self(key.into()))
            .ok_or_else(|| Invalid::is_not(text, "a note from C-1 to G9, such as C3, F#3 or Bb2"))
    }
}

/// The nearest note's name, such as `F#3`.
impl fmt::Display for Pitch {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}{}", self.class_name(), self.octave())
    }
}

/// The lowest and highest pitch of a track, written `C3-C5`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PitchRange {
    pub low: Pitch,
    pub high: Pitch,
}

impl FromStr for PitchRange {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        // A hyphen also belongs to the lowest octave's name, so try each one as the divider.
        let split = |(at, divider): (usize, &str)| {
            let (low, high) = (text[..at].parse().ok()?, text[at + divider.len()..].parse().ok()?);
            (low <= high).then_some(Self { low, high })
        };
        text.match_indices(['-', '–', ' ']).take(8).find_map(split).ok_or_else(|| {
            Invalid::is_not(text, "a range from a lower note to a higher, such as C3-C5")
        })
    }
}

impl fmt::Display for PitchRange {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}-{}", self.low, self.high)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn notes_are_read_as_people_type_them() {
        for (text, key) in
            [("C4", 60), ("f♯3", 54), ("Bb2", 46), ("bb2", 46), ("b2", 47), ("D", 50), ("C-1", 0)]
        {
            assert_eq!(text.parse(), Ok(Pitch(key.into())), "{text}");
        }
        for text in ["H3", "C10", "128", "", "C#x"] {
            assert!(text.parse::<Pitch>().is_err(), "{text}");
        }
        assert_eq!(Pitch(57.0).hertz(), 220.0);
    }

    #[test]
    fn ranges_read_back() {
        for text in ["C3-C5", "C-1-G9", "C-1-D-1", "F#2-F#2"] {
            assert_eq!(text.parse::<PitchRange>().unwrap().to_string(), text);
        }
        assert!("C5-C3".parse::<PitchRange>().is_err());
    }
}
