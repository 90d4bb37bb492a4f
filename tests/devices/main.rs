//! The instrument in real time: without devices, and against real servers.
//!
//! A busy machine may stall at any moment, so these assert on content, order and frames, and leave
//! lateness to the benchmark.

#![cfg(feature = "app")]
#![allow(clippy::unwrap_used)]

#[cfg(target_os = "linux")]
mod alsa;
#[cfg(target_os = "linux")]
mod bare;
mod engine;
mod faults;
mod instrument;
#[cfg(all(target_os = "linux", feature = "jack"))]
mod jack;
mod music;
#[cfg(target_os = "linux")]
mod program;
#[cfg(target_os = "linux")]
mod pulse;
mod renderer;

#[global_allocator]
static ALLOCATOR: assert_no_alloc::AllocDisabler = assert_no_alloc::AllocDisabler;
