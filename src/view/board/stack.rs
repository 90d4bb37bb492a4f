//! The layers of a 3D world, seen at a slant beside the one that is shown.

use super::square;
use crate::protocol::Command;
use crate::view::{Align, Drawing, Frame, Rect, Type, WindowAction};

/// The stack's width, and the most of the board's room that it takes.
const WIDTH: (f32, f32) = (190.0, 0.3);
/// The least and the most height for a layer, and the share of it that is left free.
const HEIGHT: (f32, f32) = (26.0, 64.0);
const GAP: f32 = 0.14;
/// The share of the width by which a layer's top row lies further right than its bottom one.
const SLANT: f32 = 0.28;
/// Room for a layer's number, and for the dots of the tracks that hear it.
const NUMBER: f32 = 26.0;
const DOT: f32 = 7.0;
/// The bands in which a layer's slanted ground is drawn.
const BANDS: u32 = 12;

/// Takes its room from the left of `area`. A tall stack shows the layers around the chosen one.
pub(super) fn draw(drawing: &mut Drawing, frame: Frame, area: &mut Rect) {
    let board = &frame.snapshot.board;
    let Some((chosen, depth)) = board.layer_index().zip(board.dimensions().depth) else { return };
    let room = area.cut_left(WIDTH.0.min(WIDTH.1 * area.width));
    let count = depth.min((room.height / HEIGHT.0) as u32).max(1);
    let height = HEIGHT.1.min(room.height / count as f32);
    let first = chosen.saturating_sub(count / 2).min(depth - count);
    let mut room = room.centred(room.width, height * count as f32);
    for layer in first..first + count {
        draw_layer(drawing, frame, layer, layer == chosen, room.cut_top(height));
    }
}

fn draw_layer(drawing: &mut Drawing, frame: Frame, layer: u32, is_chosen: bool, mut area: Rect) {
    let (snapshot, palette) = (frame.snapshot, frame.palette);
    let choose = WindowAction::Ask(Command::SelectLayer(layer).into());
    let is_hovered = drawing.button(area, choose, "Shows this layer, to draw on it. Keys: { }");
    let hears = |track: usize| snapshot.piece.layer_of(track) == layer;

    let (number, ink) =
        (area.cut_left(NUMBER), if is_chosen { palette.text } else { palette.quiet });
    drawing.aligned(
        number.inset(3.0, 0.0),
        &(layer + 1).to_string(),
        Type::Caption,
        Align::Right,
        ink,
    );
    let mut dots = area.cut_left(DOT + 4.0).inset(0.0, GAP * area.height);
    for track in (0..snapshot.tracks.len()).filter(|track| hears(*track)) {
        let dot = dots.cut_top(DOT + 2.0);
        drawing.dot(dot.centred(DOT, DOT.min(dot.height)), palette.track(track));
    }

    let area = area.inset(2.0, GAP * area.height / 2.0);
    // Part of the layer, given in shares of its sides.
    let part = |left: f32, top: f32, width: f32, height: f32| {
        let across = (1.0 - SLANT) * left + SLANT * (1.0 - top - height / 2.0);
        let (x, y) = (area.x + across * area.width, area.y + top * area.height);
        Rect::new(x, y, width * (1.0 - SLANT) * area.width, height * area.height)
    };
    let ground = match (is_chosen, is_hovered) {
        (true, _) => palette.line,
        (_, true) => palette.raised,
        _ => palette.surface,
    };
    let band = (BANDS as f32).recip();
    (0..BANDS).for_each(|at| drawing.block(part(0.0, at as f32 * band, 1.0, band), ground));

    let size = snapshot.board.size();
    let (width, height) = ((size.width as f32).recip(), (size.height as f32).recip());
    let cell = |(x, y): (u32, u32)| part(x as f32 * width, y as f32 * height, width, height);
    snapshot
        .board
        .cells_in_layer(layer)
        .for_each(|place| drawing.block(cell(place), palette.newborn));
    for (heard, light) in frame.lit_notes().filter(|(heard, _)| hears(heard.note.track.into())) {
        if let Some(place) = heard.note.cell.filter(|(x, y)| *x < size.width && *y < size.height) {
            let colour = palette.track(heard.note.track.into()).faded(light.level);
            drawing.dot(cell(place).centred(DOT, DOT), colour);
        }
    }
}

/// Marks the cells of the layers on either side, which are neighbours of those on the board.
pub(super) fn draw_neighbours(drawing: &mut Drawing, frame: Frame) {
    let board = &frame.snapshot.board;
    let Some((layer, depth)) = board.layer_index().zip(board.dimensions().depth) else { return };
    let around = |layer: u32| if board.edges().are_joined() { layer % depth } else { layer };
    let before = layer.checked_sub(1).unwrap_or(2 * depth - 1);
    for place in
        [before, layer + 1].into_iter().flat_map(|layer| board.cells_in_layer(around(layer)))
    {
        drawing.block(square(drawing, place, 0.4), frame.palette.quiet.faded(0.22));
    }
}
