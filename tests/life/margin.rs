//! A board as a window on the infinite plane.

use crate::support::*;

/// The live cells within 256 cells of the board's corner.
fn surroundings(board: &Board) -> u32 {
    let Size { width, height } = board.size();
    let columns = (-256..256).step_by(width as usize);
    let views = columns.flat_map(|dx| (-256..256).step_by(height as usize).map(move |dy| (dx, dy)));
    let population = |(dx, dy)| {
        let mut view = board.clone();
        view.pan(dx, dy);
        view.population()
    };
    views.map(population).sum()
}

#[test]
fn spaceships_leave_whole_in_any_direction_and_phase() {
    for name in ["glider", "lwss", "hwss", "loafer", "weekender", "copperhead"] {
        for (quarter_turns, start) in
            (0..4).flat_map(|turns| (0..4).map(move |start| (turns, start)))
        {
            let mut board = Board::new(size(32, 32), Rule::default(), Edges::Infinite);
            run(&mut board, start);
            board.stamp(
                &named(name).oriented(Orientation { quarter_turns, mirrored: false }),
                8,
                8,
            );
            run(&mut board, 100);
            assert!(surroundings(&board) >= 5, "{name} went too soon");
            run(&mut board, 1000);
            assert_eq!(surroundings(&board), 0, "{name} left debris");
        }
    }
}

#[test]
fn a_dense_stream_is_parted_between_its_gliders() {
    let mut board = Board::new(size(32, 32), Rule::default(), Edges::Infinite);
    for _ in 0..100 {
        board.stamp(&named("glider"), 8, 8);
        run(&mut board, 22);
    }
    run(&mut board, 500);
    assert_eq!(surroundings(&board), 0);
}

#[test]
fn a_gun_fires_all_night_in_steady_memory() {
    let mut board = board_with("gosper-glider-gun", size(64, 32), Edges::Infinite, 2, 2);
    // The debugging form prints every tile that is held.
    let mut largest_in = |generations: u32| {
        let sizes = (0..40).map(|_| {
            run(&mut board, generations / 40);
            format!("{board:?}").matches("Tile").count()
        });
        (sizes.max().unwrap(), board.fingerprint(), surroundings(&board))
    };
    let (early, late) = (largest_in(2400), largest_in(240_000));
    assert!(early.0 > 1 && early.2 > 50);
    assert_eq!(early, late);
}

#[test]
fn growth_without_end_is_held_at_the_margin() {
    let mut board = Board::new(size(32, 32), rule("life-without-death"), Edges::Infinite);
    board.stamp(&soup(size(32, 32), 1), 0, 0);
    run(&mut board, 3000);
    assert!((2000..=(32 + 2 * (MARGIN + 8)).pow(2)).contains(&surroundings(&board)));
}

#[test]
fn a_start_much_larger_than_the_board_is_kept() {
    let start = parse("bo$2bo$3o300$1000b2o$1000b2o!");
    let mut board = Board::new(size(16, 16), Rule::default(), Edges::Infinite);
    board.stamp(&start, -200, -200);
    run(&mut board, 820);
    assert_eq!(
        live_cells(&board),
        live_cells(&board_with("glider", size(16, 16), Edges::Dead, 5, 5))
    );
    board.pan(800, 100);
    assert_eq!(board.population(), 4);
}

#[test]
fn a_start_too_large_to_store_keeps_what_is_within_reach_of_the_board() {
    let row = "2o98b".repeat(100);
    let blocks = parse(&format!("{}!", format!("{row}${row}99$").repeat(100)));
    assert!(!Viewport::has_room_for(&blocks));
    let mut board = Board::new(size(16, 16), Rule::default(), Edges::Infinite);
    board.stamp(&blocks, -5000, -5000);
    run(&mut board, 20);
    for (pan, cells) in [(0, 4), (-1000, 4), (2000, 4), (100, 0)] {
        board.pan(pan, pan);
        assert_eq!(board.population(), cells, "{:?}", board.origin());
    }
}

#[test]
fn the_board_follows_a_spaceship_past_still_things() {
    for (name, travelled) in [("glider", (500, 500)), ("lwss", (1000, 0))] {
        let mut board = board_with(name, size(24, 16), Edges::Infinite, 8, 8);
        board.stamp(&named("blinker"), 1, 2);
        board.stamp(&named("block"), 20, 1);
        board.set_follow(true);
        run(&mut board, 2000);
        assert_eq!(shape(&board.to_pattern()), shape(&named(name)));
        let (x, y) = board.origin();
        assert!(x.abs_diff(travelled.0) < 10 && y.abs_diff(travelled.1) < 10, "{x}, {y}");
        assert!(live_cells(&board).iter().any(|&(x, y)| board.cell(x, y).age > 0));
    }
}

#[test]
fn following_stays_with_a_gun_and_with_an_oscillator() {
    for (name, left) in [("gosper-glider-gun", 6), ("pulsar", 18)] {
        let mut board = board_with(name, size(48, 32), Edges::Infinite, left, 10);
        board.set_follow(true);
        run(&mut board, 3000);
        let (x, y) = board.origin();
        assert!(x.abs() <= 6 && y.abs() <= 10, "{name}: {x}, {y}");
    }
}
