//! Broken, foreign and oversized files.

use proptest::prelude::*;

use crate::formats::{GLIDERS, gzip};
use crate::support::*;

fn refusal(bytes: impl AsRef<[u8]>) -> String {
    Pattern::parse(bytes.as_ref()).expect_err("a refusal").to_string()
}

#[test]
fn a_broken_file_names_line_and_column() {
    for (text, place, cause) in [
        ("#C é\nx = 3, y = 3\nbo$\n  2b?$3o!", "line 4, column 5", "found `?`"),
        ("x = 3, y = 3\nbo$2 bo!", "line 2, column 5", "after the count"),
        ("x = 3, y = 3\nbo$2bo$3", "line 2, column 8", "cut short"),
        ("x = 3, y = 3\nb0$2bo!", "line 2, column 2", "at least 1"),
        ("x = 3, y = -3\no!", "line 1, column 12", "a height"),
        ("x = 3, y = 3\r\nAB!", "line 2, column 2", "state 2"),
        ("x = 1, y = 1, rule = B03/S23\no!", "line 1, column 22", "B0"),
        (
            "x = 1, y = 1, rule = R5,C0,M1,S34..58,B34..45,NM:T40,40\no!",
            "line 1, column 22",
            "Larger than Life",
        ),
        ("[M2]\n#R WireWorld\n1 1 2 3 0", "line 2, column 4", "rule tables"),
        ("!Name: x\n.O.\n.Oé", "line 3, column 3", "found `é`"),
        ("#Life 1.05\n#P 1\n*", "line 2, column 5", "column and row"),
        ("#Life 1.06\n1 2\n3 4.5", "line 3, column 3", "found `4.5`"),
        ("#Life 1.06\n1 2 3", "line 2, column 5", "end of the line"),
        ("[M2]\n*$\n4 1 2 0 0", "line 3, column 5", "earlier node"),
        ("[M2]\n*$\n5 1 0 0 0", "line 3, column 3", "level 4"),
        ("[M2]\n.........*$", "line 2, column 9", "8 by 8"),
        ("#MCell 4\n#GAME Rules table\n#RULE 1,0,0\n#L A", "line 2, column 7", "`Rules table`"),
        ("#MCell 4\n#L A$\nA", "line 3, column 1", "`#L`"),
        ("xq4_15?", "line 1, column 7", "found `?`"),
        ("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", "line 1, column 1", "xs, xp or xq"),
        ("Dear diary", "line 1, column 1", "state 4"),
    ] {
        let message = refusal(text);
        assert!(message.starts_with(place) && message.contains(cause), "{text:?}: {message}");
    }
}

