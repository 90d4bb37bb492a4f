//! The program as a script or a person calls it, where no device is needed.

#![cfg(feature = "app")]
#![allow(clippy::unwrap_used)]

mod errors;
mod listing;
mod manual;
mod rendering;
mod support;
