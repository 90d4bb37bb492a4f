//! Every setting of the piece, a page for each section, made from the parameter table.

use super::{NOTE_LINE, scrolled, write_note};
use crate::piece::{Arrangement, Key, Kind, Section, Value};
use crate::protocol::Command;
use crate::text::printable;
use crate::view::widgets::{draw_field, draw_pill, draw_switch};
use crate::view::{
    Align, Colour, Drawing, Frame, HitTarget, Page, Rect, Topic, Type, WindowAction,
};

const LINE: f32 = 27.0;
const HELP_LINES: f32 = 6.0;

pub(super) fn draw(drawing: &mut Drawing, frame: Frame, mut area: Rect) {
    let (piece, panel) = (&frame.snapshot.piece, &frame.state.panel);
    let pages = frame.state.pages(piece);
    let Some(page) = pages.get(panel.page).copied() else { return };
    let keys = page.keys(piece);
    let accent = match keys.first().and_then(|key| key.track()) {
        Some(track) => frame.palette.track(track.into()),
        None => frame.palette.text,
    };
    draw_title(drawing, frame, area.cut_top(24.0), page, accent);
    draw_page_marks(drawing, frame, area.cut_top(14.0), &pages, accent);
    draw_tools(drawing, frame, area.cut_top(26.0), page);
    if let Some(key) = keys.get(panel.line).filter(|_| area.height >= 200.0) {
        draw_help(drawing, frame, area.cut_bottom(HELP_LINES * NOTE_LINE + 26.0), *key);
    }
    for index in scrolled(drawing, frame, area, keys.len(), LINE) {
        let line = area.cut_top(LINE).inset(0.0, 1.0);
        draw_line(drawing, frame, line, keys[index], index == panel.line, accent);
    }
}

/// Finding a setting, and adding or removing an item of a list.
fn draw_tools(drawing: &mut Drawing, frame: Frame, mut area: Rect, page: Page) {
    let open = |topic| HitTarget::Button(WindowAction::Open(topic));
    let removal = match page.section {
        Section::Modulate => Some(Arrangement::RemoveModulation(page.item)),
        Section::Place => Some(Arrangement::RemovePlace(page.item)),
        _ => None,
    };
    if let Some(removal) = removal {
        let remove = HitTarget::Button(WindowAction::Ask(Command::Arrange(removal).into()));
        draw_pill(drawing, frame, &mut area, "remove", remove, "Takes this out of the piece.");
    }
    if matches!(page.section, Section::World | Section::Place) {
        let tip = "Places a pattern among the first cells, and starts the board again.";
        draw_pill(drawing, frame, &mut area, "+ pattern", open(Topic::AddPlace), tip);
    } else {
        let tip = "Lets a wave or the board move a setting.";
        draw_pill(drawing, frame, &mut area, "+ modulation", open(Topic::AddModulation), tip);
    }
    let field = area.centred(area.width, 18.0);
    let is_hovered = drawing.button(field, WindowAction::Open(Topic::Find), "Finds a setting.");
    let edge = if is_hovered { frame.palette.quiet } else { frame.palette.line };
    drawing.outline(field, 4.0, 1.0, edge);
    drawing.text(field.inset(8.0, 0.0), "find…", Type::Caption, frame.palette.quiet);
}

fn draw_title(drawing: &mut Drawing, frame: Frame, mut area: Rect, page: Page, accent: Colour) {
    let arrows = [
        (area.cut_left(24.0), "‹", -1, "The previous page."),
        (area.cut_right(24.0), "›", 1, "The next page."),
    ];
    for (place, arrow, pages, tip) in arrows {
        let is_hovered = drawing.button(place, WindowAction::BrowsePages(pages), tip);
        let ink = if is_hovered { frame.palette.text } else { frame.palette.quiet };
        drawing.aligned(place, arrow, Type::Title, Align::Centre, ink);
    }
    drawing.button(area, WindowAction::Open(Topic::Pages), "Lists the pages.");
    drawing.aligned(area, &page.title(&frame.snapshot.piece), Type::Figure, Align::Centre, accent);
}

