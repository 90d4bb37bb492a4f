//! MIDI messages, routing and clock, without ports.
