//! The gardener, and cells drawn by hand.

use std::collections::HashSet;

use lifesynth::unstable::life::Creature;
use lifesynth::unstable::protocol::{Mark, MarkKind};
use lifesynth::{Command, Piece};

use crate::support::*;

/// The population and fingerprint just after each bar line, and the gardener's marks.
fn watch(piece: &Piece, bars: u64) -> (Vec<(u32, u64)>, Vec<Mark>) {
    let (mut player, mut boards, mut marks) = (Player::new(piece), Vec::new(), Vec::new());
    for bar in 0..bars {
        let snapshot = player.to(bar * BAR + 1).sequencer.snapshot();
        boards.push((snapshot.board.population(), snapshot.board.fingerprint()));
        let is_gardening = |mark: &Mark| matches!(mark.kind, MarkKind::Planted | MarkKind::Pruned);
        marks.extend(snapshot.marks.into_iter().filter(is_gardening));
    }
    (boards, marks)
}

fn soup(seed: u64, changes: &str) -> Piece {
    piece("plain", &format!("seed={seed}; generation=beat; {changes}"))
}

#[test]
fn it_keeps_alive_and_changing_what_would_have_died() {
    for seed in 1..=5 {
        let distinct = |boards: &[(u32, u64)]| boards[150..].iter().collect::<HashSet<_>>().len();
        assert!(distinct(&watch(&soup(seed, "gardener=off"), 300).0) <= 16);
        for mode in ["gentle", "reseed"] {
            let (boards, _) = watch(&soup(seed, &format!("gardener={mode}")), 300);
            assert_eq!(distinct(&boards), 150, "{mode}, seed {seed}");
            // 12% to 45% of 256 cells.
            let in_band =
                boards.iter().filter(|(population, _)| (31..=115).contains(population)).count();
            assert!(in_band >= 270, "{mode}, seed {seed}: {in_band}");
        }
    }
}

#[test]
fn its_changes_are_small_and_on_bar_lines() {
    let (_, marks) = watch(&soup(1, "gardener=gentle"), 300);
    assert!((10..200).contains(&marks.len()), "{}", marks.len());
    assert!(marks.iter().all(|mark| mark.tick.0 % BAR == 0 && mark.cells.len() <= 10));
}

#[test]
fn it_leaves_a_healthy_world_alone() {
    let healthy = |gardener| {
        watch(&soup(1, &format!("size=48x48; population.min=4; gardener={gardener}")), 20)
    };
    assert_eq!(healthy("gentle"), healthy("off"));
}

#[test]
fn it_prunes_a_crowd() {
    let mean = |gardener| {
        let (boards, _) = watch(
            &soup(
                1,
                &format!("size=24x24; population.min=2; population.max=8; gardener={gardener}"),
            ),
            16,
        );
        boards[4..].iter().map(|(population, _)| population).sum::<u32>()
    };
    assert!(mean("gentle") < mean("off") * 2 / 3);
}

#[test]
fn it_supplies_each_track_with_its_creature() {
    for seed in 1..=3 {
        let mut player = Player::new(&piece("gliders", &format!("seed={seed}")));
        let mut bars_with = [0; 3];
        for bar in 0..200 {
            let board = player.to(bar * BAR + 1).board();
            let has = |kind| (0..36 * 20).any(|cell| board.creature(cell % 36, cell / 36) == kind);
            for (count, kind) in bars_with.iter_mut().zip([
                Creature::Still,
                Creature::Oscillator,
                Creature::Spaceship,
            ]) {
                *count += u32::from(has(kind));
            }
        }
        assert!(bars_with.iter().all(|bars| *bars >= 160), "{bars_with:?}");
    }
}

#[test]
fn a_drawn_cell_waits_for_the_playhead_and_returns_with_its_phrase() {
    let mut player = Player::new(&piece("plain", "fill=0; generation=beat; repeat=1"));
    player.to(BEAT + 10).send(Command::SetCell { x: 9, y: 15, alive: true });
    assert!(player.to(9 * BEAT).board().is_alive(9, 15));
    assert!(!player.to(11 * BEAT).board().is_alive(9, 15));
    assert_eq!(starts(&player.to(48 * BEAT).notes()), [9 * BEAT, 25 * BEAT, 41 * BEAT]);
}

#[test]
fn the_clock_writes_the_time_and_lets_it_dissolve() {
    let mut player = Player::new(&piece("clock", "size=19x7"));
    player.send(Command::Time { hour: 21, minute: 47 }).to(2 * BAR - 1);
    let board = player.board();
    let row = |y| (1..18).map(|x| if board.is_alive(x, y) { 'O' } else { '.' }).collect::<String>();
    assert_eq!(
        [1, 2, 3, 4, 5].map(row),
        [
            "OOO..O....O.O.OOO",
            "..O.OO..O.O.O...O",
            "OOO..O....OOO...O",
            "O....O..O...O...O",
            "OOO.OOO.....O...O"
        ]
    );
    assert_ne!(player.to(3 * BAR).board().fingerprint(), board.fingerprint());
}
