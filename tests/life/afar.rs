//! Boards that look at their world from afar.

use std::collections::BTreeSet;

use crate::support::*;

fn sight(side: u32, zoom: &str, stride: &str) -> Sight {
    let (size, zoom, stride) =
        (size(side, side), zoom.parse().expect(zoom), stride.parse().expect(stride));
    let (rule, edges) = (Rule::default(), Edges::Infinite);
    Sight { size, grid: size, rule, edges, zoom, stride, follow: false }
}

#[test]
fn a_stride_is_so_many_generations_in_every_kind_of_world() {
    for (text, seed) in RULE_FAMILIES.iter().zip(1..) {
        for edges in [Edges::Infinite, Edges::Klein] {
            let (rule, cells) = (rule(text), soup(size(20, 20), seed));
            let sight = Sight { rule: rule.clone(), edges, ..sight(24, "1", "7") };
            let mut afar = Board::from_afar(&sight, Some(&cells), &[]);
            let mut single = Board::new(sight.size, rule, edges);
            single.stamp(&cells, 2, 2);
            let mut near = single.clone();
            near.set_stride(7);
            run(&mut single, 14);
            for board in [&mut afar, &mut near] {
                run(board, 1);
                let before = live_cells(board);
                run(board, 1);
                assert_eq!(
                    (board.generation(), live_cells(board)),
                    (14, live_cells(&single)),
                    "{text}"
                );
                assert_eq!(board.births() as usize, live_cells(board).difference(&before).count());
            }
        }
    }
}

#[test]
fn a_block_is_alive_where_it_is_dense_or_active() {
    // Every block has a still life of four cells. One has two more, and one a blinker as well.
    let mut cells: Vec<_> =
        places(size(4, 4)).map(|(x, y)| (named("block"), 16 * x as i32, 16 * y as i32)).collect();
    cells.extend([(named("block"), 6, 0), (named("block"), 6, 6), (named("blinker"), 39, 39)]);
    let mut board = Board::from_afar(&sight(4, "16", "1"), None, &cells);
    let lit = BTreeSet::from([(0, 0), (2, 2)]);
    assert_eq!(live_cells(&board), lit);
    run(&mut board, 3);
    assert_eq!((live_cells(&board), board.creature(0, 0)), (lit, Creature::Still));

    board.set(0, 0, false);
    board.set(3, 1, true);
    assert_eq!(live_cells(&board), [(2, 2), (3, 1)].into());
    assert!(board.to_scene().population() > 150, "a drawn block is a soup");
}

#[test]
fn a_fitted_board_stays_with_a_gun_follows_a_glider_and_widens_for_growth() {
    let zoom_after = |name, side, steps| {
        let mut board = Board::from_afar(&sight(side, "fit", "fit"), Some(&named(name)), &[]);
        for _ in 0..steps {
            board.step();
            assert!(board.population() > 0, "{name} at {}", board.generation());
        }
        board.zoom()
    };
    assert_eq!(zoom_after("gosper-glider-gun", 40, 400), 1);
    assert_eq!(zoom_after("glider", 16, 200), 1);
    assert!((2..=16).contains(&zoom_after("r-pentomino", 16, 300)));
}

#[test]
fn a_world_stands_still_at_a_limit_and_names_it() {
    let sight = Sight { rule: rule("/2/3"), ..sight(8, "4", "1") };
    let far = (0..9000).map(|at| (named("block"), 64 * at + 8, 8));
    let mut board = Board::from_afar(&sight, None, &far.collect::<Vec<_>>());
    board.step();
    assert_eq!(board.generation(), 0);
    assert!(board.distance().unwrap().limit.unwrap().to_string().contains("limit of 8192 tiles"));
}

#[test]
#[ignore = "needs Golly"]
fn golly_s_metapixels_show_the_life_that_they_simulate() {
    let file = std::fs::read("/usr/share/golly/Patterns/HashLife/metapixel-galaxy.mc.gz").unwrap();
    let machine = Pattern::parse(&file).unwrap();
    for (zoom, stride) in [("2048", "35328"), ("fit", "fit")] {
        let mut board = Board::from_afar(&sight(16, zoom, stride), Some(&machine), &[]);
        // Metapixels show each state one period late, so the first is shown twice.
        board.step();
        let mut galaxy = board_with("koks-galaxy", size(16, 16), Edges::Dead, 4, 4);
        let phase = (0..8).find(|_| {
            galaxy.step();
            live_cells(&galaxy) == live_cells(&board)
        });
        assert!(phase.is_some(), "{}", board.to_pattern().to_rle());
        for step in 1..=8 {
            board.step();
            galaxy.step();
            assert_eq!(live_cells(&board), live_cells(&galaxy), "step {step}");
            assert_eq!(board.creature(7, 4), galaxy.creature(7, 4));
        }
    }
}
