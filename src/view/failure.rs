//! The window of a program that could not start.

use super::{Drawing, LONGEST_SIDE, MARGIN, Palette, Theme, Type};

const LINE: f32 = 18.0;

/// Lays out an error, `size` pixels wide and high. Its lines stay apart, and long ones wrap.
pub fn compose_failure(message: &str, scale: f32, size: (u32, u32)) -> Drawing {
    let palette = Palette::of(Theme::Dark);
    let size = (size.0.clamp(1, LONGEST_SIDE), size.1.clamp(1, LONGEST_SIDE));
    let mut drawing = Drawing::new(size, scale, None, palette.ground);
    let mut area = drawing.bounds().inset(MARGIN, MARGIN);
    drawing.text(area.cut_top(28.0), "lifesynth cannot play", Type::Title, palette.warning);
    let keys = "ctrl+c copies this; esc closes it";
    drawing.text(area.cut_bottom(LINE), keys, Type::Caption, palette.quiet);
    area.cut_top(LINE / 2.0);
    let wrapped = message.lines().flat_map(|line| drawing.wrap(line, area.width, Type::Body));
    for line in Vec::from_iter(wrapped.take((area.height / LINE) as usize)) {
        drawing.text(area.cut_top(LINE), &line, Type::Body, palette.text);
    }
    drawing
}
