//! What follows the root in a chord symbol: `m7`, `6/9`, `7(b9,#11)`.
//!
//! Read here because the `chordparser` crate (4.0.4) panics on `C⁷`, takes `C7-9` for a minor
//! chord, and refuses `C2` and `Cm/maj7`.

/// The common chords, with rising semitones above the root. The first spelling is the one shown.
const COMMON: &[(&[&str], &[i32])] = &[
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

/// Characters in the longest suffix that is read.
const LONGEST: usize = 40;

/// A part of a suffix, which a number may follow.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Sign {
    Major,
    /// Unlike `Major`, it means a seventh even without a number.
    Triangle,
    Minor,
    Dominant,
    Diminished,
    HalfDiminished,
    Augmented,
    Altered,
    Suspended,
    Add,
    Omit,
    Flat,
    Sharp,
    /// Minor at the start, and flat later.
    Minus,
    /// Augmented at the start or the end, and sharp otherwise.
    Plus,
    /// A bracket, comma or slash.
    Divider,
    /// Nothing but the number.
    Bare,
}

/// The longest spelling that fits is taken. Case matters only in those of one letter.
const SIGNS: &[(Sign, &[&str])] = &[
    (Sign::Major, &["major", "maj", "ma", "M", "j", "dur", "-dur"]),
    (Sign::Triangle, &["Δ", "△", "∆", "^"]),
    (Sign::Minor, &["minor", "min", "mi", "m", "moll", "-moll"]),
    (Sign::Dominant, &["dom"]),
    (Sign::Diminished, &["dim", "°", "º", "˚", "o"]),
    (Sign::HalfDiminished, &["ø", "Ø"]),
    (Sign::Augmented, &["aug"]),
    (Sign::Altered, &["alt.", "alt"]),
    (Sign::Suspended, &["sus"]),
    (Sign::Add, &["add"]),
    (Sign::Omit, &["omit", "no"]),
    (Sign::Flat, &["b", "♭"]),
    (Sign::Sharp, &["#", "♯"]),
    (Sign::Minus, &["-", "–", "−"]),
    (Sign::Plus, &["+"]),
    (Sign::Divider, &["(", ")", ",", "/", " "]),
];

/// The semitones of a common chord, if `suffix` is one of its usual spellings.
pub(super) fn common_tones(suffix: &str) -> Option<&'static [i32]> {
    let suffix = suffix.replace('♭', "b");
    COMMON.iter().find(|(spellings, _)| spellings.contains(&&*suffix)).map(|(_, tones)| *tones)
}

/// The suffix of the common chord with these rising semitones.
pub(super) fn common_suffix(tones: &[i32]) -> Option<&'static str> {
    COMMON.iter().find(|(_, known)| *known == tones).map(|(spellings, _)| spellings[0])
}

/// The rising semitones, within an octave, that a suffix means. With `is_minor`, as after a
/// numeral in lower case, the third is minor unless the suffix says otherwise.
pub(super) fn tones(suffix: &str, is_minor: bool) -> Option<Vec<i32>> {
    let as_minor = common_tones(&format!("m{suffix}")).filter(|_| is_minor);
    if let Some(tones) = as_minor.or(common_tones(suffix)) {
        return Some(tones.to_vec());
    }
    let signs = split(suffix)?;
    let third = if is_minor { 3 } else { 4 };
    let mut stack = Stack { implied: vec![0, third, 7], added: Vec::new(), seventh: 10 };
    for (index, &(sign, number)) in signs.iter().enumerate() {
        let next = signs.get(index + 1).map(|(sign, _)| *sign);
        stack.apply(sign, number, index == 0, next)?;
    }
    Some(stack.tones())
}

/// Each sign of a suffix, with the number that follows it.
fn split(suffix: &str) -> Option<Vec<(Sign, Option<u8>)>> {
    let is_bracketed = suffix.matches('(').count() == suffix.matches(')').count();
    if suffix.chars().count() > LONGEST || !is_bracketed || suffix.ends_with('/') {
        return None;
    }
    let plain_digit = |letter| match "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().position(|it| it == letter)
    {
        Some(digit) => char::from(b'0' + digit as u8),
        None => letter,
    };
    // The space keeps `madd` from being read as `ma`.
    let text = suffix.chars().map(plain_digit).collect::<String>().replace("add", " add");
    let (mut rest, mut signs) = (text.as_str(), Vec::new());
    while !rest.is_empty() {
        let starts = |word: &str| match rest.get(..word.len()) {
            Some(start) if word.len() > 1 => start.eq_ignore_ascii_case(word),
            start => start == Some(word),
        };
        let spellings = SIGNS.iter().flat_map(|(sign, words)| words.iter().map(|it| (*sign, *it)));
        let fitting = spellings.filter(|(_, word)| starts(word)).max_by_key(|(_, word)| word.len());
        let (sign, word) = fitting.unwrap_or((Sign::Bare, ""));
        rest = &rest[word.len()..];
        let digits = if rest.starts_with('1') { 2 } else { 1 };
        let number: Option<u8> = rest.get(..digits).and_then(|it| it.parse().ok());
        match number {
            Some(_) => rest = &rest[digits..],
            None if sign == Sign::Bare => return None,
            None => {}
        }
        if (sign, number) != (Sign::Divider, None) {
            signs.push((sign, number));
        }
    }
    Some(signs)
}

