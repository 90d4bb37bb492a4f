//! The bottom line: hints on keys, and news of the gardener, the form and waiting commands.

use super::{Align, Drawing, Frame, HitTarget, Rect, Side, Type, WindowAction};
use crate::life::{LIBRARY, Orientation};
use crate::piece::Value;
use crate::protocol::{Command, Mark, MarkKind, Next, SetProgress, Snapshot};
use crate::text::{plural, printable};

/// A key or gesture, and what it does.
type Hint = (&'static str, &'static str);

const FIRST_HINTS: &[Hint] = &[
    ("drag", "draw"),
    ("n", "new seed"),
    (".", "next preset"),
    ("k", "keep that"),
    ("p", "patterns"),
    ("tab", "settings"),
];
const SET_HINTS: &[Hint] =
    &[(">", "next piece"), ("*", "keep this piece"), ("L", "set list"), ("tab", "settings")];
const LOOP_HINTS: &[Hint] = &[("k", "let the loop go"), ("K", "save it as MIDI")];
const STOPPED_HINTS: &[Hint] = &[("space", "play"), ("drag", "draw"), ("g", "one generation on")];
const HAND_HINTS: &[Hint] =
    &[("click", "stamp"), ("r", "rotate"), ("x", "mirror"), ("p", "next"), ("esc", "put down")];
const PANEL_HINTS: &[Hint] = &[
    ("↑ ↓", "choose"),
    ("← →", "change"),
    ("enter", "type"),
    ("/", "find"),
    ("pgdn", "page"),
    ("l", "MIDI learn"),
];
const TYPING_HINTS: &[Hint] = &[("enter", "set"), ("esc", "cancel")];
const MENU_HINTS: &[Hint] = &[("↑ ↓", "choose"), ("enter", "take it"), ("esc", "close")];
const HELP_HINT: Hint = ("?", "all keys");

pub(super) fn draw(drawing: &mut Drawing, frame: Frame, mut area: Rect) {
    drawing.block(area.cut_top(1.0), frame.palette.raised);
    if let Some(tip) = drawing.tip.take() {
        let size = if drawing.measure(&tip, Type::Body) <= area.width {
            Type::Body
        } else {
            Type::Caption
        };
        drawing.text(area, &tip, size, frame.palette.text);
        return;
    }
    // The hints keep their room whatever the news, so that they never flicker.
    let mut hints = area.cut_left((area.width - 200.0).max(area.width * 0.6));
    let width = |(key, does): Hint| {
        drawing.measure(key, Type::Body) + drawing.measure(does, Type::Body) + 34.0
    };
    let mut room = hints.width - width(HELP_HINT);
    let fits = |hint: &Hint| {
        room -= width(*hint);
        room >= 0.0
    };
    let is_offered = |(key, _): &Hint| {
        !(frame.status.is_hosted
            && WindowAction::of_key(key).is_some_and(|it| it.belongs_to_host()))
    };
    let shown: Vec<Hint> =
        hints_for(frame).iter().copied().filter(is_offered).take_while(fits).collect();
    for hint in shown.into_iter().chain([HELP_HINT]) {
        draw_hint(drawing, frame, &mut hints, hint);
    }
    draw_news(drawing, frame, Rect::new(hints.x, area.y, area.right() - hints.x, area.height));
}

fn hints_for(frame: Frame) -> &'static [Hint] {
    let state = frame.state;
    match state.side {
        _ if state.menu.is_some() => MENU_HINTS,
        _ if state.panel.typed.is_some() => TYPING_HINTS,
        Side::Settings => PANEL_HINTS,
        _ if state.held.is_some() => HAND_HINTS,
        _ if !frame.snapshot.playing => STOPPED_HINTS,
        _ if frame.snapshot.looping.is_some() => LOOP_HINTS,
        _ if frame.snapshot.set.is_some() => SET_HINTS,
        _ => FIRST_HINTS,
    }
}

fn draw_hint(drawing: &mut Drawing, frame: Frame, area: &mut Rect, (key, does): Hint) {
    let (palette, key_width) = (frame.palette, drawing.measure(key, Type::Body) + 10.0);
    let mut place = area.cut_left(key_width + 6.0 + drawing.measure(does, Type::Body));
    area.cut_left(18.0);
    let action = WindowAction::of_key(key)
        .filter(|_| frame.state.side != Side::Settings || key == HELP_HINT.0);
    let is_hovered = action
        .is_some_and(|action| drawing.offer(place, HitTarget::Button(action.clone()), String::new));
    let keycap = place.cut_left(key_width).centred(key_width, 18.0);
    drawing.rounded(keycap, 4.0, if is_hovered { palette.line } else { palette.raised });
    drawing.aligned(keycap, key, Type::Body, Align::Centre, palette.text);
    drawing.aligned(place, does, Type::Body, Align::Right, palette.quiet);
}

