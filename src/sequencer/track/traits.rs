//! What a note tells its track's MIDI controllers of the cell and step that it comes from.

use crate::life::Cell;
use crate::piece::{Region, Track};
use crate::protocol::NoteTraits;

/// Generations, and neighbours, that take a controller to its top.
const FULL: u32 = 8;

/// `None` on a track that has no use for them.
pub fn traits_of(
    track: &Track,
    region: Region,
    (x, y): (u32, u32),
    cell: Cell,
    step: u64,
) -> Option<NoteTraits> {
    track.route.controllers.as_ref().filter(|list| list.has_any_for_notes())?;
    let share = |part: u32, whole: u32| ((part.min(whole) * 127 + whole / 2) / whole.max(1)) as u8;
    Some(NoteTraits {
        row: share(region.y_of(0).saturating_sub(y), region.height - 1),
        column: share(x.saturating_sub(region.left), region.width - 1),
        age: share(cell.age.into(), FULL),
        neighbours: share(cell.neighbours.into(), FULL),
        step: step as u32,
    })
}
