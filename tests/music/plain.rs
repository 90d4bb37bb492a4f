//! `plain` against a Life and a playhead written out here, in the simplest way.

use std::f64::consts::TAU;

use lifesynth::{Piece, RenderOptions, render};

use crate::support::*;

type Grid = Vec<Vec<bool>>;

fn next_generation(grid: &Grid) -> Grid {
    let (height, width) = (grid.len(), grid[0].len());
    let lives = |x: usize, y: usize| {
        let around = (0..9).filter(|at| *at != 4);
        let is_alive =
            |at: &usize| grid[(y + height + at / 3 - 1) % height][(x + width + at % 3 - 1) % width];
        matches!((around.filter(is_alive).count(), grid[y][x]), (3, _) | (2, true))
    };
    (0..height).map(|y| (0..width).map(|x| lives(x, y)).collect()).collect()
}

/// The beat and MIDI key of each note.
fn expected(piece: &Piece, sweeps: usize) -> Vec<(u64, f64)> {
    let board = Player::new(piece).board();
    let size = board.size();
    let mut grid: Grid =
        (0..size.height).map(|y| (0..size.width).map(|x| board.is_alive(x, y)).collect()).collect();
    let (mut notes, mut beat) = (Vec::new(), 0);
    for _ in 0..sweeps {
        for x in 0..grid[0].len() {
            for (degree, row) in grid.iter().rev().enumerate() {
                let key = 48 + 12 * (degree / 7) + [0, 2, 4, 5, 7, 9, 11][degree % 7];
                if row[x] && key <= 127 {
                    notes.push((beat, key as f64));
                }
            }
            beat += 1;
        }
        grid = next_generation(&grid);
    }
    notes
}

#[test]
fn plain_plays_what_a_naive_life_gives() {
    for (changes, width) in [("seed=1", 16), ("seed=2; size=7x5", 7), ("seed=3; size=20x64", 20)] {
        let piece = piece("plain", changes);
        let notes = play(&piece, 40 * width * BEAT);
        let heard: Vec<(u64, f64)> =
            notes.iter().map(|note| (note.start / BEAT, note.pitch)).collect();
        assert_eq!(heard, expected(&piece, 40), "{changes}");
        assert!(notes.len() > 10);
        for note in notes {
            assert_eq!(
                (note.start % BEAT, note.end - note.start, note.velocity, note.track),
                (0, 864, 100, 0)
            );
        }
    }
}

/// Pieces that people keep name only their seed, so the soup of a seed may never change.
#[test]
fn the_notes_of_plain_are_pinned() {
    let notes = play(&piece("plain", "seed=1"), 64 * BEAT);
    let sum: u64 = notes.iter().map(|note| (note.start / BEAT + 1) * note.pitch as u64).sum();
    assert_eq!((notes.len(), sum), (310, 553_324));
}

#[test]
fn its_audio_has_those_pitches_at_those_times() {
    let piece = piece("plain", "seed=4; length=8 bars");
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("plain.wav");
    render(&piece, &path, &RenderOptions::default()).unwrap();
    let samples = hound::WavReader::open(&path).unwrap().into_samples::<i16>().step_by(2);
    let left: Vec<f64> = samples.map(|sample| f64::from(sample.unwrap()) / 32768.0).collect();

    let notes = expected(&piece, 2);
    for beat in 0..32 {
        let held = &left[beat * 24_000 + 500..][..20_000];
        for key in 48..=74 {
            let hertz = 440.0 * 2f64.powf(f64::from(key - 69) / 12.0);
            let (mut cosine, mut sine) = (0.0, 0.0);
            for (frame, sample) in held.iter().enumerate() {
                let windowed = sample * (1.0 - (TAU * frame as f64 / 20_000.0).cos());
                let phase = TAU * hertz * frame as f64 / 48_000.0;
                (cosine, sine) = (cosine + windowed * phase.cos(), sine + windowed * phase.sin());
            }
            let amplitude = f64::hypot(cosine, sine) / 10_000.0;
            assert_eq!(
                amplitude > 0.015,
                notes.contains(&(beat as u64, key.into())),
                "beat {beat}, key {key}: {amplitude}"
            );
        }
        let gap = &left[beat * 24_000 + 23_700..][..250];
        assert!(gap.iter().all(|sample| sample.abs() < 0.005), "beat {beat} runs into the next");
    }
}

#[test]
fn events_are_the_same_at_any_block_size() {
    for preset in ["plain", "garden", "groove"] {
        let piece = piece(preset, "bpm=120");
        let mut whole = Player::new(&piece);
        whole.to(10 * BAR);
        for frames in [1, 64, 441, 4096] {
            // At 48 kHz and 120 BPM a tick is 25 frames.
            let mut player = Player::new(&piece);
            (0..10 * BAR * 25).step_by(frames).for_each(|frame| _ = player.to(frame / 25));
            assert!(player.to(10 * BAR).events == whole.events, "{preset} in blocks of {frames}");
        }
    }
}
