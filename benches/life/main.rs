//! Life beside Golly's `bgolly`, and the cost of a board. All figures are CPU time.
//!
//! It fails if a ratio misses its target, or if the two programs disagree.

mod board;
mod golly;

use std::process::ExitCode;
use std::time::Duration;

use cpu_time::ThreadTime;

/// Each figure is the least of this many runs.
const RUNS: usize = 3;

fn least_time(mut work: impl FnMut()) -> Duration {
    let timed = |_| {
        let start = ThreadTime::now();
        work();
        start.elapsed()
    };
    (0..RUNS).map(timed).min().unwrap_or_default()
}

fn main() -> ExitCode {
    board::report();
    match golly::compare() {
        Ok(()) => ExitCode::SUCCESS,
        Err(problem) => {
            eprintln!("error: {problem}");
            ExitCode::FAILURE
        }
    }
}
