//! How the chosen cells are played: timing, velocity, length and place.

use super::hearing::Candidate;
use super::{Step, traits_of};
use crate::music::{BEAT, Hit, Pitch};
use crate::piece::{Region, Style, Track};
use crate::protocol::{Note, NoteId};
use crate::sequencer::plan::{Plan, is_clash};

/// Velocity added by an accent of the rhythm.
const ACCENT: f64 = 16.0;
/// Velocity, at full dynamics, for each neighbour, each degree of stress, and the whole arc.
const PER_NEIGHBOUR: f64 = 9.0;
const PER_STRESS: f64 = 6.0;
const PER_ARC: f64 = 22.0;
/// At full humanising: velocity either way, and ticks late (20 ms at 120 BPM).
const LOOSE_VELOCITY: f64 = 12.0;
const LOOSE_TICKS: f64 = 38.0;
/// Neighbours from which a cell is crowded, and ratchets.
const CROWDED: u8 = 4;
/// Generations at which a cell counts as fully old.
const OLD: u16 = 8;
/// Steps for which an acid line holds a note that slides.
const SLIDE: f64 = 1.2;

/// A note from a cell, placed left to right as the cell is in its region. It has no id yet.
pub fn note_from(
    index: u8,
    track: &Track,
    region: Region,
    cell: (u32, u32),
    pitch: Pitch,
    velocity: u8,
) -> Note {
    let pan = (2 * (cell.0 - region.left) + 1) as f32 / region.width as f32 - 1.0;
    Note { cell: Some(cell), pan, ..Note::new(NoteId(0), index, track.voice(), pitch, velocity) }
}

/// Plans the notes of `chosen`, which rise in pitch, and makes the track's older ones give way.
pub fn perform(step: &Step, hit: Hit, chosen: &[Candidate], plan: &mut Plan) {
    let play = &step.track.play;
    // Every phrase strikes its notes afresh, so that it sounds the same whatever came before.
    let may_tie = play.tie && step.phrase.offset > 0;
    let mut struck = Vec::new();
    for candidate in chosen {
        let end = step.time + length(step, candidate);
        let is_tied = may_tie
            && (!candidate.cell.born || step.style() == Style::Chords)
            && plan.tie(step.index, candidate.pitch, step.time, end);
        if !is_tied {
            struck.push(candidate);
        }
    }

    // Everything starts within its own step, so that steps never overtake each other.
    let swing =
        if step.number % 2 == 1 { f64::from(play.swing) * step.ticks as f64 / 2.0 } else { 0.0 };
    let looseness = f64::from(play.humanize) * LOOSE_TICKS * step.roll("late").unit();
    let delay = (swing + looseness.min(step.ticks as f64 / 4.0)).round() as u64;
    let (first_start, room) = (step.time + delay, step.ticks - delay);
    let strum =
        ((f64::from(play.strum) * BEAT as f64 / 4.0) as u64).min(room / chosen.len().max(1) as u64);

    let is_in_the_way =
        |old: Pitch, new: Pitch| old == new || step.avoids_clashes() && is_clash(old, new);
    if step.style() == Style::Acid {
        // A long note overlaps the next a little, which makes a mono synth slide.
        plan.end_where(first_start + step.ticks / 8, |old| old.track == step.index);
        plan.end_where(first_start, |old| {
            old.track == step.index && struck.iter().any(|it| it.pitch == old.pitch)
        });
    } else if step.style() == Style::Chords {
        plan.end_where(first_start, |old| {
            old.track == step.index && struck.iter().any(|it| it.pitch == old.pitch)
        });
    } else if !struck.is_empty() {
        plan.end_where(first_start, |old| {
            old.track == step.index && struck.iter().any(|new| is_in_the_way(old.pitch, new.pitch))
        });
        plan.thin(step.index, first_start, step.cap().saturating_sub(struck.len()));
    }
    for (place, candidate) in (0..).zip(struck) {
        let start = first_start + place * strum;
        let velocity = velocity(step, hit, candidate);
        let strikes =
            if candidate.cell.neighbours >= CROWDED { u64::from(play.ratchet) } else { 1 };
        let gap = (room - place * strum) / strikes;
        let strikes = if gap == 0 { 1 } else { strikes };
        // A tie needs the note to reach the next step's own tick, however late it began.
        let end = (if play.tie { step.time } else { start }) + length(step, candidate);
        for strike in 0..strikes {
            let start = start + strike * gap;
            let end =
                if strikes > 1 { start + (gap * 3 / 4).min(length(step, candidate)) } else { end };
            let velocity =
                (velocity * if strike > 0 { 0.8 } else { 1.0 }).round().clamp(1.0, 127.0) as u8;
            let cell = (candidate.x, candidate.y);
            let note =
                note_from(step.index, step.track, step.region, cell, candidate.pitch, velocity);
            let traits = traits_of(step.track, step.region, cell, candidate.cell, step.number);
            plan.add(Note { traits, ..note }, start, end);
        }
    }
}

/// Ticks for which a cell's note is held.
fn length(step: &Step, candidate: &Candidate) -> u64 {
    let play = &step.track.play;
    let oldness = f64::from(candidate.cell.age.min(OLD)) / f64::from(OLD);
    let steps = f64::from(play.length) * (1.0 + 3.0 * f64::from(play.ageing) * oldness);
    let will_survive = matches!(candidate.cell.neighbours, 2 | 3) && !candidate.cell.born;
    let steps = if step.style() == Style::Acid && will_survive { steps.max(SLIDE) } else { steps };
    let steps = if play.tie { steps.max(1.0) } else { steps };
    (steps * step.ticks as f64).round() as u64
}

fn velocity(step: &Step, hit: Hit, candidate: &Candidate) -> f64 {
    let play = &step.track.play;
    let crowding = f64::from(candidate.cell.neighbours.min(5)) - 2.5;
    let stress = f64::from(step.stress) - 2.0;
    let arc = step.energy.map_or(0.0, |energy| energy - 0.7);
    let shaped = PER_NEIGHBOUR * crowding + PER_STRESS * stress + PER_ARC * arc;
    let is_accented = hit == Hit::Accent
        || step.erupts && step.stress == 4
        || step.style() == Style::Acid && candidate.cell.neighbours >= CROWDED;
    let loose = LOOSE_VELOCITY * step.roll("touch").with(candidate.y.into()).either_way();
    f64::from(play.velocity)
        + f64::from(play.dynamics) * shaped
        + f64::from(play.humanize) * loose
        + if is_accented { ACCENT } else { 0.0 }
}
