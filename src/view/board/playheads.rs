//! Each track's region and playhead, in its colour.

use crate::piece::Region;
use crate::protocol::TrackView;
use crate::view::{Drawing, Frame, HitTarget, Rect, WindowAction};

/// Between the board and its first lane.
const LANE_GAP: f32 = 6.0;
/// The least width of a playhead, so that it shows on the largest board.
const LEAST_WIDTH: f32 = 3.0;

fn lane_pitch(frame: Frame) -> f32 {
    if frame.snapshot.tracks.len() > 8 { 3.0 } else { 5.0 }
}

/// The room that the lanes take to the right of the board, and below it.
pub(super) fn lanes_room(frame: Frame) -> f32 {
    LANE_GAP + lane_pitch(frame) * frame.snapshot.tracks.len() as f32
}

/// A silent track shows faintly.
fn presence(track: &TrackView) -> f32 {
    if track.audible && !track.resting { 1.0 } else { 0.3 }
}

fn column(drawing: &Drawing, track: &TrackView) -> Rect {
    let column = drawing.grid.region(Region { left: track.column, width: 1, ..track.region });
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
    frame.snapshot.tracks.iter().for_each(|track| drawing.block(column(drawing, track), shade));
}

/// A playhead is a line down its column. Those that share a column lie side by side, since
/// their colours could not be told apart if they overlapped.
pub(super) fn draw_strings(drawing: &mut Drawing, frame: Frame) {
    let (tracks, pitch) = (&frame.snapshot.tracks, drawing.grid.pitch);
    let thickness = drawing.snap(pitch * 0.06).max(drawing.snap(1.0));
    for (index, track) in tracks.iter().enumerate() {
        let sharing = |tracks: &[TrackView]| {
            tracks.iter().filter(|other| shares_column(track, other)).count() as f32
        };
        let (before, all) = (sharing(&tracks[..index]), sharing(tracks));
        let spacing = (2.0 * thickness).min(drawing.snap(pitch / all)).max(drawing.pixel());
        let area = column(drawing, track);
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
            let tip =
                || format!("The rows and columns that track {}, {}, hears.", index + 1, track.name);
            is_chosen |= drawing.offer(lane.inset(-pitch / 4.0, -pitch / 4.0), select, tip);
        }
        let colour = frame.palette.track(index).faded(presence(track));
        drawing.block(rows, colour.faded(if is_chosen { 1.0 } else { 0.5 }));
        drawing.block(columns, colour.faded(if is_chosen { 0.4 } else { 0.2 }));
        let head = column(drawing, track);
        let head = Rect { x: head.x, width: head.width, ..columns };
        let elapsed = (track.step_elapsed as f32 / track.step_ticks.max(1) as f32).min(1.0);
        drawing.block(head, colour.faded(0.5));
        drawing.block(Rect { width: head.width * elapsed, ..head }, colour);
    }
}
