//! The population's history, and the level of the sound.

use crate::view::{Align, Drawing, Frame, HitTarget, Rect, Type};

pub(super) const HEIGHT: f32 = 48.0;
/// From one generation's bar to the next.
const BAR_PITCH: f32 = 3.0;
const SEGMENTS: u8 = 20;
/// The meter's range below full scale, and where it turns to warning, in dB.
const RANGE: f32 = 60.0;
const HOT: f32 = -3.0;

pub(super) fn draw(drawing: &mut Drawing, frame: Frame, mut area: Rect) {
    draw_level(drawing, frame, area.cut_right(100.0));
    area.cut_right(20.0);
    draw_population(drawing, frame, area);
}

fn draw_population(drawing: &mut Drawing, frame: Frame, mut area: Rect) {
    let (palette, history) = (frame.palette, &frame.snapshot.population);
    drawing.offer(area, HitTarget::Label, || {
        "Live cells now, and in the last generations.".to_owned()
    });
    let caption = area.cut_top(18.0);
    drawing.text(caption, "population", Type::Caption, palette.quiet);
    let count = frame.snapshot.board.population().to_string();
    drawing.aligned(caption, &count, Type::Caption, Align::Right, palette.text);
    area = area.inset(0.0, 3.0);
    drawing.block(area.cut_bottom(1.0), palette.line);
    let pitch = drawing.snap(BAR_PITCH);
    let shown = history.iter().rev().take((area.width / pitch) as usize);
    let most = shown.clone().copied().max().unwrap_or_default().max(1);
    for (age, count) in shown.enumerate() {
        let mut bar = area.cut_right(pitch).cut_right(pitch - 1.0);
        let ink = if age == 0 { palette.text } else { palette.old };
        drawing.block(bar.cut_bottom(area.height * *count as f32 / most as f32), ink);
    }
}

fn draw_level(drawing: &mut Drawing, frame: Frame, mut area: Rect) {
    let (palette, peak) = (frame.palette, frame.status.peak);
    drawing.offer(area, HitTarget::Label, || {
        format!("Peak level, left and right, over the top {RANGE} dB.")
    });
    drawing.text(area.cut_top(18.0), "level", Type::Caption, palette.quiet);
    area = area.inset(0.0, 3.0);
    let pitch =
        (area.width / f32::from(SEGMENTS) / drawing.pixel() + 0.01).floor() * drawing.pixel();
    for (peak, mut row) in peak.into_iter().zip([area.cut_top(11.0), area.cut_bottom(11.0)]) {
        let decibels = 20.0 * peak.log10();
        for segment in 0..SEGMENTS {
            let from = RANGE * (f32::from(segment) / f32::from(SEGMENTS) - 1.0);
            let ink = match (decibels > from, from >= HOT - 0.1) {
                (false, _) => palette.raised,
                (true, false) => palette.newborn,
                (true, true) => palette.warning,
            };
            drawing.block(row.cut_left(pitch).cut_left(pitch - 2.0), ink);
        }
    }
}
