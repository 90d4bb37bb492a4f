//! HashLife beside the other steppers, and macrocell files.

use crate::support::*;

/// Cells in a square of 2^`level`, which a macrocell file keeps as a tree: the `leaf` in the top
/// left of each square of 16.
pub fn tiled(leaf: &str, level: u32) -> String {
    let nodes = (5..=level).map(|it| format!("{it}{}\n", format!(" {}", it - 3).repeat(4)));
    format!("[M2]\n{leaf}\n4 1 0 0 0\n{}", nodes.collect::<String>())
}

fn sorted(world: &World) -> Vec<(i64, i64, u8)> {
    let mut cells: Vec<_> = world.cells().collect();
    cells.sort_unstable();
    cells
}

fn two_state_rules() -> impl Iterator<Item = Rule> {
    RULE_FAMILIES.iter().map(|text| rule(text)).filter(|rule| rule.states() == 2)
}

#[test]
fn leaps_of_any_length_agree_with_single_steps() {
    for (rule, seed) in two_state_rules().zip(1..) {
        let mut stepped = World::infinite(&soup(size(45, 37), seed), rule.clone()).unwrap();
        let mut leapt = stepped.clone();
        for generations in [1, 2, 7, 8, 9, 33, 64] {
            stepped = evolved(stepped, generations);
            leapt.leap_within(generations.into(), 512).unwrap();
            assert!(sorted(&leapt) == sorted(&stepped), "{rule} at {}", leapt.generation());
        }
    }
}

#[test]
fn a_small_store_is_collected_and_one_too_small_is_named() {
    let start = World::infinite(&soup(size(150, 150), 3), Rule::default()).unwrap();
    let mut leapt = start.clone();
    leapt.leap_within(700, 1).unwrap();
    assert!(sorted(&leapt) == sorted(&evolved(start, 700)));

    let mut large = World::infinite(&soup(size(1600, 1600), 3), Rule::default()).unwrap();
    let before = large.population();
    assert_eq!(large.leap_within(8, 1), Err(WorldError::TooMuchStorage));
    assert_eq!((large.generation(), large.population()), (0, before));
}

#[test]
fn a_long_run_takes_to_leaping_by_itself() {
    let mut gun = World::infinite(&named("gosper-glider-gun"), Rule::default()).unwrap();
    gun.advance(30_000_000_000_000, |_| true).unwrap();
    assert_eq!(gun.population(), 36 + 5_000_000_000_000);
    assert_eq!(gun.to_pattern(), Err(WorldError::TooWide));

    // What is too wide for RLE can still be written, read and run further.
    let reread = parse(&gun.to_macrocell().unwrap());
    let mut gun = World::infinite(&reread, Rule::default()).unwrap();
    gun.advance(30, |_| true).unwrap();
    assert_eq!(gun.population(), 36 + 5_000_000_000_005);
    assert_eq!(gun.advance(u64::MAX, |_| true), Err(WorldError::TooWide));
}

#[test]
fn macrocell_files_come_back_as_they_were_written() {
    for (text, seed) in RULE_FAMILIES.iter().zip(1..) {
        for edges in [Edges::Infinite, Edges::Wrap, Edges::Klein] {
            let world = World::new(&soup(size(21, 18), seed), rule(text), size(41, 30), edges);
            let world = evolved(world.unwrap(), 3);
            let reread = parse(&world.to_macrocell().unwrap());
            assert!(reread == world.to_pattern().unwrap(), "{text} on {edges}");
        }
    }
}

#[test]
fn a_tree_is_a_pattern_like_any_other() {
    let tree = parse(&tiled(".*$..*$***$", 11));
    let listed = parse(&tree.to_rle());
    assert!(
        tree.to_text().starts_with("[M2]") && listed.to_text().starts_with("x = 2035, y = 2035")
    );
    assert!(tree == listed && cells(&tree) == cells(&listed) && parse(&tree.to_text()) == tree);
    let turn = Orientation { quarter_turns: 1, mirrored: true };
    assert!(cells(&tree.oriented(turn)) == cells(&listed.oriented(turn)));
    let stepped = |it| sorted(&evolved(World::infinite(it, Rule::default()).unwrap(), 2));
    assert!(stepped(&tree) == stepped(&listed));
}

#[test]
fn billions_of_cells_are_identified() {
    let identity = |leaf| {
        let world = World::infinite(&parse(&tiled(leaf, 20)), Rule::default()).unwrap();
        identify(world, None, |_| true).unwrap()
    };
    let tiles = 1 << 32;
    assert_eq!(identity("**$**$"), Identity::StillLife { cells: 4 * tiles });
    assert_eq!(identity("***$"), Identity::Oscillator { period: 2, cells: 3 * tiles });
    assert_eq!(
        identity(".*$..*$***$"),
        Identity::Spaceship { period: 4, dx: 1, dy: 1, dz: 0, cells: 5 * tiles }
    );
    assert_eq!(identity("*$.*$..*$"), Identity::Dies { generation: 2 });
    assert_eq!(
        identity("***$*$"),
        Identity::Settles { generation: 3, cells: 6 * tiles, period: Some(1) }
    );
}