/// A chord while its suffix is being read, in semitones above the root.
struct Stack {
    /// The tones that its kind and size imply, which an alteration replaces. Not the seventh.
    implied: Vec<i32>,
    added: Vec<i32>,
    /// The seventh that it has, if [`Self::SEVENTH`] is among the implied tones.
    seventh: i32,
}

impl Stack {
    /// Stands for the seventh, whose size a later sign may change, as in `7M`.
    const SEVENTH: i32 = -1;

    fn apply(
        &mut self,
        sign: Sign,
        number: Option<u8>,
        is_first: bool,
        next: Option<Sign>,
    ) -> Option<()> {
        use Sign::*;
        // Here the number names one tone.
        match (sign, number) {
            (Flat, Some(degree @ (2 | 5 | 6 | 9 | 13))) => self.alter(degree, -1)?,
            (Minus, Some(degree @ (5 | 9 | 13))) if !is_first => self.alter(degree, -1)?,
            (Sharp, Some(degree @ (2 | 4 | 5 | 9 | 11))) => self.alter(degree, 1)?,
            (Plus, Some(degree @ (9 | 11))) if !is_first => self.alter(degree, 1)?,
            (Plus | Augmented, Some(5) | None) => self.alter(5, 1)?,
            (Suspended, Some(2)) => self.replace(&[3, 4], &[2]),
            (Suspended, Some(4) | None) => self.replace(&[3, 4], &[5]),
            (Omit, Some(3)) => self.replace(&[3, 4], &[]),
            (Omit, Some(5)) => self.replace(&[7], &[]),
            (Altered, None) => self.replace(&[7], &[1, 3, 8, Self::SEVENTH]),
            (Add, None) if matches!(next, Some(Flat | Sharp | Divider)) => {}
            (Add | Divider | Bare, Some(degree)) if sign != Bare || !is_first => {
                self.add(degree)?
            }
            _ => return self.apply_kind(sign, number, is_first),
        }
        Some(())
    }

    /// Takes a sign that gives the kind of chord, whose number gives its size.
    fn apply_kind(&mut self, sign: Sign, size: Option<u8>, is_first: bool) -> Option<()> {
        use Sign::*;
        match sign {
            Major | Triangle => self.seventh = 11,
            Suspended => self.replace(&[3, 4], &[5]),
            _ if !is_first => return None,
            Minor | Minus => self.replace(&[4], &[3]),
            Dominant => self.replace(&[3], &[4]),
            Diminished => {
                self.replace(&[4, 7], &[3, 6]);
                self.seventh = 9;
            }
            HalfDiminished => self.replace(&[4, 7], &[3, 6, Self::SEVENTH]),
            Augmented | Plus => self.replace(&[3, 7], &[4, 8]),
            Bare => {}
            Altered | Add | Omit | Flat | Sharp | Divider => return None,
        }
        size.or((sign == Triangle).then_some(7)).map_or(Some(()), |size| self.extend(size))
    }

    fn replace(&mut self, old: &[i32], new: &[i32]) {
        self.implied.retain(|tone| !old.contains(tone));
        self.implied.extend(new);
    }

    /// Takes the number that gives the chord's size, and brings in the tones below it.
    fn extend(&mut self, degree: u8) -> Option<()> {
        let is_major = self.implied.contains(&4);
        match degree {
            2 | 6 => self.replace(&[], &[semitones(degree)?]),
            4 if is_major => self.replace(&[4], &[5]),
            5 if is_major => self.replace(&[4], &[]),
            7 => self.replace(&[], &[Self::SEVENTH]),
            9 => self.replace(&[], &[Self::SEVENTH, 2]),
            // A major third clashes with the eleventh, so players leave one of the two out.
            11 => self.replace(&[4], &[Self::SEVENTH, 2, 5]),
            13 if is_major => self.replace(&[], &[Self::SEVENTH, 2, 9]),
            13 => self.replace(&[], &[Self::SEVENTH, 2, 5, 9]),
            _ => return None,
        }
        Some(())
    }

    fn add(&mut self, degree: u8) -> Option<()> {
        match degree {
            7 => self.implied.push(Self::SEVENTH),
            _ => self.added.push(semitones(degree)?),
        }
        Some(())
    }

    fn alter(&mut self, degree: u8, by: i32) -> Option<()> {
        let natural = semitones(degree)?;
        self.replace(&[natural], &[]);
        self.added.push(natural + by);
        Some(())
    }

    fn tones(self) -> Vec<i32> {
        let sized = |tone| if tone == Self::SEVENTH { self.seventh } else { tone };
        let mut tones: Vec<i32> = self.implied.into_iter().map(sized).chain(self.added).collect();
        tones.sort_unstable();
        tones.dedup();
        tones
    }
}

/// Semitones from the root to an unaltered degree other than the seventh, within an octave.
fn semitones(degree: u8) -> Option<i32> {
    match degree {
        2 | 9 => Some(2),
        3 => Some(4),
        4 | 11 => Some(5),
        5 => Some(7),
        6 | 13 => Some(9),
        _ => None,
    }
}
