//! Every format and quirk gives the clean file's result.

use std::io::Write;

use flate2::{Compression, write::GzEncoder};
use proptest::prelude::*;

use crate::support::*;

/// The glider of the library, in each format.
pub const GLIDERS: &[&str] = &[
    "#N Glider\n#C né en 1969\nx = 3, y = 3, rule = B3/S23\nbo$2bo$\n3o!\n",
    "!Name: Glider\n!\n.O\n..O\nOOO\n",
    "#Life 1.05\n#D A glider\n#N\n#P -1 -1\n.*\n\n..*\n#P -1 1\n***\n",
    "#Life 1.06\n1 1\n0 -1\n1 0\n-1 1\n0 1\n",
    "[M2] (golly 3.3)\n#R B3/S23\n$$$$$$.......*$\n$$$$$$$*$\n......**$\n*$\n4 1 2 3 4\n",
    "[M2]\n#R LifeHistory\n1 2 1 0 0\n1 0 4 3 0\n1 1 5 0 0\n1 1 0 0 0\n2 1 2 3 4\n",
    "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#L .A$..A$\n#L 3A\n",
    "xq4_456\n",
];

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("memory to write to")
}

fn assert_glider(bytes: &[u8]) {
    let shown = String::from_utf8_lossy(bytes);
    let pattern = Pattern::parse(bytes).unwrap_or_else(|error| panic!("{shown:?}: {error}"));
    assert_eq!(
        (pattern.size(), cells(&pattern)),
        (size(3, 3), cells(&named("glider"))),
        "{shown:?}"
    );
}

#[test]
fn every_format_in_every_encoding() {
    for clean in GLIDERS {
        let windows = clean.replace('\n', "\r\n");
        let units = || "\u{feff}".encode_utf16().chain(windows.encode_utf16());
        let indented: String = clean.lines().map(|line| format!(" \t{line}  \n")).collect();
        for bytes in [
            clean.as_bytes().to_vec(),
            clean.trim_end().into(),
            format!("\u{feff}{windows}").into(),
            format!("\n\n{clean}\n\n\u{1a}").into(),
            clean.replace('\n', "\r").into(),
            indented.into(),
            clean.chars().map(|latin| latin as u8).collect(),
            units().flat_map(u16::to_le_bytes).collect(),
            units().flat_map(u16::to_be_bytes).collect(),
        ] {
            assert_glider(&bytes);
            assert_glider(&gzip(&bytes));
        }
    }
}

#[test]
fn missing_headers_and_other_quirks() {
    for text in [
        "bo$2bo$3o!",
        "bo$2bo$3o",
        ".O.\n..O\nOOO",
        ".*\n..*\n***",
        "#P 4 4\n.*\n..*\n#P 4 6\n***",
        "1 0\n2 1\n0 2\n1 2\n2 2\n2 2",
        "$.*$..*$***$",
        "x=3,y=3\nbo$2bo$3o!",
        "Look at this glider!\nx = 3, y = 3\nbo$2bo$3o!",
        "GLIDER\n1970\n\nIt costs $0, by Guy\n```\n#C c/4\nx = 3, y = 3\nbo$2bo$3o!\n```",
        "x = 3, y = 3, rule = B3/S23, name = row\nbo$2bo$3o!",
        "name = my glider, x = 3; y = 3, gen-0 = 1, rule = B3/S23:P3,3 by = R. Guy\nbo$2bo$3o!",
        "name = row\nx = 3, y = 3\nauthor = Guy\nbo$2bo$3o!",
        "bo$2bo$3o!\nx = 1, y = 1\no!",
        "X = 3, Y = 3, Rule = Life\n\n b o $ 2b o $\n# half way\n3\no !",
        "x = 0, y = 0\nbo$2bo$3o!",
        "x = 2, y = 9\nbo$2bo$3o!",
        "x = 3, y = 3\nbob$2bo$3o$! prose, 3o!\nx = 1, y = 1\no!",
        "bx$2by$\nx2o!",
        "! A comment of plaintext\nx = 3, y = 3\nbo$2bo$3o!",
        "#r 23/3\n#P -1 -1\n#CXRLE Pos=-99999999999999999999,1 Gen=5\nbo$2bo$3o!",
        "x = 3, y = 3, rule = LifeHistory\nBA$.DC$2AE!",
    ] {
        assert_glider(text.as_bytes());
    }
}

