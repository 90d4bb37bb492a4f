//! A chord in a key, and the pitches that tracks may play under it.

use std::sync::Arc;

use super::chord::{ChordNotes, Note, Origin};
use super::quality::common_suffix;
use super::scale::{MAJOR_SCALE, MINOR_SCALE};
use super::{Chord, KeySignature, Pitch, PitchRange, Scale};

/// Semitones within which two pitches are the same note.
const SAME: f64 = 1e-6;
/// Semitones within which a note of a tuning can stand for an equal-tempered one.
const STANDS_FOR: f64 = 0.55;
const FIFTH: f64 = 7.0;

/// Which notes of the harmony a track plays.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tones {
    Scale,
    Chord,
    /// The chord's root.
    Root,
    /// The chord's bass: its root, unless it is inverted or has a slash.
    Bass,
    /// The key's own root and fifth, whatever the chord.
    Pedal,
}

/// The notes in force. Lists hold semitones above the tonic, within one period, rising.
#[derive(Debug, Clone, PartialEq)]
pub struct Harmony {
    tonic: Pitch,
    written: Scale,
    period: f64,
    /// The scale, bent where it must be to hold the chord.
    scale: Vec<f64>,
    bent: bool,
    /// Empty under `N.C.`, when the root and bass are the tonic.
    chord: Vec<f64>,
    root: f64,
    bass: f64,
    /// The chord's suffix as it was written, unless it is a common one.
    suffix: Option<Arc<str>>,
}

impl Harmony {
    /// Sets `chord` in the key, and moves the result by `transpose` semitones.
    pub fn new(tonic: Pitch, scale: &Scale, chord: &Chord, transpose: i32) -> Self {
        let count = scale.count() as i64;
        let period = scale.semitones(count).abs();
        let notes = rising((0..count).map(|degree| scale.semitones(degree).rem_euclid(period)));
        let mut harmony = Self {
            tonic: Pitch(tonic.0 + f64::from(transpose)),
            written: scale.clone(),
            period,
            scale: notes,
            bent: false,
            chord: Vec::new(),
            root: 0.0,
            bass: 0.0,
            suffix: None,
        };
        // Degrees count in the scale as it is written, so both are found before it is bent.
        let notes = harmony.chord_notes(&chord.notes, tonic);
        let bass = chord.bass.and_then(|bass| match bass {
            Note { origin: Origin::Degree(degree), semitones: 0 } => harmony.degree(degree),
            _ => Some(harmony.tuned(harmony.above_tonic(bass, tonic))),
        });
        harmony.root = notes.first().copied().unwrap_or_default();
        harmony.bass = bass.unwrap_or(harmony.root);
        if let ChordNotes::Exact { suffix, .. } = &chord.notes {
            harmony.suffix.clone_from(suffix);
        }
        if chord.notes != ChordNotes::None {
            harmony.chord = rising(notes.iter().copied().chain([harmony.root]));
        }
        let sounding: Vec<f64> = notes.into_iter().chain(bass).collect();
        sounding.iter().for_each(|note| harmony.make_room(*note, &sounding));
        harmony
    }

    /// The notes of a chord, its root first. `tonic` is not yet transposed.
    fn chord_notes(&self, notes: &ChordNotes, tonic: Pitch) -> Vec<f64> {
        match notes {
            ChordNotes::None => Vec::new(),
            ChordNotes::Diatonic { degree, shape } => {
                shape.iter().filter_map(|above| self.degree(degree + above)).collect()
            }
            ChordNotes::Exact { root, tones, .. } => {
                let root = self.above_tonic(*root, tonic);
                tones.iter().map(|tone| self.tuned(root + f64::from(*tone))).collect()
            }
        }
    }

    fn above_tonic(&self, note: Note, tonic: Pitch) -> f64 {
        let origin = match note.origin {
            Origin::Degree(degree) => self.degree(degree).unwrap_or(MAJOR_SCALE[degree].into()),
            Origin::Tonic => 0.0,
            Origin::C => -tonic.0.round(),
        };
        origin + f64::from(note.semitones)
    }

    /// The scale's own note for so many semitones above the tonic, or else the exact one.
    fn tuned(&self, semitones: f64) -> f64 {
        let wanted = semitones.rem_euclid(12.0) % self.period;
        self.near(wanted).unwrap_or(wanted)
    }

