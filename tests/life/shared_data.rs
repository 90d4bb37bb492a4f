//! Public pattern files, which are kept beside the repository.

use std::fs;
use std::path::Path;

use crate::golly::files_under;
use crate::support::*;

/// The files with a feature that is refused, and the words that must name it.
const REFUSED: &[(&str, &str)] = &[
    ("p168-knightship.rle", "B0"),
    ("ttetrominotlife.rle", "rule tables"),
    ("cylinder.rle", "an infinite cylinder"),
    ("waltz.rle", "a shifted torus"),
];

#[test]
#[ignore = "needs ../shared/data"]
fn every_file_has_its_populations_or_is_refused_by_name() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data/life");
    let table = fs::read_to_string(folder.join("populations.tsv")).unwrap();
    let rows: Vec<Vec<&str>> = table.lines().skip(1).map(|row| row.split('\t').collect()).collect();
    let mut listed = 0;
    for path in files_under(&folder).iter().filter(|path| !path.ends_with("populations.tsv")) {
        let figures = rows.iter().find(|row| path.ends_with(row[0]));
        listed += usize::from(figures.is_some());
        for (column, generations) in [(1, "0"), (2, "100")] {
            let call = ["evolve", path.to_str().unwrap(), "--generations", generations];
            let (status, output, messages) = lifesynth(&call, b"");
            if let Some((_, feature)) = REFUSED.iter().find(|(name, _)| path.ends_with(name)) {
                assert!(status == 1 && messages.contains(feature), "{messages}");
                continue;
            }
            assert_eq!(status, 0, "{messages}");
            if let Some(figures) = figures {
                assert_eq!(
                    parse(&output).population().to_string(),
                    figures[column],
                    "{}",
                    figures[0]
                );
            }
        }
    }
    assert_eq!(listed, rows.len());
}

/// The populations are those that `bgolly` gives.
#[test]
#[ignore = "needs ../shared/data"]
fn the_tetris_computer_is_evolved() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data/huge/TetrisOTCAMP.mc");
    for (generations, population) in [("0", 28_865_318_262), ("32768", 26_601_882_265)] {
        let (_, output, _) = lifesynth(&["evolve", path.to_str().unwrap(), "-g", generations], b"");
        assert_eq!(parse(&output).population(), population);
    }
}
