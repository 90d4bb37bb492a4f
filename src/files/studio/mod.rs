//! Reads and writes studio files.
