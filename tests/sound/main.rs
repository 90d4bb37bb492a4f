//! The synth and its audio files, measured on rendered sound.

mod aliases;
mod clicks;
mod colour;
mod effects;
mod engine;
mod files;
mod finishing;
mod levels;
mod measure;
mod pitch;
#[cfg(feature = "app")]
mod program;
mod score;
mod voices;
mod wheels;

#[global_allocator]
static ALLOCATOR: assert_no_alloc::AllocDisabler = assert_no_alloc::AllocDisabler;
