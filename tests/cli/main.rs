//! The program as a script or a person calls it, where no device is needed.

#![cfg(feature = "app")]
#![allow(clippy::unwrap_used)]

mod errors;
#[cfg(target_os = "linux")]
mod limits;
mod listing;
mod manual;
mod midi_files;
mod mistakes;
mod numbers;
mod publishing;
mod rendering;
#[cfg(unix)]
mod replacing;
mod sets;
#[cfg(unix)]
mod strangers;
mod support;
