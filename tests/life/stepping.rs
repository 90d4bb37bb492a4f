//! The bit-parallel steppers against one that visits each cell in turn.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;

use crate::support::*;

type Cells = BTreeMap<(i64, i64), u8>;

/// A totalistic rule, applied in the plainest way.
#[derive(Clone, Debug)]
struct Naive {
    birth: BTreeSet<usize>,
    survival: BTreeSet<usize>,
    states: u16,
    suffix: &'static str,
}

impl Naive {
    fn rule(&self) -> Rule {
        let list =
            |counts: &BTreeSet<usize>| counts.iter().map(usize::to_string).collect::<String>();
        rule(&format!(
            "B{}/S{}/C{}{}",
            list(&self.birth),
            list(&self.survival),
            self.states,
            self.suffix
        ))
    }

    fn neighbours(&self, cells: &Cells, x: i64, y: i64, world: Option<(Size, Edges)>) -> usize {
        let counts = |&(dx, dy): &(i64, i64)| match self.suffix {
            "V" => dx.abs() + dy.abs() == 1,
            "H" => dx + dy != 0,
            _ => (dx, dy) != (0, 0),
        };
        let around = (-1..=1).flat_map(|dx| (-1..=1).map(move |dy| (dx, dy))).filter(counts);
        around.filter(|(dx, dy)| cells.get(&across(x + dx, y + dy, world)) == Some(&1)).count()
    }

    fn step(&self, cells: &Cells, world: Option<(Size, Edges)>) -> Cells {
        let candidates: BTreeSet<(i64, i64)> = match world {
            Some((size, _)) => places(size).map(|(x, y)| (x.into(), y.into())).collect(),
            None => {
                let around =
                    |&(x, y): &(i64, i64)| (0..9).map(move |n| (x + n % 3 - 1, y + n / 3 - 1));
                cells.keys().flat_map(around).collect()
            }
        };
        let next = |(x, y)| {
            let count = self.neighbours(cells, x, y, world);
            let state = match cells.get(&(x, y)) {
                None => self.birth.contains(&count).into(),
                Some(1) if self.survival.contains(&count) => 1,
                Some(&state) => (u16::from(state) + 1) % self.states,
            };
            (state != 0).then_some(((x, y), state as u8))
        };
        candidates.into_iter().filter_map(next).collect()
    }
}

/// The cell that lies at a position at most one beyond an edge.
fn across(mut x: i64, mut y: i64, world: Option<(Size, Edges)>) -> (i64, i64) {
    let Some((size, edges)) = world.filter(|(_, edges)| *edges != Edges::Dead) else {
        return (x, y);
    };
    let (width, height) = (i64::from(size.width), i64::from(size.height));
    if y < 0 || y >= height {
        y = (y + height) % height;
        x = if edges == Edges::Klein { width - 1 - x } else { x };
    }
    if x < 0 || x >= width {
        x = (x + width) % width;
        y = if edges == Edges::KleinSides { height - 1 - y } else { y };
    }
    (x, y)
}

fn life() -> Naive {
    Naive { birth: [3].into(), survival: [2, 3].into(), states: 2, suffix: "" }
}

fn rules() -> impl Strategy<Value = Naive> {
    use prop::collection::btree_set;
    let random = prop::sample::select(vec![("", 8usize), ("H", 6), ("V", 4)]).prop_flat_map(
        |(suffix, most)| {
            let states = prop_oneof![Just(2u16), 3u16..10];
            (btree_set(1..=most, 1..4), btree_set(0..=most, 0..5), states).prop_map(
                move |(birth, survival, states)| Naive { birth, survival, states, suffix },
            )
        },
    );
    prop_oneof![1 => Just(life()), 3 => random]
}

/// Sizes around the lengths of a word and of a batch of rows, and the very smallest.
fn sizes() -> impl Strategy<Value = Size> {
    let long = || prop_oneof![1u32..5, 60u32..68, 124u32..132, 1u32..200];
    let wide = (long(), 1u32..9).prop_map(|(width, height)| size(width, height));
    prop_oneof![2 => wide, 1 => (1u32..9, long()).prop_map(|(width, height)| size(width, height))]
}

fn of_world(world: &World) -> Cells {
    world.cells().map(|(x, y, state)| ((x, y), state)).collect()
}

