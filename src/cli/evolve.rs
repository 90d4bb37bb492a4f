//! `lifesynth evolve`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::{Failure, say};
use crate::files::{Draft, pattern};
use crate::life::{Bounds, Edges, Pattern, Rule, Size, World};

/// Generations between updates of the progress bar.
const REPORT_EVERY: u64 = 64;
/// Work that ends sooner shows no progress bar.
const PATIENCE: Duration = Duration::from_millis(500);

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
            None => Failure::work(format_args!("{}: {error}", self.name().display())),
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

/// A progress bar on a terminal, which appears only once the work proves long.
pub struct Progress(ProgressBar);

impl Progress {
    pub fn new(generations: u64) -> Self {
        let style = ProgressStyle::with_template("generation {pos} of {len} {wide_bar} {eta}");
        let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
        Self(ProgressBar::new(generations).with_style(style))
    }

    pub fn reach(&self, generation: u64) {
        if generation.is_multiple_of(REPORT_EVERY) && self.0.elapsed() > PATIENCE {
            self.0.set_position(generation);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}

pub fn run(args: Args) -> Result<(), Failure> {
    let mut world = args.start.world()?;
    // A file that cannot be written should be reported before the work, not after.
    let draft = args.output.as_deref().map(Draft::new).transpose()?;
    let stopped = |error, generation| {
        Failure::work(format_args!("stopped at generation {generation}: {error}"))
    };
    let progress = Progress::new(args.generations);
    while world.generation() < args.generations {
        world.step().map_err(|error| stopped(error, world.generation()))?;
        progress.reach(world.generation());
    }
    drop(progress);

    let rle = world.to_pattern().map_err(|error| stopped(error, world.generation()))?.to_rle();
    match draft {
        Some(draft) => {
            draft.file()?.write_all(rle.as_bytes()).map_err(|cause| draft.error(cause))?;
            Ok(draft.commit()?)
        }
        None => Ok(io::stdout().write_all(rle.as_bytes())?),
    }
}
