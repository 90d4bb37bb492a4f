//! The sources of modulation: what the board is doing, smoothed, and two slow waves.

use std::f64::consts::TAU;

use serde::{Deserialize, Serialize};

use super::PlayState;
use crate::life::Board;
use crate::music::Span;
use crate::piece::{Piece, Source};

/// Share of the way to its reading that a sense moves at each update: most of it in two beats.
const SMOOTHING: f64 = 0.06;
/// How far from the middle, as a share of the board, the centre of mass counts as at one end.
/// That of a soup seldom strays further.
const CENTRE_REACH: f64 = 0.25;

/// Population, births, deaths and the centre of mass across and up, each from 0 to 1.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Senses {
    smooth: [f64; 5],
    reading: [f64; 5],
    /// The board that was read, by its fingerprint and generation.
    read: (u64, u64),
}

impl Senses {
    pub fn new(board: &Board, piece: &Piece) -> Self {
        let mut reading = read(board, piece);
        // Every cell of a new board is newborn, which says nothing about how it will live.
        (reading[1], reading[2]) = (reading[0], reading[0]);
        Self { smooth: reading, reading, read: (board.fingerprint(), board.generation()) }
    }

    pub fn is_in_range(&self) -> bool {
        self.smooth.iter().chain(&self.reading).all(|sense| (0.0..=1.0).contains(sense))
    }

    pub fn update(&mut self, board: &Board, piece: &Piece) {
        let is_needed = !piece.modulations.is_empty()
            || piece.tracks.iter().any(|track| track.route.controllers.is_some());
        if !is_needed {
            return;
        }
        let now = (board.fingerprint(), board.generation());
        if now != self.read {
            (self.read, self.reading) = (now, read(board, piece));
        }
        for (smooth, reading) in self.smooth.iter_mut().zip(self.reading) {
            *smooth += (reading - *smooth) * SMOOTHING;
        }
    }
}

fn read(board: &Board, piece: &Piece) -> [f64; 5] {
    let size = board.size();
    let (width, height) = (f64::from(size.width), f64::from(size.height));
    let full = (width * height * f64::from(piece.world.most_population) / 100.0).max(1.0);
    let (mut across, mut down) = (0.0, 0.0);
    for (x, y, _) in board.to_pattern().cells().filter(|(.., state)| *state == 1) {
        across += (f64::from(x) + 0.5) / width - 0.5;
        down += (f64::from(y) + 0.5) / height - 0.5;
    }
    let population = f64::from(board.population());
    let centre = |sum: f64| 0.5 + sum / population.max(1.0) / (2.0 * CENTRE_REACH);
    // In a soup, about half the cells are replaced in each generation.
    let [births, deaths] =
        [board.births(), board.deaths()].map(|cells| 2.0 * f64::from(cells) / full);
    [population / full, births, deaths, centre(across), centre(-down)].map(|it| it.clamp(0.0, 1.0))
}

impl PlayState {
    /// A source's value, from 0 to 1. Drifts with another `identity` go their own ways.
    pub fn sense(&self, piece: &Piece, source: Source, period: Span, identity: u64) -> f64 {
        let ticks = self.position.bar * self.meter.bar() + self.position.offset;
        let period = period.ticks(self.meter);
        let (turn, phase) = (ticks / period, (ticks % period) as f64 / period as f64);
        match source {
            Source::Population => self.senses.smooth[0],
            Source::Births => self.senses.smooth[1],
            Source::Deaths => self.senses.smooth[2],
            Source::CentreX => self.senses.smooth[3],
            Source::CentreY => self.senses.smooth[4],
            Source::Wave => 0.5 + 0.5 * libm::sin(TAU * phase),
            Source::Drift => {
                let dice = Self::dice(piece, "drift").with(identity);
                let point = |turn: u64| if turn == 0 { 0.5 } else { dice.with(turn).unit() };
                let eased = phase * phase * (3.0 - 2.0 * phase);
                point(turn) + (point(turn + 1) - point(turn)) * eased
            }
        }
    }
}
