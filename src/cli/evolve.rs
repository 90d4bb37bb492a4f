//! `lifesynth evolve`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;

use super::progress::Progress;
use super::render::check_output;
use super::{Failure, say};
use crate::files::{Draft, FileError, Sources, pattern};
use crate::life::{Bounds, Dimensions, Edges, MAX_3D_SIDE, Pattern, Rule, World, WorldError};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    start: Start,
    /// How many generations to run
    #[arg(short, long, value_name = "N")]
    generations: u64,
    /// Write to this file instead of printing: macrocell if it ends in .mc or .mc.gz, else RLE
    /// or RLE3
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
    /// The size of a bounded world, which wraps unless --edges or the file says otherwise;
    /// WxHxD for 3D
    #[arg(long, value_name = "WxH")]
    size: Option<Dimensions>,
    /// wrap, dead, infinite, klein or klein-sides [default: the file's, or infinite]
    #[arg(long)]
    edges: Option<Edges>,
}

impl Start {
    pub fn pattern(&self) -> Result<Pattern, Failure> {
        let pattern = pattern::load(&self.pattern, Path::new(""), self.rule.as_ref())?;
        if let Some(warning) = pattern.warning() {
            say(format_args!("note: {warning}"));
        }
        Ok(pattern)
    }

    pub fn world(&self, pattern: Pattern) -> Result<World, Failure> {
        let has_layers = self.size.is_some_and(|size| size.depth.is_some());
        let usual = if has_layers { Rule::usual_in_3d } else { Rule::default };
        let rule = self.rule.as_ref().or(pattern.rule()).cloned().unwrap_or_else(usual);
        if has_layers && !rule.is_3d() {
            let problem =
                format!("--size has layers, which need a 3D rule such as {}, not {rule}", usual());
            return Err(Failure::usage(problem));
        }
        let world = match self.bounds(&pattern)? {
            bounds if rule.is_3d() => {
                let own = pattern.dimensions();
                let own =
                    pattern.bounds().ok().flatten().map(|it| Dimensions { face: it.size, ..own });
                let size = self.size.or(own).unwrap_or(Dimensions::of([MAX_3D_SIDE; 3]));
                let edges = self.edges.or(bounds.map(|bounds| bounds.edges));
                World::layered(&pattern, rule, size, edges.unwrap_or_default())
            }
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
        let size = self.size.map(|size| size.face).or(of_file.map(|bounds| bounds.size));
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
    /// Whether one file is given by the same name as both pattern and output, and would keep its
    /// format, which asks to advance it.
    fn is_in_place(&self) -> bool {
        self.output.as_ref() == Some(&self.start.pattern)
            && (self.writes(".rle") || self.writes(".rle3") || self.writes_macrocell())
    }

    fn writes(&self, ending: &str) -> bool {
        self.output.as_ref().is_some_and(|it| it.to_string_lossy().to_lowercase().ends_with(ending))
    }

    fn writes_macrocell(&self) -> bool {
        self.writes(".mc") || self.writes(".mc.gz")
    }
}

pub fn run(args: Args) -> Result<(), Failure> {
    let (pattern, sources) = Sources::of(|| args.start.pattern());
    let pattern = pattern?;
    // RLE could not hold even the start of such a pattern.
    let as_macrocell = args.writes_macrocell() || args.output.is_none() && pattern.is_vast();
    let mut world = args.start.world(pattern)?;
    if let Some(output) = args.output.as_deref().filter(|_| !args.is_in_place()) {
        check_output(output, &sources)?;
    }
    // A file that cannot be written should be reported before the work, not after.
    let draft = args.output.as_deref().map(Draft::new).transpose()?;
    let progress = Progress::start("evolving");
    let goes_on = |generation| progress.goes_on(generation as f64 / args.generations as f64);
    world.advance(args.generations, goes_on).map_err(|error| {
        Failure::work(format_args!("stopped at generation {}: {error}", world.generation()))
    })?;
    if world.generation() < args.generations {
        return Err(Failure::work("interrupted; nothing was written"));
    }
    drop(progress);

    let text = if as_macrocell { world.to_macrocell() } else { to_rle(world) };
    let mut bytes = text.map(String::into_bytes).map_err(|error| {
        let advice = if as_macrocell { "" } else { "; -o FILE.mc can hold more than RLE" };
        Failure::work(format_args!("at generation {}, {error}{advice}", args.generations))
    })?;
    if args.writes(".mc.gz") {
        let mut gzip = GzEncoder::new(Vec::new(), Compression::default());
        gzip.write_all(&bytes)?;
        bytes = gzip.finish()?;
    }
    match draft {
        Some(draft) => Ok(draft.commit_with(&bytes).map(drop)?),
        None => Ok(io::stdout().write_all(&bytes)?),
    }
}

fn to_rle(world: World) -> Result<String, WorldError> {
    let cells = world.to_pattern()?;
    // It may hold half a gigabyte.
    drop(world);
    Ok(cells.to_rle())
}
