//! What stands beside the board: tracks, settings, patterns, the set list or devices, under their tabs.

mod devices;
mod macros;
mod meters;
mod panel;
mod patterns;
mod set;
mod tracks;

use std::ops::Range;

use super::widgets::scroll_bar;
use super::{Colour, DevicePage, Drawing, Frame, HitTarget, Rect, Side, Type, WindowAction};

const TABS: f32 = 26.0;
/// Between the parts of a side.
const GAP: f32 = 10.0;
/// A line of small explaining text.
const NOTE_LINE: f32 = 14.0;

pub(super) fn draw(drawing: &mut Drawing, frame: Frame, mut area: Rect) {
    draw_tabs(drawing, frame, area.cut_top(TABS));
    area.cut_top(GAP);
    match frame.state.side {
        Side::Tracks => draw_overview(drawing, frame, area),
        Side::Settings => panel::draw(drawing, frame, area),
        Side::Patterns => patterns::draw(drawing, frame, area),
        Side::Set => set::draw(drawing, frame, area),
        Side::Devices(page) => devices::draw(drawing, frame, area, page),
    }
}

fn draw_tabs(drawing: &mut Drawing, frame: Frame, mut area: Rect) {
    let devices = [
        (Side::Devices(DevicePage::Audio), "audio", "Where the built-in sound goes."),
        (Side::Devices(DevicePage::MidiOut), "MIDI out", "Synths outside the program."),
        (Side::Devices(DevicePage::MidiIn), "MIDI in", "Keyboards and controllers."),
        (Side::Devices(DevicePage::Clock), "clock", "MIDI clock, in and out."),
        (Side::Devices(DevicePage::Record), "record", "Takes, and their export."),
    ];
    let is_devices = matches!(frame.state.side, Side::Devices(_));
    if is_devices {
        let close = area.cut_right(18.0);
        let is_hovered = drawing.button(close, WindowAction::Back, "Back to the tracks.");
        let ink = if is_hovered { frame.palette.text } else { frame.palette.quiet };
        drawing.text(close, "×", Type::Title, ink);
    }
    let tabs = [
        (Side::Tracks, "tracks", "The tracks, the eight macros and the scenes."),
        (Side::Settings, "settings", "Every setting of the piece. Key: tab"),
        (Side::Patterns, "patterns", "Patterns to stamp on the board. Key: p"),
        (Side::Set, "set", "The set list: pieces one after another. Key: L"),
    ];
    for &(side, name, tip) in if is_devices { &devices[..] } else { &tabs[..] } {
        if frame.status.is_hosted && WindowAction::ShowSide(side).belongs_to_host() {
            continue;
        }
        let mut tab = area.cut_left(drawing.measure(name, Type::Body));
        area.cut_left(20.0);
        let is_hovered = drawing.button(tab.inset(-8.0, 0.0), WindowAction::ShowSide(side), tip);
        let is_shown = side == frame.state.side;
        let ink = if is_shown || is_hovered { frame.palette.text } else { frame.palette.quiet };
        drawing.block(tab.cut_bottom(2.0), ink.faded(is_shown.into()));
        drawing.text(tab, name, Type::Body, ink);
    }
}

/// The tracks come first; the rest is shown as room allows.
fn draw_overview(drawing: &mut Drawing, frame: Frame, mut area: Rect) {
    type Part = fn(&mut Drawing, Frame, Rect);
    let parts: [(f32, Part); 3] = [
        (meters::HEIGHT, meters::draw),
        (macros::SCENES_HEIGHT, macros::draw_scenes),
        (macros::KNOBS_HEIGHT, macros::draw_knobs),
    ];
    for (height, draw) in parts {
        if area.height - height - GAP >= tracks::least_height(frame) {
            draw(drawing, frame, area.cut_bottom(height));
            area.cut_bottom(GAP);
        }
    }
    tracks::draw(drawing, frame, area);
}

/// Makes an area a list that scrolls, and gives the lines that it shows.
fn scrolled(
    drawing: &mut Drawing,
    frame: Frame,
    area: Rect,
    lines: usize,
    height: f32,
) -> Range<usize> {
    drawing.offer(area, HitTarget::List, String::new);
    let room = (area.height / height) as usize;
    (drawing.list_room, drawing.list_length) = (room, lines);
    let first = frame.state.scroll.min(lines.saturating_sub(room));
    let shown = first..lines.min(first + room);
    let bar = Rect::new(area.right() + 6.0, area.y, 2.0, room as f32 * height);
    scroll_bar(drawing, frame, bar, shown.clone(), lines);
    shown
}

/// Writes as much of a small paragraph as fits, and takes its room from the top of an area.
fn write_note(drawing: &mut Drawing, area: &mut Rect, text: &str, ink: Colour) {
    for line in drawing.wrap(text, area.width, Type::Caption) {
        if area.height >= NOTE_LINE {
            drawing.text(area.cut_top(NOTE_LINE), &line, Type::Caption, ink);
        }
    }
}
