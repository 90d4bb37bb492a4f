//! Draws the open menu: its title, its field and its entries.

use super::{Entry, Topic};
use crate::text::printable;
use crate::view::widgets::{draw_field, draw_pill, scroll_bar};
use crate::view::{Drawing, Frame, HitTarget, Point, Rect, Type, WindowAction};

const LINE: f32 = 24.0;
const TITLE: f32 = 24.0;
const FIELD: f32 = 30.0;
const PADDING: f32 = 8.0;
const MOST_LINES: usize = 16;
/// Just below the header. A menu opens no higher while it has room.
const USUAL_TOP: f32 = 72.0;

fn width_for(topic: Topic) -> f32 {
    match topic {
        Topic::Pieces | Topic::Find | Topic::AddPlace => 600.0,
        Topic::Track(_) | Topic::Rename(_) | Topic::SaveAs => 270.0,
        _ => 400.0,
    }
}

pub(in crate::view) fn draw(drawing: &mut Drawing, frame: Frame) {
    let Some(menu) = &frame.state.menu else { return };
    let (palette, whole) = (frame.palette, drawing.bounds());
    let offer = menu.offer(frame.snapshot, frame.status, frame.state.track);
    drawing.offer(whole, HitTarget::Button(WindowAction::Back), String::new);

    let (room, head) = (whole.inset(PADDING, PADDING), TITLE + FIELD + 2.0 * PADDING);
    let fitting = ((room.height - head) / LINE) as usize;
    let lines = offer.entries.len().min(MOST_LINES).min(fitting);
    let is_fruitless = offer.entries.is_empty() && !menu.typed.trim().is_empty();
    let height = head + LINE * (lines + usize::from(is_fruitless)) as f32;
    let width = width_for(menu.topic).min(room.width);
    let usual = Point { x: whole.centre().x - width / 2.0, y: USUAL_TOP };
    let corner = menu.anchor.unwrap_or(usual);
    let x = drawing.snap(corner.x.min(room.right() - width).max(room.x));
    let y = drawing.snap(corner.y.max(USUAL_TOP).min(room.bottom() - height).max(room.y));
    let card = Rect::new(x, y, width, height);
    drawing.offer(card, HitTarget::Label, String::new);
    drawing.rounded(card.inset(-3.0, -3.0), 10.0, palette.ground.faded(0.6));
    drawing.rounded(card, 8.0, palette.raised);
    drawing.outline(card, 8.0, 1.0, palette.line);

    let mut area = card.inset(PADDING, PADDING);
    let title = area.cut_top(TITLE).inset(6.0, 0.0);
    drawing.text(title, &printable(&offer.title), Type::Body, palette.text);
    draw_field(drawing, frame, area.cut_top(FIELD).inset(0.0, 3.0), &menu.typed, offer.prompt);
    if is_fruitless {
        drawing.text(area.inset(6.0, 0.0), "nothing matches", Type::Body, palette.quiet);
    }
    drawing.menu_room = lines;
    let first = menu.scroll.min(offer.entries.len() - lines);
    let bar = Rect::new(area.right() + 3.0, area.y, 2.0, area.height);
    scroll_bar(drawing, frame, bar, first..first + lines, offer.entries.len());
    let noted = offer.entries.iter().filter(|it| !it.note.is_empty());
    let widest = noted.map(|it| drawing.measure(&it.label, Type::Body)).fold(0.0, f32::max);
    for (index, entry) in offer.entries.iter().enumerate().skip(first).take(lines) {
        let column = widest.min(width * 0.45) + 16.0;
        if entry.starts_group && index > first {
            drawing.block(Rect { height: 1.0, ..area }, palette.line);
        }
        draw_entry(drawing, frame, area.cut_top(LINE), entry, index == menu.line, column);
    }
}

/// `column` is where the notes start.
fn draw_entry(
    drawing: &mut Drawing,
    frame: Frame,
    area: Rect,
    entry: &Entry,
    is_selected: bool,
    column: f32,
) {
    let (palette, note) = (frame.palette, printable(&entry.note).replace('`', ""));
    let is_hovered = drawing.offer(area, HitTarget::Entry(entry.action.clone()), String::new);
    if is_selected || is_hovered {
        drawing.rounded(area, 5.0, palette.line.faded(if is_selected { 1.0 } else { 0.5 }));
    }
    let mut area = area.inset(2.0, 0.0);
    let mark = area.cut_left(14.0).centred(5.0, 5.0);
    drawing.dot(mark, palette.text.faded(entry.is_current.into()));
    if let Some((label, action)) = &entry.other {
        draw_pill(drawing, frame, &mut area, label, HitTarget::Entry(action.clone()), "");
    }
    let width = drawing.text(area, &printable(&entry.label), Type::Body, palette.text);
    area.cut_left(column.max(width + 12.0));
    drawing.text(area, &note, Type::Caption, palette.quiet);
}
