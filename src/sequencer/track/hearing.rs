//! The cells that a step could play.

use super::Step;
use crate::life::{Cell, Creature};
use crate::music::Pitch;
use crate::piece::{Follows, Hears, Pick};
use crate::sequencer::plan::Plan;

/// Columns that full density adds to a track's reach.
const REACH_WHEN_FULL: f64 = 2.0;
/// Pitches that make an arpeggio.
const ARPEGGIO_CHOICES: usize = 3;

#[derive(Debug, Clone, Copy)]
pub struct Candidate {
    pub x: u32,
    pub y: u32,
    pub cell: Cell,
    pub pitch: Pitch,
    /// Columns from the playhead.
    pub distance: u32,
}

/// One cell for each pitch on offer, nearest columns first and each from the bottom. None of them
/// clashes with another track.
pub fn candidates(step: &Step, plan: &Plan) -> Vec<Candidate> {
    let play = &step.track.play;
    let preferred = gather(step, plan, play.hears);
    if preferred.is_empty() && !play.strict && play.hears != Hears::Alive {
        return gather(step, plan, Hears::Alive);
    }
    preferred
}

/// How many pitches are enough for the track to stop looking further afield.
fn enough(step: &Step) -> usize {
    let play = &step.track.play;
    match (play.pick, step.cap()) {
        _ if step.is_melody() => usize::MAX,
        (Pick::Arpeggio, _) => ARPEGGIO_CHOICES,
        (Pick::All, _) if play.notes.is_none() => 1,
        // Some will be the same note in another octave.
        (_, cap @ 2..) if play.follows == Follows::Chord => 2 * cap,
        (_, cap) => cap,
    }
}

fn gather(step: &Step, plan: &Plan, kind: Hears) -> Vec<Candidate> {
    let region = step.region;
    let extra = (step.thinning_and_filling().1 * REACH_WHEN_FULL).round() as u32;
    let reach = (step.track.play.reach + extra).min(region.width / 2);
    let (along, enough) = (step.column - region.left, enough(step));
    let is_free = |pitch: &Pitch| {
        !step.avoids_clashes() || !plan.clashes(*pitch, step.time, Some(step.index))
    };
    let mut open: Vec<Option<Pitch>> =
        step.rows.iter().map(|pitch| pitch.filter(is_free)).collect();
    let mut found: Vec<Candidate> = Vec::new();
    for distance in 0..=reach {
        let sides = [along + distance, along + region.width - distance];
        for side in &sides[..if distance == 0 { 1 } else { 2 }] {
            let x = region.left + side % region.width;
            for row in 0..open.len() {
                let y = region.y_of(row as u32);
                if let Some(pitch) = open[row].filter(|_| is_of_kind(step, kind, x, y)) {
                    found.push(Candidate { x, y, cell: step.board.cell(x, y), pitch, distance });
                    open.iter_mut()
                        .for_each(|other| *other = other.filter(|other| *other != pitch));
                }
            }
        }
        if found.len() >= enough || open.iter().all(Option::is_none) {
            break;
        }
    }
    found
}

fn is_of_kind(step: &Step, kind: Hears, x: u32, y: u32) -> bool {
    let board = step.board;
    let is = |creature| board.is_alive(x, y) && board.creature(x, y) == creature;
    match kind {
        Hears::Alive => board.is_alive(x, y),
        Hears::Newborn => board.is_alive(x, y) && board.cell(x, y).born,
        Hears::Survivors => board.is_alive(x, y) && !board.cell(x, y).born,
        Hears::Dying => {
            matches!(board.cell(x, y), Cell { died: true, .. } | Cell { state: 2.., .. })
        }
        Hears::Still => is(Creature::Still),
        Hears::Oscillators => is(Creature::Oscillator),
        Hears::Spaceships => is(Creature::Spaceship),
        Hears::Chaos => is(Creature::Chaos),
    }
}
