//! Each track's region and playhead, in its colour.

use crate::life::{self, Board, Creature};
use crate::piece::Region;
use crate::protocol::TrackView;
use crate::view::{Align, Drawing, Frame, HitTarget, Rect, Type, WindowAction};

/// Between the board and its first lane.
const LANE_GAP: f32 = 6.0;
/// The least width of a playhead, so that it shows on the largest board.
const LEAST_WIDTH: f32 = 3.0;
/// Of the name over a ride.
const NAME_HEIGHT: f32 = 15.0;

fn lane_pitch(frame: Frame) -> f32 {
    if frame.snapshot.tracks.len() > 8 { 3.0 } else { 5.0 }
}

/// The room that the lanes take to the right of the board, and below it.
pub(super) fn lanes_room(frame: Frame) -> f32 {
    LANE_GAP + lane_pitch(frame) * frame.snapshot.tracks.len() as f32
}

/// The tracks that hear the board that is shown, and no other layer.
fn on_board(frame: Frame<'_>) -> impl Iterator<Item = (usize, &TrackView)> {
    let tracks = frame.snapshot.tracks.iter().enumerate();
    tracks.filter(move |(index, _)| frame.snapshot.is_on_board(*index))
}

/// A silent track shows faintly.
fn presence(track: &TrackView) -> f32 {
    if track.audible && !track.resting { 1.0 } else { 0.3 }
}

/// The parts of the board that a ride's frame covers: up to four, where it lies across the edges.
fn parts(frame: life::Frame, board: &Board) -> Vec<Region> {
    let spans = |start: i16, length: u8, side: u32| {
        let (start, length, side) = (i64::from(start), i64::from(length), i64::from(side));
        let start = if board.edges().are_joined() { start.rem_euclid(side) } else { start };
        let copies =
            [start, start - side].into_iter().take(1 + usize::from(board.edges().are_joined()));
        let cut = copies.map(move |start| (start.max(0), (start + length).min(side)));
        cut.filter(|(from, to)| from < to).map(|(from, to)| (from as u32, (to - from) as u32))
    };
    let rows = || spans(frame.top, frame.height, board.size().height);
    let part = |(left, width)| rows().map(move |(top, height)| Region { left, top, width, height });
    spans(frame.left, frame.width, board.size().width).flat_map(part).collect()
}

/// Frames each creature that is being ridden, with the name of its track.
pub(super) fn draw_rides(drawing: &mut Drawing, frame: Frame, has_names: bool) {
    let tracks = &frame.snapshot.tracks;
    for (index, track) in tracks.iter().enumerate().filter(|(_, track)| !track.resting) {
        let Some((_, ridden)) = track.ride.filter(|_| frame.snapshot.is_on_board(index)) else {
            continue;
        };
        let colour = frame.palette.track(index).faded(0.8 * strength(frame) * presence(track));
        // Tracks on one creature have their frames and names one outside the other.
        let sharing =
            tracks[..index].iter().filter(|it| it.ride == track.ride && !it.resting).count() as f32;
        let parts = parts(ridden, &frame.snapshot.board);
        let largest = parts.iter().max_by_key(|part| part.width * part.height).copied();
        for part in parts {
            let area = drawing.grid.region(part).inset(-2.0 - 3.0 * sharing, -2.0 - 3.0 * sharing);
            drawing.outline(area, 5.0, 1.5, colour);
            if has_names && Some(part) == largest {
                let (board, width) =
                    (drawing.grid.area, drawing.measure(&track.name, Type::Caption) + 2.0);
                let above = area.y - NAME_HEIGHT * (1.0 + sharing);
                let y =
                    if above >= board.y { above } else { area.bottom() + NAME_HEIGHT * sharing };
                let name = Rect::new(
                    area.x.min(board.right() - width).max(board.x),
                    y,
                    width,
                    NAME_HEIGHT,
                );
                if name.right() <= board.right() && name.bottom() <= board.bottom() {
                    drawing.aligned(name, &track.name, Type::Caption, Align::Centre, colour);
                }
            }
        }
    }
}

/// Outlines the cells whose notes a held track repeats, whether or not they still live.
pub(super) fn draw_held_cells(drawing: &mut Drawing, frame: Frame) {
    for (index, track) in on_board(frame) {
        let colour = frame.palette.track(index).faded(0.9 * presence(track));
        for (x, y) in &track.held {
            let (cell, margin) = (drawing.grid.cell(*x, *y), 0.08 * drawing.grid.pitch);
            drawing.outline(cell.inset(margin, margin), 2.0 * margin, 1.5, colour);
        }
    }
}

