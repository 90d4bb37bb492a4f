//! Writes and reads takes.
