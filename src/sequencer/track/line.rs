//! A tune in a style: which of the cells under the playhead it sings, and when it holds.

use serde::{Deserialize, Serialize};

use super::hearing::Candidate;
use super::melody::move_cost;
use super::{Memory, Step};
use crate::music::{Pitch, Tones};
use crate::piece::Style;
use crate::sequencer::plan::Plan;

/// Semitones up to which a move is a step, as the gaps of a pentatonic scale are.
const STEP: f64 = 3.4;

/// How a track has lately stood to the bass.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Counterpoint {
    bass: Option<f64>,
    /// Semitones above the bass, within an octave, on the last bar line and at the last step.
    on_bar_line: Option<u8>,
    latest: Option<u8>,
}

fn interval(pitch: Pitch, bass: Pitch) -> u8 {
    (pitch.0 - bass.0).round().rem_euclid(12.0) as u8
}

impl Counterpoint {
    /// Notes the pitch that stands after a step.
    pub(super) fn note(&mut self, step: &Step, pitch: Option<Pitch>) {
        let bass = step.harmony.bass();
        (self.bass, self.latest) = (Some(bass.0), pitch.map(|pitch| interval(pitch, bass)));
        if step.stress == 4 {
            self.on_bar_line = self.latest;
        }
    }

    pub(super) fn is_new_bass(&self, step: &Step) -> bool {
        self.bass.is_none_or(|before| interval(step.harmony.bass(), Pitch(before)) != 0)
    }

    /// Whether `pitch` over `bass` would move in fifths or octaves from the last bass.
    pub fn is_parallel(&self, pitch: Pitch, bass: Pitch) -> bool {
        let now = interval(pitch, bass);
        let has_moved = self.bass.is_some_and(|before| interval(bass, Pitch(before)) != 0);
        has_moved && matches!(now, 0 | 7) && [self.on_bar_line, self.latest].contains(&Some(now))
    }
}

/// The next note, or none where the tune is better for holding its last.
pub fn next_note(step: &Step, memory: &Memory, offered: &[Candidate]) -> Option<Candidate> {
    let is_parallel = |it: &Candidate| {
        step.has_chords && memory.counterpoint.is_parallel(it.pitch, step.harmony.bass())
    };
    let cost = |it: &Candidate| {
        let weight = f64::from(step.stress.saturating_sub(1));
        let discord = match step.has_chords && !step.harmony.has(Tones::Chord, it.pitch) {
            true if step.harmony.is_harsh(it.pitch) => 0.5 + 1.2 * weight,
            true => 0.15 * weight,
            false => 0.0,
        };
        let leaves_discord = memory.is_unresolved && !is_in_chord(step, memory.last);
        let is_leap = memory.last.is_some_and(|last| (it.pitch.0 - last.0).abs() > STEP);
        // Each bar of a ride starts from the creature alone, so that its figure comes back whole.
        let shape = match (step.ride.filter(|_| step.stress == 4), step.style()) {
            (Some(_), _) => 0.01 * it.pitch.0,
            (None, Style::MusicBox) if is_leap => 0.3 * move_cost(memory, it),
            (None, _) => move_cost(memory, it) + if leaves_discord && is_leap { 1.5 } else { 0.0 },
        };
        0.5 * shape + discord - 2.0 * it.strength()
    };
    let allowed = offered.iter().filter(|it| !is_parallel(it));
    let best = allowed.min_by(|first, second| cost(first).total_cmp(&cost(second)))?;
    // A pitch is struck again only on a beat, and only by a birth; never a third time.
    let repeats = memory.last == Some(best.pitch) && step.stress < 4;
    let may_repeat = step.stress >= 2 && best.cell.born && memory.earlier != memory.last;
    (!repeats || may_repeat || step.thinning_and_filling().1 > 0.5).then_some(*best)
}

fn is_in_chord(step: &Step, pitch: Option<Pitch>) -> bool {
    !step.has_chords || pitch.is_none_or(|pitch| step.harmony.has(Tones::Chord, pitch))
}

pub fn remember(step: &Step, pitch: Pitch, memory: &mut Memory) {
    if step.phrase.offset == 0 {
        memory.opening = Some(pitch.0);
    }
    memory.is_unresolved = step.stress < 2 || !is_in_chord(step, Some(pitch));
}

/// Survivors under the playhead hold the last note through this step.
pub fn hold(step: &Step, memory: &Memory, plan: &mut Plan) {
    if let Some(last) = memory.last.filter(|last| is_in_chord(step, Some(*last)) || step.stress < 2)
    {
        plan.hold(step.index, last, step.time, step.time + step.ticks);
    }
}
