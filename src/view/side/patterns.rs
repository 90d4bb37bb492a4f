//! The library of patterns, each with a thumbnail.

use super::{NOTE_LINE, scrolled, write_note};
use crate::life::{LIBRARY, Pattern};
use crate::view::{Align, Colour, Drawing, Frame, HitTarget, Rect, Type, WindowAction};

const LINE: f32 = 32.0;
const LIKENESS: (f32, f32) = (40.0, 26.0);
const LARGEST_CELL: f32 = 5.0;

pub(super) fn draw(drawing: &mut Drawing, frame: Frame, mut area: Rect) {
    let palette = frame.palette;
    let held = frame.state.held.as_ref().and_then(|held| held.entry);
    let mut foot = area.cut_bottom(2.0 * NOTE_LINE + 1.0);
    let about = held.and_then(|entry| LIBRARY.get(entry)).map(|entry| entry.about);
    let about = about
        .unwrap_or("Choose one, then click the board. Ctrl+V takes up RLE from the clipboard.");
    write_note(drawing, &mut foot, about, palette.quiet);
    area.cut_bottom(4.0);

    for index in scrolled(drawing, frame, area, LIBRARY.len(), LINE) {
        let (entry, line) = (&LIBRARY[index], area.cut_top(LINE).inset(0.0, 1.0));
        let take = HitTarget::Button(WindowAction::TakePattern(index));
        let is_hovered = drawing.offer(line, take, || format!("{}.", entry.about));
        if held == Some(index) || is_hovered {
            drawing.rounded(
                line,
                5.0,
                if held == Some(index) { palette.raised } else { palette.surface },
            );
        }
        let mut line = line.inset(6.0, 0.0);
        let ink = if held == Some(index) { palette.text } else { palette.newborn };
        draw_likeness(
            drawing,
            &entry.pattern(),
            line.cut_left(LIKENESS.0).centred(LIKENESS.0, LIKENESS.1),
            ink,
        );
        line.cut_left(8.0);
        let width = drawing.text(line, entry.name, Type::Body, palette.text);
        line.cut_left(width + 6.0);
        drawing.aligned(line, &entry.kind.to_string(), Type::Caption, Align::Right, palette.quiet);
    }
}

fn draw_likeness(drawing: &mut Drawing, pattern: &Pattern, room: Rect, ink: Colour) {
    let (columns, rows) = (pattern.size().width as f32, pattern.size().height as f32);
    let pixels = (room.width / columns).min(room.height / rows).min(LARGEST_CELL) / drawing.pixel();
    let pitch = drawing.pixel() * if pixels >= 1.0 { pixels.floor() } else { pixels };
    let side = if pixels >= 3.0 { pitch - drawing.pixel() } else { pitch };
    let area = room.centred(columns * pitch, rows * pitch);
    let (left, top) = (drawing.snap(area.x), drawing.snap(area.y));
    for (x, y, _) in pattern.cells() {
        drawing.block(Rect::new(left + x as f32 * pitch, top + y as f32 * pitch, side, side), ink);
    }
}
