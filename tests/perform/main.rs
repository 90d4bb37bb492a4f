//! Playing live: controllers, OSC, takes and saving.
//!
//! A busy machine may stall at any moment, so the tests of the real program assert on content and
//! order, and wait for what they expect.

#![cfg(feature = "app")]
#![allow(clippy::unwrap_used)]

mod desk;
mod holding;
mod keyboards;
mod mappings;
mod osc;
mod pads;
mod real_controllers;
mod takes;
mod wheels;

#[cfg(target_os = "linux")]
mod disk;
#[cfg(target_os = "linux")]
mod files;
#[cfg(target_os = "linux")]
#[allow(dead_code)]
#[path = "../devices/music.rs"]
mod music;
#[cfg(target_os = "linux")]
mod ports;
#[cfg(target_os = "linux")]
#[allow(dead_code)]
#[path = "../devices/program.rs"]
mod program;
#[cfg(target_os = "linux")]
mod samples;
#[cfg(target_os = "linux")]
mod sets;
#[cfg(target_os = "linux")]
mod stage;
#[cfg(all(target_os = "linux", feature = "jack"))]
#[allow(dead_code)]
#[path = "../devices/jack/tap.rs"]
mod tap;
#[cfg(all(target_os = "linux", feature = "jack"))]
mod techno;
