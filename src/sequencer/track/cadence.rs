//! The last bar of a tune's phrase: its way to the closing note, the breath, and the upbeat.
//!
//! Here the tune leaves its playhead, and takes each note from any cell in that note's row.

use super::hearing::{Candidate, cell_for};
use super::{Memory, Step, is_tune};
use crate::music::{BEAT, Hit, Pitch, PitchRange, Tones};
use crate::sequencer::plan::Plan;

/// Semitones past which the closing note would be a leap.
const STEP: f64 = 2.5;

/// What a step strikes, if anything.
type Struck = Option<(Hit, Vec<Candidate>)>;

fn has_cadence(step: &Step) -> bool {
    is_tune(step.track) && step.phrase.bars > 1 && step.track.play.chance > 0.0
}

/// A question leaves its last beat, or a third of a short bar, for an upbeat to the answer.
fn upbeat_ticks(step: &Step) -> u64 {
    if step.phrase.asks { BEAT.min(step.phrase.bar_ticks / 3) } else { 0 }
}

pub fn is_upbeat(step: &Step) -> bool {
    has_cadence(step) && step.phrase.ticks_left() <= upbeat_ticks(step)
}

/// The notes of the scale in the track's range, or else within an octave of a pitch.
fn scale_near(step: &Step, pitch: Pitch) -> Vec<Pitch> {
    let near = PitchRange { low: Pitch(pitch.0 - 12.0), high: Pitch(pitch.0 + 12.0) };
    let range = step.track.play.range.map_or(near, |range| step.piece.transposed(range));
    step.harmony.within(Tones::Scale, range)
}

fn playable(step: &Step, plan: &Plan, pitch: Pitch) -> Option<Candidate> {
    let is_free = (0.0..=127.0).contains(&pitch.0) && step.is_free(pitch, plan);
    is_free.then(|| cell_for(step, pitch))?
}

/// A note that leads back to the phrase's first: by step if it is the last, and by a skip before.
pub fn upbeat(step: &Step, memory: &Memory, plan: &Plan) -> Option<Candidate> {
    let opening = Pitch(memory.opening?.clamp(0.0, 127.0));
    let ideal = if step.phrase.ticks_left() <= step.ticks { 1.5 } else { 4.0 };
    let cost = |pitch: &Pitch| {
        let discord = u8::from(!step.harmony.has(Tones::Chord, *pitch))
            + u8::from(step.harmony.is_harsh(*pitch));
        let from_last = memory.last.map_or(1.0, |last| (pitch.0 - last.0).abs());
        ((pitch.0 - opening.0).abs() - ideal).abs()
            + 0.6 * ideal * f64::from(discord)
            + if from_last == 0.0 { 1.5 } else { 0.15 * from_last }
    };
    let mut pitches = scale_near(step, opening);
    pitches.retain(|pitch| (0.5..7.5).contains(&(pitch.0 - opening.0).abs()));
    pitches.sort_by(|first, second| cost(first).total_cmp(&cost(second)));
    pitches.into_iter().find_map(|pitch| playable(step, plan, pitch))
}

/// Plays a step of the cadence; `None` if the step is not part of one.
pub fn close(step: &Step, memory: &mut Memory, plan: &mut Plan) -> Option<Struck> {
    let (phrase, left) = (step.phrase, step.phrase.ticks_left());
    let upbeat = upbeat_ticks(step);
    if !has_cadence(step) || left > phrase.bar_ticks || left <= upbeat {
        memory.has_closed = false;
        return None;
    }
    let breath = step.time + (left - upbeat).saturating_sub(BEAT / 2);
    // Beats, or steps in a bar of two beats.
    let pace =
        if phrase.bar_ticks >= 3 * step.meter.pulse() { step.meter.pulse() } else { step.ticks };
    let is_due =
        !memory.has_closed && phrase.bar_offset() % pace < step.ticks && step.time < breath;
    let note = is_due.then(|| next_note(step, memory, plan, step.time + pace < breath)).flatten();
    if let Some((note, is_last)) = note {
        memory.has_closed = is_last;
        return Some(Some((Hit::Plain, vec![note])));
    }
    match memory.last.filter(|_| step.time < breath) {
        Some(last) => plan.hold(step.index, last, step.time, breath.min(step.time + step.ticks)),
        None => plan.end_where(step.time, |note| note.track == step.index),
    }
    Some(None)
}

/// The next note towards the close, and whether it is the close. With `has_time`, one may follow.
fn next_note(
    step: &Step,
    memory: &Memory,
    plan: &Plan,
    has_time: bool,
) -> Option<(Candidate, bool)> {
    let harmony = step.harmony;
    let last = memory.last.or(step.rows.iter().flatten().next().copied())?;
    let scale = scale_near(step, last);
    let playable = |pitch: &Pitch| playable(step, plan, *pitch);
    let is_parallel = |pitch: Pitch| memory.counterpoint.is_parallel(pitch, harmony.bass());

    // An answer makes for the tonic, or its third if that is far. A question stays off the tonic.
    let remoteness = |pitch: &Pitch| {
        let (distance, is_tonic) =
            ((pitch.0 - last.0).abs(), harmony.is_same_note(*pitch, harmony.tonic()));
        distance
            + match (step.phrase.asks, is_tonic) {
                (true, true) => 12.0,
                (true, false) if distance == 0.0 || is_parallel(*pitch) => 3.5,
                (false, false)
                    if step.phrase.bar_offset() > 0 || harmony.above_root(*pitch) > 4 =>
                {
                    12.0
                }
                (false, false) => 4.5,
                _ => 0.0,
            }
    };
    let goals =
        scale.iter().filter(|pitch| harmony.has(Tones::Chord, **pitch)).filter_map(playable);
    let goal = goals
        .min_by(|first, second| remoteness(&first.pitch).total_cmp(&remoteness(&second.pitch)))?;

    let distance = (goal.pitch.0 - last.0).abs();
    let is_fourth_below = (goal.pitch.0 - last.0 - 5.0).abs() < 0.5;
    let may_land = distance > 0.0 && (distance <= STEP || is_fourth_below || step.phrase.asks);
    if !has_time || may_land && !is_parallel(goal.pitch) {
        return Some((goal, true));
    }
    // A note beside the close comes first, and leans on it.
    let at = scale.iter().position(|pitch| *pitch == goal.pitch)?;
    let mut beside = [scale.get(at + 1), at.checked_sub(1).map(|below| &scale[below])];
    // From below it must be a leading note.
    if last.0 < goal.pitch.0 && beside[1].is_some_and(|below| goal.pitch.0 - below.0 < 1.5) {
        beside.reverse();
    }
    let mut leaning =
        beside.into_iter().flatten().filter(|pitch| !is_parallel(**pitch)).filter_map(playable);
    match leaning.next() {
        Some(note) => Some((note, false)),
        None => (!is_parallel(goal.pitch)).then_some((goal, true)),
    }
}
