//! The same patterns for the same generations, here and in `bgolly`.

use std::error::Error;
use std::fs;
use std::path::Path;
use std::process::Command;

use lifesynth::unstable::life::{Edges, Pattern, Size, Symmetry, World};

use crate::{RUNS, least_time};

type Outcome<T> = Result<T, Box<dyn Error>>;

const GOLLY_HASHLIFE: &str = "/usr/share/golly/Patterns/HashLife";
/// Milliseconds: the steps in which the shell times `bgolly`.
const RESOLUTION: f64 = 1.0;
const LARGE: Size = Size { width: 1024, height: 1024 };

pub fn compare() -> Outcome<()> {
    let soup = Pattern::soup(LARGE, 0.35, Symmetry::None, 1);
    let acorn = Pattern::named("acorn").ok_or("the acorn is in the library")?;
    // The last number is the least speed that is wanted, as a multiple of Golly's.
    let cases = [
        ("torus of soup", &soup, "life", Edges::Wrap, 1000, Some(40.0)),
        ("soup on the plane", &soup, "life", Edges::Infinite, 1000, Some(1.0)),
        ("soup on the plane", &soup, "life", Edges::Infinite, 20_000, Some(1.0)),
        ("acorn", &acorn, "life", Edges::Infinite, 5206, Some(1.0)),
        ("acorn", &acorn, "life", Edges::Infinite, 100_000, Some(1.0)),
        ("torus of soup", &soup, "day-and-night", Edges::Wrap, 300, None),
        ("torus of soup", &soup, "just-friends", Edges::Wrap, 300, None),
    ];
    println!("\n| Pattern | Rule | Generations | Ours, ms | bgolly, ms | Ratio | Target |");
    println!("|---|---|---|---|---|---|---|");
    let mut missed = Vec::new();
    for (name, pattern, rule, edges, generations, target) in cases {
        let start = World::new(pattern, rule.parse()?, LARGE, edges)?;
        let mut end = Ok(start.clone());
        let ours = least_time(|| {
            let mut world = start.clone();
            end = (0..generations).try_for_each(|_| world.step()).map(|()| world);
        });
        let folder = tempfile::tempdir()?;
        let path = folder.path().join("start.rle");
        fs::write(&path, start.to_pattern()?.to_rle())?;
        let (theirs, population) = bgolly("QuickLife", &path, generations)?;
        if population != end?.population() {
            return Err(format!("bgolly has another population for the {name}").into());
        }
        let ours = ours.as_secs_f64() * 1000.0;
        let (ratio, shown) =
            (theirs / ours, target.map_or(String::new(), |target: f64| target.to_string()));
        println!(
            "| {name} | {rule} | {generations} | {ours:.1} | {theirs:.0} | {ratio:.1} | {shown} |"
        );
        if target.is_some_and(|target| (theirs + RESOLUTION) / ours < target) {
            missed.push(name);
        }
    }
    missed.extend(compare_hashlife()?);
    if missed.is_empty() { Ok(()) } else { Err(format!("too slow: {}", missed.join(", ")).into()) }
}

/// Gives the patterns on which ours is the slower.
fn compare_hashlife() -> Outcome<Vec<&'static str>> {
    println!("\n| Pattern | Generations | Ours, ms | bgolly's HashLife, ms | Ratio |");
    println!("|---|---|---|---|---|");
    let mut missed = Vec::new();
    for name in ["metapixel-galaxy", "metapixel-parity64", "metapixel-p216-gun"] {
        let path = Path::new(GOLLY_HASHLIFE).join(format!("{name}.mc.gz"));
        let start = World::infinite(&Pattern::parse(&fs::read(&path)?)?, "life".parse()?)?;
        for generations in [1 << 15, 1 << 20] {
            let mut end = Ok(0);
            let ours = least_time(|| {
                let mut world = start.clone();
                end = world.advance(generations.into(), |_| true).map(|()| world.population());
            });
            let (theirs, population) = bgolly("HashLife", &path, generations)?;
            if population != end? {
                return Err(format!("bgolly has another population for {name}").into());
            }
            let ours = ours.as_secs_f64() * 1000.0;
            println!("| {name} | {generations} | {ours:.0} | {theirs:.0} | {:.1} |", theirs / ours);
            missed.extend((ours > theirs).then_some(name));
        }
    }
    Ok(missed)
}

/// The milliseconds that Golly takes beyond starting and loading, and its last population.
fn bgolly(algorithm: &str, path: &Path, generations: u32) -> Outcome<(f64, u64)> {
    let (mut loading, mut running, mut population) = (f64::MAX, f64::MAX, 0);
    for _ in 0..RUNS {
        loading = loading.min(run(algorithm, path, 0)?.0);
        let (milliseconds, last) = run(algorithm, path, generations)?;
        (running, population) = (running.min(milliseconds), last);
    }
    Ok((running - loading, population))
}

/// One stride is Golly's fastest way, because it then counts the cells only at the end.
fn run(algorithm: &str, path: &Path, generations: u32) -> Outcome<(f64, u64)> {
    let stride = generations.max(1);
    let script = format!(
        "TIMEFORMAT='%3U %3S'; time bgolly -a {algorithm} -M 512 -m {generations} -i {stride} \"$0\""
    );
    let output =
        Command::new("bash").env("LC_ALL", "C").args(["-c", &script]).arg(path).output()?;
    let (printed, times) = (String::from_utf8(output.stdout)?, String::from_utf8(output.stderr)?);
    if !output.status.success() {
        return Err(format!("bgolly, from Golly, did not run: {times}").into());
    }
    let seconds = times.split_whitespace().rev().take(2).map(str::parse::<f64>);
    let population = printed.split_whitespace().last().unwrap_or_default().replace(',', "");
    Ok((seconds.sum::<Result<f64, _>>()? * 1000.0, population.parse()?))
}
