//! The view, its input, the real window and the LED wall.
#![cfg(feature = "app")]
#![allow(clippy::unwrap_used)]

mod colours;
#[cfg(target_os = "linux")]
mod display;
mod editor;
mod input;
mod keys;
mod layout;
mod making;
mod music;
mod player;
mod program;
mod sets;
mod wall;
