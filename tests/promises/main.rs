//! What each release promised: its programs go on working, and its files open whole.
//!
//! `v1/` is the first release's, and `v2/` has what the second added. Nothing in them may ever
//! change. A later release adds a folder of its own.

#![cfg(feature = "app")]
#![allow(clippy::unwrap_used)]

mod files;
mod library;
mod names;

use std::path::{Path, PathBuf};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/promises").join(name)
}

fn text_of(name: &str) -> String {
    std::fs::read_to_string(fixture(name)).unwrap()
}

/// The lines of a list that every release adds to.
fn of_all_releases(name: &str) -> String {
    ["v1", "v2"].map(|release| text_of(&format!("{release}/{name}"))).concat()
}
