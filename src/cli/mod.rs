//! The command line: one file a command.

mod check;
mod evolve;
mod failure;
mod find;
mod identify;
mod list;
mod man;
mod mistakes;
mod monitor;
mod piece_args;
mod play;
mod progress;
mod render;
mod show;
mod test_note;

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::app::failure_window;
use failure::Failure;

const EXAMPLES: &str = "\
\x20 lifesynth                                   play the default piece
  lifesynth radio                             play calm pieces, one into the next, for days
  lifesynth groove --midi-out virtual         play a preset, and send it as MIDI too
  lifesynth plain --pattern pulsar            hear a pattern with nothing added
  lifesynth render sleep --duration 8h -o night.flac
  lifesynth show waltz > mine.toml            start a preset of your own";

/// A generative synthesizer driven by Conway's Game of Life. With no command, it plays.
#[derive(Parser)]
#[command(name = "lifesynth", version, args_conflicts_with_subcommands = true)]
#[command(after_help = format!("Examples:\n{EXAMPLES}"), max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    play: play::Args,
}

#[derive(Subcommand)]
enum Command {
    /// Play a preset or a set list (the default command)
    Play(play::Args),
    /// Write a preset, a set list or a take as audio, MIDI, a picture or a video
    Render(render::Args),
    /// Run a pattern and print the result as RLE
    Evolve(evolve::Args),
    /// Say what a pattern is: still life, oscillator, spaceship, or how long it takes to settle
    Identify(identify::Args),
    /// Search seeds for a wanted density and lifetime
    Find(find::Args),
    /// List what can be named
    List(list::Args),
    /// Print a preset or a set list as commented TOML to start from
    Show(show::Args),
    /// Check presets, set lists, studio files, patterns, tunings and takes
    Check(check::Args),
    /// Play one note on each MIDI destination, to check the wiring
    TestNote(test_note::Args),
    /// Show what MIDI controllers send, in the words that mappings use
    Monitor(monitor::Args),
    /// Print completions for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the manual page, as roff
    Man,
}

/// Runs the program.
pub fn main() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(refusal) => return mistakes::refused_call(refusal).report(),
    };
    let command = cli.command.unwrap_or(Command::Play(cli.play));
    let wants_window = matches!(&command, Command::Play(args) if args.wants_window());
    let result = match command {
        Command::Play(args) => play::run(args),
        Command::Render(args) => render::run(args),
        Command::Evolve(args) => evolve::run(args),
        Command::Identify(args) => identify::run(args),
        Command::Find(args) => find::run(args),
        Command::List(args) => list::run(args),
        Command::Show(args) => show::run(args),
        Command::Check(args) => check::run(args),
        Command::TestNote(args) => test_note::run(args),
        Command::Monitor(args) => monitor::run(args),
        Command::Completions { shell } => print_completions(shell),
        Command::Man => man::run(),
    };
    let Err(failure) = result else { return ExitCode::SUCCESS };
    let shown = failure.message().filter(|_| wants_window).map(str::to_owned);
    let status = failure.report();
    shown.as_deref().into_iter().for_each(failure_window::show_if_unread);
    status
}

fn print_completions(shell: clap_complete::Shell) -> Result<(), Failure> {
    // Through a buffer, since the generator panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "lifesynth", &mut script);
    Ok(io::stdout().write_all(&script)?)
}

/// Writes a line to stderr. Unlike `eprintln!`, it survives a closed terminal.
fn say(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}
