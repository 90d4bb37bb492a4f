//! The view, the desk, the real window and the LED wall.
#![cfg(feature = "app")]
#![allow(clippy::unwrap_used)]

mod colours;
mod desk;
#[cfg(target_os = "linux")]
mod display;
mod keys;
mod layout;
mod music;
mod player;
mod program;
mod wall;