    /// The note that a numeral means. A scale of other than seven notes offers those that it
    /// shares with the major or minor scale.
    fn degree(&self, degree: usize) -> Option<f64> {
        if self.scale.len() == 7 {
            return Some(self.scale[degree % 7]);
        }
        let is_minor = self.near(3.0).is_some() && self.near(4.0).is_none();
        self.near(if is_minor { MINOR_SCALE } else { MAJOR_SCALE }[degree % 7].into())
    }

    /// Semitones between two notes, the short way round.
    fn apart(&self, first: f64, second: f64) -> f64 {
        let up = (first - second).rem_euclid(self.period);
        up.min(self.period - up)
    }

    fn near(&self, wanted: f64) -> Option<f64> {
        let distance = |note: &f64| self.apart(*note, wanted);
        let nearest = self.scale.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
        nearest.copied().filter(|note| distance(note) <= STANDS_FOR)
    }

    /// Puts a chord's note into the scale, in place of the neighbour whose loss leaves the steps
    /// most even: G sharp replaces G in A minor, and B flat replaces B in C major.
    fn make_room(&mut self, note: f64, chord: &[f64]) {
        if self.holds(&self.scale, note) {
            return;
        }
        let with_note = rising(self.scale.iter().copied().chain([note]));
        let may_go = |other: &&f64| self.apart(**other, note) < 1.5 && !self.holds(chord, **other);
        let without = |gone: &f64| -> Vec<f64> {
            with_note.iter().copied().filter(|other| other != gone).collect()
        };
        let unevenness = |notes: &Vec<f64>| -> f64 {
            let next = notes.iter().cycle().skip(1);
            let steps =
                notes.iter().zip(next).map(|(low, high)| (high - low).rem_euclid(self.period));
            steps.map(|step| step * step).sum()
        };
        // Reversed, so that the tonic is the last to go when two choices are as even.
        let choices = self.scale.iter().rev().filter(may_go).map(without);
        let best = choices.min_by(|a, b| unevenness(a).total_cmp(&unevenness(b)));
        self.scale = best.unwrap_or(with_note);
        self.bent = true;
    }

    fn holds(&self, notes: &[f64], note: f64) -> bool {
        notes.iter().any(|other| self.apart(*other, note) < SAME)
    }

    fn notes(&self, tones: Tones) -> Vec<f64> {
        match tones {
            Tones::Scale => self.scale.clone(),
            Tones::Chord => self.chord.clone(),
            Tones::Root => vec![self.root],
            Tones::Bass => Vec::from_iter(self.has_chord().then_some(self.bass)),
            Tones::Pedal => rising([0.0].into_iter().chain(self.near(FIFTH))),
        }
    }

    /// False under `N.C.`, when [`Tones::Chord`] and [`Tones::Bass`] have no notes.
    pub fn has_chord(&self) -> bool {
        !self.chord.is_empty()
    }

    /// The chord's bass note, in the period above the tonic.
    pub fn bass(&self) -> Pitch {
        Pitch(self.tonic.0 + self.bass)
    }

    /// Whole semitones from the chord's root up to a pitch, within an octave.
    pub fn above_root(&self, pitch: Pitch) -> u8 {
        (pitch.0 - self.tonic.0 - self.root).round().rem_euclid(12.0) as u8
    }

    /// Whether a pitch lies a semitone above a note of the chord, where it grates unless it passes.
    pub fn is_harsh(&self, pitch: Pitch) -> bool {
        let is_below = |note: &f64| self.apart(*note + 1.0, pitch.0 - self.tonic.0) < 0.5;
        !self.has(Tones::Chord, pitch) && self.chord.iter().any(is_below)
    }

    /// Notes in one period of the scale.
    pub fn scale_count(&self) -> usize {
        self.scale.len()
    }

    /// The note that is so many steps of the scale above the tonic, in the period above it.
    pub fn note_of(&self, steps: usize) -> Pitch {
        Pitch(self.tonic.0 + self.scale[steps % self.scale.len()])
    }

    /// A pitch moved so many steps along the scale. One between its notes keeps its distance from
    /// the note below.
    pub fn stepped(&self, pitch: Pitch, steps: i32) -> Pitch {
        let note = (pitch.0 - self.tonic.0 + SAME).rem_euclid(self.period);
        let from = self.scale.iter().rposition(|it| *it <= note).unwrap_or(0);
        let (to, count) = (from as i64 + i64::from(steps), self.scale.len() as i64);
        let rise = self.scale[to.rem_euclid(count) as usize] - self.scale[from];
        Pitch(pitch.0 + rise + to.div_euclid(count) as f64 * self.period)
    }

