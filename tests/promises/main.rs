//! What the first release promised: its programs go on working, and its files open whole.
//!
//! Nothing in `v1/` may ever change. A later release adds a folder of its own.

#![cfg(feature = "app")]
#![allow(clippy::unwrap_used)]

mod files;
mod library;
mod names;

use std::path::{Path, PathBuf};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/promises/v1").join(name)
}

fn text_of(name: &str) -> String {
    std::fs::read_to_string(fixture(name)).unwrap()
}
