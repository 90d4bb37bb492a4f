//! Parameters. A piece is self-contained and names no file.
