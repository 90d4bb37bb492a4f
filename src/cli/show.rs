//! `lifesynth show`.

use std::io::{self, Write};

use super::Failure;
use super::piece_args::{Found, PieceArgs, Seeding};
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
    let text = match args.piece.find()? {
        Found::Set(_) if args.all || args.piece.has_overrides() => {
            return Err(Failure::usage(
                "a set list is shown as it is written: leave out the options",
            ));
        }
        Found::Set(file) => file.list.text.to_string(),
        found => {
            let mut piece = args.piece.load_found(found, Seeding::Fixed)?.piece;
            // So that a track can be renamed in the copy, and keep its music.
            piece.spell_out_dice();
            if args.all { piece.to_annotated_toml() } else { piece.to_toml() }
        }
    };
    // A stranger's comments go to the terminal too.
    Ok(io::stdout().write_all(without_controls(&text).as_bytes())?)
}
