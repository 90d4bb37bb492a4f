//! Every fuzz target in one program, so that it is linked once. `FUZZ_TARGET` chooses among them.

#![no_main]

#[path = "../tests/fuzz/targets/mod.rs"]
mod targets;

use std::sync::LazyLock;

use targets::{TARGETS, Target};

static CHOSEN: LazyLock<&Target> = LazyLock::new(|| {
    let name = std::env::var("FUZZ_TARGET").expect("FUZZ_TARGET, which scripts/fuzz sets");
    TARGETS.iter().find(|target| target.name == name).expect("the name of a target")
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| drop(CHOSEN.run(bytes)));
