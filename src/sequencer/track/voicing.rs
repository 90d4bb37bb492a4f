//! Chords whose voices move little, hold the notes that matter, and are now and then suspended.

use super::hearing::Candidate;
use super::{Memory, Step};
use crate::music::{Pitch, Tones};
use crate::sequencer::plan::{Plan, is_clash};

/// Pitches from which a voicing is chosen. Each subset of them is tried.
const MOST_OFFERED: usize = 9;
/// The cost of moving one voice by a semitone, against the worth of a note in [`worth`].
const PER_SEMITONE: f64 = 0.22;

/// What a note adds to a voicing that lacks it. The bass has the root already.
fn worth(step: &Step, pitch: Pitch) -> f64 {
    match step.harmony.above_root(pitch) {
        3 | 4 => 4.0,
        10 | 11 => 3.5,
        _ => 2.2,
    }
}

pub fn choose(
    step: &Step,
    memory: &Memory,
    plan: &Plan,
    mut offered: Vec<Candidate>,
) -> Vec<Candidate> {
    let held: Vec<Pitch> = plan.sounding(step.index).map(|note| note.pitch).collect();
    let before: Vec<Pitch> =
        held.iter().copied().chain(memory.last).chain(memory.earlier).collect();
    let pitches = || step.rows.iter().flatten().map(|pitch| pitch.0);
    let middle =
        (pitches().next().unwrap_or_default() + pitches().next_back().unwrap_or_default()) / 2.0;
    let motion = |it: &Candidate| {
        let nearest = before.iter().map(|old| (old.0 - it.pitch.0).abs()).reduce(f64::min);
        let kept = if held.contains(&it.pitch) { 0.4 } else { 0.0 };
        PER_SEMITONE * nearest.unwrap_or_default().min(7.0) + 0.04 * (it.pitch.0 - middle).abs()
            - kept
    };
    offered.sort_by(|first, second| motion(first).total_cmp(&motion(second)));
    offered.truncate(MOST_OFFERED);

    let subset =
        |mask: u32| (0..).zip(&offered).filter(move |(at, _)| mask >> at & 1 == 1).map(|it| it.1);
    let cost = |mask: u32| {
        let each = subset(mask).enumerate().map(|(at, it)| {
            let earlier = || subset(mask).take(at);
            let clashes =
                step.avoids_clashes() && earlier().any(|other| is_clash(other.pitch, it.pitch));
            let doubles = earlier().any(|other| step.harmony.is_same_note(other.pitch, it.pitch));
            motion(it)
                + if clashes {
                    100.0
                } else if doubles {
                    -0.7
                } else {
                    -worth(step, it.pitch)
                }
        });
        each.sum::<f64>()
    };
    let masks =
        (1..1 << offered.len()).filter(|mask: &u32| mask.count_ones() as usize <= step.cap());
    let best =
        masks.map(|mask| (cost(mask), mask)).min_by(|first, second| first.0.total_cmp(&second.0));
    let mut chosen: Vec<Candidate> = subset(best.map_or(0, |(_, mask)| mask)).copied().collect();
    suspend(step, memory, plan, &mut chosen);
    chosen
}

/// At the change of chord that makes a cadence, a held note a step above the new
/// third stays for this step in its place, if its cell has survived.
fn suspend(step: &Step, memory: &Memory, plan: &Plan, chosen: &mut [Candidate]) {
    let (harmony, phrase) = (step.harmony, step.phrase);
    let can_resolve =
        step.ticks < step.piece.music.chord_length.ticks(step.meter).min(phrase.bar_ticks);
    // The dominant: a question ends on it, and an answer has it a bar before the end.
    let is_turn = phrase.ticks_left().div_ceil(phrase.bar_ticks) == if phrase.asks { 1 } else { 2 };
    if !(step.track.play.tie
        && can_resolve
        && is_turn
        && phrase.offset > 0
        && memory.counterpoint.is_new_bass(step))
    {
        return;
    }
    for third in chosen.iter_mut().filter(|it| matches!(harmony.above_root(it.pitch), 3 | 4)) {
        // Another track's third would sound against it.
        let is_doubled = plan
            .pitches_after(step.time, step.index)
            .any(|it| harmony.is_same_note(it, third.pitch));
        let above = plan.sounding(step.index).find(|note| {
            let is_fourth =
                harmony.above_root(note.pitch) == 5 && harmony.has(Tones::Scale, note.pitch);
            is_fourth && (0.0..3.0).contains(&(note.pitch.0 - third.pitch.0)) && !is_doubled
        });
        let Some((pitch, (x, y))) = above.and_then(|note| Some((note.pitch, note.cell?))) else {
            continue;
        };
        let cell = step.board.cell(x, y);
        if cell.is_alive() && !cell.born {
            *third = Candidate { x, y, cell, pitch, distance: 0 };
        }
    }
}

/// Ends the voices that have moved, and notes the outer ones for the next voicing.
pub fn remember(
    step: &Step,
    chosen: &[Candidate],
    top: &Candidate,
    memory: &mut Memory,
    plan: &mut Plan,
) {
    plan.end_where(step.time, |old| {
        old.track == step.index && chosen.iter().all(|it| it.pitch != old.pitch)
    });
    (memory.last, memory.earlier) = (chosen.first().map(|it| it.pitch), Some(top.pitch));
}
