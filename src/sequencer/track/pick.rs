//! Which of the cells on offer a step plays.

use super::hearing::Candidate;
use super::{Memory, Step, melody};
use crate::piece::Pick;
use crate::sequencer::plan::{Plan, is_clash};

/// The cells to play, the most wanted first.
pub fn choose(
    step: &Step,
    memory: &Memory,
    plan: &Plan,
    mut offered: Vec<Candidate>,
) -> Vec<Candidate> {
    let play = &step.track.play;
    if step.is_melody() {
        return melody::next_note(step, memory, &offered).into_iter().collect();
    }
    let roll = |it: &Candidate| step.roll("pick").with(it.x.into()).with(it.y.into()).unit();
    let is_held = |it: &Candidate| play.tie && plan.is_holding(step.index, it.pitch, step.time);
    let from_last = |it: &Candidate| memory.last.map_or(it.pitch.0, |last| it.pitch.0 - last.0);
    let rank = |it: &Candidate| match play.pick {
        Pick::Lowest => it.pitch.0,
        Pick::Highest => -it.pitch.0,
        Pick::Random => roll(it),
        Pick::Nearest => from_last(it).abs(),
        Pick::All if is_held(it) => -1.0,
        Pick::All => f64::from(it.distance) + roll(it),
        Pick::Arpeggio => arpeggio_rank(from_last(it), memory.last_move()),
    };
    offered.sort_by(|first, second| rank(first).total_cmp(&rank(second)));

    let cap = if play.pick == Pick::Arpeggio { 1 } else { step.cap() };
    // A chord needs each of its notes before it needs any of them twice.
    let wants_variety = matches!(play.pick, Pick::All | Pick::Nearest) && !step.track.is_drums();
    let mut chosen: Vec<Candidate> = Vec::new();
    for may_double in [!wants_variety, true] {
        for candidate in &offered {
            let is_in_the_way = |taken: &Candidate| {
                taken.pitch == candidate.pitch
                    || !may_double && step.harmony.is_same_note(taken.pitch, candidate.pitch)
                    || step.avoids_clashes() && is_clash(taken.pitch, candidate.pitch)
            };
            if chosen.len() < cap && !chosen.iter().any(is_in_the_way) {
                chosen.push(*candidate);
            }
        }
    }
    chosen
}

/// The nearest note onwards comes first, then the nearest back, and the same note last.
fn arpeggio_rank(from_last: f64, last_move: f64) -> f64 {
    let onwards = if last_move < 0.0 { -from_last } else { from_last };
    match onwards {
        0.0 => 2000.0,
        ..0.0 => 1000.0 - onwards,
        _ => onwards,
    }
}
