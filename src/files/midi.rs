//! Writes standard MIDI files.
