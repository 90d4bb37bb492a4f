//! The synth benchmark.

fn main() {}
