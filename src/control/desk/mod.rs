//! The computer's keys and mouse: input in, requests out.
