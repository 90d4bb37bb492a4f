//! The socket of an LED wall.
