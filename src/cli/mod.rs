//! The command line: one file a command.

mod evolve;
mod failure;
mod identify;

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use failure::Failure;

/// A generative synthesizer driven by Conway's Game of Life.
#[derive(Parser)]
#[command(name = "lifesynth", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run a pattern and print the result as RLE
    Evolve(evolve::Args),
    /// Say what a pattern is: still life, oscillator, spaceship, or how long it takes to settle
    Identify(identify::Args),
}

/// Runs the program.
pub fn main() -> ExitCode {
    let result = match Cli::parse().command {
        Command::Evolve(args) => evolve::run(args),
        Command::Identify(args) => identify::run(args),
    };
    result.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

/// Writes a line to stderr. Unlike `eprintln!`, it survives a closed terminal.
fn say(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}
