//! Editing a board, and its forecast.

use proptest::prelude::*;

use crate::support::*;

#[test]
fn stamps_wrap_or_are_cut() {
    let stamped =
        |edges| Vec::from_iter(live_cells(&board_with("block", size(8, 6), edges, 1, -1)));
    assert_eq!(stamped(Edges::Wrap), [(1, 0), (1, 5), (2, 0), (2, 5)]);
    assert_eq!(stamped(Edges::Klein), [(1, 0), (2, 0), (5, 5), (6, 5)]);
    assert_eq!(stamped(Edges::Dead), [(1, 0), (2, 0)]);

    let mut plane = board_with("block", size(8, 6), Edges::Infinite, 1, -1);
    run(&mut plane, 3);
    assert_eq!(
        plane.cell(1, 0),
        Cell { state: 1, age: 3, neighbours: 3, born: false, died: false }
    );
    plane.pan(-1, -1);
    assert_eq!((plane.origin(), plane.population(), plane.cell(2, 1).age), ((-1, -1), 4, 3));
}

#[test]
fn drawn_cells_are_newborn_and_others_keep_their_age() {
    let mut board = board_with("block", size(8, 8), Edges::Wrap, 0, 0);
    assert_eq!(board.births(), 4);
    run(&mut board, 5);
    board.set(0, 0, true);
    board.stamp(&named("block"), 0, 0);
    board.set(5, 5, true);
    board.set(1, 1, false);
    board.set(8, 0, true);
    assert_eq!((board.cell(0, 0).age, board.cell(5, 5).born), (5, true));
    assert_eq!((board.population(), board.births(), board.deaths()), (4, 1, 0));
    assert_eq!(board.cell(8, 0), Cell::default());

    board.clear();
    assert_eq!((board.population(), board.births(), board.generation()), (0, 0, 5));
}

#[test]
fn age_stops_at_its_largest_value() {
    let mut board = board_with("block", size(4, 4), Edges::Dead, 1, 1);
    run(&mut board, 70_000);
    assert_eq!(board.cell(1, 1).age, u16::MAX);
}

#[test]
fn cells_move_and_turn_with_their_ages() {
    for edges in [Edges::Wrap, Edges::Dead, Edges::Infinite] {
        let mut board = board_with("boat", size(8, 8), edges, 1, 1);
        run(&mut board, 2);
        board.shift(2, -1);
        assert_eq!(live_cells(&board), live_cells(&board_with("boat", size(8, 8), edges, 3, 0)));
        let (before, turn) = (board.to_pattern(), Orientation { quarter_turns: 1, mirrored: true });
        board.orient(turn);
        assert_eq!(board.to_pattern(), before.oriented(turn));
        assert!(live_cells(&board).iter().all(|&(x, y)| board.cell(x, y).age == 2));
    }
}

#[test]
fn a_new_rule_keeps_the_cells_that_it_has_states_for() {
    let mut board = Board::new(size(8, 8), rule("star-wars"), Edges::Wrap);
    board.stamp(&parse("x=3,y=1,rule=345/2/4\nABC!"), 0, 0);
    board.set_rule(rule("brians-brain"));
    assert_eq!(cells(&board.to_pattern()), [(0, 0, 1), (1, 0, 2)]);
    assert_eq!(board.population(), 1);
}

#[test]
fn a_saved_board_reopens_in_place_and_a_clone_is_its_own() {
    fn shareable(board: impl Send + Sync + Clone) -> impl Sized {
        board
    }
    let mut board = board_with("glider", size(20, 9), Edges::Wrap, 11, 2);
    let (saved, snapshot) = (parse(&board.to_pattern().to_rle()), board.clone());
    board.step();
    assert_eq!((saved.size(), cells(&saved)[0]), (size(20, 9), (12, 2, 1)));
    assert_eq!(snapshot.to_pattern(), saved);
    assert_ne!(snapshot.fingerprint(), board.fingerprint());
    shareable(board);
}

#[derive(Clone, Debug)]
enum Action {
    Step,
    Set(u32, u32, bool),
    Stamp(usize, i32, i32),
    Shift(i32, i32),
    Orient(u8, bool),
    Pan(i32, i32),
    Follow(bool),
    Rule(&'static str),
    Clear,
}

fn actions() -> impl Strategy<Value = Action> {
    let offset =
        || prop_oneof![8 => -20..20, 1 => any::<i32>(), 1 => Just(i32::MIN), 1 => Just(i32::MAX)];
    let place = || prop_oneof![8 => 0u32..20, 1 => Just(u32::MAX)];
    prop_oneof![
        8 => Just(Action::Step),
        4 => (place(), place(), any::<bool>()).prop_map(|(x, y, alive)| Action::Set(x, y, alive)),
        4 => (0..LIBRARY.len(), offset(), offset()).prop_map(|(n, x, y)| Action::Stamp(n, x, y)),
        1 => (offset(), offset()).prop_map(|(dx, dy)| Action::Shift(dx, dy)),
        1 => any::<(u8, bool)>().prop_map(|(turns, mirrored)| Action::Orient(turns, mirrored)),
        1 => (offset(), offset()).prop_map(|(dx, dy)| Action::Pan(dx, dy)),
        1 => any::<bool>().prop_map(Action::Follow),
        1 => prop::sample::select(RULE_FAMILIES).prop_map(Action::Rule),
        1 => Just(Action::Clear),
    ]
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn whatever_is_done_the_board_is_consistent_and_its_forecast_true(
        width in prop_oneof![0u32..24, 62u32..66, Just(u32::MAX)],
        height in 0u32..20,
        edges in prop::sample::select(Edges::NAMES),
        actions in prop::collection::vec(actions(), 60),
    ) {
        let mut board = Board::new(size(width, height), Rule::default(), edges.parse().unwrap());
        let mut forecast = board.viewport().clone();
        for action in actions {
            match action {
                Action::Step => (board.step(), forecast.step()).0,
                Action::Set(x, y, alive) => (board.set(x, y, alive), forecast.set(x, y, alive)).0,
                Action::Stamp(entry, left, top) => {
                    board.stamp(&LIBRARY[entry].pattern(), left, top);
                    forecast.stamp(&LIBRARY[entry].pattern(), left, top);
                }
                Action::Shift(dx, dy) => board.shift(dx, dy),
                Action::Orient(quarter_turns, mirrored) => board.orient(Orientation { quarter_turns, mirrored }),
                Action::Pan(dx, dy) => board.pan(dx, dy),
                Action::Follow(follow) => board.set_follow(follow),
                Action::Rule(text) => board.set_rule(rule(text)),
                Action::Clear => board.clear(),
            }
            if !matches!(action, Action::Step | Action::Set(..) | Action::Stamp(..)) {
                forecast = board.viewport().clone();
            }
            prop_assert_eq!(forecast.fingerprint(), board.fingerprint());
            let alive = live_cells(&board);
            prop_assert_eq!(forecast.population() as usize, alive.len());
            let inner = alive.iter().filter(|&&(x, y)| x >= 3 && (2..7).contains(&y)).count();
            prop_assert_eq!(forecast.population_in(3, 2, u32::MAX, 5) as usize, inner);
            for (x, y) in places(board.size()) {
                let cell = board.cell(x, y);
                prop_assert_eq!(cell.is_alive(), alive.contains(&(x, y)));
                prop_assert!(!(cell.is_alive() && cell.died));
                prop_assert!(cell.is_alive() || (!cell.born && cell.age == 0));
                prop_assert_eq!(board.creature(x, y) == Creature::None, cell.state == 0);
            }
        }
    }
}
