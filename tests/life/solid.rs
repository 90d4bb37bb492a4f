//! Life in three dimensions.

use std::collections::BTreeSet;

use crate::support::*;

const RULES_3D: [&str; 7] = [
    "3D5..7/6",
    "3D4,5/5",
    "3D0..9,26/4,11..26",
    "3D0..6/1,3F",
    "3D2,3/2,8C",
    "3D3,4/3,12E",
    "3D3/2,3H",
];

fn spots(pattern: &Pattern) -> BTreeSet<[u32; 3]> {
    pattern.spots().collect()
}

fn soup_3d(size: &str, seed: u64) -> Pattern {
    Pattern::layered_soup(size.parse().expect(size), 0.3, Symmetry::None, seed)
}

fn world_3d(pattern: &Pattern, text: &str, edges: Edges) -> World {
    World::layered(pattern, rule(text), pattern.dimensions(), edges).expect("it fits")
}

/// One generation, cell by cell, with the rule read from its text.
fn naive(
    cells: &BTreeSet<[u32; 3]>,
    sides: [u32; 3],
    text: &str,
    wraps: bool,
) -> BTreeSet<[u32; 3]> {
    let lists = text[2..].trim_end_matches(char::is_alphabetic).split_once('/').expect("a rule");
    let has = |list: &str, count: usize| {
        list.split(',').any(|item| {
            let (first, last) = item.split_once("..").unwrap_or((item, item));
            (first.parse().expect(item)..=last.parse().expect(item)).contains(&count)
        })
    };
    let all = |[width, height, depth]: [u32; 3]| {
        places(size(width, height)).flat_map(move |(x, y)| (0..depth).map(move |z| [x, y, z]))
    };
    let is_neighbour = |offset: &[i64; 3]| {
        let axes = offset.iter().filter(|it| **it != 0).count();
        match text.chars().last() {
            Some('F') => axes == 1,
            Some('E') => axes == 2,
            Some('C') => axes == 3,
            Some('H') => axes == 1 || axes == 2 && offset.iter().sum::<i64>() == 0,
            _ => axes > 0,
        }
    };
    let offsets: Vec<_> =
        all([3; 3]).map(|it| it.map(|at| i64::from(at) - 1)).filter(is_neighbour).collect();
    let lives = |cell: &[u32; 3]| {
        let is_alive = |offset: &&[i64; 3]| {
            cells.contains(&std::array::from_fn(|axis| {
                let at = i64::from(cell[axis]) + offset[axis];
                (if wraps { at.rem_euclid(sides[axis].into()) } else { at }) as u32
            }))
        };
        has(
            if cells.contains(cell) { lists.0 } else { lists.1 },
            offsets.iter().filter(is_alive).count(),
        )
    };
    all(sides).filter(lives).collect()
}

#[test]
fn every_neighbourhood_agrees_with_a_naive_stepper() {
    for (text, seed) in RULES_3D.into_iter().zip(1..) {
        assert_eq!(rule(&text.to_lowercase()).to_string(), text);
        for (size, sides) in [("7x6x5", [7, 6, 5]), ("100x3x2", [100, 3, 2]), ("1x2x9", [1, 2, 9])]
        {
            for edges in [Edges::Wrap, Edges::Dead] {
                let soup = soup_3d(size, seed);
                let (mut world, mut cells) = (world_3d(&soup, text, edges), spots(&soup));
                for _ in 0..3 {
                    world.step().unwrap();
                    cells = naive(&cells, sides, text, edges == Edges::Wrap);
                    let written = world.to_pattern().unwrap();
                    assert_eq!(spots(&written), cells, "{text} on {size} {edges}");
                    assert_eq!(parse(&written.to_rle()), written);
                }
            }
        }
    }
}