#[test]
fn other_files_are_called_what_they_are() {
    for (bytes, what) in [
        (&b"\n<!DOCTYPE html>\n<html>bo$2bo$3o!"[..], "web page"),
        (b"\xEF\xBB\xBF<html>", "web page"),
        (b"{\\rtf1\\ansi bo$2bo$3o!}", "rich text"),
        (b"PK\x03\x04\x14\0", "zip archive"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary file"),
        (b" \n", "empty file"),
        (b"#N Glider\n", "no cells"),
        (&gzip(b"bo$2bo$3o!")[..20], "gzip data is damaged"),
    ] {
        assert!(refusal(bytes).contains(what), "{}", refusal(bytes));
    }
}

#[test]
fn other_grids_are_refused_by_name_but_keep_their_cells() {
    for (suffix, kind) in [
        ("S30", "sphere"),
        ("C40,20", "cross-surface"),
        ("T30+5,20", "shifted torus"),
        ("K30*+1,20", "shifted Klein bottle"),
        ("T0,7", "infinite cylinder"),
        ("P7,0", "infinite strip"),
        ("Q7", "unknown kind"),
    ] {
        let pattern = parse(&format!("x = 3, y = 1, rule = B3/S23:{suffix}\n3o!"));
        let message = pattern.bounds().unwrap_err().to_string();
        assert!(message.contains(kind) && message.contains(suffix), "{message}");
        assert_eq!(pattern.population(), 3);
    }
}

#[test]
fn what_would_expand_past_the_limits_is_refused() {
    let doubling = |parts: fn(u32) -> String, top: u32| {
        let nodes = (4..=top).map(|level| format!("{level} {}\n", parts(level - 3)));
        format!("[M2]\n*$\n{}", nodes.collect::<String>())
    };
    let full = |node| format!("{node} {node} {node} {node}");
    assert_eq!(parse(&doubling(full, 16)).population(), 1 << 26);
    assert!(refusal(doubling(full, 16).replace("*$", "#R /2/3\n*$")).contains("16 million"));
    assert!(refusal(doubling(full, 60)).contains("16 million"));
    assert!(refusal(doubling(full, 200)).contains("rows or columns"));
    assert!(refusal(doubling(|node| format!("{node} 0 0 0"), 200)).contains("rows or columns"));
    assert_eq!(parse(&doubling(|node| format!("0 0 0 {node}"), 60)).population(), 1);

    assert!(refusal("20000000o!").contains("16 million"));
    assert!(refusal("o4294967295bo!").contains("rows or columns"));
    assert!(refusal("99999999999999999999999o!").contains("rows or columns"));
    assert!(refusal("#Life 1.06\n-9223372036854775808 0").contains("rows or columns"));
    assert!(refusal(gzip(&[b' '; 1 << 20]).repeat(65)).contains("64 MB"));
}

#[test]
fn worlds_keep_their_limits() {
    let bounded = |pattern: &Pattern, size| World::new(pattern, Rule::default(), size, Edges::Wrap);
    assert!(bounded(&named("block"), size(4097, 8)).unwrap_err().to_string().contains("4096x4096"));
    assert!(bounded(&named("block"), size(0, 8)).is_err());
    assert!(bounded(&named("pulsar"), size(8, 20)).unwrap_err().to_string().contains("13x13"));
    assert_eq!(bounded(&parse("x = 99, y = 99\n50$o!"), size(1, 1)).unwrap().population(), 1);

    let wide = World::infinite(&parse("bo$o4294967291b3o$o$o!"), rule("B1/S012345678")).unwrap();
    assert_eq!(evolved(wide, 1).to_pattern(), Err(WorldError::TooWide));
}

#[test]
fn the_plane_stops_at_its_limit_on_cells() {
    let start = parse(&format!("{}!", "4000o$".repeat(4150)));
    let mut world = World::infinite(&start, rule("B12345678/S012345678")).unwrap();
    assert_eq!((0..100).find_map(|_| world.step().err()), Some(WorldError::TooManyCells));
    let stopped_at = world.generation();
    assert!(world.step().is_err() && world.generation() == stopped_at && stopped_at > 10);
}

#[test]
fn the_plane_stops_at_its_limit_on_storage() {
    let scattered = parse(&format!("{}!", ("o63b".repeat(400) + "64$").repeat(400)));
    let world = World::infinite(&scattered, rule("2/2/256"));
    assert_eq!(world.err(), Some(WorldError::TooMuchStorage));
}

proptest! {
    #![proptest_config(seeded(20_000))]

    #[test]
    fn a_mangled_file_is_refused_or_read_and_never_panics(
        clean in prop::sample::select(GLIDERS),
        changes in prop::collection::vec(
            (any::<prop::sample::Index>(), 0usize..3, "[-0-9$!#=,:/*.\n a-zA-Zé_]{0,2}|:[TKP][0-9]{1,10}"),
            1..4,
        ),
    ) {
        let mut bytes = clean.as_bytes().to_vec();
        for (at, removed, added) in changes {
            let at = at.index(bytes.len());
            bytes.splice(at..bytes.len().min(at + removed), added.into_bytes());
        }
        if let Ok(pattern) = Pattern::parse(&bytes) {
            let Size { width, height } = pattern.size();
            prop_assert!(pattern.cells().all(|(x, y, state)| x < width && y < height && state > 0));
            prop_assert_eq!(shape(&parse(&pattern.to_rle())), shape(&pattern));
        }
    }
}
