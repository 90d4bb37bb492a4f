//! The step editor: the selected track's rhythm, under the board.

use super::{Align, Drawing, Frame, HitTarget, Rect, Type, WindowAction};
use crate::music::{Hit, Rhythm};
use crate::protocol::Snapshot;

pub(super) const HEIGHT: f32 = 30.0;
/// The steps shown of a track without a rhythm: a bar, within these.
const USUAL_STEPS: (u64, u64) = (8, 32);
const MOST_STEPS: usize = 256;
const WIDEST_STEP: f32 = 26.0;
/// With less width than this, there are only the steps.
const ROOM_FOR_COUNTERS: f32 = 520.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RhythmEdit {
    /// Takes a step from rest to note, to accent, and back to rest.
    Cycle(usize),
    Steps(i32),
    /// Spreads so many more notes evenly.
    Pulses(i32),
    /// Moves it so many steps later.
    Rotate(i32),
}

/// The steps of a track's rhythm, as they are shown and edited.
pub fn hits_of(snapshot: &Snapshot, track: usize) -> Option<Vec<Hit>> {
    let in_bar = snapshot.meter.bar() / snapshot.tracks.get(track)?.step_ticks.max(1);
    let all = || vec![Hit::Plain; in_bar.clamp(USUAL_STEPS.0, USUAL_STEPS.1) as usize];
    let rhythm = snapshot.piece.tracks.get(track)?.play.rhythm.as_ref();
    Some(rhythm.map_or_else(all, |rhythm| rhythm.hits().to_vec()))
}

fn pulses(hits: &[Hit]) -> usize {
    hits.iter().filter(|hit| **hit != Hit::Rest).count()
}

fn euclidean(pulses: usize, steps: usize, later: usize) -> String {
    match later % steps {
        0 => format!("{pulses} in {steps}"),
        later => format!("{pulses} in {steps} +{later}"),
    }
}

/// The steps by which a rhythm is rotated, if it is written as a Euclidean one.
fn rotation(rhythm: Option<&Rhythm>) -> Option<usize> {
    let text = rhythm?.to_string();
    let later = text.split_once('+').and_then(|(_, later)| later.trim().parse().ok());
    text.starts_with(|first: char| first.is_ascii_digit()).then(|| later.unwrap_or(0))
}

impl RhythmEdit {
    /// The text of a track's rhythm after this edit. A Euclidean one stays so until a step is drawn.
    pub fn applied(self, snapshot: &Snapshot, track: usize) -> Option<String> {
        let mut hits = hits_of(snapshot, track)?;
        let (count, steps) = (pulses(&hits), hits.len());
        let moved = |from: usize, by: i32| from.saturating_add_signed(by as isize);
        let turn = |by: i32| by.rem_euclid(steps as i32) as usize;
        match (self, rotation(snapshot.piece.tracks[track].play.rhythm.as_ref())) {
            (Self::Pulses(by), later) => {
                return Some(euclidean(moved(count, by).min(steps), steps, later.unwrap_or(0)));
            }
            (Self::Steps(by), Some(later)) => {
                let steps = moved(steps, by).clamp(1, MOST_STEPS);
                return Some(euclidean(count.min(steps), steps, later));
            }
            (Self::Rotate(by), Some(later)) => {
                return Some(euclidean(count, steps, later + turn(by)));
            }
            (Self::Steps(by), None) => {
                hits.resize(moved(steps, by).clamp(1, MOST_STEPS), Hit::Rest)
            }
            (Self::Rotate(by), None) => hits.rotate_right(turn(by)),
            (Self::Cycle(step), _) => {
                let hit = hits.get_mut(step)?;
                *hit = match hit {
                    Hit::Rest => Hit::Plain,
                    Hit::Plain => Hit::Accent,
                    Hit::Accent => Hit::Rest,
                };
            }
        }
        let mark = |hit: &Hit| match hit {
            Hit::Rest => '.',
            Hit::Plain => 'x',
            Hit::Accent => 'X',
        };
        let groups = hits.chunks(4).map(|group| group.iter().map(mark).collect::<String>());
        Some(groups.collect::<Vec<_>>().join(" "))
    }
}

pub(super) fn draw(drawing: &mut Drawing, frame: Frame, mut area: Rect) {
    let (index, palette) = (frame.state.track, frame.palette);
    let Some((track, hits)) = frame.selected_track().zip(hits_of(frame.snapshot, index)) else {
        return;
    };
    drawing.text(area.cut_left(48.0), "rhythm", Type::Caption, palette.track(index));
    if area.width >= ROOM_FOR_COUNTERS {
        let (steps, count) = (format!("{} steps", hits.len()), format!("{} pulses", pulses(&hits)));
        let tip = "Moves the rhythm a step earlier or later.";
        draw_counter(drawing, frame, area.cut_right(78.0), "rotate", RhythmEdit::Rotate, tip);
        let tip = "Spreads fewer or more notes evenly over the steps: a Euclidean rhythm.";
        draw_counter(drawing, frame, area.cut_right(102.0), &count, RhythmEdit::Pulses, tip);
        let tip = "Makes the rhythm shorter or longer.";
        draw_counter(drawing, frame, area.cut_right(96.0), &steps, RhythmEdit::Steps, tip);
    }
    let pitch = (area.width / hits.len() as f32).min(WIDEST_STEP);
    let pitch = if pitch >= 6.0 { pitch.floor() } else { pitch };
    let in_beat = (frame.snapshot.meter.pulse() / track.step_ticks.max(1)).max(1) as usize;
    let now = (track.step % hits.len() as u64) as usize;
    for (step, hit) in hits.iter().enumerate() {
        let place = area.cut_left(pitch);
        let cycle = HitTarget::Button(WindowAction::EditRhythm(RhythmEdit::Cycle(step)));
        let is_hovered = drawing.offer(place, cycle, || {
            let (name, clicks) = (&track.name, "Click for a note, an accent or a rest.");
            format!("{clicks} The cells decide which notes {name} plays, and favour accents.")
        });
        let mut pad = Rect { width: pitch - (pitch * 0.15).floor(), ..place.inset(0.0, 5.0) };
        let is_stressed = is_hovered || in_beat > 1 && step % in_beat == 0;
        drawing.rounded(pad, 3.0, if is_stressed { palette.line } else { palette.raised });
        if step == now && frame.snapshot.playing {
            drawing.block(Rect { y: pad.bottom() + 2.0, height: 2.0, ..pad }, palette.text);
        }
        match hit {
            Hit::Rest => {}
            Hit::Plain => {
                drawing.rounded(pad.cut_bottom(11.0), 3.0, palette.track(index).faded(0.6))
            }
            Hit::Accent => drawing.rounded(pad, 3.0, palette.track(index)),
        }
    }
}

fn draw_counter(
    drawing: &mut Drawing,
    frame: Frame,
    mut area: Rect,
    label: &str,
    edit: fn(i32) -> RhythmEdit,
    tip: &str,
) {
    area.cut_left(8.0);
    for (place, arrow, by) in [(area.cut_left(16.0), "‹", -1), (area.cut_right(16.0), "›", 1)] {
        let is_hovered = drawing.button(place, WindowAction::EditRhythm(edit(by)), tip);
        let ink = if is_hovered { frame.palette.text } else { frame.palette.newborn };
        drawing.aligned(place, arrow, Type::Figure, Align::Centre, ink);
    }
    drawing.aligned(area, label, Type::Caption, Align::Centre, frame.palette.quiet);
}