#[test]
fn a_file_is_read_as_people_write_it_or_its_fault_is_named() {
    let clean = "3D version=1 size=9 pos=1,2,3\n# A glider\nx=2 y=3 z=3 rule=3D5..7/6\n$oo/2$oo/oo$oo$oo!\n";
    let expected = parse(clean);
    assert!(spots(&expected).contains(&[1, 3, 3]) && expected.population() == 10);
    for (from, to) in [
        ("\n", "\r\n  "),
        ("3D v", "Try this:\n3d v"),
        ("x=2 y=3 ", "x = 2, y = 3, "),
        ("/2$", "/\n2$"),
    ] {
        assert_eq!(parse(&clean.replace(from, to)), expected, "{to}");
    }
    for (from, to, problem) in [
        ("size=9", "size=101", "limit of 100"),
        ("size=9", "size=5", "outside the grid of 5x5x5"),
        ("version=1", "version=2", "version 2"),
        ("5..7/6", "5..27/6", "more than the 26 neighbours"),
        ("5..7/6", "5/0", "B0"),
        ("3D5..7/6", "BusyBoxes", "Busy Boxes"),
        ("2$", "2q", "line 4, column 6"),
    ] {
        let refusal = Pattern::parse(clean.replace(from, to).as_bytes()).unwrap_err().to_string();
        assert!(refusal.contains(problem), "{refusal}");
    }
}

#[test]
fn each_layer_is_a_board_with_its_own_ages_and_the_creatures_of_the_whole() {
    let mut board = Board::stacked("12x12x8".parse().unwrap(), rule("3D5..7/6"), Edges::Wrap);
    board.stamp_in(&named("glider-3d"), (1, 10), Some(6));
    board.stamp_in(&named("blinker-3d"), (7, 5), Some(2));
    for _ in 0..32 {
        let before = board.clone();
        board.step();
        for z in 0..8 {
            let layer = board.layer(z);
            for (x, y) in live_cells(layer) {
                let creature = if x < 5 { Creature::Spaceship } else { Creature::Oscillator };
                assert_eq!(layer.creature(x, y), creature);
                assert_eq!(layer.cell(x, y).born, !before.layer(z).is_alive(x, y));
            }
        }
        assert_eq!(board.to_pattern().population(), 16);
    }
}

#[cfg(feature = "app")]
#[test]
fn evolve_prints_rle3_and_identify_knows_the_glider() {
    let (_, output, _) = lifesynth(&["evolve", "glider-3d", "--size", "16x16x8", "-g", "4"], b"");
    let moved = "3D version=1 size=16 pos=7,8,4 grid=16x16x8\nx=2 y=3 z=3 rule=3D5..7/6\n$2o/2$2o/2o$2o$2o!\n";
    assert_eq!(output, moved);
    let (_, answer, _) = lifesynth(&["identify", "-"], output.as_bytes());
    assert_eq!(answer, "c/4 diagonal spaceship, period 4, 10 cells, heading down and deeper\n");
    for (options, problem) in [
        (["--size", "101x8x8"], "100 cells a side"),
        (["--edges", "infinite"], "wrap or dead edges"),
        (["--size", "8x8x2"], "no room"),
    ] {
        let (status, _, message) =
            lifesynth(&[&["evolve", "glider-3d", "-g", "1"], &options[..]].concat(), b"");
        assert!(status > 0 && message.contains(problem), "{message}");
    }
}

/// Golly opens what we wrote, and we read what it wrote.
#[test]
#[ignore = "needs Golly and Xvfb"]
fn soups_agree_with_golly_s_3d_script() {
    let home = tempfile::tempdir().unwrap();
    let path = |name: String| home.path().join(name);
    let (mut script, mut expected) = ("-- for 3D.lua\n".to_owned(), Vec::new());
    for (text, seed) in RULES_3D.into_iter().zip(1..) {
        let (file, world) =
            (path(format!("{seed}.rle3")), world_3d(&soup_3d("14x14x14", seed), text, Edges::Wrap));
        std::fs::write(&file, world.to_pattern().unwrap().to_rle()).unwrap();
        script += &format!("OpenPattern({file:?})\nStep(5)\nSavePattern({file:?})\n");
        expected.push((file, evolved(world, 5).to_pattern().unwrap()));
    }
    std::fs::write(path("run.lua".into()), script + "os.exit(0)\n").unwrap();
    std::fs::create_dir(path(".golly".into())).unwrap();
    let startup = format!("startup={}\n", path("run.lua".into()).display());
    std::fs::write(path(".golly/3D.ini".into()), startup).unwrap();
    let mut golly = std::process::Command::new("scripts/rig/with-display");
    golly.args(["timeout", "120", "/usr/games/golly", "/usr/share/golly/Scripts/Lua/3D.lua"]);
    assert!(golly.env("HOME", home.path()).output().unwrap().status.success());
    for (file, ours) in expected {
        let theirs = Pattern::parse(&std::fs::read(file).unwrap()).unwrap();
        assert!(theirs == ours && ours.population() > 0, "{}", ours.rule().unwrap());
    }
}
