//! Controllers: MIDI learn, keyboards, pad grids and OSC.
