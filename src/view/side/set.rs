//! The set list: what plays, what comes next, and the ways to change it.

use super::{GAP, NOTE_LINE, scrolled, write_note};
use crate::protocol::{Request, SetRequest, SetStatus};
use crate::setlist::{Advance, SetEdit};
use crate::text::{plural, printable};
use crate::view::widgets::{draw_pill, draw_switch};
use crate::view::{Align, Drawing, Frame, HitTarget, Rect, Topic, Type, WindowAction};

const LINE: f32 = 26.0;
const ENTRY: f32 = 38.0;

fn ask(request: SetRequest) -> WindowAction {
    WindowAction::Ask(Request::Set(request))
}

fn pill(drawing: &mut Drawing, frame: Frame, area: &mut Rect, button: (&str, WindowAction, &str)) {
    draw_pill(drawing, frame, area, button.0, HitTarget::Button(button.1), button.2);
}

pub(super) fn draw(drawing: &mut Drawing, frame: Frame, mut area: Rect) {
    let (palette, set) = (frame.palette, frame.status.set.as_deref());
    let mut head = area.cut_top(LINE);
    let tip = "Adds a piece at the end. Each change is saved at once.";
    pill(drawing, frame, &mut head, ("+ piece", WindowAction::Open(Topic::AddToSet), tip));
    if set.is_some_and(|set| set.can_undo) {
        let tip = "Takes back the last change to the list.";
        pill(drawing, frame, &mut head, ("undo", ask(SetRequest::UndoEdit), tip));
    }
    let is_hovered = drawing.button(head, WindowAction::Open(Topic::Sets), "Opens a set list.");
    let title = printable(set.map_or("no set list", |set| set.list.title()));
    let width =
        drawing.text(Rect { width: head.width - 14.0, ..head }, &title, Type::Body, palette.text);
    head.cut_left(width + 5.0);
    drawing.text(head, "▾", Type::Body, if is_hovered { palette.text } else { palette.quiet });
    let Some(set) = set else {
        let note = "A set list plays pieces one after another, and leads from each into the next. \
                    Add a piece to start one, or open the radio from the menu above.";
        area.cut_top(GAP);
        return write_note(drawing, &mut area, note, palette.quiet);
    };
    draw_switches(drawing, frame, area.cut_top(LINE), set);
    area.cut_top(4.0);
    if area.height > 3.0 * ENTRY + LINE + 3.0 * NOTE_LINE {
        draw_replay(drawing, frame, area.cut_bottom(LINE + 3.0 * NOTE_LINE), set);
    }
    for index in scrolled(drawing, frame, area, set.list.entries.len(), ENTRY) {
        draw_entry(drawing, frame, area.cut_top(ENTRY).inset(0.0, 1.0), set, index);
    }
}

fn draw_switches(drawing: &mut Drawing, frame: Frame, mut area: Rect, set: &SetStatus) {
    let (settings, waits) = (&set.list.settings, set.list.usual.advance == Advance::Cue);
    let switches = [
        (
            "shuffle",
            "shuffle",
            settings.shuffle,
            ["true", "false"],
            "Plays the pieces in any order.",
        ),
        ("endless", "endless", settings.endless, ["true", "false"], "Goes round for ever."),
        (
            "on cue",
            "advance",
            waits,
            ["cue", "auto"],
            "Each piece plays until you ask for the next.",
        ),
    ];
    let width = area.width / switches.len() as f32;
    for (label, key, is_on, values, tip) in switches {
        let mut place = area.cut_left(width);
        let (key, value) = (key.to_owned(), values[usize::from(is_on)].to_owned());
        let edit = ask(SetRequest::Edit(SetEdit::Set { entry: None, key, value }));
        let is_lit = drawing.button(place, edit, tip) || is_on;
        draw_switch(drawing, frame, place.cut_left(24.0), is_on.then_some(frame.palette.text));
        place.cut_left(5.0);
        let ink = if is_lit { frame.palette.text } else { frame.palette.quiet };
        drawing.text(place, label, Type::Caption, ink);
    }
}

fn draw_entry(drawing: &mut Drawing, frame: Frame, area: Rect, set: &SetStatus, index: usize) {
    let (palette, entry) = (frame.palette, &set.list.entries[index]);
    let fault = set.faults.get(index).and_then(Option::as_deref);
    let progress = frame.snapshot.set.as_ref();
    let is_playing = set.playing == Some(index);
    let is_hovered =
        drawing.offer(area, HitTarget::Button(WindowAction::Open(Topic::SetEntry(index))), || {
            fault.map_or("Click to change, move or remove it.".to_owned(), printable)
        });
    if is_playing || is_hovered {
        drawing.rounded(area, 5.0, if is_playing { palette.raised } else { palette.surface });
    }
    let mut area = area.inset(6.0, 2.0);
    let number = area.cut_left(drawing.measure(&set.list.entries.len().to_string(), Type::Body));
    drawing.aligned(number, &(index + 1).to_string(), Type::Body, Align::Right, palette.quiet);
    area.cut_left(8.0);
    if fault.is_none() && !is_playing {
        pill(
            drawing,
            frame,
            &mut area,
            ("play", ask(SetRequest::Play(index)), "Changes to it, by its transition."),
        );
    }
    let mut top = area.cut_top(18.0);
    let state = match progress {
        _ if fault.is_some() => "! broken".to_owned(),
        Some(it) if is_playing && entry.settings.advance == Advance::Auto => {
            format!("bar {} of {}", it.bar + 1, it.bars)
        }
        _ if is_playing => "playing".to_owned(),
        _ if set.next != Some(index) => String::new(),
        _ => progress
            .and_then(|it| it.change_in)
            .map_or("next".into(), |bars| format!("in {}", plural(bars.max(1), "bar"))),
    };
    let ink = if fault.is_some() { palette.warning } else { palette.text };
    let place = top.cut_right(drawing.measure(&state, Type::Caption) + 4.0);
    drawing.aligned(place, &state, Type::Caption, Align::Right, ink);
    drawing.text(top, &printable(entry.title()), Type::Body, ink);

    let length = match (entry.settings.advance, entry.settings.length) {
        (Advance::Cue, _) => Some("until cued".to_owned()),
        (_, length) => length.map(|length| length.to_string()),
    };
    let carry = entry.settings.carry.as_ref().map(|carry| format!("keeps {carry}"));
    let details = [length, Some(entry.settings.transition.to_string()), carry];
    let details: Vec<String> = details.into_iter().flatten().collect();
    drawing.text(area, &printable(&details.join(" · ")), Type::Caption, palette.quiet);
}

/// The command that plays this piece again, and the button that keeps it.
fn draw_replay(drawing: &mut Drawing, frame: Frame, mut area: Rect, set: &SetStatus) {
    let Some(command) = &set.replay else { return };
    drawing.block(Rect { height: 1.0, ..area }, frame.palette.raised);
    let mut line = area.cut_top(LINE);
    let tip = "Saves this piece among your own, to play from its top. Key: *";
    pill(drawing, frame, &mut line, ("keep it", WindowAction::Ask(Request::KeepPiece), tip));
    pill(drawing, frame, &mut line, ("copy", WindowAction::CopyReplay, "Copies the command."));
    drawing.text(line, "To hear it again", Type::Caption, frame.palette.quiet);
    write_note(drawing, &mut area, &printable(command), frame.palette.text);
}
