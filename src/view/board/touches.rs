//! Marks over the board: the gardener's changes, rewinds, the cursor and the held pattern.

use rustc_hash::FxHashSet;

use super::{is_fine, square, tile};
use crate::protocol::{Mark, MarkKind};
use crate::view::{Colour, Drawing, Frame, Rect};

/// Seconds that the band of a rewind takes to cross the board.
const WIPE: f32 = 0.5;
/// The slices of the board that it crosses, and how many it covers at once.
const WIPE_SLICES: u32 = 128;
const WIPE_TRAIL: u32 = 24;
/// The least side of a ring around a cell.
const LEAST_RING: f32 = 9.0;

pub(super) fn draw(drawing: &mut Drawing, frame: Frame) {
    frame.snapshot.marks.iter().for_each(|mark| draw_mark(drawing, frame, mark));
    let (board, palette) = (&frame.snapshot.board, frame.palette);
    if frame.snapshot.looping.is_some() && !frame.state.settings.stage {
        drawing.frame(drawing.grid.area.inset(-2.0, -2.0), 2.0, palette.text);
    }
    let Some(cursor) = frame.state.cursor else { return };
    let Some(held) = &frame.state.held else {
        let area = ring(drawing, cursor);
        return drawing.outline(area, area.width * 0.26, 1.5, palette.text);
    };
    let (left, top) = held.corner_at(cursor);
    // A pattern that is larger than the board wraps onto each cell many times.
    let mut drawn = FxHashSet::default();
    for (x, y, _) in held.pattern.cells() {
        let (x, y) = (i64::from(left) + i64::from(x), i64::from(top) + i64::from(y));
        let place = board.edges().resolve(x, y, board.size());
        let Some(place) = place.filter(|place| drawn.insert(*place)) else { continue };
        let (area, form) = tile(drawing, place, 1.0);
        drawing.add(area, form, palette.text.faded(if is_fine(drawing) { 0.8 } else { 0.3 }));
        if !is_fine(drawing) {
            drawing.outline(area, area.width * 0.22, 1.5, palette.text);
        }
    }
}

fn ring(drawing: &Drawing, place: (u32, u32)) -> Rect {
    let area = square(drawing, place, 1.0);
    area.centred(area.width.max(LEAST_RING), area.width.max(LEAST_RING))
}

fn draw_mark(drawing: &mut Drawing, frame: Frame, mark: &Mark) {
    let (board, fresh) = (drawing.grid.area, frame.freshness(mark.tick));
    let is_gardening = matches!(mark.kind, MarkKind::Planted | MarkKind::Pruned);
    let colour = if is_gardening { frame.palette.gardener } else { frame.palette.quiet };
    let size = drawing.grid.size;
    for place in mark.cells.iter().filter(|(x, y)| *x < size.width && *y < size.height) {
        let area = ring(drawing, *place);
        match mark.kind {
            MarkKind::Pruned => {
                drawing.block(area.centred(area.width * 0.5, 2.0), colour.faded(fresh))
            }
            _ => drawing.outline(area, area.width * 0.26, 1.5, colour.faded(fresh)),
        }
    }
    if !mark.cells.is_empty() {
        return;
    }
    drawing.frame(board.inset(-1.0, -1.0), 1.0, colour.faded(fresh * fresh));
    let crossed = frame.seconds_since(mark.tick) / WIPE;
    if crossed < 1.0 && !frame.is_calm() {
        draw_wipe(drawing, crossed, mark.kind == MarkKind::Rewound, colour);
    }
}

/// A soft band with a trail, which no one can take for a playhead.
fn draw_wipe(drawing: &mut Drawing, crossed: f32, is_leftwards: bool, colour: Colour) {
    let (board, front) = (drawing.grid.area, (crossed * WIPE_SLICES as f32) as u32);
    let width = board.width / WIPE_SLICES as f32;
    for behind in 0..WIPE_TRAIL.min(front + 1) {
        let slice = if is_leftwards { WIPE_SLICES - 1 - (front - behind) } else { front - behind };
        let opacity = 0.25 * (1.0 - crossed) * (1.0 - behind as f32 / WIPE_TRAIL as f32);
        drawing.block(
            Rect { x: board.x + slice as f32 * width, width, ..board },
            colour.faded(opacity),
        );
    }
}
