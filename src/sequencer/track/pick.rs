//! Which of the cells on offer a step plays.

use super::hearing::Candidate;
use super::{Memory, Step, attack, bass, cadence, is_tune, line, melody, voicing};
use crate::piece::{Pick, Style};
use crate::sequencer::plan::{Plan, is_clash};

/// The cells to play, the most wanted first.
pub fn choose(
    step: &Step,
    memory: &Memory,
    plan: &Plan,
    mut offered: Vec<Candidate>,
) -> Vec<Candidate> {
    let play = &step.track.play;
    match step.style() {
        _ if cadence::is_upbeat(step) => {
            return Vec::from_iter(cadence::upbeat(step, memory, plan));
        }
        _ if is_tune(step.track) => return Vec::from_iter(line::next_note(step, memory, &offered)),
        Style::Dice if step.is_melody() => {
            return Vec::from_iter(melody::next_note(step, memory, &offered));
        }
        Style::Bass | Style::Acid => {
            return Vec::from_iter(bass::next_note(step, memory, plan, &offered));
        }
        Style::Chords => return voicing::choose(step, memory, plan, offered),
        Style::Fill if step.track.is_drums() => return fill(step, offered),
        _ => {}
    }
    let roll = |it: &Candidate| match step.track.has_style() {
        true => 1.0 - it.strength(),
        false => step.roll("pick").with(it.x.into()).with(it.y.into()).unit(),
    };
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

/// The last drum of the kit on a bar line that it marks, and otherwise the strongest of the rest.
fn fill(step: &Step, offered: Vec<Candidate>) -> Vec<Candidate> {
    let kit = step.track.kit();
    let (cymbal, has_others) = (kit.last(), kit.keys().len() > 1);
    let drums = offered.into_iter().filter_map(|it| match attack::is_crash(step) {
        true => Some(Candidate { pitch: cymbal?, ..it }),
        false => (Some(it.pitch) != cymbal || !has_others).then_some(it),
    });
    Vec::from_iter(drums.max_by(|first, second| first.strength().total_cmp(&second.strength())))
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
