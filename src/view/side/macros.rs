//! The eight macro knobs, and the first eight scenes.

use crate::piece::Section;
use crate::view::{Align, Drawing, Frame, HitTarget, Rect, Type};

const ACROSS: usize = 4;
const KNOB_HEIGHT: f32 = 60.0;
const KNOB: f32 = 36.0;
pub(super) const KNOBS_HEIGHT: f32 = 2.0 * KNOB_HEIGHT;
pub(super) const SCENES_HEIGHT: f32 = 22.0;
/// As many as have a function key.
const SCENES: u8 = 8;

pub(super) fn draw_knobs(drawing: &mut Drawing, frame: Frame, area: Rect) {
    let (palette, width) = (frame.palette, area.width / ACROSS as f32);
    for (index, key) in Section::Macros.keys(0).enumerate() {
        let (column, row) = ((index % ACROSS) as f32, (index / ACROSS) as f32);
        let mut place =
            Rect::new(area.x + column * width, area.y + row * KNOB_HEIGHT, width, KNOB_HEIGHT);
        let tip = || format!("{} Drag up or down.", key.param().help());
        let is_hovered = drawing.offer(place, HitTarget::Knob(key), tip);
        let position = frame.snapshot.piece.position(key).unwrap_or_default() as f32;
        let knob = place.cut_top(KNOB + 2.0).centred(KNOB, KNOB);
        let ink = if is_hovered { palette.text } else { palette.quiet };
        drawing.arc(knob, 1.0, 3.0, palette.line);
        drawing.arc(knob, position, 3.0, palette.text);
        drawing.aligned(knob, &format!("{position:.2}"), Type::Caption, Align::Centre, ink);
        drawing.aligned(place.cut_top(12.0), key.param().key, Type::Caption, Align::Centre, ink);
    }
}

pub(super) fn draw_scenes(drawing: &mut Drawing, frame: Frame, mut area: Rect) {
    let palette = frame.palette;
    drawing.text(area.cut_left(56.0), "scenes", Type::Caption, palette.quiet);
    let width = area.width / f32::from(SCENES);
    for scene in 1..=SCENES {
        let pad = area.cut_left(width).cut_right(SCENES_HEIGHT);
        let is_hovered = drawing.offer(pad, HitTarget::Scene(scene), || {
            format!("Click recalls scene {scene}, and a right click stores it. Keys: F{scene} shift+F{scene}")
        });
        let ink = if frame.snapshot.scene == Some(scene) {
            drawing.rounded(pad, 5.0, palette.text);
            palette.ground
        } else if frame.snapshot.piece.scenes.contains_key(&scene) {
            drawing.rounded(pad, 5.0, palette.line);
            palette.text
        } else {
            drawing.outline(pad, 5.0, 1.0, if is_hovered { palette.quiet } else { palette.line });
            palette.quiet
        };
        drawing.aligned(pad, &scene.to_string(), Type::Caption, Align::Centre, ink);
    }
}
