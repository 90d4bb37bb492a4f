//! `lifesynth find`.

use std::collections::HashSet;
use std::io::{self, Write};
use std::num::NonZero;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;

use super::piece_args::{Loaded, PieceArgs, Seeding};
use super::progress::Progress;
use super::{Failure, say};
use crate::music::Tick;
use crate::piece::Piece;
use crate::protocol::EventKind;
use crate::sequencer::Sequencer;
use crate::text::{Invalid, with_decimal_points};

/// Bars over which density is measured, unless the piece ends sooner.
const MEASURED_BARS: u64 = 32;
/// Generations after which a world counts as living on.
const LONGEST_LIFE: u64 = 4096;

#[derive(clap::Args)]
pub struct Args {
    /// The notes a bar that you want, over the first 32 bars [default: any]
    #[arg(long, value_name = "NOTES", value_parser = positive, allow_negative_numbers = true)]
    density: Option<f64>,
    /// The bars that the world should last, untended, before it dies or repeats [default: the more
    /// the better]
    #[arg(long, value_name = "BARS", value_parser = positive, allow_negative_numbers = true)]
    lifetime: Option<f64>,
    /// How many seeds to try, counting from --seed or else from 1
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u64).range(1..=100_000_000))]
    seeds: u64,
    /// How many of the best to print
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u16).range(1..))]
    top: u16,
    #[command(flatten)]
    piece: PieceArgs,
}

fn positive(text: &str) -> Result<f64, Invalid> {
    let number =
        with_decimal_points(text)?.parse().ok().filter(|number| (1e-3..=1e9).contains(number));
    number.ok_or_else(|| Invalid::is_not(text, "a number above 0"))
}

struct Finding {
    seed: u64,
    notes_a_bar: f64,
    /// Bars before the world dies or repeats, and whether it was still going at that.
    lifetime: (f64, bool),
    /// How far it is from what was wanted; lower is better.
    miss: f64,
}

fn examine(piece: &Piece, seed: u64, args: &Args) -> Finding {
    let mut piece = piece.clone();
    piece.set_seed(Some(seed));
    let mut sequencer = Sequencer::new(&piece);
    let bar = piece.music.meter.bar();

    let (mut world, mut seen) = (sequencer.snapshot().board, HashSet::new());
    while (seen.len() as u64) < LONGEST_LIFE
        && world.population() > 0
        && seen.insert(world.fingerprint())
    {
        world.step();
    }
    let generations = seen.len() as u64;
    let bars_lived = (generations * piece.generation_ticks(piece.music.meter)) as f64 / bar as f64;

    let ticks = sequencer.ticks_left().unwrap_or(u64::MAX).clamp(1, MEASURED_BARS * bar);
    let mut events = Vec::new();
    sequencer.advance_to(Tick(ticks), &mut events);
    let notes = events.iter().filter(|event| matches!(event.kind, EventKind::NoteOn(_))).count();
    let notes_a_bar = notes as f64 * bar as f64 / ticks as f64;

    // In ratios, so that twice as much is as far off as half.
    let ratio = |found: f64, wanted: f64| ((found + 0.01) / wanted).ln().abs();
    let lifetime_miss = match (args.lifetime, args.density) {
        (Some(wanted), _) => ratio(bars_lived, wanted),
        (None, density) => -(bars_lived + 1.0).ln() * if density.is_some() { 0.02 } else { 1.0 },
    };
    let miss = lifetime_miss + args.density.map_or(0.0, |wanted| 3.0 * ratio(notes_a_bar, wanted));
    Finding { seed, notes_a_bar, lifetime: (bars_lived, generations == LONGEST_LIFE), miss }
}

fn keep_best(findings: &mut Vec<Finding>, count: u16) {
    findings.sort_by(|a, b| a.miss.total_cmp(&b.miss).then(a.seed.cmp(&b.seed)));
    findings.truncate(count.into());
}

pub fn run(args: Args) -> Result<(), Failure> {
    let Loaded { piece, set: None, .. } = args.piece.load(Seeding::Fixed)? else {
        return Err(Failure::usage("`find` tries the seeds of one piece: name one from the list"));
    };
    let (progress, taken) = (Progress::start("searching"), AtomicU64::new(0));
    let search = || {
        let mut best = Vec::new();
        loop {
            let index = taken.fetch_add(1, Ordering::Relaxed);
            if index >= args.seeds || !progress.goes_on(index as f64 / args.seeds as f64) {
                return best;
            }
            best.push(examine(&piece, piece.seed().wrapping_add(index), &args));
            keep_best(&mut best, args.top);
        }
    };
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    let results: Result<Vec<Vec<Finding>>, _> = thread::scope(|scope| {
        let workers: Vec<_> = (0..cores).map(|_| scope.spawn(search)).collect();
        workers.into_iter().map(|worker| worker.join()).collect()
    });
    let was_interrupted = !progress.goes_on(1.0);
    drop(progress);
    let mut best: Vec<Finding> =
        results.map_err(|_| Failure::work("the search failed"))?.into_iter().flatten().collect();
    keep_best(&mut best, args.top);
    if was_interrupted {
        say("interrupted: these are the best so far");
    }

    for Finding { seed, notes_a_bar, lifetime: (bars, lives_on), .. } in best {
        let over = if lives_on { "over " } else { "" };
        let command = args.piece.play_command(seed);
        writeln!(
            io::stdout(),
            "{command}  # {notes_a_bar:.1} notes a bar, lives {over}{bars:.0} bars"
        )?;
    }
    Ok(())
}
