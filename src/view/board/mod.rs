//! Draws the board in layers, from the background to the held pattern.

mod caption;
mod cells;
mod grid;
mod handles;
mod notes;
mod playheads;
mod rulers;
mod stack;
mod touches;
mod world;

pub(super) use cells::colour_of;
pub use grid::Grid;
pub use handles::Handle;

use super::{Drawing, Form, Frame, HitTarget, Rect};

/// Room for the note names, the beats and the caption.
const LABELS: f32 = 36.0;
const RULER: f32 = 22.0;
const CAPTION: f32 = 24.0;
/// Cells fewer pixels apart than this are plain squares that touch.
const FINE_PITCH: f32 = 6.0;
/// The share of its side that a live cell fills.
const LIVE: f32 = 0.82;

/// The board with its labels.
pub(super) fn draw(drawing: &mut Drawing, frame: Frame, mut area: Rect) {
    let lanes = playheads::lanes_room(frame);
    stack::draw(drawing, frame, &mut area);
    area.cut_left(LABELS);
    area.cut_top(RULER);
    area.cut_right(lanes);
    area.cut_bottom(lanes + CAPTION);
    draw_grid(drawing, frame, area, true);
    let board = drawing.grid.area;
    rulers::draw_rows(drawing, frame, LABELS);
    rulers::draw_beats(drawing, frame, RULER);
    playheads::draw_lanes(drawing, frame);
    world::draw_map(drawing, frame);
    handles::draw(drawing, frame);
    caption::draw(
        drawing,
        frame,
        Rect::new(board.x, board.bottom() + lanes + 2.0, board.width, CAPTION),
    );
}

/// Nothing but the board.
pub(super) fn draw_alone(drawing: &mut Drawing, frame: Frame, area: Rect) {
    let margin = 0.03 * area.width.min(area.height);
    let mut area = area.inset(margin, margin);
    if frame.state.settings.stage {
        stack::draw(drawing, frame, &mut area);
    }
    draw_grid(drawing, frame, area, false);
}

fn draw_grid(drawing: &mut Drawing, frame: Frame, room: Rect, shows_selection: bool) {
    drawing.grid = Grid::fit(frame.snapshot.board.size(), room, drawing.pixel());
    let area = drawing.grid.area;
    drawing.offer(area, HitTarget::Board, String::new);
    if shows_selection {
        drawing.block(area, frame.palette.surface);
    }
    playheads::draw_bands(drawing, frame);
    if shows_selection {
        playheads::draw_region(drawing, frame);
    }
    world::draw_behind(drawing, frame);
    cells::draw_dots(drawing, frame);
    stack::draw_neighbours(drawing, frame);
    // Playheads are drawn under the cells, unless small cells would hide them.
    let mut layers = [playheads::draw_strings, cells::draw];
    if is_fine(drawing) {
        layers.reverse();
    }
    layers.iter().for_each(|draw| draw(drawing, frame));
    playheads::draw_rides(drawing, frame, shows_selection);
    playheads::draw_held_cells(drawing, frame);
    notes::draw(drawing, frame);
    touches::draw(drawing, frame);
}

fn is_fine(drawing: &Drawing) -> bool {
    drawing.grid.pitch < FINE_PITCH * drawing.pixel()
}

/// The square in the middle of a cell that takes a share of its side, with equal margins.
fn square(drawing: &Drawing, (x, y): (u32, u32), share: f32) -> Rect {
    let (cell, pitch) = (drawing.grid.cell(x, y), drawing.grid.pitch);
    let margin = drawing.snap(pitch * (1.0 - share) / 2.0);
    cell.inset(margin, margin)
}

/// The area and form of a cell at a share of its full size.
fn tile(drawing: &Drawing, place: (u32, u32), share: f32) -> (Rect, Form) {
    if is_fine(drawing) {
        return (drawing.grid.cell(place.0, place.1), Form::Block);
    }
    let area = square(drawing, place, LIVE * share);
    (area, Form::Rounded { radius: (area.width * 0.22 / drawing.pixel()) as u16 })
}