/// A playhead's column: over its ride if it has one, and otherwise over its whole region.
fn column(drawing: &Drawing, frame: Frame, track: &TrackView) -> Rect {
    let ridden =
        track.ride.map(|(_, ridden)| parts(ridden, &frame.snapshot.board)).unwrap_or_default();
    let rows = ridden.into_iter().max_by_key(|part| part.height).unwrap_or(track.region);
    let column = drawing.grid.region(Region { left: track.column, width: 1, ..rows });
    column.centred(column.width.max(LEAST_WIDTH), column.height)
}

/// Frames the selected track's region.
pub(super) fn draw_region(drawing: &mut Drawing, frame: Frame) {
    if let Some(track) = frame.selected_track().filter(|_| frame.snapshot.tracks.len() > 1) {
        let colour = frame.palette.track(frame.state.track);
        drawing.frame(drawing.grid.region(track.region), 1.0, colour.faded(0.35));
    }
}

fn strength(frame: Frame) -> f32 {
    if frame.is_calm() { 0.4 } else { 1.0 }
}

/// Shades each playhead's column.
pub(super) fn draw_bands(drawing: &mut Drawing, frame: Frame) {
    let shade = frame.palette.surface.towards(frame.palette.raised, strength(frame));
    on_board(frame).for_each(|(_, track)| drawing.block(column(drawing, frame, track), shade));
}

/// A playhead is a line down its column. Those that share a column lie side by side, since
/// their colours could not be told apart if they overlapped.
pub(super) fn draw_strings(drawing: &mut Drawing, frame: Frame) {
    let (tracks, pitch) = (&frame.snapshot.tracks, drawing.grid.pitch);
    let thickness = drawing.snap(pitch * 0.06).max(drawing.snap(1.0));
    for (index, track) in on_board(frame) {
        let sharing = |tracks: &[TrackView]| {
            tracks.iter().filter(|other| shares_column(track, other)).count() as f32
        };
        let (before, all) = (sharing(&tracks[..index]), sharing(tracks));
        let spacing = (2.0 * thickness).min(drawing.snap(pitch / all)).max(drawing.pixel());
        let area = column(drawing, frame, track);
        let x = drawing
            .snap(area.centre().x - thickness / 2.0 + spacing * (before - (all - 1.0) / 2.0));
        let colour = frame.palette.track(index).faded(0.85 * strength(frame) * presence(track));
        drawing.block(Rect { x, width: thickness, ..area }, colour);
    }
}

fn shares_column(track: &TrackView, other: &TrackView) -> bool {
    let (ours, theirs) = (track.region, other.region);
    track.column == other.column
        && ours.top < theirs.top + theirs.height
        && theirs.top < ours.top + ours.height
}

/// Beside the board, each track's rows; below it, its columns and how far its step has come.
pub(super) fn draw_lanes(drawing: &mut Drawing, frame: Frame) {
    let (board, pitch) = (drawing.grid.area, lane_pitch(frame));
    let thickness = drawing.snap(pitch * 0.45);
    for (index, track) in frame.snapshot.tracks.iter().enumerate() {
        let (region, offset) =
            (drawing.grid.region(track.region), LANE_GAP + drawing.snap(pitch) * index as f32);
        let rows = Rect::new(board.right() + offset, region.y, thickness, region.height);
        let columns = Rect::new(region.x, board.bottom() + offset, region.width, thickness);
        let mut is_chosen = index == frame.state.track;
        for lane in [rows, columns] {
            let select = HitTarget::Button(WindowAction::SelectTrack(index));
            let tip = || {
                let riding = match track.ride.map_or(Creature::None, |(kind, _)| kind) {
                    Creature::None => "",
                    Creature::Still => " It is riding a still life.",
                    Creature::Oscillator => " It is riding an oscillator.",
                    Creature::Spaceship => " It is riding a spaceship.",
                    Creature::Chaos => " It is riding chaos.",
                };
                format!(
                    "The rows and columns that track {}, {}, hears.{riding}",
                    index + 1,
                    track.name
                )
            };
            is_chosen |= drawing.offer(lane.inset(-pitch / 4.0, -pitch / 4.0), select, tip);
        }
        let colour = frame.palette.track(index).faded(presence(track));
        drawing.block(rows, colour.faded(if is_chosen { 1.0 } else { 0.5 }));
        drawing.block(columns, colour.faded(if is_chosen { 0.4 } else { 0.2 }));
        let head = column(drawing, frame, track);
        let head = Rect { x: head.x, width: head.width, ..columns };
        let elapsed = (track.step_elapsed as f32 / track.step_ticks.max(1) as f32).min(1.0);
        drawing.block(head, colour.faded(0.5));
        drawing.block(Rect { width: head.width * elapsed, ..head }, colour);
    }
}
