//! `evolve` and `identify` as their user calls them.

use std::fs;

use crate::support::*;

fn printed(call: &str, input: &str) -> String {
    let (status, output, messages) =
        lifesynth(&call.split(' ').collect::<Vec<_>>(), input.as_bytes());
    assert_eq!((status, messages.as_str()), (0, ""), "{call}");
    output
}

#[test]
fn evolve_prints_rle() {
    let blinker = "x = 3, y = 1, rule = B3/S23:T5,5\n3o!";
    for (call, input, expected) in [
        ("blinker --generations 1", "", "x = 1, y = 3, rule = B3/S23\no$o$o!\n"),
        ("xs4_33 -g 1 --rule seeds", "", "x = 4, y = 4, rule = B2/S\nb2o$o2bo$o2bo$b2o!\n"),
        ("o! -g 1", "", "x = 0, y = 0, rule = B3/S23\n!\n"),
        ("blinker -g 0 --size 7x3", "", "x = 7, y = 3, rule = B3/S23:T7,3\n$2b3o!\n"),
        ("- -g 1", blinker, "x = 5, y = 5, rule = B3/S23:T5,5\n$2bo$2bo$2bo!\n"),
        ("- -g 0 --edges klein", blinker, "x = 5, y = 5, rule = B3/S23:K5*,5\n2$b3o!\n"),
        ("- -g 0 --edges infinite", blinker, "x = 3, y = 1, rule = B3/S23\n3o!\n"),
        ("- -g 0 --size 3x1", blinker, "x = 3, y = 1, rule = B3/S23:T3,1\n3o!\n"),
        ("- -g 1 --edges dead", "x = 3, y = 2\n3o!", "x = 3, y = 2, rule = B3/S23:P3,2\nbo$bo!\n"),
        (
            "- -g 0 --edges infinite",
            "x=1,y=1,rule=Life:S9\no!",
            "x = 1, y = 1, rule = B3/S23\no!\n",
        ),
        ("- -g 0 --rule life", "x=1,y=1,rule=B0/S\no!", "x = 1, y = 1, rule = B3/S23\no!\n"),
    ] {
        assert_eq!(printed(&format!("evolve {call}"), input), expected, "{call}");
    }
}

#[test]
fn identify_prints_a_line_or_json() {
    assert!(printed("identify glider", "").starts_with("c/4 diagonal spaceship, period 4"));
    assert_eq!(printed("identify -", "b2o$2o$bo!"), "settles at generation 1103 with 116 cells\n");
    assert!(
        printed("identify acorn -g 100", "").starts_with("not seen to settle by generation 100")
    );
    let json: serde_json::Value = printed("identify pentadecathlon --json", "").parse().unwrap();
    assert_eq!(json, serde_json::json!({ "kind": "oscillator", "period": 15, "cells": 12 }));
}

#[test]
fn mistakes_are_named_and_have_their_status() {
    for (call, input, expected_status, cause) in [
        ("gilder -g 1", "", 1, "did you mean `glider`?"),
        ("missing.rle -g 1", "", 1, "cannot read missing.rle"),
        ("- -g 1", "x = 1, y = 1\n?", 1, "standard input: line 2, column 1"),
        ("- -g 1", "x=1,y=1,rule=Life:S9\no!", 1, "a sphere, which is not supported (--edges"),
        ("- -g 1", "x=1,y=1,rule=Life:T5000\no!", 1, "4096x4096"),
        ("- -g 1", "x=1,y=1,rule=Codd\no!", 1, "rule tables are not supported (--rule"),
        ("glider", "", 2, "--generations"),
        ("glider -g 1 --rule B0/S8", "", 2, "B0"),
        ("glider -g 1 --size 5000x8", "", 2, "4096x4096"),
        ("pulsar -g 1 --size 8x8", "", 2, "does not fit"),
        ("glider -g 1 --edges sphere", "", 2, "choose from wrap, dead"),
    ] {
        let arguments: Vec<_> = ["evolve"].into_iter().chain(call.split(' ')).collect();
        let (status, output, messages) = lifesynth(&arguments, input.as_bytes());
        assert_eq!((status, output.as_str()), (expected_status, ""), "{call}");
        assert!(messages.contains(cause), "{call}: {messages}");
    }
}

#[test]
fn doubtful_files_are_read_with_a_note() {
    let (status, output, messages) =
        lifesynth(&["evolve", "-", "-g0"], b"x=2,y=1,rule=LifeHistory\nAF!");
    assert_eq!((status, parse(&output).population()), (0, 1));
    assert!(messages.contains("walls"), "{messages}");

    let (status, _, messages) = lifesynth(&["evolve", "-", "-g0"], b"x = 3, y = 3\nbo$2bo$");
    assert!(status == 0 && messages.contains("cut short"), "{messages}");
}

#[test]
fn a_file_can_be_evolved_in_place() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("bär.rle");
    fs::write(&path, "3o!").unwrap();
    let name = path.to_str().unwrap();
    assert_eq!(lifesynth(&["evolve", name, "-g1", "-o", name], b""), (0, "".into(), "".into()));
    assert_eq!(shape(&parse(&fs::read_to_string(&path).unwrap())), shape(&parse("o$o$o!")));
}

#[test]
fn evolve_writes_macrocell_where_asked_or_where_rle_is_too_small() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["gun.mc", "gun.MC.gz"] {
        let path = folder.path().join(name);
        let name = path.to_str().unwrap();
        assert_eq!(lifesynth(&["evolve", "gosper-glider-gun", "-g30", "-o", name], b"").0, 0);
        assert_eq!(lifesynth(&["evolve", name, "-g300000000", "-o", name], b"").0, 0);
        let written = fs::read(&path).unwrap();
        assert_eq!(written.starts_with(b"[M2]"), name.ends_with("mc"));
        assert_eq!(Pattern::parse(&written).unwrap().population(), 50_000_041);
    }
    let blinkers = crate::hashlife::tiled("***$", 20);
    assert_eq!(parse(&printed("evolve - -g 1001", &blinkers)).population(), 3 << 32);

    let (status, _, messages) = lifesynth(&["evolve", "gosper-glider-gun", "-g300000000"], b"");
    assert!(status == 1 && messages.contains("16 million") && messages.contains("-o FILE.mc"));
}
