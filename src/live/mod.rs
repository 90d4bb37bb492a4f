//! The threads and their wiring.
