//! Small parts that several pages draw.

use std::ops::Range;

use super::{Align, Colour, Drawing, Frame, HitTarget, Rect, Type};

/// A field for typing, which shows `prompt` while it is empty.
pub(super) fn draw_field(
    drawing: &mut Drawing,
    frame: Frame,
    field: Rect,
    typed: &str,
    prompt: &str,
) {
    drawing.rounded(field, 4.0, frame.palette.ground);
    drawing.outline(field, 4.0, 1.0, frame.palette.quiet);
    let mut area = field.inset(5.0, 3.0);
    let hidden = typed.chars().count().saturating_sub(drawing.room(area.width - 2.0, Type::Body));
    let end: String = typed.chars().skip(hidden).collect();
    let width = drawing.text(area, &end, Type::Body, frame.palette.text);
    area.cut_left(width);
    drawing.block(area.cut_left(1.0), frame.palette.text);
    if typed.is_empty() {
        drawing.text(area, prompt, Type::Body, frame.palette.quiet.faded(0.7));
    }
}

/// A small button with a word on it, which takes its room from the right of an area.
pub(super) fn draw_pill(
    drawing: &mut Drawing,
    frame: Frame,
    area: &mut Rect,
    label: &str,
    target: HitTarget,
    tip: &str,
) {
    let place = area.cut_right(drawing.measure(label, Type::Caption) + 14.0);
    let (pill, palette) = (place.centred(place.width, 18.0), frame.palette);
    area.cut_right(6.0);
    let is_hovered = drawing.offer(pill, target, || tip.to_owned());
    drawing.rounded(pill, 4.0, palette.raised);
    drawing.outline(pill, 4.0, 1.0, if is_hovered { palette.quiet } else { palette.line });
    drawing.aligned(pill, label, Type::Caption, Align::Centre, palette.text);
}

/// A switch, which is on if it is `lit`.
pub(super) fn draw_switch(drawing: &mut Drawing, frame: Frame, area: Rect, lit: Option<Colour>) {
    let mut switch = area.centred(area.width, 14.0);
    drawing.rounded(switch, 7.0, lit.unwrap_or(frame.palette.line));
    match lit {
        Some(_) => drawing.dot(switch.cut_right(14.0).inset(2.0, 2.0), frame.palette.ground),
        None => drawing.dot(switch.cut_left(14.0).inset(2.0, 2.0), frame.palette.quiet),
    }
}

/// Shows which of so many lines are `shown`, unless all are.
pub(super) fn scroll_bar(
    drawing: &mut Drawing,
    frame: Frame,
    bar: Rect,
    shown: Range<usize>,
    lines: usize,
) {
    if shown.len() < lines {
        let share = |count: usize| bar.height * count as f32 / lines as f32;
        drawing.block(bar, frame.palette.raised);
        let thumb = Rect { y: bar.y + share(shown.start), height: share(shown.len()), ..bar };
        drawing.block(thumb, frame.palette.quiet);
    }
}
