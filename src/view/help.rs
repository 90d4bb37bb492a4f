//! The card of keys, over the whole window.

use super::{Align, Drawing, Frame, HitTarget, Rect, SHORTCUTS, Shortcut, Type, WindowAction};

const MOUSE: &[(&str, &str)] = &[
    ("drag", "draw, or erase from a cell"),
    ("right drag", "erase"),
    ("alt drag", "pan an infinite plane"),
];
/// Characters for a line's keys, and for the whole line with the gap after it.
const KEYS: f32 = 13.0;
const COLUMN: f32 = 43.0;
const MARGIN: f32 = 12.0;

type Group = (&'static str, Vec<(String, &'static str)>);

pub(super) fn draw(drawing: &mut Drawing, frame: Frame) {
    let whole = drawing.bounds();
    drawing.block(whole, frame.palette.ground);
    drawing.offer(whole, HitTarget::Button(WindowAction::Help), String::new);
    let mut area = whole.inset(MARGIN, MARGIN);

    let columns = |lines| columns(lines, frame.status.is_hosted);
    // The largest type at which it all fits; failing that, as much as does in the smallest.
    let layouts =
        [(Type::Body, 19.0), (Type::Body, 16.0), (Type::Caption, 14.0), (Type::Caption, 12.0)];
    let across = |size: Type| (drawing.room(area.width, size) as f32 + 3.0) / COLUMN;
    let fits = |(size, line): &(Type, f32)| {
        columns((area.height / line) as usize).len() as f32 <= across(*size)
    };
    let (size, line) = layouts.into_iter().find(fits).unwrap_or(layouts[3]);
    let (across, down) = ((across(size) as usize).clamp(1, 3), (area.height / line) as usize);
    let even = (1..=down).find(|down| columns(*down).len() <= across).unwrap_or(down);
    let mut columns = columns(even);
    columns.truncate(across);

    let advance = drawing.advance(size);
    let width = (columns.len() as f32 * COLUMN - 3.0) * advance;
    area = area.centred(width.min(area.width), even as f32 * line);
    for column in columns {
        let mut place = area.cut_left(COLUMN * advance);
        for (title, lines) in column {
            draw_group(drawing, frame, &mut place, (title, lines), size, line);
        }
    }
}

fn draw_group(
    drawing: &mut Drawing,
    frame: Frame,
    area: &mut Rect,
    (title, lines): Group,
    size: Type,
    line: f32,
) {
    let advance = drawing.advance(size);
    for (index, (keys, help)) in [(String::new(), title)].into_iter().chain(lines).enumerate() {
        let mut row = area.cut_top(line);
        if row.height < line - 0.5 {
            return;
        }
        drawing.aligned(
            row.cut_left((KEYS - 1.0) * advance),
            &keys,
            size,
            Align::Right,
            frame.palette.text,
        );
        row.cut_left(2.0 * advance);
        drawing.text(
            row,
            help,
            size,
            if index == 0 { frame.palette.track(0) } else { frame.palette.quiet },
        );
    }
    area.cut_top(line);
}

/// Arranges the groups in columns of limited height, in order and without splitting any.
fn columns(lines: usize, is_hosted: bool) -> Vec<Vec<Group>> {
    let is_offered =
        |it: &&Shortcut| !(is_hosted && it.keys.iter().all(|(_, action)| action.belongs_to_host()));
    let keys = SHORTCUTS.iter().map(|(title, shortcuts)| {
        (
            *title,
            shortcuts
                .iter()
                .filter(is_offered)
                .map(|shortcut| (shortcut.label(), shortcut.help))
                .collect(),
        )
    });
    let mouse =
        ("Mouse", MOUSE.iter().map(|(gesture, help)| ((*gesture).to_owned(), *help)).collect());
    let mut columns: Vec<Vec<Group>> = Vec::new();
    for group in keys.chain([mouse]) {
        let group: Group = group;
        let used =
            |column: &[Group]| column.iter().map(|(_, lines)| lines.len() + 2).sum::<usize>();
        match columns.last_mut().filter(|column| used(column) + group.1.len() < lines) {
            Some(column) => column.push(group),
            None => columns.push(vec![group]),
        }
    }
    columns
}
