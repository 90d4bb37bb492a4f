//! A scale: the pitches of one period, which repeats upwards and downwards.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use super::{SCALES, scala};
use crate::text::{Invalid, number_words, printable, same_name, unknown_name, words};

pub(super) const OCTAVE: f64 = 12.0;
pub(super) const MAJOR_SCALE: [i32; 7] = [0, 2, 4, 5, 7, 9, 11];
pub(super) const MINOR_SCALE: [i32; 7] = [0, 2, 3, 5, 7, 8, 10];
pub(super) const MOST_NOTES: usize = 1200;
/// Semitones. Denser scales than one note a cent would only cost time.
const LEAST_MEAN_STEP: f64 = 0.0099;
/// Semitones either way: far beyond hearing.
const WIDEST: f64 = 1200.0;

/// Written as a name; as semitones from the root (`0 2 4 7 9`); as steps (`2 2 3 2 3`); or as
/// the pitches of a Scala file (`scala 9/8 5/4 701.955 2/1`).
#[derive(Debug, Clone, PartialEq)]
pub struct Scale {
    text: Arc<str>,
    /// Semitones above the root, starting with 0, in the order written.
    degrees: Arc<[f64]>,
    period: f64,
}

impl Scale {
    /// Reads the text of a Scala `.scl` file.
    pub fn from_scala(text: &str) -> Result<Self, Invalid> {
        format!("scala {}", scala::pitches(text)?.join(" ")).parse()
    }

    /// Makes a scale from its pitches as Scala lists them: without the root, ending in the period.
    pub(super) fn from_pitches(text: &str, mut pitches: Vec<f64>) -> Result<Self, Invalid> {
        let period = pitches.pop().filter(|period| *period != 0.0).unwrap_or(OCTAVE);
        pitches.insert(0, 0.0);
        if pitches.len() > MOST_NOTES || period.abs() < LEAST_MEAN_STEP * pitches.len() as f64 {
            return Err(Invalid(format!(
                "a scale has at most {MOST_NOTES} notes, a cent or more apart on average"
            )));
        }
        if !pitches.iter().chain([&period]).all(|pitch| pitch.abs() <= WIDEST) {
            return Err(Invalid("a scale's notes lie within 100 octaves of its root".into()));
        }
        Ok(Self { text: text.into(), degrees: pitches.into(), period })
    }

    pub fn major() -> Self {
        Self { text: "major".into(), degrees: MAJOR_SCALE.map(f64::from).into(), period: OCTAVE }
    }

    pub fn minor() -> Self {
        Self { text: "minor".into(), degrees: MINOR_SCALE.map(f64::from).into(), period: OCTAVE }
    }

    /// Its name, or "custom".
    pub fn name(&self) -> &str {
        SCALES.iter().map(|named| named.name).find(|name| **name == *self.text).unwrap_or("custom")
    }

    /// Notes in one period.
    pub fn count(&self) -> usize {
        self.degrees.len()
    }

    /// Semitones from the root to any degree, above or below it.
    pub fn semitones(&self, degree: i64) -> f64 {
        let count = self.count() as i64;
        degree.div_euclid(count) as f64 * self.period
            + self.degrees[degree.rem_euclid(count) as usize]
    }
}

fn read_numbers(text: &str) -> Result<Vec<f64>, Invalid> {
    let wrong = || {
        let wanted = "a scale: give rising semitones from 0 to under 12, such as \"0 2 4 7 9\", \
                      or the steps between notes, such as \"2 2 3 2 3\"";
        Invalid::is_not(text, wanted)
    };
    let numbers: Result<Vec<f64>, _> = words(text).map(str::parse).collect();
    let mut pitches = match numbers.map_err(|_| wrong())?.as_slice() {
        [0.0, above @ .., OCTAVE] | [0.0, above @ ..] => [above, &[OCTAVE]].concat(),
        steps => {
            let add = |sum: &mut f64, step: &f64| {
                *sum += step;
                Some(*sum)
            };
            steps.iter().scan(0.0, add).collect()
        }
    };
    pitches.insert(0, 0.0);
    if pitches.len() < 2 || !pitches.is_sorted_by(|lower, higher| lower < higher) {
        return Err(wrong());
    }
    Ok(pitches.split_off(1))
}

impl FromStr for Scale {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let text = &number_words(text)?.join(" ");
        let mut listed = words(text);
        if listed.next() == Some("scala") {
            return Self::from_pitches(
                text,
                listed.map(scala::semitones).collect::<Result<_, _>>()?,
            );
        }
        if !text.starts_with(char::is_alphabetic) {
            return Self::from_pitches(text, read_numbers(text)?);
        }
        let is_called = |name: &&str| same_name(name, text);
        match SCALES.iter().find(|it| is_called(&it.name) || it.aliases.iter().any(is_called)) {
            Some(named) => Ok(Self { text: named.name.into(), ..named.notes.parse()? }),
            None if text.to_lowercase().ends_with(".scl") => Err(Invalid(format!(
                "`{}` names a file, which only a preset or the command line can",
                printable(text)
            ))),
            None => Err(Invalid(unknown_name("scale", text, SCALES.iter().map(|it| it.name)))),
        }
    }
}

impl fmt::Display for Scale {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.text.fmt(out)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first_six(text: &str) -> Vec<f64> {
        let scale: Scale = text.parse().unwrap();
        (0..6).map(|degree| scale.semitones(degree)).collect()
    }

    #[test]
    fn a_name_offsets_and_steps_agree() {
        for text in ["Major Pentatonic", "0 2 4 7 9", "0,2,4,7,9,12", "2 2 3 2 3"] {
            assert_eq!(first_six(text), [0.0, 2.0, 4.0, 7.0, 9.0, 12.0], "{text}");
        }
        assert_eq!(first_six("0"), [0.0, 12.0, 24.0, 36.0, 48.0, 60.0]);
        assert_eq!("ionian".parse(), Ok(Scale::major()));
        assert_eq!(Scale::major().semitones(-1), -1.0);
    }

    #[test]
    fn every_named_scale_is_distinct_and_spans_an_octave() {
        let scales: Vec<Scale> = SCALES.iter().map(|named| named.name.parse().unwrap()).collect();
        assert!(scales.len() >= 30);
        for (index, scale) in scales.iter().enumerate() {
            assert_eq!(scale.period, OCTAVE, "{scale}");
            assert!(scales[..index].iter().all(|other| other.degrees != scale.degrees), "{scale}");
        }
    }

    #[test]
    fn nonsense_is_refused() {
        for text in ["", "0 4 2", "0 13", "2 -1", "0 nan", "1e9", "0.000001", "dorain", "0 x"] {
            assert!(text.parse::<Scale>().is_err(), "{text}");
        }
    }
}