    /// This harmony with its chord moved so many steps along the scale.
    pub fn stepped_chord(&self, steps: i32) -> Self {
        let moved = |note: f64| {
            (self.stepped(Pitch(self.tonic.0 + note), steps).0 - self.tonic.0)
                .rem_euclid(self.period)
        };
        Self {
            chord: rising(self.chord.iter().copied().map(moved)),
            root: moved(self.root),
            bass: moved(self.bass),
            suffix: self.suffix.clone().filter(|_| steps == 0),
            ..self.clone()
        }
    }

    /// The same note as `pitch`, in the period that brings it nearest to `target`.
    pub fn moved_near(&self, pitch: Pitch, target: f64) -> Pitch {
        Pitch(pitch.0 + ((target - pitch.0) / self.period).round() * self.period)
    }

    /// Whether the scale's triad on a degree has a perfect fifth.
    pub fn is_stable(&self, degree: usize) -> bool {
        let fifth = self.degree(degree).zip(self.degree(degree + 4));
        fifth.is_some_and(|(root, fifth)| self.apart(root + FIFTH, fifth) <= STANDS_FOR)
    }

    /// Whether `pitch` is one of `tones`, in any octave.
    pub fn has(&self, tones: Tones, pitch: Pitch) -> bool {
        let note = pitch.0 - self.tonic.0;
        match tones {
            Tones::Chord => self.holds(&self.chord, note),
            Tones::Root => self.holds(&[self.root], note),
            _ => self.holds(&self.notes(tones), note),
        }
    }

    /// Whether the scale has a note that can stand for `pitch`, in any octave.
    pub fn is_near_scale(&self, pitch: Pitch) -> bool {
        self.near(pitch.0 - self.tonic.0).is_some()
    }

    /// How many notes of the smaller of two scales the other lacks.
    pub fn foreign_notes(&self, other: &Self) -> usize {
        let (few, many) =
            if self.scale.len() <= other.scale.len() { (self, other) } else { (other, self) };
        (0..few.scale.len()).filter(|steps| !many.is_near_scale(few.note_of(*steps))).count()
    }

    /// The natural minor, as opposed to another mode with a minor third.
    pub fn is_natural_minor(&self) -> bool {
        self.scale.len() == 7 && [1, 2, 5].map(|it| self.scale[it].round()) == [2.0, 3.0, 8.0]
    }

    /// Whether two pitches are the same note in different octaves, or in the same one.
    pub fn is_same_note(&self, first: Pitch, second: Pitch) -> bool {
        self.apart(first.0, second.0) < SAME
    }

    /// The first `count` pitches of `tones` from the tonic upwards, whether or not MIDI has them.
    pub fn ladder(&self, tones: Tones, count: usize) -> Vec<Pitch> {
        if tones == Tones::Scale && !self.bent {
            // A Scala file's degrees keep their order, even where they do not rise.
            let pitch = |degree| Pitch(self.tonic.0 + self.written.semitones(degree));
            return (0..count as i64).map(pitch).collect();
        }
        self.climb(tones, 0).take(count).collect()
    }

    /// Every pitch of `tones` in a range, rising.
    pub fn within(&self, tones: Tones, range: PitchRange) -> Vec<Pitch> {
        let periods = ((range.low.0 - self.tonic.0) / self.period).floor() as i64 - 1;
        let climb = self.climb(tones, periods).skip_while(|pitch| pitch.0 < range.low.0 - SAME);
        climb.take_while(|pitch| pitch.0 <= range.high.0 + SAME).collect()
    }

    fn climb(&self, tones: Tones, first_period: i64) -> impl Iterator<Item = Pitch> {
        let notes = self.notes(tones);
        let count = notes.len() as i64;
        let end = if count == 0 { 0 } else { i64::MAX };
        (first_period * count..end).map(move |index| {
            let base = self.tonic.0 + index.div_euclid(count) as f64 * self.period;
            Pitch(base + notes[index.rem_euclid(count) as usize])
        })
    }

    /// Whether any note lies more than half a cent from a key, once it is moved by `detuning`.
    pub fn is_microtonal(&self, detuning: f64) -> bool {
        let off_key = |semitones: f64| (semitones - semitones.round()).abs() > 0.005;
        off_key(self.period)
            || self.scale.iter().any(|note| off_key(self.tonic.0 + detuning + note))
    }

