//! Draws a snapshot into a PNG file.
