//! What the tests share.

use std::collections::BTreeSet;

pub use lifesynth::unstable::life::*;
use proptest::test_runner::{Config, RngSeed};

/// One rule of each family, and of each way of computing one.
pub const RULE_FAMILIES: &[&str] = &[
    "B3/S23",
    "B36/S125",
    "B3678/S034678",
    "B13/S012V",
    "B2/S34H",
    "B2-a/S12",
    "B2ce3aiy4z6k/S02-k3-jq4eiw5c7e8",
    "/2/3",
    "345/2/4",
    "2/13/21",
    "23/23/256",
    "12/13/5V",
    "34/24/6H",
    "12-k/2-a3/7",
];

pub const BOUNDED: [Edges; 4] = [Edges::Wrap, Edges::Dead, Edges::Klein, Edges::KleinSides];

pub fn size(width: u32, height: u32) -> Size {
    Size { width, height }
}

pub fn rule(text: &str) -> Rule {
    text.parse().expect(text)
}

pub fn named(name: &str) -> Pattern {
    Pattern::named(name).expect(name)
}

pub fn parse(text: &str) -> Pattern {
    Pattern::parse(text.as_bytes()).expect(text)
}

pub fn soup(size: Size, seed: u64) -> Pattern {
    Pattern::soup(size, 0.35, Symmetry::None, seed)
}

pub fn cells(pattern: &Pattern) -> Vec<(u32, u32, u8)> {
    pattern.cells().collect()
}

/// The cells, moved so that the box around them starts at the origin.
pub fn shape(pattern: &Pattern) -> Vec<(u32, u32, u8)> {
    let left = pattern.cells().map(|(x, _, _)| x).min().unwrap_or(0);
    let top = pattern.cells().map(|(_, y, _)| y).min().unwrap_or(0);
    pattern.cells().map(|(x, y, state)| (x - left, y - top, state)).collect()
}

/// A board of Life with a pattern of the library on it.
pub fn board_with(name: &str, size: Size, edges: Edges, left: i32, top: i32) -> Board {
    let mut board = Board::new(size, Rule::default(), edges);
    board.stamp(&named(name), left, top);
    board
}

pub fn places(size: Size) -> impl Iterator<Item = (u32, u32)> {
    (0..size.height).flat_map(move |y| (0..size.width).map(move |x| (x, y)))
}

pub fn live_cells(board: &Board) -> BTreeSet<(u32, u32)> {
    places(board.size()).filter(|&(x, y)| board.is_alive(x, y)).collect()
}

pub fn run(board: &mut Board, generations: u32) {
    (0..generations).for_each(|_| board.step());
}

pub fn evolved(mut world: World, generations: u32) -> World {
    (0..generations).for_each(|_| world.step().expect("within the limits"));
    world
}

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1970), failure_persistence: None, ..Config::default() }
}

/// Runs the program with `input` on its standard input: its status, output and messages.
#[cfg(feature = "app")]
pub fn lifesynth(arguments: &[&str], input: &[u8]) -> (i32, String, String) {
    use std::io::{Seek, Write};

    let mut file = tempfile::tempfile().expect("a temporary file");
    file.write_all(input).and_then(|()| file.rewind()).expect("room for the input");
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_lifesynth"));
    let output = command.args(arguments).stdin(file).output().expect("the program starts");
    let text = |bytes| String::from_utf8(bytes).expect("UTF-8");
    (output.status.code().expect("no signal"), text(output.stdout), text(output.stderr))
}