fn draw_news(drawing: &mut Drawing, frame: Frame, area: Rect) {
    let (snapshot, palette) = (frame.snapshot, frame.palette);
    let (news, ink) = if !snapshot.pending.is_empty() {
        let labels: Vec<_> = snapshot.pending.iter().map(label).collect();
        (format!("{}waiting: {}", countdown(snapshot), labels.join(", ")), palette.text)
    } else if let Some(SetProgress { next: Next::Piece(next), change_in: Some(bars), .. }) =
        &snapshot.set
    {
        (format!("{} in {}", next.piece.name(), plural((*bars).max(1), "bar")), palette.text)
    } else if snapshot.is_temporary {
        ("temp: changes will be taken back".to_owned(), palette.warning)
    } else if snapshot.is_filling {
        ("fill".to_owned(), palette.text)
    } else if let Some(held) = &frame.state.held {
        let name =
            held.entry.and_then(|entry| LIBRARY.get(entry)).map_or("pasted", |entry| entry.name);
        match snapshot.board.size().holds(held.pattern.size()) {
            true => (format!("{name}, {}", held.pattern.size()), palette.text),
            false => (format!("{} is larger than the board", held.pattern.size()), palette.warning),
        }
    } else if let Some(mark) = snapshot.marks.last() {
        let is_gardening = matches!(mark.kind, MarkKind::Planted | MarkKind::Pruned);
        let ink = if is_gardening { palette.gardener } else { palette.quiet };
        (describe(mark), ink.faded(4.0 * frame.freshness(mark.tick)))
    } else if let Some(monitor) = &frame.status.monitor {
        (monitor.clone(), palette.quiet)
    } else {
        (frame.status.faults.clone().unwrap_or_default(), palette.warning)
    };
    drawing.aligned(area, &printable(&news), Type::Body, Align::Right, ink);
}

/// Counts bars down to the last, and then beats. A shorter wait has no count.
fn countdown(snapshot: &Snapshot) -> String {
    let (ticks, meter) = (snapshot.pending_ticks, snapshot.meter);
    match (ticks.div_ceil(meter.bar()), ticks.div_ceil(meter.pulse())) {
        (bars @ 2.., _) => format!("{bars} bars · "),
        (_, beats @ 2..) => format!("{beats} beats · "),
        _ => String::new(),
    }
}

/// What a command is called while it waits.
fn label(command: &Command) -> String {
    let fixed = match command {
        Command::Set(key, Value::Toggle(_)) => return key.to_string(),
        Command::Set(key, value) => {
            let value = key.param().show(value);
            return if value.len() > 24 { key.to_string() } else { format!("{key} {value}") };
        }
        Command::Load(piece) => return piece.name().to_owned(),
        Command::RecallScene(scene) => return format!("scene {scene}"),
        Command::Restart | Command::FromTop => "restart",
        Command::Clear => "clear",
        Command::Reseed => "new seed",
        Command::Step => "step",
        Command::Revise(_) => "edits",
        Command::Stamp { .. } => "stamp",
        Command::Shift(..) => "shift",
        Command::Orient(Orientation::MIRRORED) => "mirror",
        Command::Orient(Orientation::FLIPPED) => "flip",
        Command::Orient(_) => "rotate",
        Command::Loop(true) => "loop",
        Command::Loop(false) => "let go",
        Command::Time { .. } => "time",
        _ => "chord",
    };
    fixed.to_owned()
}

fn describe(mark: &Mark) -> String {
    let cells = match mark.cells.len() {
        0 => "the board".to_owned(),
        1 => "a cell".to_owned(),
        count => format!("{count} cells"),
    };
    match mark.kind {
        MarkKind::Planted => format!("gardener planted {cells}"),
        MarkKind::Pruned => format!("gardener pruned {cells}"),
        MarkKind::Rewound => "« rewound to repeat a phrase".to_owned(),
        MarkKind::Resumed => "» on to a new phrase".to_owned(),
    }
}