fn of_board(board: &Board) -> Cells {
    board.to_pattern().cells().map(|(x, y, state)| ((x.into(), y.into()), state)).collect()
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn bounded_worlds_of_any_size(
        naive in rules(), size in sizes(), edges in prop::sample::select(&BOUNDED), seed: u64,
    ) {
        let mut world = World::new(&soup(size, seed), naive.rule(), size, edges).unwrap();
        let mut expected = of_world(&world);
        for _ in 0..10 {
            world.step().unwrap();
            expected = naive.step(&expected, Some((size, edges)));
            prop_assert_eq!(&of_world(&world), &expected);
            prop_assert_eq!(world.population(), expected.len() as u64);
        }
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    /// The soup starts at the corner of four tiles.
    #[test]
    fn the_infinite_plane(naive in rules(), seed: u64) {
        let mut world = World::infinite(&soup(size(7, 7), seed), naive.rule()).unwrap();
        let mut expected = of_world(&world);
        for _ in 0..24 {
            world.step().unwrap();
            expected = naive.step(&expected, None);
            prop_assert_eq!(&of_world(&world), &expected);
        }
    }

    #[test]
    fn a_board_knows_ages_neighbours_births_and_deaths(
        naive in rules(), size in sizes(), edges in prop::sample::select(&BOUNDED), seed: u64,
    ) {
        let mut board = Board::new(size, naive.rule(), edges);
        board.stamp(&soup(size, seed), 0, 0);
        let mut ages: BTreeMap<_, u16> = live_cells(&board).into_iter().map(|at| (at, 0)).collect();
        for _ in 0..6 {
            let now = naive.step(&of_board(&board), Some((size, edges)));
            board.step();
            let (mut births, mut deaths) = (0, 0);
            for (x, y) in places(size) {
                let state = now.get(&(x.into(), y.into())).copied().unwrap_or(0);
                let earlier = ages.remove(&(x, y));
                let age = earlier.filter(|_| state == 1).map_or(0, |age| age + 1);
                ages.extend((state == 1).then_some(((x, y), age)));
                let (born, died) = (state == 1 && earlier.is_none(), state != 1 && earlier.is_some());
                let neighbours = naive.neighbours(&now, x.into(), y.into(), Some((size, edges))) as u8;
                prop_assert_eq!(board.cell(x, y), Cell { state, age, neighbours, born, died });
                (births, deaths) = (births + u32::from(born), deaths + u32::from(died));
            }
            prop_assert_eq!((board.births(), board.deaths()), (births, deaths));
            prop_assert_eq!(board.population() as usize, ages.len());
        }
    }

    /// Tiles fall asleep between the edits, and must wake.
    #[test]
    fn edits_on_the_plane_act_as_they_do_on_a_roomy_grid(
        text in prop::sample::select(vec!["B3/S23", "B36/S125", "23/3/3", "234/3/5"]),
        edits in prop::collection::vec((60u32..68, 60u32..68, prop::bool::weighted(0.85), 0u32..12), 120),
    ) {
        let [mut plane, mut grid] =
            [Edges::Infinite, Edges::Dead].map(|edges| Board::new(size(128, 128), rule(text), edges));
        for (x, y, alive, pause) in edits {
            for board in [&mut plane, &mut grid] {
                board.set(x, y, alive);
                run(board, pause.saturating_sub(9) * 2 + u32::from(pause == 0));
            }
            prop_assert_eq!(plane.fingerprint(), grid.fingerprint());
        }
    }
}

#[test]
fn the_plane_stays_exact_while_tiles_sleep_wake_and_are_forgotten() {
    for (text, seed) in
        [("B3/S23", 1), ("B3/S23", 2), ("B36/S23", 3), ("B3/S2-i34q", 4), ("23/3/4", 5)]
    {
        let (start, roomy) = (soup(size(150, 150), seed), size(1400, 1400));
        let [plane, grid] = [Edges::Infinite, Edges::Dead]
            .map(|edges| evolved(World::new(&start, rule(text), roomy, edges).unwrap(), 1200));
        assert!(plane.population() > 0);
        assert_eq!(of_world(&plane), of_world(&grid), "{text}");
    }
}
