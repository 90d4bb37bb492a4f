//! What a note tells its track's MIDI controllers of the cell and step that it comes from.

use super::Step;
use super::hearing::Candidate;
use crate::protocol::NoteTraits;

/// Generations, and neighbours, that take a controller to its top.
const FULL: u32 = 8;

/// `None` on a track that has no use for them.
pub fn of(step: &Step, candidate: &Candidate) -> Option<NoteTraits> {
    step.track.route.controllers.as_ref().filter(|list| list.has_any_for_notes())?;
    let share = |part: u32, whole: u32| ((part.min(whole) * 127 + whole / 2) / whole.max(1)) as u8;
    let region = step.region;
    Some(NoteTraits {
        row: share(region.y_of(0).saturating_sub(candidate.y), region.height - 1),
        column: share(candidate.x.saturating_sub(region.left), region.width - 1),
        age: share(candidate.cell.age.into(), FULL),
        neighbours: share(candidate.cell.neighbours.into(), FULL),
        step: step.number as u32,
    })
}
