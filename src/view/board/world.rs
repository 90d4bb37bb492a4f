//! The real cells behind a board that is zoomed out, and a map of where it is in the whole.

use crate::life::Shades;
use crate::view::{Colour, Drawing, Frame, Rect, WindowAction};

/// The opacity of the fullest squares behind the board.
const BEHIND: f32 = 0.5;
/// The longer side of the map, and the most of the board's shorter side that it takes.
const MAP: (f32, f32) = (104.0, 0.3);
const PADDING: f32 = 5.0;
/// The least side of the frame that marks the board on the map.
const LEAST_MARK: f32 = 5.0;

pub(super) fn draw_behind(drawing: &mut Drawing, frame: Frame) {
    let (Some(shades), grid) = (frame.snapshot.board.behind(), drawing.grid) else { return };
    let [left, top, pitch] =
        [shades.left, shades.top, shades.pitch].map(|it| it as f32 * grid.pitch);
    let first = Rect::new(grid.area.x + left, grid.area.y + top, pitch, pitch);
    draw_shades(drawing, shades, first, grid.area, frame.palette.quiet.faded(BEHIND));
}

/// In the top right corner of the board. A click on it shows the whole.
pub(super) fn draw_map(drawing: &mut Drawing, frame: Frame) {
    let (Some(shades), grid) = (frame.snapshot.board.overview(), drawing.grid) else { return };
    let (columns, rows) = (shades.size.width as f32, shades.size.height as f32);
    let side = MAP.0.min(MAP.1 * grid.area.width.min(grid.area.height));
    let pitch = side / columns.max(rows);
    let (width, height) = (pitch * columns, pitch * rows);
    let corner = (grid.area.right() - 2.0 * PADDING - width, grid.area.y + 2.0 * PADDING);
    let map = Rect::new(corner.0, corner.1, width, height);
    let card = map.inset(-PADDING, -PADDING);
    drawing.block(card, frame.palette.ground.faded(0.9));
    drawing.frame(card, 1.0, frame.palette.line);
    drawing.button(card, WindowAction::Fit, "The whole world. Click to fit it on the board.");
    draw_shades(
        drawing,
        shades,
        Rect { width: pitch, height: pitch, ..map },
        map,
        frame.palette.quiet,
    );

    let length = |cells: f64| (cells / shades.pitch) as f32 * pitch;
    let (width, height) = (length(grid.size.width.into()), length(grid.size.height.into()));
    let mark = Rect::new(map.x - length(shades.left), map.y - length(shades.top), width, height);
    let mark = mark.centred(width.max(LEAST_MARK), height.max(LEAST_MARK));
    drawing.frame(mark, 1.0, frame.palette.text);
}

/// Draws each run of equal squares as one block. `first` is the top left square.
fn draw_shades(drawing: &mut Drawing, shades: &Shades, first: Rect, within: Rect, colour: Colour) {
    for (row, line) in shades.shades.chunks(shades.size.width.max(1) as usize).enumerate() {
        let y = first.y + row as f32 * first.height;
        let (top, bottom) = (y.max(within.y), (y + first.height).min(within.bottom()));
        let mut column = 0;
        for run in line.chunk_by(PartialEq::eq) {
            let [left, right] = [column, column + run.len()]
                .map(|at| (first.x + at as f32 * first.width).clamp(within.x, within.right()));
            let opacity = f32::from(run[0]) / f32::from(Shades::DARKEST);
            drawing.block(Rect::new(left, top, right - left, bottom - top), colour.faded(opacity));
            column += run.len();
        }
    }
}
