//! `lifesynth show`.

use std::io::{self, Write};

use super::Failure;
use super::piece_args::{PieceArgs, Seeding};
use crate::text::without_controls;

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
    Ok(io::stdout().write_all(without_controls(&text).as_bytes())?)
}
