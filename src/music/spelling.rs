//! Chooses between sharps and flats, as a musician would in a key.

use super::Pitch;

/// The line of fifths, as far as it has no name such as `Cb` or `E#`.
const NAMES: [&str; 17] =
    ["Gb", "Db", "Ab", "Eb", "Bb", "F", "C", "G", "D", "A", "E", "B", "F#", "C#", "G#", "D#", "A#"];
/// The place in it of each semitone above C, where no key says otherwise.
const USUAL_PLACE: [i32; 12] = [6, 13, 8, 3, 10, 5, 12, 7, 2, 9, 4, 11];
/// Fifths from a tonic to each semitone above it: minor and major intervals, and a sharp fourth.
const FIFTHS_ABOVE: [i32; 12] = [0, -5, 2, -3, 4, -1, 6, 1, -4, 3, -2, 5];

fn class(semitones: f64) -> usize {
    (semitones.round() as i64).rem_euclid(12) as usize
}

impl Pitch {
    /// The nearest note's place on the line of fifths, by its usual name: -1 for F, 2 for D.
    pub(super) fn fifths_from_c(self) -> i32 {
        USUAL_PLACE[class(self.0)] - USUAL_PLACE[0]
    }

    /// The nearest note's name without its octave.
    pub(super) fn class_name(self) -> &'static str {
        NAMES[USUAL_PLACE[class(self.0)] as usize]
    }

    /// The same in the key of `tonic`: G# in E major, and Ab in F minor.
    pub(super) fn class_name_in(self, tonic: Self) -> &'static str {
        let interval = class(self.0.round() - tonic.0.round());
        let place = USUAL_PLACE[class(tonic.0)] + FIFTHS_ABOVE[interval];
        // Twelve fifths away is the same key of the piano.
        let names = [place, place - 12, place + 12].map(|it| NAMES.get(usize::try_from(it).ok()?));
        names.into_iter().flatten().next().map_or(self.class_name(), |name| name)
    }

    /// That name with its octave.
    pub(crate) fn name_in(self, tonic: Self) -> String {
        format!("{}{}", self.class_name_in(tonic), self.octave())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scale_is_spelt_as_its_key_signature_has_it() {
        for written in ["F# G# A B C# D# E", "E F# G# A B C# D#", "Bb C Db Eb F Gb Ab"] {
            let pitches: Vec<Pitch> = written.split(' ').map(|it| it.parse().unwrap()).collect();
            let names: Vec<&str> = pitches.iter().map(|it| it.class_name_in(pitches[0])).collect();
            assert_eq!(names.join(" "), written);
        }
    }

    #[test]
    fn every_name_in_every_key_is_of_its_own_pitch() {
        for (tonic, key) in (48..60).flat_map(|tonic| (60..72).map(move |key| (tonic, key))) {
            let name = Pitch(key.into()).name_in(Pitch(tonic.into()));
            assert_eq!(name.parse::<Pitch>().unwrap().key(), key);
        }
    }
}
