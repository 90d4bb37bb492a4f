//! The text of Scala files.
//!
//! Read here because the `tune` crate refuses files that Scala's own archive holds: those with a
//! blank description, a ratio beyond 32 bits or a comment that follows a value without a space.

use super::scale::{MOST_NOTES, OCTAVE};
use crate::text::Invalid;

/// Lines that are not comments, with their numbers.
fn content(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.starts_with('!'))
}

/// The value that starts each line of content, after `skip` lines of any kind.
pub(super) fn values(text: &str, skip: usize) -> impl Iterator<Item = (usize, String)> {
    content(text).skip(skip).filter(|(_, line)| !line.is_empty()).map(|(number, line)| {
        let line = line.split('!').next().unwrap_or(line);
        let line = line.split('/').map(str::trim).collect::<Vec<_>>().join("/");
        let word = line.split_whitespace().next().unwrap_or_default();
        // A label may follow a number without a space, but a decimal comma is no label.
        let length = word.find(|c: char| !c.is_ascii_digit() && !"+-./,".contains(c));
        (number, word[..length.filter(|length| *length > 0).unwrap_or(word.len())].to_owned())
    })
}

/// The pitches of a `.scl` file as they are written, each of them checked.
pub(super) fn pitches(text: &str) -> Result<Vec<String>, Invalid> {
    let mut values = values(text, 1);
    let (line, count) = values.next().ok_or_else(|| {
        Invalid("a Scala file needs a description, a count of notes and the notes".into())
    })?;
    let wanted = format_args!("a count of notes from 0 to {MOST_NOTES}");
    let expected = count.parse().ok().filter(|count| *count <= MOST_NOTES);
    let expected = expected.ok_or_else(|| Invalid::is_not(&count, wanted).on_line(line))?;
    let check = |(line, pitch): (usize, String)| match semitones(&pitch) {
        Ok(_) => Ok(pitch),
        Err(problem) => Err(problem.on_line(line)),
    };
    let pitches: Vec<String> = values.take(expected).map(check).collect::<Result<_, _>>()?;
    if pitches.len() < expected {
        let problem = format!("{expected} notes are promised, but {} follow", pitches.len());
        return Err(Invalid(problem).on_line(line));
    }
    Ok(pitches)
}

/// Reads a pitch: cents if it has a period, else a ratio.
pub(super) fn semitones(pitch: &str) -> Result<f64, Invalid> {
    let read = || {
        if pitch.contains('.') {
            return pitch.parse::<f64>().ok().map(|cents| cents / 100.0);
        }
        let (above, below) = pitch.split_once('/').unwrap_or((pitch, "1"));
        let positive = |text: &str| text.parse::<f64>().ok().filter(|number| *number > 0.0);
        Some(OCTAVE * libm::log2(positive(above)? / positive(below)?))
    };
    read().filter(|semitones| semitones.is_finite()).ok_or_else(|| {
        let comma = if pitch.contains(',') { ", and no decimal comma" } else { "" };
        let wanted = "a pitch: write cents with a period (701.955) or a ratio (3/2)";
        Invalid::is_not(pitch, format_args!("{wanted}{comma}"))
    })
}

#[cfg(test)]
mod tests {
    use crate::music::Scale;

    #[test]
    fn the_quirks_of_real_files_are_read() {
        let text = "! quirks.scl\n\n 4 notes\n!\n\t-50.0 low\n408.\n\
                    300000000000000000000 / 200000000000000000000!fifth\n2\nafterword";
        let scale = Scale::from_scala(text).unwrap();
        let cents = [1, 2, 3, 4, 5].map(|degree| (scale.semitones(degree) * 100.0).round());
        assert_eq!(cents, [-50.0, 408.0, 702.0, 1200.0, 1150.0]);
        assert_eq!(scale.to_string().parse(), Ok(scale));
        assert_eq!(Scale::from_scala("no notes\n0\n").unwrap().count(), 1);
    }

    #[test]
    fn a_broken_file_names_its_line() {
        for (text, start) in [
            ("typo\n1\n697//441", "line 3: `697//441` is not a pitch"),
            ("comma\n1\n701,955", "line 3: `701,955` is not a pitch"),
            ("negative\n1\n-3/2", "line 3: `-3/2` is not a pitch"),
            ("short\n2\n2/1", "line 2: 2 notes are promised, but 1 follow"),
            ("count\nmany", "line 2: `many` is not a count"),
        ] {
            let error = Scale::from_scala(text).unwrap_err().to_string();
            assert!(error.starts_with(start), "{error}");
        }
    }
}
