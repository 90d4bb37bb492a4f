//! Finds and reads a pattern.