fn draw_page_marks(
    drawing: &mut Drawing,
    frame: Frame,
    area: Rect,
    pages: &[Page],
    accent: Colour,
) {
    let pitch = (area.width / pages.len() as f32).min(16.0);
    let mut row = area.centred(pitch * pages.len() as f32, area.height);
    for (index, page) in pages.iter().enumerate() {
        let (place, away) = (row.cut_left(pitch), index as i32 - frame.state.panel.page as i32);
        let is_hovered =
            drawing.offer(place, HitTarget::Button(WindowAction::BrowsePages(away)), || {
                page.title(&frame.snapshot.piece)
            });
        let ink = if away == 0 || is_hovered { accent } else { frame.palette.line };
        drawing.block(place.centred(pitch * 0.7, 2.0), ink);
    }
}

fn draw_line(
    drawing: &mut Drawing,
    frame: Frame,
    area: Rect,
    key: Key,
    is_selected: bool,
    accent: Colour,
) {
    let (palette, param) = (frame.palette, key.param());
    let is_hovered = drawing.offer(area, HitTarget::Line(key), || param.help().to_owned());
    if is_selected || is_hovered {
        drawing.rounded(area, 5.0, if is_selected { palette.raised } else { palette.surface });
    }
    let mut area = area.inset(8.0, 0.0);
    let rail = Rect { y: area.bottom() - 4.0, height: 2.0, ..area };
    let is_waiting = frame.snapshot.is_pending(key);
    let label = format!("{}{}", param.key, if is_waiting { " …" } else { "" });
    let width = drawing.text(
        area,
        &label,
        Type::Body,
        if is_selected { palette.text } else { palette.quiet },
    );
    area.cut_left(width + 10.0);

    let value = frame.snapshot.piece.get(key);
    if let Some(typed) = frame.state.panel.typed.as_ref().filter(|_| is_selected) {
        return draw_field(drawing, frame, area.inset(-4.0, 2.0), typed, &shown(key, &value));
    }
    if let Value::Toggle(is_on) = value {
        let switch = area.cut_right(24.0);
        drawing.offer(switch, HitTarget::Value(key), || param.help().to_owned());
        return draw_switch(drawing, frame, switch, is_on.then_some(accent));
    }
    let ink = if value == Value::Unset { palette.quiet } else { palette.text };
    let has_arrows = matches!(param.kind, Kind::Named(_)) && (is_selected || is_hovered);
    // The arrows stand still as the value changes, so that they can be clicked again.
    for (arrow, notches) in [("›", 1), ("‹", -1)].into_iter().filter(|_| has_arrows) {
        let place = area.cut_right(14.0);
        let nudge = HitTarget::Button(WindowAction::Ask(Command::Nudge(key, notches).into()));
        let is_hovered = drawing.offer(place, nudge, || param.help().to_owned());
        drawing.aligned(
            place,
            arrow,
            Type::Figure,
            Align::Right,
            if is_hovered { accent } else { palette.quiet },
        );
    }
    let width = drawing.aligned(area, &shown(key, &value), Type::Body, Align::Right, ink);
    drawing.offer(area.cut_right(width.max(24.0)), HitTarget::Value(key), || {
        "Click to choose or type a value.".to_owned()
    });
    if let (Value::Number(_), Some(position)) = (&value, param.position_of(&value)) {
        drawing.block(rail, palette.line);
        drawing.block(Rect { width: rail.width * position as f32, ..rail }, accent);
    }
}

/// A value on one line, rounded, with its unit.
fn shown(key: Key, value: &Value) -> String {
    match value {
        Value::Number(number) => {
            let digits = if number.abs() < 10.0 { 100.0 } else { 10.0 };
            // Adding zero turns minus zero into zero.
            let text = format!("{} {}", (number * digits).round() / digits + 0.0, key.param().unit);
            text.trim_end().to_owned()
        }
        _ => printable(key.param().show(value).lines().next().unwrap_or_default()),
    }
}

fn draw_help(drawing: &mut Drawing, frame: Frame, mut area: Rect, key: Key) {
    let (palette, param) = (frame.palette, key.param());
    drawing.block(area.cut_top(1.0), palette.raised);
    let mut head = area.cut_top(24.0);
    if !matches!(param.kind, Kind::Text) {
        let (learn, tip) =
            (WindowAction::Learn, "Maps the next control that moves to this. Key: l");
        draw_pill(drawing, frame, &mut head, "MIDI learn", HitTarget::Button(learn), tip);
    }
    drawing.text(head, &key.to_string(), Type::Caption, palette.text);
    write_note(drawing, &mut area, &param.help().replace('`', ""), palette.quiet);
    if !matches!(param.kind, Kind::Text | Kind::Toggle) {
        write_note(drawing, &mut area, &format!("Takes {}", param.range()), palette.newborn);
    }
}
