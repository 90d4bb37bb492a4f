//! What one generation costs the sequencer and the gardener.

use std::hint::black_box;

use lifesynth::unstable::life::{Board, Edges, Pattern, Rule, Size, Symmetry};

use crate::least_time;

/// Soups are run only while they are young and busy, which is when they cost most.
const GENERATIONS: u32 = 100;

pub fn report() {
    println!("| Board | Edges | Viewport, µs | Board, µs | With creatures, µs |");
    println!("|---|---|---|---|---|");
    let cases =
        [(16, 40), (32, 20), (64, 5), (256, 1)].map(|(side, soups)| (side, soups, Edges::Wrap));
    for (side, soups, edges) in cases.into_iter().chain([(32, 20, Edges::Infinite)]) {
        let size = Size { width: side, height: side };
        let seeded = |seed: u32| {
            let mut board = Board::new(size, Rule::default(), edges);
            board.stamp(&Pattern::soup(size, 0.35, Symmetry::None, seed.into()), 0, 0);
            board
        };
        let boards: Vec<Board> = (0..soups).map(seeded).collect();
        let microseconds = |run: fn(Board)| {
            let time = least_time(|| boards.iter().cloned().for_each(run));
            time.as_secs_f64() * 1e6 / f64::from(soups * GENERATIONS)
        };
        let [forecast, board, creatures] = [forecast, step, survey].map(microseconds);
        println!("| {size} | {edges} | {forecast:.2} | {board:.1} | {creatures:.0} |");
    }
}

fn forecast(board: Board) {
    let mut forecast = board.viewport().clone();
    for _ in 0..GENERATIONS {
        forecast.step();
        black_box((forecast.population(), forecast.fingerprint()));
    }
}

fn step(mut board: Board) {
    for _ in 0..GENERATIONS {
        board.step();
        black_box(board.cell(0, 0));
    }
}

fn survey(mut board: Board) {
    for _ in 0..GENERATIONS {
        board.step();
        black_box(board.creature(0, 0));
    }
}
