//! Voices, effects and mixer: events in, samples out.
