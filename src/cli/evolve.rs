//! `lifesynth evolve`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::progress::Progress;
use super::render::check_output;
use super::{Failure, say};
use crate::files::{Draft, FileError, Sources, pattern};
use crate::life::{Bounds, Edges, Pattern, Rule, Size, World};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    start: Start,
    /// How many generations to run
    #[arg(short, long, value_name = "N")]
    generations: u64,
    /// Write the RLE to this file instead of printing it
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

/// A pattern and the world to run it in.
#[derive(clap::Args)]
pub struct Start {
    /// A name from `list patterns`, a file, an apgcode, or - for standard input
    pattern: PathBuf,
    /// A rule such as B36/S23, or a name from `list rules` [default: the file's, or Life]
    #[arg(long)]
    rule: Option<Rule>,
    /// The size of a bounded world, which wraps unless --edges or the file says otherwise
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    /// wrap, dead, infinite, klein or klein-sides [default: the file's, or infinite]
    #[arg(long)]
    edges: Option<Edges>,
}

impl Start {
    pub fn world(&self) -> Result<World, Failure> {
        let pattern = pattern::load(&self.pattern, Path::new(""), self.rule.as_ref())?;
        if let Some(warning) = pattern.warning() {
            say(format_args!("note: {warning}"));
        }
        let rule = self.rule.as_ref().or(pattern.rule()).cloned().unwrap_or_default();
        let world = match self.bounds(&pattern)? {
            Some(Bounds { size, edges }) => World::new(&pattern, rule, size, edges),
            None => World::infinite(&pattern, rule),
        };
        // With --size it is the call that asks for the impossible, and otherwise the file.
        world.map_err(|error| match self.size {
            Some(_) => Failure::usage(error),
            None => FileError::invalid(self.name(), error).into(),
        })
    }

    fn name(&self) -> &Path {
        pattern::name(&self.pattern)
    }

    /// The options win over the file. Edges with no size close around the pattern's own box.
    fn bounds(&self, pattern: &Pattern) -> Result<Option<Bounds>, Failure> {
        let of_file = match pattern.bounds() {
            Err(error) if self.edges.is_none() => Err(pattern::refusal(self.name(), &error))?,
            bounds => bounds.ok().flatten(),
        };
        let size = self.size.or(of_file.map(|bounds| bounds.size));
        Ok(match (self.edges.or(of_file.map(|bounds| bounds.edges)), size) {
            (Some(Edges::Infinite), _) if self.size.is_some() => {
                say("note: --size has no effect on the infinite plane");
                None
            }
            (Some(Edges::Infinite), _) | (None, None) => None,
            (edges, size) => Some(Bounds {
                size: size.unwrap_or(pattern.size()),
                edges: edges.unwrap_or(Edges::Wrap),
            }),
        })
    }
}

impl Args {
    /// Whether one RLE file is given by the same name as both pattern and output, which asks to
    /// advance it.
    fn is_in_place(&self) -> bool {
        let pattern = &self.start.pattern;
        self.output.as_ref() == Some(pattern)
            && pattern.extension().is_some_and(|it| it.eq_ignore_ascii_case("rle"))
    }
}

pub fn run(args: Args) -> Result<(), Failure> {
    let (world, sources) = Sources::of(|| args.start.world());
    let mut world = world?;
    if let Some(output) = args.output.as_deref().filter(|_| !args.is_in_place()) {
        check_output(output, &sources)?;
    }
    // A file that cannot be written should be reported before the work, not after.
    let draft = args.output.as_deref().map(Draft::new).transpose()?;
    let stopped = |error, generation| {
        Failure::work(format_args!("stopped at generation {generation}: {error}"))
    };
    let progress = Progress::start("evolving");
    while world.generation() < args.generations {
        world.step().map_err(|error| stopped(error, world.generation()))?;
        if !progress.goes_on(world.generation() as f64 / args.generations as f64) {
            return Err(Failure::work("interrupted; nothing was written"));
        }
    }
    drop(progress);

    let cells = world.to_pattern().map_err(|error| stopped(error, world.generation()))?;
    // It may hold half a gigabyte.
    drop(world);
    let rle = cells.to_rle();
    match draft {
        Some(draft) => Ok(draft.commit_with(rle.as_bytes()).map(drop)?),
        None => Ok(io::stdout().write_all(rle.as_bytes())?),
    }
}
