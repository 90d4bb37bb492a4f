//! The cells that a step could play.

use super::Step;
use crate::life::{Cell, Creature};
use crate::music::Pitch;
use crate::piece::{Follows, Hears, Pick, Style};
use crate::sequencer::plan::Plan;

/// Columns that full density adds to a track's reach.
const REACH_WHEN_FULL: f64 = 2.0;
/// Pitches that make an arpeggio.
const ARPEGGIO_CHOICES: usize = 3;
/// Generations from which a cell has settled. None of a glider's lives so long.
const OLD: u16 = 6;

#[derive(Debug, Clone, Copy)]
pub struct Candidate {
    pub x: u32,
    pub y: u32,
    pub cell: Cell,
    pub pitch: Pitch,
    /// Columns from the playhead.
    pub distance: u32,
}

impl Candidate {
    /// From 1 for a birth under the playhead down to about 0 for an old cell. More neighbours add
    /// a little, and distance takes some away.
    pub fn strength(&self) -> f64 {
        let youth = match self.cell {
            Cell { born: true, .. } | Cell { died: true, .. } => 1.0,
            Cell { age: ..OLD, .. } => 0.55,
            _ => 0.15,
        };
        youth + 0.07 * (f64::from(self.cell.neighbours.clamp(1, 5)) - 2.0)
            - 0.12 * f64::from(self.distance)
    }
}

/// One cell for each pitch on offer, nearest columns first and each from the bottom. None of them
/// clashes with another track.
pub fn candidates(step: &Step, plan: &Plan) -> Vec<Candidate> {
    let play = &step.track.play;
    // A ride has chosen its creature already, and a voicing needs every note that it can get.
    if step.ride.is_some() || step.style() == Style::Chords && !play.strict {
        return gather(step, plan, Hears::Alive);
    } else if play.rides {
        return Vec::new();
    }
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
        _ if step.is_melody() || step.track.has_style() => usize::MAX,
        (Pick::Arpeggio, _) => ARPEGGIO_CHOICES,
        (Pick::All, _) if play.notes.is_none() => 1,
        // Some will be the same note in another octave.
        (_, cap @ 2..) if play.follows == Follows::Chord => 2 * cap,
        (_, cap) => cap,
    }
}

/// The cells of a column of the ride or the region, from the bottom.
fn column(step: &Step, along: u32) -> impl Iterator<Item = (u32, u32)> {
    let (region, board) = (step.region, step.board);
    let (left, top, height) = match step.ride.map(|ride| ride.frame) {
        Some(frame) => (frame.left.into(), frame.top.into(), frame.height.into()),
        None => (i64::from(region.left), i64::from(region.top), i64::from(region.height)),
    };
    let place = move |y| board.edges().resolve(left + i64::from(along), y, board.size());
    (top..top + height).rev().filter_map(place).filter(move |(x, y)| region.contains(*x, *y))
}

fn gather(step: &Step, plan: &Plan, kind: Hears) -> Vec<Candidate> {
    let width = step.ride.map_or(step.region.width, |ride| ride.frame.width.into()).max(1);
    let extra = (step.thinning_and_filling().1 * REACH_WHEN_FULL).round() as u32;
    let (reach, enough) = ((step.track.play.reach + extra).min(width / 2), enough(step));
    let mut open: Vec<Option<Pitch>> =
        step.rows.iter().map(|pitch| pitch.filter(|pitch| step.is_free(*pitch, plan))).collect();
    let mut found: Vec<Candidate> = Vec::new();
    // A held chord belongs to the cells that last.
    let holds = step.style() == Style::Chords && step.track.play.tie;
    let standing = |it: &Candidate| if holds { it.cell.age.into() } else { it.strength() };
    for distance in 0..=reach {
        let sides = [step.along + distance, step.along + width - distance];
        for side in &sides[..if distance == 0 { 1 } else { 2 }] {
            for (x, y) in column(step, side % width) {
                let pitch = open.get(step.region.row_of(y) as usize).copied().flatten();
                let Some(pitch) = pitch.filter(|_| is_of_kind(step, kind, x, y)) else { continue };
                let candidate = Candidate { x, y, cell: step.board.cell(x, y), pitch, distance };
                // With a style, the strongest cell stands for its pitch; without, the first.
                match found.iter_mut().find(|other| other.pitch == pitch) {
                    Some(other) if standing(other) < standing(&candidate) => *other = candidate,
                    Some(_) => {}
                    None => found.push(candidate),
                }
                if !step.track.has_style() {
                    open.iter_mut().for_each(|other| *other = other.filter(|it| *it != pitch));
                }
            }
        }
        if found.len() >= enough || open.iter().all(Option::is_none) {
            break;
        }
    }
    found
}

/// A live cell anywhere in the region whose row has this note in some octave: the one that is
/// nearest to the very pitch, and then to the left.
pub fn cell_for(step: &Step, pitch: Pitch) -> Option<Candidate> {
    let region = step.region;
    let rows = (0..).zip(step.rows).filter_map(|(row, it)| Some((region.y_of(row), (*it)?)));
    let mut rows: Vec<_> = rows.filter(|(_, it)| step.harmony.is_same_note(*it, pitch)).collect();
    rows.sort_by(|first, second| {
        (first.1.0 - pitch.0).abs().total_cmp(&(second.1.0 - pitch.0).abs())
    });
    let cells =
        rows.into_iter().flat_map(|(y, _)| (0..region.width).map(move |x| (region.left + x, y)));
    let (x, y) = cells.into_iter().find(|(x, y)| step.board.is_alive(*x, *y))?;
    Some(Candidate { x, y, cell: step.board.cell(x, y), pitch, distance: 0 })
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
