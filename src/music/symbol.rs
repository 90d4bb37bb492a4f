//! Reads one chord symbol: `vi7`, `V/V`, `F#m7/E`, `H7`, `N.C.`.

use std::str::FromStr;

use super::chord::{Chord, ChordNotes, Note, Origin, SEVENTH, TRIAD};
use super::pitch::{split_accidental, split_note_name};
use super::quality::{common_suffix, common_tones, tones};
use super::scale::MAJOR_SCALE;
use crate::text::{Invalid, did_you_mean, printable, same_name};

const NUMERALS: [&str; 7] = ["i", "ii", "iii", "iv", "v", "vi", "vii"];
const LEADING_NOTE: usize = 6;

/// Suffixes with which a numeral still takes its notes from the scale, as degrees above its root.
const SHAPES: &[(&str, &[usize])] = &[
    ("", TRIAD),
    ("5", &[0, 4]),
    ("6", &[0, 2, 4, 5]),
    ("7", SEVENTH),
    ("9", &[0, 1, 2, 4, 6]),
    ("add9", &[0, 1, 2, 4]),
    ("sus2", &[0, 1, 4]),
    ("sus4", &[0, 3, 4]),
    ("sus", &[0, 3, 4]),
];

/// The figures of a numeral's inversions: their spellings, the suffix in root position, and the
/// note in the bass.
const FIGURES: [([&str; 2], &str, usize); 5] = [
    (["63", "6/3"], "", 1),
    (["64", "6/4"], "", 2),
    (["65", "6/5"], "7", 1),
    (["43", "4/3"], "7", 2),
    (["42", "4/2"], "7", 3),
];

/// The names that only German has, with semitones above C.
const GERMAN_NAMES: [(&str, i32); 12] = [
    ("cis", 1),
    ("des", 1),
    ("dis", 3),
    ("es", 3),
    ("eis", 5),
    ("fis", 6),
    ("ges", 6),
    ("gis", 8),
    ("as", 8),
    ("ais", 10),
    ("ces", 11),
    ("h", 11),
];

/// The note names in which a symbol is read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Names {
    English,
    /// Adds `H`, `Fis`, `Es` and the like, and makes `B` a B flat.
    German,
}

impl Names {
    /// Each way to split `text` into a note and the rest. `Asus` starts with both `A` and `As`.
    fn split(self, text: &str) -> impl Iterator<Item = (Note, &str)> {
        let english = split_note_name(text).map(|(semitones, rest)| {
            let is_plain_b = semitones == 11 && text.starts_with(['B', 'b']);
            (semitones - i32::from(self == Self::German && is_plain_b), rest)
        });
        let german = GERMAN_NAMES.iter().filter_map(move |(name, semitones)| {
            let (start, rest) = text.split_at_checked(name.len())?;
            (self == Self::German && start.eq_ignore_ascii_case(name)).then_some((*semitones, rest))
        });
        english.into_iter().chain(german).map(|(semitones, rest)| (Note::above_c(semitones), rest))
    }
}

/// A Roman numeral and what follows it.
struct Numeral<'a> {
    accidental: i32,
    degree: usize,
    is_lower_case: bool,
    suffix: &'a str,
}

impl<'a> Numeral<'a> {
    fn read(text: &'a str) -> Option<Self> {
        let (accidental, rest) = split_accidental(text);
        let length = rest.find(|c| !matches!(c, 'i' | 'v' | 'I' | 'V')).unwrap_or(rest.len());
        let (numeral, suffix) = rest.split_at(length);
        let degree = NUMERALS.iter().position(|it| it.eq_ignore_ascii_case(numeral))?;
        Some(Self { accidental, degree, is_lower_case: numeral.starts_with(['i', 'v']), suffix })
    }

    /// Its root in the piece's key, or in the major key on `tonic`.
    fn root(&self, tonic: Option<Note>) -> Note {
        let semitones = MAJOR_SCALE[self.degree] + self.accidental;
        match tonic {
            Some(tonic) => tonic.raised(semitones),
            None if self.accidental == 0 => Note::degree(self.degree),
            None => Note { origin: Origin::Tonic, semitones },
        }
    }

