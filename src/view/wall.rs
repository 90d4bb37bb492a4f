//! The board as the colours of an LED matrix.

use super::board::colour_of;
use super::{Colour, Frame, ViewState, WallSettings, WindowSettings};
use crate::life::{MAX_BOARD_SIDE, Size};
use crate::protocol::{Snapshot, Status};

const OFF: Colour = Colour::hex(0);
/// How much of its track's colour an empty cell under a playhead takes.
const PLAYHEAD: f32 = 0.16;

/// Red, green and blue for each LED, in the order of its wiring from the top left.
///
/// The board is stretched over the matrix. An LED that covers several cells shows a note if one
/// sounds there, and otherwise their mean.
pub fn light_wall(snapshot: &Snapshot, wall: &WallSettings) -> Vec<u8> {
    let board = snapshot.board.size();
    let Size { width, height } = wall.size.unwrap_or(board);
    let (width, height) = (width.min(MAX_BOARD_SIDE), height.min(MAX_BOARD_SIDE));
    let cells = light_cells(snapshot);
    let under = |led: u32, leds: u32, cells: u32| {
        let first = led * cells / leds;
        first..((led + 1) * cells / leds).max(first + 1)
    };
    let mut bytes = Vec::with_capacity(3 * (width * height) as usize);
    for row in 0..height {
        for place in 0..width {
            let column = if wall.serpentine && row % 2 == 1 { width - 1 - place } else { place };
            let covered = under(row, height, board.height).flat_map(|y| {
                under(column, width, board.width).map(move |x| (y * board.width + x) as usize)
            });
            let channels = merge(covered.map(|index| cells[index]));
            bytes.extend(channels.map(|channel| (channel * wall.brightness).round() as u8));
        }
    }
    bytes
}

/// Each cell's colour, and whether a note lights it.
fn light_cells(snapshot: &Snapshot) -> Vec<(Colour, bool)> {
    let (status, state) = (Status::default(), ViewState::new(WindowSettings::default()));
    let frame = Frame::new(snapshot, &status, &state);
    let Size { width, height } = snapshot.board.size();
    let places = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
    let colour = |(x, y)| match snapshot.board.cell(x, y) {
        cell if cell.is_alive() => OFF.towards(colour_of(frame, (x, y), cell), 0.6),
        cell if cell.state > 1 => OFF.towards(frame.palette.old, 0.3),
        _ => OFF,
    };
    let mut cells: Vec<_> = places.map(|place| (colour(place), false)).collect();
    let mut tint = |(x, y): (u32, u32), track: usize, amount: f32, is_note: bool| {
        if let Some(cell) = cells.get_mut((y * width + x) as usize).filter(|_| x < width) {
            *cell = (cell.0.towards(frame.palette.track(track), amount), is_note);
        }
    };
    for (index, track) in snapshot.tracks.iter().enumerate().filter(|(_, track)| track.audible) {
        let rows = track.region.top..track.region.top + track.region.height;
        rows.for_each(|y| tint((track.column, y), index, PLAYHEAD, false));
    }
    for (heard, light) in frame.lit_notes() {
        if let Some(place) = heard.note.cell {
            tint(place, heard.note.track.into(), light.level, light.level > 0.25);
        }
    }
    cells
}

fn merge(cells: impl Iterator<Item = (Colour, bool)>) -> [f32; 3] {
    let (mut sum, mut count) = ([0.0; 3], 0.0);
    for (colour, is_note) in cells {
        let channels = colour.channels().map(f32::from);
        if is_note {
            return channels;
        }
        sum = [0, 1, 2].map(|index| sum[index] + channels[index]);
        count += 1.0;
    }
    sum.map(|channel| channel / count)
}
