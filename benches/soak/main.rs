//! The whole program over hours, at ten times its usual size, and against servers that fail.
//! `scripts/soak [PART...]` runs this on Linux beside the servers that it needs. It fails if a
//! figure misses its target.

#![allow(clippy::unwrap_used)]

mod drift;
mod flac;
mod live;
mod outage;
mod peer;
mod performer;
mod program;
mod pulse;
mod punctuality;
mod radio;
mod render;
mod scaling;
mod stalls;
mod start;

use std::process::ExitCode;

type Part = fn(&mut Targets);

const PARTS: [(&str, Part); 7] = [
    ("start", start::report),
    ("outage", outage::report),
    ("scaling", scaling::report),
    ("render", render::report),
    ("radio", radio::report),
    ("drift", drift::report),
    ("live", live::report),
];

/// The targets that were missed.
#[derive(Default)]
struct Targets(Vec<String>);

impl Targets {
    fn check(&mut self, is_met: bool, target: impl ToString) {
        self.0.extend((!is_met).then(|| target.to_string()));
    }
}

fn main() -> ExitCode {
    let mut named: Vec<String> = std::env::args().skip(1).collect();
    named.retain(|word| !word.starts_with('-'));
    if named.is_empty() {
        named.extend(PARTS.map(|(name, _)| name.to_owned()));
    }
    let mut targets = Targets::default();
    for name in named {
        match PARTS.iter().find(|(known, _)| *known == name) {
            Some((_, report)) => report(&mut targets),
            None => targets.check(false, format!("there is no part `{name}`")),
        }
    }
    targets.0.iter().for_each(|target| eprintln!("missed: {target}"));
    ExitCode::from(u8::from(!targets.0.is_empty()))
}

/// `usual`, unless a shorter trial is asked for through the environment.
fn minutes(usual: u64) -> u64 {
    std::env::var("SOAK_MINUTES").map_or(usual, |minutes| minutes.parse().unwrap())
}

/// The least and the greatest.
fn extremes(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    let widened = |(least, most): (f64, f64), value: f64| (least.min(value), most.max(value));
    values.into_iter().fold((f64::INFINITY, f64::NEG_INFINITY), widened)
}
