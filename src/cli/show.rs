//! `lifesynth show`.

use std::io::{self, Write};

use super::Failure;
use super::piece_args::{PieceArgs, Seeding};

#[derive(clap::Args)]
pub struct Args {
    /// Print every key, each with its help, and not only those that the preset sets
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    piece: PieceArgs,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let loaded = args.piece.load(Seeding::Fixed)?;
    let text = if args.all {
        loaded.piece.to_annotated_toml()
    } else if loaded.path.is_some() || args.piece.has_overrides() {
        loaded.piece.to_toml()
    } else {
        loaded.piece.text.to_string()
    };
    // A stranger's comments go to the terminal too.
    let is_safe = |c: &char| !c.is_control() || matches!(c, '\n' | '\t');
    Ok(io::stdout().write_all(text.chars().filter(is_safe).collect::<String>().as_bytes())?)
}
