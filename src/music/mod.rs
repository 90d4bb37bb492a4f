//! Time, pitch, scales, chords, rhythm and Scala text.
