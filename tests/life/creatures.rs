//! Which creature each cell of a board belongs to.

use crate::support::*;

/// The different creatures of the cells that are not dead.
fn creatures(board: &Board) -> Vec<Creature> {
    let mut found = Vec::new();
    for (x, y) in places(board.size()) {
        let creature = board.creature(x, y);
        assert_eq!(creature == Creature::None, board.cell(x, y).state == 0);
        if creature != Creature::None && !found.contains(&creature) {
            found.push(creature);
        }
    }
    found
}

#[test]
fn the_library_is_known_in_every_phase_and_across_every_edge() {
    let mut wrong = Vec::new();
    for entry in LIBRARY.iter().filter(|entry| entry.pattern().rule().is_none()) {
        let expected = match entry.kind {
            Kind::StillLife => Creature::Still,
            Kind::Oscillator => Creature::Oscillator,
            Kind::Spaceship => Creature::Spaceship,
            Kind::Gun | Kind::Puffer | Kind::Methuselah => continue,
        };
        let corner = [Edges::Wrap, Edges::Klein, Edges::KleinSides].map(|edges| (edges, -2));
        for (edges, at) in corner.into_iter().chain([(Edges::Dead, 12), (Edges::Infinite, 12)]) {
            let mut board = board_with(entry.name, size(50, 45), edges, at, at);
            for generation in 0..entry.period {
                let found = creatures(&board);
                if found != [expected] {
                    wrong.push(format!("{} {edges} {generation}: {found:?}", entry.name));
                }
                board.step();
            }
        }
    }
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn a_glider_is_a_spaceship_all_the_way_round_a_small_board() {
    for edges in [Edges::Wrap, Edges::Klein, Edges::KleinSides] {
        let mut board = board_with("glider", size(8, 7), edges, 0, 0);
        for _ in 0..120 {
            assert_eq!(creatures(&board), [Creature::Spaceship]);
            board.step();
        }
    }
}

#[test]
fn neighbours_are_told_apart_and_edits_count_at_once() {
    let mut board = board_with("block", size(24, 24), Edges::Wrap, 1, 1);
    board.stamp(&named("blinker"), 8, 2);
    board.stamp(&named("r-pentomino"), 3, 14);
    assert_eq!(board.creature(17, 8), Creature::None);
    board.stamp(&named("glider"), 16, 8);
    let found = [(1, 1), (8, 2), (4, 14), (17, 8)].map(|(x, y)| board.creature(x, y));
    assert_eq!(
        found,
        [Creature::Still, Creature::Oscillator, Creature::Chaos, Creature::Spaceship]
    );

    board.set(3, 1, true);
    assert_eq!(board.creature(1, 1), Creature::Chaos);
    assert_eq!(board.creature(24, 0), Creature::None);
}

#[test]
fn a_gun_oscillates_and_its_gliders_fly() {
    let mut board = board_with("gosper-glider-gun", size(64, 48), Edges::Infinite, 2, 2);
    run(&mut board, 300);
    for _ in 0..30 {
        assert_eq!(creatures(&board), [Creature::Oscillator, Creature::Spaceship]);
        let far: Vec<_> = live_cells(&board).into_iter().filter(|&(_, y)| y > 18).collect();
        assert!(
            far.len() > 10 && far.iter().all(|&(x, y)| board.creature(x, y) == Creature::Spaceship)
        );
        board.step();
    }
}

#[test]
fn edges_and_rules_decide_too() {
    assert_eq!(creatures(&board_with("blinker", size(9, 9), Edges::Dead, 3, 0)), [Creature::Chaos]);

    let mut stripes = Board::new(size(6, 4), Rule::default(), Edges::Wrap);
    stripes.stamp(&parse("6o2$6o!"), 0, 0);
    assert_eq!(creatures(&stripes), [Creature::Still]);

    let mut brain = Board::new(size(16, 16), rule("brians-brain"), Edges::Wrap);
    brain.stamp(&parse("x=2,y=2,rule=/2/3\nBA$BA!"), 15, 3);
    assert_eq!(creatures(&brain), [Creature::Spaceship]);
}

#[test]
fn young_soup_is_chaos_and_ash_is_not() {
    for seed in 0..20 {
        let mut board = Board::new(size(32, 32), Rule::default(), Edges::Wrap);
        board.stamp(&soup(board.size(), seed), 0, 0);
        run(&mut board, 3);
        let cells = live_cells(&board);
        let chaos = cells.iter().filter(|&&(x, y)| board.creature(x, y) == Creature::Chaos).count();
        assert!(chaos * 10 > cells.len() * 9, "seed {seed}");
        run(&mut board, 5000);
        assert!(!creatures(&board).contains(&Creature::Chaos), "seed {seed}");
    }
}

#[test]
fn creatures_in_parts_are_known_beside_a_soup_too_large_to_judge() {
    for edges in [Edges::Wrap, Edges::Klein, Edges::Dead] {
        let mut board = board_with("pentadecathlon", size(140, 90), edges, 100, 15);
        board.stamp(&named("copperhead"), 100, 55);
        for generation in 0..15 {
            let mut crowded = board.clone();
            crowded.stamp(&soup(size(64, 90), generation), 6, 0);
            for (x, y) in live_cells(&board) {
                let expected = if y < 40 { Creature::Oscillator } else { Creature::Spaceship };
                assert_eq!(crowded.creature(x, y), expected, "{edges} {generation}");
            }
            board.step();
        }
    }
}
