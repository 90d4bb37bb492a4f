//! Scala keyboard mappings: which degrees of a tuning are used, and at what frequency.

use std::fmt;
use std::str::FromStr;

use super::scala::values;
use super::scale::{MOST_NOTES, OCTAVE};
use super::{Pitch, Scale};
use crate::text::{Invalid, number_words, with_decimal_points};

/// A `.kbm` file, written in a preset as its values on one line.
///
/// Its first and last key are ignored: they tell a keyboard what not to retune, and rows are no
/// keyboard.
#[derive(Debug, Clone, PartialEq)]
pub struct Keymap {
    text: String,
    middle_key: i64,
    reference_key: i64,
    reference_hertz: f64,
    /// The degree by which the map moves each time that it repeats.
    octave_degree: i64,
    /// A degree for each key from the middle one up; empty when keys and degrees run together.
    degrees: Vec<Option<i64>>,
}

impl Keymap {
    /// Reads the text of a `.kbm` file.
    pub fn from_scala(text: &str) -> Result<Self, Invalid> {
        let (lines, values): (Vec<usize>, Vec<String>) = values(text, 0).unzip();
        Self::read(&values).map_err(|(index, problem)| match lines.get(index) {
            Some(line) => problem.on_line(*line),
            None => problem,
        })
    }

    /// An error comes with the index of the value that caused it.
    fn read(values: &[String]) -> Result<Self, (usize, Invalid)> {
        let value = |index: usize, wanted: &str| {
            let missing = || (index, Invalid(format!("the keyboard mapping ends before {wanted}")));
            values.get(index).ok_or_else(missing)
        };
        let whole = |index: usize, wanted: &str, min: i64, max: i64| {
            let text = value(index, wanted)?;
            let number = text.parse().ok().filter(|number| (min..=max).contains(number));
            let wanted = format_args!("{wanted}, from {min} to {max}");
            number.ok_or_else(|| (index, Invalid::is_not(text, wanted)))
        };
        let most = MOST_NOTES as i64;
        let size = whole(0, "the size of the map", 0, most)? as usize;
        whole(1, "the first key", -most, most)?;
        whole(2, "the last key", -most, most)?;
        let middle_key = whole(3, "the middle key", -most, most)?;
        let reference_key = whole(4, "the reference key", -most, most)?;
        let hertz =
            &with_decimal_points(value(5, "the reference frequency")?).map_err(|why| (5, why))?;
        let reference_hertz = hertz.parse().ok().filter(|hertz| (0.01..=1e6).contains(hertz));
        let reference_hertz =
            reference_hertz.ok_or_else(|| (5, Invalid::is_not(hertz, "a frequency in Hz")))?;
        let octave_degree = whole(6, "the degree of the octave", 0, most)?;
        let degree = |index: usize| match values.get(index).map(String::as_str) {
            None | Some("x" | "X") => Ok(None),
            Some(_) => whole(index, "a degree or x", -most, most).map(Some),
        };
        let degrees = (7..7 + size).map(degree).collect::<Result<_, _>>()?;
        let text = values[..values.len().min(7 + size)].join(" ").replace(',', ".");
        let map = Self { text, middle_key, reference_key, reference_hertz, octave_degree, degrees };
        match map.semitones(&Scale::major(), reference_key) {
            Some(_) => Ok(map),
            None => Err((4, Invalid(format!("the reference key {reference_key} is not mapped")))),
        }
    }

    /// Semitones from degree 0 to a key, if that is mapped.
    fn semitones(&self, scale: &Scale, key: i64) -> Option<f64> {
        let (from_middle, size) = (key - self.middle_key, self.degrees.len() as i64);
        if size == 0 {
            return Some(scale.semitones(from_middle));
        }
        let octave =
            if self.octave_degree == 0 { scale.count() as i64 } else { self.octave_degree };
        let degree = self.degrees[from_middle.rem_euclid(size) as usize]?;
        Some(
            scale.semitones(degree) + from_middle.div_euclid(size) as f64 * scale.semitones(octave),
        )
    }

    /// The root and scale that the mapped keys give, upwards from the key of `root`.
    pub fn apply(&self, scale: &Scale, root: Pitch) -> Result<(Pitch, Scale), Invalid> {
        let reference = 69.0 + OCTAVE * libm::log2(self.reference_hertz / 440.0);
        let zero = reference - self.semitones(scale, self.reference_key).unwrap_or_default();
        let count = match self.degrees.iter().flatten().count() {
            0 => scale.count(),
            mapped => mapped,
        };
        let mut mapped = (root.key().into()..).filter_map(|key| self.semitones(scale, key));
        let first = mapped.next().unwrap_or_default();
        let above = mapped.take(count).map(|semitones| semitones - first).collect();
        Ok((Pitch(zero + first), Scale::from_pitches(scale.name(), above)?))
    }
}

impl FromStr for Keymap {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        Self::read(&number_words(text)?).map_err(|(_, why)| why)
    }
}

impl fmt::Display for Keymap {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.text.fmt(out)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_climb_the_mapped_keys_from_the_reference_frequency() {
        // White keys only, with the last entry left out, and A4 at 432 Hz.
        let text = "! white\n12\n0\n127\n60\n69\n432.0\n12\n0\nx\n2\nx\n4\n5\nx\n7\nx\n9\n";
        let map = Keymap::from_scala(text).unwrap();
        let (root, scale) = map.apply(&"chromatic".parse().unwrap(), Pitch(57.0)).unwrap();
        assert!((root.hertz() - 216.0).abs() < 1e-9);
        let degrees = [1, 2, 3, 4, 5, 6].map(|degree| scale.semitones(degree));
        assert_eq!(degrees, [3.0, 5.0, 7.0, 8.0, 10.0, 12.0]);
        assert_eq!(map.to_string().parse(), Ok(map));
    }

    #[test]
    fn an_unmapped_reference_key_is_refused() {
        let error = Keymap::from_scala("2\n0\n127\n60\n61\n440\n2\n0\nx").unwrap_err();
        assert_eq!(error.to_string(), "line 5: the reference key 61 is not mapped");
    }
}
