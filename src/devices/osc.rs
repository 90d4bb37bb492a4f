//! The OSC socket.