    fn chord(&self, tonic: Option<Note>) -> Option<Chord> {
        let figured = FIGURES.iter().find_map(|(spellings, size, bass)| {
            let kind = spellings.iter().find_map(|figure| self.suffix.strip_suffix(figure))?;
            Some((format!("{kind}{size}"), *bass))
        });
        let (suffix, bass) = figured.unwrap_or((self.suffix.to_owned(), 0));
        let is_in_scale = tonic.is_none() && self.accidental == 0;
        let is_leading = (self.degree, self.accidental) == (LEADING_NOTE, 0) && self.is_lower_case;
        let shape = SHAPES.iter().find(|(known, _)| is_in_scale && *known == suffix);
        let chord = match (shape, suffix.as_str()) {
            (Some((_, SEVENTH)), _) => Chord::seventh(self.degree),
            (Some((_, shape)), _) => {
                Chord { notes: ChordNotes::Diatonic { degree: self.degree, shape }, bass: None }
            }
            (None, "") if is_leading => exact(self.root(tonic), "dim", false)?,
            (None, "7") if is_leading => exact(self.root(tonic), "m7b5", false)?,
            // On a degree of the scale, a common suffix says all, whatever the numeral's case.
            (None, suffix) if is_in_scale && common_tones(suffix).is_some() => {
                exact(self.root(tonic), suffix, false)?
            }
            (None, suffix) => exact(self.root(tonic), suffix, self.is_lower_case)?,
        };
        Some(chord.inverted(bass))
    }
}

fn exact(root: Note, suffix: &str, is_minor: bool) -> Option<Chord> {
    let semitones = tones(suffix, is_minor)?;
    let is_minor_by_case = is_minor && tones(suffix, false).as_ref() != Some(&semitones);
    let shown = format!("{}{suffix}", if is_minor_by_case { "m" } else { "" });
    let suffix = common_suffix(&semitones).is_none().then(|| shown.into());
    Some(Chord { notes: ChordNotes::Exact { root, tones: semitones, suffix }, bass: None })
}

impl Chord {
    pub(super) fn read(text: &str, names: Names) -> Option<Self> {
        if same_name(&text.replace(['.', '/'], ""), "NC") {
            return Some(Self { notes: ChordNotes::None, bass: None });
        }
        // Brackets around a whole chord mark it as optional.
        let text = text.strip_prefix('(').and_then(|it| it.strip_suffix(')')).unwrap_or(text);
        let whole_note = |text| Some(names.split(text).find(|(_, rest)| rest.is_empty())?.0);
        match text.rsplit_once('/').and_then(|(above, bass)| Some((above, whole_note(bass)?))) {
            Some((above, bass)) => {
                Some(Self { bass: Some(bass), ..Self::read_without_bass(above, names)? })
            }
            None => Self::read_without_bass(text, names),
        }
    }

    fn read_without_bass(mut text: &str, names: Names) -> Option<Self> {
        // Each numeral after a slash is the tonic of what comes before it: `V/V/V`.
        let mut tonic = None;
        while let Some((before, after)) = text.rsplit_once('/')
            && let Some(numeral) = Numeral::read(after).filter(|it| matches!(it.suffix, "" | "m"))
        {
            (text, tonic) = (before, Some(numeral.root(tonic)));
        }
        match Numeral::read(text) {
            Some(numeral) => numeral.chord(tonic),
            None if tonic.is_some() => None,
            None => names.split(text).find_map(|(root, suffix)| exact(root, suffix, false)),
        }
    }

    /// Reads a symbol in either names.
    pub(super) fn read_any(text: &str) -> Option<Self> {
        Self::read(text, Names::English).or_else(|| Self::read(text, Names::German))
    }
}

/// The error for a symbol that cannot be read. It suggests no chord, since a near spelling is
/// nearly always a different chord.
pub(super) fn unknown_chord(text: &str) -> Invalid {
    Invalid(format!(
        "unknown chord `{}`: write a numeral such as IV, vi7, bVII or V/V, or a name such as F#m7, \
         C/E or G7(b9){}",
        printable(text),
        did_you_mean(text, ["wander"])
    ))
}

impl FromStr for Chord {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        Self::read_any(text).ok_or_else(|| unknown_chord(text))
    }
}
