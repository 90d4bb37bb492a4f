//! MIDI without ports: routing, files, and clock in both directions on simulated time.

#![cfg(feature = "app")]
#![allow(clippy::unwrap_used)]

mod bench;
mod clock_out;
mod controls;
mod file;
mod following;
mod link;
mod messages;
mod outbox;
mod routing;
mod stuck;
mod studio;
mod timing;
mod tuning;

#[global_allocator]
static ALLOCATOR: assert_no_alloc::AllocDisabler = assert_no_alloc::AllocDisabler;
