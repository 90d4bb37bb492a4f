//! Replays the fuzzers' seeds and findings without libFuzzer. `scripts/fuzz` looks for more.

#![cfg(feature = "app")]
#![allow(clippy::unwrap_used)]

mod targets;

use std::fs;
use std::path::{Path, PathBuf};

use targets::TARGETS;

fn files(folder: impl AsRef<Path>) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

/// A case whose name starts with `bad-` must be refused, and any other read.
#[test]
fn every_kept_case_passes_the_checks_of_its_target() {
    for target in TARGETS {
        let mut cases: Vec<PathBuf> = files(format!("tests/fuzz/cases/{}", target.name)).collect();
        match target.name {
            "preset" => cases.extend(files("presets")),
            "set-list" => cases.extend(files("sets")),
            "controller" => cases.extend(files("controllers")),
            _ => {}
        }
        for path in cases {
            println!("{}", path.display());
            let is_bad = path.file_name().unwrap().to_string_lossy().starts_with("bad-");
            let answer = target.run(&fs::read(&path).unwrap());
            assert_eq!(answer.is_err(), is_bad, "{}: {answer:?}", path.display());
        }
    }
}
