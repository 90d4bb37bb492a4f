//! The timing benchmark.

fn main() {}
