//! The built-in scales.

/// A scale that can be asked for by name.
#[derive(Debug)]
pub struct NamedScale {
    pub name: &'static str,
    /// Other names that mean the same.
    pub aliases: &'static [&'static str],
    /// As a custom scale would be typed.
    pub notes: &'static str,
}

const fn scale(
    name: &'static str,
    aliases: &'static [&'static str],
    notes: &'static str,
) -> NamedScale {
    NamedScale { name, aliases, notes }
}

/// The modes come first, from bright to dark, so that a knob moves through them gradually.
pub const SCALES: &[NamedScale] = &[
    scale("lydian", &[], "0 2 4 6 7 9 11"),
    scale("major", &["ionian"], "0 2 4 5 7 9 11"),
    scale("mixolydian", &[], "0 2 4 5 7 9 10"),
    scale("dorian", &[], "0 2 3 5 7 9 10"),
    scale("minor", &["aeolian", "natural-minor"], "0 2 3 5 7 8 10"),
    scale("phrygian", &[], "0 1 3 5 7 8 10"),
    scale("locrian", &[], "0 1 3 5 6 8 10"),
    scale("major-pentatonic", &["pentatonic", "pentatonic-major"], "0 2 4 7 9"),
    scale("minor-pentatonic", &["pentatonic-minor"], "0 3 5 7 10"),
    scale("suspended-pentatonic", &["egyptian"], "0 2 5 7 10"),
    scale("yo", &["ritusen"], "0 2 5 7 9"),
    scale("hirajoshi", &[], "0 2 3 7 8"),
    scale("kumoi", &[], "0 2 3 7 9"),
    scale("in-sen", &[], "0 1 5 7 10"),
    scale("iwato", &[], "0 1 5 6 10"),
    scale("ryukyu", &[], "0 4 5 7 11"),
    scale("blues", &["minor-blues"], "0 3 5 6 7 10"),
    scale("major-blues", &[], "0 2 3 4 7 9"),
    scale("harmonic-minor", &[], "0 2 3 5 7 8 11"),
    scale("melodic-minor", &[], "0 2 3 5 7 9 11"),
    scale("harmonic-major", &[], "0 2 4 5 7 8 11"),
    scale("lydian-dominant", &["acoustic"], "0 2 4 6 7 9 10"),
    scale("aeolian-dominant", &[], "0 2 4 5 7 8 10"),
    scale("phrygian-dominant", &["hijaz"], "0 1 4 5 7 8 10"),
    scale("double-harmonic", &["bhairav"], "0 1 4 5 7 8 11"),
    scale("hungarian-minor", &[], "0 2 3 6 7 8 11"),
    scale("ukrainian-dorian", &[], "0 2 3 6 7 9 10"),
    scale("neapolitan-minor", &[], "0 1 3 5 7 8 11"),
    scale("todi", &[], "0 1 3 6 7 8 11"),
    scale("altered", &["super-locrian"], "0 1 3 4 6 8 10"),
    scale("whole-tone", &[], "0 2 4 6 8 10"),
    scale("augmented", &[], "0 3 4 7 8 11"),
    scale("diminished", &["octatonic"], "0 2 3 5 6 8 9 11"),
    scale("chromatic", &[], "0 1 2 3 4 5 6 7 8 9 10 11"),
    scale("just-major", &[], "scala 9/8 5/4 4/3 3/2 5/3 15/8 2/1"),
    scale("just-minor", &[], "scala 9/8 6/5 4/3 3/2 8/5 9/5 2/1"),
    scale("overtones", &[], "scala 9/8 10/8 11/8 12/8 13/8 14/8 15/8 2/1"),
    scale("rast", &[], "0 2 3.5 5 7 9 10.5"),
    // No two gamelans are tuned alike; these two follow the usual pattern of steps.
    scale("slendro", &[], "0 2.35 4.75 7.2 9.6"),
    scale("pelog", &[], "0 1.2 2.7 6.75 7.85"),
];
