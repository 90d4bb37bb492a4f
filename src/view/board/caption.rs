//! The line under the board: what world this is, and what its colours mean.

use crate::life::{Edges, RULES};
use crate::view::{Colouring, Drawing, Form, Frame, Rect, Type, WindowAction};

const SWATCH: f32 = 8.0;
/// From a swatch to its word, and from that to the next swatch.
const GAPS: (f32, f32) = (5.0, 12.0);

pub(super) fn draw(drawing: &mut Drawing, frame: Frame, mut area: Rect) {
    let (board, palette) = (&frame.snapshot.board, frame.palette);
    let rule = board.rule().to_string();
    let named = RULES.iter().find(|named| named.rule == rule);
    let rule = named.map_or_else(|| rule.clone(), |named| format!("{} {rule}", named.name));
    let distance = board.distance();
    let mut world = format!("{rule} · {}", board.dimensions());
    if let Some(layer) = board.layer_index() {
        world = format!("layer {} · {world}", layer + 1);
    }
    if let Some(distance) = &distance {
        let stride = if distance.limit.is_some() {
            "stopped".into()
        } else {
            format!("stride {}", distance.stride)
        };
        world =
            format!("zoom {} · {stride} · {} cells · {world}", board.zoom(), distance.population);
    }
    let (edges, (left, top)) =
        distance.map_or((board.edges(), board.origin()), |it| (it.edges, it.origin));
    world += &format!(" · {edges}");
    if edges == Edges::Infinite {
        world += &format!(" at {left}, {top}");
    }
    let square = Form::Rounded { radius: (2.0 / drawing.pixel()) as u16 };
    let legend: &[_] = match frame.state.settings.colouring {
        Colouring::Age => &[("newborn", square, palette.newborn), ("old", square, palette.old)],
        Colouring::Creature => &[
            ("still", square, palette.creatures[0]),
            ("oscillator", Form::Rounded { radius: u16::MAX }, palette.creatures[1]),
            ("spaceship", Form::Diamond, palette.creatures[2]),
            ("chaos", square, palette.old),
        ],
    };
    let entry = |word: &str| GAPS.1 + SWATCH + GAPS.0 + drawing.measure(word, Type::Caption);
    let width: f32 = legend.iter().map(|(word, ..)| entry(word)).sum();
    if width <= area.width {
        let mut line = area.cut_right(width + 0.1);
        drawing.button(
            line,
            WindowAction::ToggleColouring,
            "Colours cells by age, or by creature.",
        );
        for (word, form, colour) in legend {
            line.cut_left(GAPS.1);
            drawing.add(line.cut_left(SWATCH).centred(SWATCH, SWATCH), *form, *colour);
            line.cut_left(GAPS.0);
            let width = drawing.text(line, word, Type::Caption, palette.quiet);
            line.cut_left(width);
        }
    }
    while drawing.measure(&world, Type::Caption) > area.width {
        world.truncate(world.rfind(" · ").unwrap_or(0));
    }
    drawing.text(area, &world, Type::Caption, palette.quiet);
}
