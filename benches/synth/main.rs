//! The synth beside Csound, SuperCollider and FluidSynth. All figures are CPU time.
//!
//! It fails if a figure misses its target. Name sections after `--` to run only those.

mod fluidsynth;
mod fonts;
mod patch;
mod peer;
mod supercollider;
mod voices;

use std::process::ExitCode;

use cpu_time::ProcessTime;

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;
type Section = (&'static str, fn() -> Outcome<()>);

const RATE: u32 = 48_000;
/// Each figure is the least of this many runs.
const RUNS: usize = 3;

const SECTIONS: [Section; 4] = [
    ("patch", patch::compare),
    ("voices", voices::report),
    ("fonts", fonts::compare),
    ("render", fluidsynth::compare),
];

/// The seconds that all our threads spend on `work`.
fn timed(work: impl FnOnce()) -> f64 {
    let start = ProcessTime::now();
    work();
    start.elapsed().as_secs_f64()
}

fn least(mut run: impl FnMut() -> Outcome<f64>) -> Outcome<f64> {
    (0..RUNS).try_fold(f64::MAX, |least, _| Ok(least.min(run()?)))
}

fn main() -> ExitCode {
    let named: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let mut code = ExitCode::SUCCESS;
    for (name, run) in SECTIONS {
        if (named.is_empty() || named.iter().any(|word| word == name))
            && let Err(problem) = run()
        {
            eprintln!("error in {name}: {problem}");
            code = ExitCode::FAILURE;
        }
    }
    code
}
