//! A bass line: the chord's own bass where it must sound, and the cells' notes between.

use super::hearing::Candidate;
use super::{Memory, Step};
use crate::music::{Pitch, Tones};
use crate::piece::Style;
use crate::sequencer::plan::Plan;

pub fn next_note(
    step: &Step,
    memory: &Memory,
    plan: &Plan,
    offered: &[Candidate],
) -> Option<Candidate> {
    let pitches = || step.rows.iter().flatten().copied();
    let (low, high) = (pitches().next()?.0, pitches().last()?.0);
    let from_last = |pitch: Pitch| memory.last.map_or(0.0, |last| (pitch.0 - last.0).abs());
    let strongest =
        offered.iter().max_by(|first, second| first.strength().total_cmp(&second.strength()))?;

    let states_bass = step.stress == 4 || memory.counterpoint.is_new_bass(step);
    // Near the last note, so that the line can step, and otherwise low.
    let (is_acid, usual) = (step.style() == Style::Acid, (2.0 * low + high) / 3.0);
    let cost = |pitch: &Pitch| if is_acid { 0.0 } else { from_last(*pitch) } + 0.6 * (pitch.0 - usual).abs();
    let basses =
        pitches().filter(|it| step.harmony.has(Tones::Bass, *it) && step.is_free(*it, plan));
    let bass = basses.min_by(|first, second| cost(first).total_cmp(&cost(second)));
    if let Some(pitch) = bass.filter(|_| states_bass) {
        // Any cell will do for it, though one in its own row is better.
        let own = offered.iter().find(|it| it.pitch == pitch);
        return Some(Candidate { pitch, ..*own.unwrap_or(strongest) });
    }
    let cost = |it: &Candidate| {
        let is_passing = !step.harmony.has(Tones::Chord, it.pitch);
        let discord = f64::from(u8::from(is_passing) + u8::from(step.harmony.is_harsh(it.pitch)));
        let leap = if is_acid { 0.0 } else { 0.06 * from_last(it.pitch) };
        discord * (0.2 + 0.4 * f64::from(step.stress)) + leap - 2.0 * it.strength()
    };
    let best = *offered.iter().min_by(|first, second| cost(first).total_cmp(&cost(second)))?;
    // An acid line keeps to its root, and leaps from it at births on the off-beats: by an octave
    // more where they are crowded.
    let above = Pitch(best.pitch.0 + 12.0);
    let pitch =
        match bass.filter(|_| is_acid) {
            Some(root) if !best.cell.born || step.stress >= 2 => root,
            Some(_)
                if best.cell.neighbours >= 3
                    && step.track.play.range.is_some_and(|it| {
                        above.0 <= step.piece.transposed(it).high.0.min(127.0)
                    })
                    && step.harmony.is_same_note(above, best.pitch) =>
            {
                above
            }
            _ => best.pitch,
        };
    Some(Candidate { pitch, ..best })
}
