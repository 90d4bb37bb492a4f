//! `evolve` beside Golly's `bgolly`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::*;

const GOLLY_PATTERNS: &str = "/usr/share/golly/Patterns";

/// What a refusal may give as its reason.
const UNSUPPORTED: &[&str] = &[
    "B0",
    "Larger than Life",
    "rule tables",
    "`Rules table`",
    "a sphere",
    "a cross-surface",
    "a shifted torus",
    "an infinite cylinder",
    "limit of",
];

fn names_a_feature(message: &str) -> bool {
    UNSUPPORTED.iter().any(|feature| message.contains(feature))
}

pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap_or_else(|_| panic!("{} exists", folder.display()));
    let paths = entries.map(|entry| entry.expect("a readable folder").path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

/// The file after `generations`, by `bgolly`.
fn bgolly(path: &Path, algorithm: &str, generations: u32) -> Pattern {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let result = folder.path().join("result.rle");
    let mut command = Command::new("bgolly");
    command.args(["-q", "-q", "-s", "/usr/share/golly/Rules/", "-a", algorithm]);
    command.args(["-m", &generations.to_string(), "-o"]).args([&result, path]);
    let output = command.output().expect("bgolly is installed");
    let written = fs::read(&result).unwrap_or_else(|_| panic!("{}: {output:?}", path.display()));
    Pattern::parse(&written).expect("Golly's RLE")
}

fn algorithm(rule: &Rule) -> &'static str {
    if rule.states() > 2 { "Generations" } else { "QuickLife" }
}

/// Golly starts from what `evolve` wrote, and so is also shown to open it, in place.
#[test]
#[ignore = "needs Golly"]
fn soups_agree_for_every_family_of_rule_and_world() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("start.rle");
    let mut survivors = 0;
    for (text, seed) in RULE_FAMILIES.iter().chain(&["B2o/S2m34H"]).zip(1..) {
        for (edges, size) in
            Edges::NAMES.iter().flat_map(|edges| [(edges, size(70, 41)), (edges, size(33, 64))])
        {
            let evolve = |generations: &str| {
                let call = ["evolve", "-", "-g", generations, "--rule", text, "--edges", edges];
                let (status, output, messages) =
                    lifesynth(&call, soup(size, seed).to_rle().as_bytes());
                assert_eq!(status, 0, "{messages}");
                output
            };
            // A few generations in, the file has fading states too.
            fs::write(&path, evolve("3")).unwrap();
            let (ours, theirs) = (parse(&evolve("63")), bgolly(&path, algorithm(&rule(text)), 60));
            assert!(shape(&ours) == shape(&theirs), "{text} on {edges} {size}");
            assert_eq!(ours.rule(), theirs.rule());
            survivors += usize::from(ours.population() > 0);
        }
    }
    assert!(survivors > RULE_FAMILIES.len() * 8, "only {survivors} soups lasted");
}

#[test]
#[ignore = "needs Golly"]
fn every_hensel_letter_agrees() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("start.rle");
    let letters = ["ce", "cekain", "cekainyqjr", "cekainyqjrtwz", "cekainyqjr", "cekain", "ce"];
    for (count, letter) in
        (1..).zip(letters).flat_map(|(n, all)| all.chars().map(move |letter| (n, letter)))
    {
        let text = format!("B{count}{letter}/S{count}-{letter}");
        let start = Pattern::soup(size(60, 60), 0.5, Symmetry::None, 1).to_rle();
        let start = start.replacen('\n', &format!(", rule = {text}\n"), 1);
        fs::write(&path, &start).unwrap();
        let ours = evolved(World::infinite(&parse(&start), rule(&text)).unwrap(), 1);
        assert!(
            shape(&ours.to_pattern().unwrap()) == shape(&bgolly(&path, "QuickLife", 1)),
            "{text}"
        );
    }
}

/// The periods and lifespans are those that the files' comments give.
#[test]
#[ignore = "needs Golly"]
fn gollys_own_patterns_are_identified() {
    for (file, words) in [
        ("Life/Guns/gun-p165mwss.rle", "gun, period 165"),
        ("Life/Methuselahs/blom.rle", "settles at generation 23314"),
        ("Non-Totalistic/p42-knightship.rle", "oblique spaceship, period 42"),
    ] {
        let (_, output, _) = lifesynth(&["identify", &format!("{GOLLY_PATTERNS}/{file}")], b"");
        assert!(output.contains(words), "{file}: {output}");
    }
}

#[test]
#[ignore = "needs Golly"]
fn gollys_own_patterns_agree_or_are_refused_by_name() {
    const GENERATIONS: u32 = 30;
    let (mut agreed, mut refused, mut wrong) = (0, 0, Vec::new());
    for path in files_under(Path::new(GOLLY_PATTERNS)) {
        let is_other = path.extension().is_some_and(|it| it == "zip" || it == "lua");
        if is_other || path.to_string_lossy().contains("HashLife/metapixel") {
            continue;
        }
        let call = ["evolve", path.to_str().unwrap(), "-g", &GENERATIONS.to_string()];
        let (status, output, messages) = lifesynth(&call, b"");
        if status == 1 && names_a_feature(&messages) {
            refused += 1;
        } else if status != 0 {
            wrong.push(messages);
        } else {
            let ours = parse(&output);
            let algorithm = match algorithm(ours.rule().unwrap()) {
                _ if path.to_string_lossy().contains(".mc")
                    && ours.rule().unwrap().states() == 2 =>
                {
                    "HashLife"
                }
                _ if String::from_utf8_lossy(&fs::read(&path).unwrap())
                    .contains("= LifeHistory") =>
                {
                    "RuleLoader"
                }
                algorithm => algorithm,
            };
            match shape(&ours) == shape(&bgolly(&path, algorithm, GENERATIONS)) {
                true => agreed += 1,
                false => wrong.push(path.display().to_string()),
            }
        }
    }
    println!("{agreed} agree and {refused} are refused");
    assert_eq!(wrong, [""; 0]);
    assert!(agreed >= 200, "only {agreed} agree");
}

/// Golly starts from the file as it ships, and then also runs what `evolve` wrote.
#[test]
#[ignore = "needs Golly"]
fn hashlife_agrees_on_gollys_patterns_for_it() {
    let folder = tempfile::tempdir().unwrap();
    let [ours, theirs] = ["ours.mc", "theirs.mc"].map(|name| folder.path().join(name));
    let by_golly = |path: &Path, generations: &str| {
        let mut command = Command::new("bgolly");
        command.args(["-q", "-q", "-a", "HashLife", "-i", generations, "-m", generations, "-o"]);
        assert!(command.args([&theirs, path]).output().unwrap().status.success());
        Pattern::parse(&fs::read(&theirs).unwrap()).unwrap()
    };
    let mut paths = files_under(&Path::new(GOLLY_PATTERNS).join("HashLife"));
    // Its rule is one of Wolfram's, which is a rule table here.
    paths.retain(|path| !path.ends_with("wolfram22.mc"));
    assert_eq!(paths.len(), 25);
    for path in paths {
        let start = Pattern::parse(&fs::read(&path).unwrap()).unwrap();
        let mut world = World::infinite(&start, Rule::default()).unwrap();
        world.leap_within(4096, 512).unwrap();
        fs::write(&ours, world.to_macrocell().unwrap()).unwrap();
        let written = parse(&world.to_macrocell().unwrap());
        assert!(written == by_golly(&path, "4096"), "{}", path.display());
        world.leap_within(3, 512).unwrap();
        assert!(
            parse(&world.to_macrocell().unwrap()) == by_golly(&ours, "3"),
            "{}",
            path.display()
        );
    }
}
