//! The synth and its audio files, measured on rendered sound.

#![allow(clippy::unwrap_used)]

mod aliases;
mod bed;
mod clicks;
mod colour;
mod effects;
mod engine;
mod files;
mod finishing;
mod fonts;
mod graphs;
mod levels;
mod measure;
mod pitch;
#[cfg(feature = "app")]
mod program;
mod recordings;
mod sample_files;
mod samples;
mod score;
mod threads;
mod voices;
mod wheels;

#[global_allocator]
static ALLOCATOR: assert_no_alloc::AllocDisabler = assert_no_alloc::AllocDisabler;
