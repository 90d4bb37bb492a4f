//! The cells: empty, living, growing in and fading out.

use super::{is_fine, square, tile};
use crate::life::{Cell, Creature};
use crate::view::{Colour, Colouring, Drawing, Form, Frame};

/// Seconds that a cell takes to be born and to die, if its generation lasts so long.
const BIRTH: f32 = 0.14;
const DEATH: f32 = 0.7;
/// The age, in generations, at which a cell is halfway to its oldest colour.
const MIDDLE_AGE: f32 = 1.5;
/// Empty cells fewer pixels apart than this get no dot, which would grey the whole board.
const DOTTED_PITCH: f32 = 8.0;

/// A dot for every cell that is not alive.
pub(super) fn draw_dots(drawing: &mut Drawing, frame: Frame) {
    let (grid, pixel) = (drawing.grid, drawing.pixel());
    if grid.pitch < DOTTED_PITCH * pixel || frame.snapshot.board.zoom() > 1 {
        return;
    }
    let dot = drawing.snap(grid.pitch * 0.08).max(pixel);
    for y in 0..grid.size.height {
        for x in (0..grid.size.width).filter(|x| !frame.snapshot.board.is_alive(*x, y)) {
            drawing.dot(grid.cell(x, y).centred(dot, dot), frame.palette.line);
        }
    }
}

pub(super) fn draw(drawing: &mut Drawing, frame: Frame) {
    let board = &frame.snapshot.board;
    let (birth, death) = (progress(frame, BIRTH), progress(frame, DEATH));
    // Asking whether a cell is alive is far quicker than asking all about it.
    let shows_dead = death < 1.0 || board.rule().states() > 2;
    for y in 0..board.size().height {
        for x in (0..board.size().width).filter(|x| shows_dead || board.is_alive(*x, y)) {
            let cell = board.cell(x, y);
            if cell.is_alive() {
                draw_living(drawing, frame, (x, y), cell, if cell.born { birth } else { 1.0 });
            } else if cell.state > 1 || cell.died && death < 1.0 {
                let left = match cell.state {
                    0 => 1.0 - death,
                    state => 0.85 - 0.7 * f32::from(state - 1) / f32::from(board.rule().states()),
                };
                let (area, form) = tile(drawing, (x, y), 0.2 + 0.5 * left);
                drawing.add(area, form, frame.palette.old.faded(0.9 * left));
            }
        }
    }
}

/// How far, from 0 to 1, a change that began with the last generation has come.
fn progress(frame: Frame, seconds: f32) -> f32 {
    let seconds = if frame.is_calm() { 3.0 * seconds } else { seconds };
    let seconds = seconds.min(frame.seconds(frame.snapshot.generation_ticks.max(1)));
    let linear = (frame.seconds_since(frame.snapshot.stepped) / seconds).min(1.0);
    // The first cells were never born, and a picture of the first bar should show them whole.
    if frame.snapshot.board.generation() == 0 { 1.0 } else { linear * (2.0 - linear) }
}

fn draw_living(drawing: &mut Drawing, frame: Frame, place: (u32, u32), cell: Cell, grown: f32) {
    let (area, form) = tile(drawing, place, 0.7 + 0.3 * grown);
    let (area, form) = match creature(frame, place).filter(|_| !is_fine(drawing)) {
        Some(Creature::Oscillator) => (area, Form::Rounded { radius: u16::MAX }),
        Some(Creature::Spaceship) => (square(drawing, place, 1.0), Form::Diamond),
        Some(Creature::Chaos) => tile(drawing, place, 0.65),
        _ => (area, form),
    };
    let opacity = if frame.is_calm() { 0.2 + 0.8 * grown } else { 0.6 + 0.4 * grown };
    // Tiny cells recede, or their glitter would hide the notes.
    let opacity = if is_fine(drawing) { 0.7 * opacity } else { opacity };
    // The real cells show through a block.
    let opacity = if frame.snapshot.board.zoom() > 1 { 0.7 * opacity } else { opacity };
    drawing.add(area, form, colour_of(frame, place, cell).faded(opacity));
}

fn creature(frame: Frame, (x, y): (u32, u32)) -> Option<Creature> {
    let is_shown = frame.state.settings.colouring == Colouring::Creature;
    is_shown.then(|| frame.snapshot.board.creature(x, y))
}

/// The colour of a live cell that is not sounding.
pub(in crate::view) fn colour_of(frame: Frame, place: (u32, u32), cell: Cell) -> Colour {
    let (palette, age) = (frame.palette, f32::from(cell.age));
    match creature(frame, place) {
        None => palette.newborn.towards(palette.old, age / (age + MIDDLE_AGE)),
        Some(Creature::Still) => palette.creatures[0],
        Some(Creature::Oscillator) => palette.creatures[1],
        Some(Creature::Spaceship) => palette.creatures[2],
        Some(Creature::Chaos | Creature::None) => palette.old,
    }
}
