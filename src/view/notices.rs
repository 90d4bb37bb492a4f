//! Errors and confirmations, on cards over the foot of the board.

use super::{Drawing, Frame, Rect, Type};

/// Seconds for which a confirmation and an error stay, and for which they then fade.
const STAY: (f32, f32) = (4.0, 9.0);
const FADE: f32 = 0.4;
const MOST_CARDS: usize = 2;
const MOST_LINES: usize = 5;
const LINE: f32 = 16.0;
const PADDING: (f32, f32) = (14.0, 8.0);

pub(super) fn draw(drawing: &mut Drawing, frame: Frame, mut area: Rect) {
    let learning = match &frame.status.learning {
        Some(what) => Some(format!("Move a control to map it to {what}. Esc cancels.")),
        None if frame.state.choosing => Some(
            "MIDI learn: press a key, or click a knob or button, to map. Esc cancels.".to_owned(),
        ),
        None => None,
    };
    // While MIDI learn's card is shown, there is room only for errors.
    let messages =
        frame.status.messages.iter().rev().filter(|message| message.is_error || learning.is_none());
    let messages = messages.map(|message| {
        let stay = if message.is_error { STAY.1 } else { STAY.0 };
        (message.text.as_str(), message.is_error, 1.0 - (message.age - stay) / FADE)
    });
    let cards = learning.as_deref().map(|text| (text, false, 1.0)).into_iter().chain(messages);
    for (text, is_error, opacity) in cards.filter(|card| card.2 > 0.0).take(MOST_CARDS) {
        draw_card(drawing, frame, &mut area, text, is_error, opacity);
    }
}

fn draw_card(
    drawing: &mut Drawing,
    frame: Frame,
    area: &mut Rect,
    text: &str,
    is_error: bool,
    opacity: f32,
) {
    let text: String = text.chars().take(1000).collect();
    let text = if is_error { format!("! {text}") } else { text };
    let mut lines = drawing.wrap(&text, area.width - 2.0 * PADDING.0, Type::Body);
    let room = ((area.height - 2.0 * PADDING.1) / LINE) as usize;
    lines.truncate(MOST_LINES.min(room));
    let Some(width) = lines.iter().map(|line| drawing.measure(line, Type::Body)).reduce(f32::max)
    else {
        return;
    };
    let height = lines.len() as f32 * LINE + 2.0 * PADDING.1;
    let card = area.cut_bottom(height).centred(width + 2.0 * PADDING.0, height);
    area.cut_bottom(6.0);
    let (edge, ink) = match is_error {
        true => (frame.palette.warning, frame.palette.warning),
        false => (frame.palette.quiet, frame.palette.text),
    };
    drawing.rounded(card, 6.0, frame.palette.raised.faded(opacity));
    drawing.outline(card, 6.0, 1.0, edge.faded(opacity));
    let mut inside = card.inset(PADDING.0, PADDING.1);
    for line in lines {
        drawing.text(inside.cut_top(LINE), &line, Type::Body, ink.faded(opacity));
    }
}
