//! Lights each note's cell in its track's colour, as it is heard.

use rustc_hash::FxHashMap;

use super::{LIVE, is_fine, square, tile};
use crate::piece::Voice;
use crate::protocol::Heard;
use crate::view::frame::Light;
use crate::view::{Align, Colour, Drawing, Form, Frame, Rect, Type};

/// The side of a note's glow, in cells, and the least in layout units.
const GLOW: (f32, f32) = (3.6, 36.0);
/// The largest side of a glow, in pixels. A board of one cell would have it far past the window.
const WIDEST_GLOW: f32 = 2048.0;
/// The least side of a lit cell, so that a note shows on the largest board.
const LEAST_SIDE: f32 = 7.0;

pub(super) fn draw(drawing: &mut Drawing, frame: Frame) {
    let size = frame.snapshot.board.size();
    let placed = |(heard, light): (&'_ Heard, Light)| {
        let place = heard.note.cell.filter(|(x, y)| *x < size.width && *y < size.height)?;
        frame.snapshot.is_on_board(heard.note.track.into()).then_some((*heard, light, place))
    };
    let notes: Vec<_> = frame.lit_notes().filter_map(placed).collect();
    let glow = (GLOW.0 * drawing.grid.pitch).max(GLOW.1).min(WIDEST_GLOW * drawing.pixel());
    for (heard, light, (x, y)) in &notes {
        let force = 0.4 + 0.6 * f32::from(heard.note.velocity) / 127.0;
        let strength = frame.palette.glow * force * light.level * (0.5 + 0.5 * light.flash);
        let colour = frame.palette.track(heard.note.track.into()).faded(strength);
        drawing.add(drawing.grid.cell(*x, *y).centred(glow, glow), Form::Glow, colour);
    }
    let mut newest = FxHashMap::default();
    for (heard, _, place) in &notes {
        let id = newest.entry(place).or_insert(heard.note.id);
        *id = heard.note.id.max(*id);
    }
    for (heard, light, place) in &notes {
        let is_named = newest.get(place) == Some(&heard.note.id);
        draw_note(drawing, frame, heard, *light, *place, is_named);
    }
}

fn draw_note(
    drawing: &mut Drawing,
    frame: Frame,
    heard: &Heard,
    light: Light,
    place: (u32, u32),
    is_named: bool,
) {
    let own = frame.palette.track(heard.note.track.into());
    let colour = own.towards(frame.palette.flash, 0.45 * light.flash).faded(light.level);
    if is_fine(drawing) {
        let side = drawing.grid.pitch.max(LEAST_SIDE);
        let area = drawing.grid.cell(place.0, place.1).centred(side, side);
        drawing.dot(area.inset(-2.0, -2.0), frame.palette.surface.faded(light.level));
        return drawing.dot(area, colour);
    }
    let (area, form) = tile(drawing, place, 1.0);
    // A note may outlast its cell, or come from one that has just died.
    let ink = if frame.snapshot.board.is_alive(place.0, place.1) {
        drawing.add(area, form, colour);
        frame.palette.surface
    } else {
        drawing.outline(area, area.width * 0.22, area.width * 0.07, colour);
        own
    };
    if light.flash > 0.05 {
        let ripple = square(drawing, place, LIVE + 0.8 * (1.0 - light.flash));
        drawing.outline(ripple, ripple.width * 0.28, 1.0, own.faded(light.flash));
    }
    if is_named && heard.note.voice != Voice::Drums && !frame.state.settings.stage {
        write_name(
            drawing,
            area,
            &heard.note.pitch.name_in(frame.snapshot.tonic),
            ink.faded(4.0 * light.level - 3.0),
        );
    }
}

fn write_name(drawing: &mut Drawing, area: Rect, name: &str, ink: Colour) {
    // The size suits the longest name, so that all notes of a board are lettered alike.
    let fits = |size: &Type| drawing.measure("F#4", *size) + 3.0 <= area.width;
    if let Some(size) = [Type::Figure, Type::Body, Type::Caption].into_iter().find(fits) {
        drawing.aligned(area, name, size, Align::Centre, ink);
    }
}