    /// Such as "D dorian".
    pub fn key_name(&self) -> String {
        format!("{} {}", self.tonic.class_name(), self.written.name())
    }

    pub fn key_signature(&self) -> KeySignature {
        KeySignature::of(self.tonic, &self.written)
    }

    /// With transposition.
    pub fn tonic(&self) -> Pitch {
        self.tonic
    }

    /// Such as "Bm7" or "C/E". A chord with no common or written name is called by its root.
    pub fn chord_name(&self) -> String {
        if !self.has_chord() {
            return "N.C.".to_owned();
        }
        let above_root = |note: &f64| (note - self.root).rem_euclid(self.period).round() as i32;
        let mut tones: Vec<i32> = self.chord.iter().map(above_root).collect();
        tones.sort_unstable();
        let root = Pitch(self.tonic.0 + self.root).class_name_in(self.tonic);
        let suffix = common_suffix(&tones).or(self.suffix.as_deref()).unwrap_or_default();
        match self.holds(&[self.root], self.bass) {
            true => format!("{root}{suffix}"),
            false => format!("{root}{suffix}/{}", self.bass().class_name_in(self.tonic)),
        }
    }
}

fn rising(notes: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut notes: Vec<f64> = notes.collect();
    notes.sort_by(f64::total_cmp);
    notes.dedup_by(|higher, lower| *higher - *lower < SAME);
    notes
}

#[cfg(test)]
mod tests {
    use super::*;

    fn harmony(tonic: &str, scale: &str, chord: &str) -> Harmony {
        Harmony::new(tonic.parse().unwrap(), &scale.parse().unwrap(), &chord.parse().unwrap(), 0)
    }

    fn names(pitches: Vec<Pitch>) -> String {
        pitches.iter().map(Pitch::to_string).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn numerals_take_their_notes_from_the_scale() {
        for (scale, chord, name) in [
            ("major", "vi", "Am"),
            ("major", "V7", "G7"),
            ("major", "IV7", "Fmaj7"),
            ("major", "vii", "Bdim"),
            ("minor", "VI", "Ab"),
            ("minor", "V", "Gm"),
            ("minor", "Vmaj", "G"),
            ("major", "bVII", "Bb"),
            ("minor-pentatonic", "III", "Eb"),
            ("just-major", "IV", "F"),
        ] {
            assert_eq!(harmony("C3", scale, chord).chord_name(), name, "{chord} in {scale}");
        }
    }

    #[test]
    fn a_diatonic_chord_takes_any_of_its_notes_as_its_bass() {
        let set = |chord| Harmony::new(Pitch(50.0), &Scale::major(), &chord, 0);
        let names = [0, 1, 2, 3].map(|tone| set(Chord::seventh(4).inverted(tone)).chord_name());
        assert_eq!(names, ["A7", "A7/C#", "A7/E", "A7/G"]);
        assert_eq!(set(Chord::triad(5).inverted(1)).bass(), Pitch(50.0));
    }

    #[test]
    fn the_scale_bends_to_hold_a_foreign_chord() {
        for (tonic, scale, chord, bent) in [
            ("A3", "minor", "E7", "A3 B3 C4 D4 E4 F4 Ab4"),
            ("C3", "major", "Bb", "C3 D3 E3 F3 G3 A3 Bb3"),
            ("C3", "major", "D", "C3 D3 E3 F#3 G3 A3 B3"),
            ("A3", "minor", "Am/G#", "A3 B3 C4 D4 E4 F4 Ab4"),
            ("C3", "major", "Cm", "C3 D3 Eb3 F3 G3 A3 B3"),
        ] {
            assert_eq!(names(harmony(tonic, scale, chord).ladder(Tones::Scale, 7)), bent);
        }
    }

    #[test]
    fn a_range_holds_both_its_ends() {
        let harmony = harmony("D3", "major", "V");
        let range = "A1-A2".parse().unwrap();
        assert_eq!(names(harmony.within(Tones::Chord, range)), "A1 C#2 E2 A2");
        assert_eq!(names(harmony.within(Tones::Root, range)), "A1 A2");
        assert_eq!(names(harmony.within(Tones::Pedal, range)), "A1 D2 A2");
    }
}