#[test]
fn blank_rows_and_declared_boxes_are_kept() {
    assert_eq!(cells(&parse("!\nO\n\n\nO\n")), [(0, 0, 1), (0, 3, 1)]);
    assert_eq!(parse("....\n.O..\n....\n").to_rle(), "x = 4, y = 3\n$bo!\n");
    assert_eq!(parse("x = 16, y = 8\n3$2bo!").to_rle(), "x = 16, y = 8\n3$2bo!\n");
    assert_eq!(parse("x = 0, y = 0\nb!").population(), 0);
}

#[test]
fn apgcodes_skip_and_stack() {
    assert_eq!(parse("xs4_33"), named("block"));
    assert_eq!(shape(&parse("xs0_1w1x1y11z2")), shape(&parse("o2bo3bo5bo6$o!")));
}

#[test]
fn states_and_rules_come_from_the_file() {
    let pattern = parse("x = 5, y = 1, rule = 2/2/256\nA.XpAyO!");
    assert_eq!(cells(&pattern), [(0, 0, 1), (2, 0, 24), (3, 0, 25), (4, 0, 255)]);
    assert_eq!(parse("#Life 1.05\n#R B234\n#P\n**\n").rule(), Some(&rule("serviettes")));
    assert_eq!(named("glider").rule(), None);

    let wires =
        Pattern::parse_with_rule(b"x = 3, y = 1, rule = WireWorld\nABC!", &rule("/2/3")).unwrap();
    assert_eq!(wires.to_rle(), "x = 3, y = 1, rule = /2/3\nAB!\n");
}

#[test]
fn a_bounded_grid_becomes_the_box() {
    for (suffix, edges) in [
        ("T10,6", Edges::Wrap),
        ("p10,6", Edges::Dead),
        ("K10*,6", Edges::Klein),
        ("K10,6*", Edges::KleinSides),
    ] {
        let centred = parse(&format!("x = 3, y = 1, rule = B3/S23:{suffix}\no!"));
        let bounds = centred.bounds().unwrap().unwrap();
        assert_eq!((bounds.size, bounds.edges), (size(10, 6), edges));
        assert_eq!((centred.size(), cells(&centred)), (size(10, 6), vec![(4, 3, 1)]));
    }
    let placed = parse("#CXRLE Pos=-5,2\nx = 1, y = 1, rule = Life:T10,6\no!");
    assert_eq!(cells(&placed), [(0, 5, 1)]);
    assert_eq!(parse("x = 1, y = 1, rule = Life:T7\no!").size(), size(7, 7));
    assert_eq!(parse("x = 1, y = 1, rule = Life:P0,0\no!").bounds(), Ok(None));
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn writing_then_reading_is_the_identity(
        text in prop::sample::select(RULE_FAMILIES),
        edges in prop::sample::select(Edges::NAMES),
        (width, height) in (1u32..90, 1u32..30),
        (density, seed, generations) in (0.0..1.0, any::<u64>(), 0u32..60),
    ) {
        let size = size(width, height);
        let start = Pattern::soup(size, density, Symmetry::None, seed);
        prop_assert_eq!(&parse(&start.to_rle()), &start);

        let world = World::new(&start, rule(text), size, edges.parse().unwrap()).unwrap();
        let pattern = evolved(world, generations).to_pattern().unwrap();
        let rle = pattern.to_rle();
        prop_assert!(rle.lines().skip(1).all(|line| line.len() <= 70));
        prop_assert_eq!(parse(&rle), pattern);
    }
}
