//! Writes WAV and FLAC files.
