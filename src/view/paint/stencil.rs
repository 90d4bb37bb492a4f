//! Anti-aliased coverage of each form at each size, made once and then reused.

use std::f32::consts::PI;

use ab_glyph::{Font, FontRef, ScaleFont, point};
use rustc_hash::FxHashMap;
use tiny_skia::{FillRule, LineCap, Mask, Path, PathBuilder, Stroke, Transform};

use super::Form;

/// Past this many bytes the stencils are made afresh, so that resizing cannot pile them up.
const MOST_BYTES: usize = 8 << 20;
/// Frames after which a stencil that none has used is dropped, since sizes come and go.
const IDLE_FRAMES: u64 = 600;
/// How far along its tangents the control points of a quarter circle lie.
const QUARTER_CIRCLE: f32 = 0.552_285;
/// Where the baseline lies in a line of text, from its top.
const BASELINE: f32 = 0.76;
/// Mixing in sRGB makes thin strokes look thinner, so their coverage is raised to this power.
const TEXT_GAMMA: f32 = 0.8;

#[derive(Default)]
pub(super) struct Stencils {
    /// Each with the frame that used it last.
    made: FxHashMap<(Form, u32, u32), (Vec<u8>, u64)>,
    bytes: usize,
    frame: u64,
}

impl Stencils {
    pub fn next_frame(&mut self) {
        self.frame += 1;
        if self.frame.is_multiple_of(IDLE_FRAMES) {
            self.made.retain(|_, (_, used)| self.frame - *used <= IDLE_FRAMES);
            self.bytes = self.made.values().map(|(coverage, _)| coverage.len()).sum();
        }
    }

    /// One byte of coverage for each pixel, row by row.
    pub fn get(&mut self, form: Form, width: u32, height: u32) -> &[u8] {
        // A shape asks once for each of its tiles, so even the largest stencil must stay for now.
        if self.bytes > MOST_BYTES && !self.made.contains_key(&(form, width, height)) {
            *self = Self::default();
        }
        let (coverage, used) = self.made.entry((form, width, height)).or_insert_with(|| {
            let pixels = width as usize * height as usize;
            self.bytes += pixels;
            (cover(form, width, height).unwrap_or_else(|| vec![0; pixels]), 0)
        });
        *used = self.frame;
        coverage
    }
}

fn cover(form: Form, width: u32, height: u32) -> Option<Vec<u8>> {
    let mut mask = Mask::new(width, height)?;
    let (wide, high) = (width as f32, height as f32);
    let mut path = PathBuilder::new();
    match form {
        Form::Letter(letter) => return cover_letter(letter, mask),
        Form::Glow => return Some(cover_glow(mask)),
        Form::Block => add_rounded(&mut path, (wide, high), 0.0, 0.0),
        Form::Rounded { radius } => add_rounded(&mut path, (wide, high), 0.0, radius.into()),
        Form::Outline { radius, thickness } => {
            add_rounded(&mut path, (wide, high), 0.0, radius.into());
            add_rounded(&mut path, (wide, high), thickness.into(), radius.into());
        }
        Form::Diamond => {
            let (x, y) = (wide / 2.0, high / 2.0);
            add_line(&mut path, [(x, 0.0), (wide, y), (x, high), (0.0, y)]);
        }
        Form::Triangle => add_line(&mut path, [(0.0, 0.0), (wide, high / 2.0), (0.0, high)]),
        Form::Arc { percent, thickness } => {
            let outline = arc(wide.min(high) / 2.0, percent, thickness.into())?;
            mask.fill_path(&outline, FillRule::Winding, true, Transform::identity());
            return Some(mask.take());
        }
    }
    mask.fill_path(&path.finish()?, FillRule::EvenOdd, true, Transform::identity());
    Some(mask.take())
}

fn add_line(path: &mut PathBuilder, points: impl IntoIterator<Item = (f32, f32)>) {
    for (index, (x, y)) in points.into_iter().enumerate() {
        if index == 0 { path.move_to(x, y) } else { path.line_to(x, y) }
    }
}

fn add_rounded(path: &mut PathBuilder, (width, height): (f32, f32), inset: f32, radius: f32) {
    let (near, right, bottom) = (inset, width - inset, height - inset);
    if right <= near || bottom <= near {
        return;
    }
    let radius = (radius.min(width.min(height) / 2.0) - inset).max(0.0);
    let handle = radius * (1.0 - QUARTER_CIRCLE);
    path.move_to(near + radius, near);
    path.line_to(right - radius, near);
    path.cubic_to(right - handle, near, right, near + handle, right, near + radius);
    path.line_to(right, bottom - radius);
    path.cubic_to(right, bottom - handle, right - handle, bottom, right - radius, bottom);
    path.line_to(near + radius, bottom);
    path.cubic_to(near + handle, bottom, near, bottom - handle, near, bottom - radius);
    path.line_to(near, near + radius);
    path.cubic_to(near, near + handle, near + handle, near, near + radius, near);
    path.close();
}

/// A knob travels three quarters of a turn, with the gap at the bottom.
fn arc(outer_radius: f32, percent: u8, thickness: f32) -> Option<Path> {
    let radius = outer_radius - thickness / 2.0;
    let mut path = PathBuilder::new();
    let points = (0..=percent.max(1)).map(|step| {
        let (sine, cosine) = (PI * (0.75 + 0.015 * f32::from(step))).sin_cos();
        (outer_radius + radius * cosine, outer_radius + radius * sine)
    });
    add_line(&mut path, points);
    let stroke = Stroke { width: thickness, line_cap: LineCap::Round, ..Stroke::default() };
    path.finish()?.stroke(&stroke, 1.0)
}

fn cover_glow(mut mask: Mask) -> Vec<u8> {
    let (width, height) = (mask.width() as usize, mask.height() as usize);
    let from_centre = |at: usize, length: usize| (2 * at + 1) as f32 / length as f32 - 1.0;
    for (index, coverage) in mask.data_mut().iter_mut().enumerate() {
        let (x, y) = (from_centre(index % width, width), from_centre(index / width, height));
        *coverage = (255.0 * (1.0 - x * x - y * y).max(0.0).powi(4)) as u8;
    }
    mask.take()
}

fn cover_letter(letter: char, mut mask: Mask) -> Option<Vec<u8>> {
    let font = FontRef::try_from_slice(epaint_default_fonts::HACK_REGULAR).ok()?;
    let (width, height) = (mask.width(), mask.height());
    // The font is sized so that its advance is exactly the stencil's width.
    let size = width as f32 / font.as_scaled(1.0).h_advance(font.glyph_id('M'));
    let origin = point(0.0, (height as f32 * BASELINE).round());
    let outline =
        font.outline_glyph(font.glyph_id(letter).with_scale_and_position(size, origin))?;
    let corner = outline.px_bounds().min;
    let coverage = mask.data_mut();
    outline.draw(|x, y, amount| {
        let x = x.checked_add_signed(corner.x as i32).filter(|x| *x < width);
        let y = y.checked_add_signed(corner.y as i32).filter(|y| *y < height);
        if let Some((x, y)) = x.zip(y) {
            coverage[(y * width + x) as usize] = (255.0 * amount.min(1.0).powf(TEXT_GAMMA)) as u8;
        }
    });
    Some(mask.take())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_stencils_that_are_in_use_are_kept() {
        let mut stencils = Stencils::default();
        stencils.get(Form::Diamond, 9, 9);
        for _ in 0..2 * IDLE_FRAMES {
            stencils.get(Form::Diamond, 10, 10);
            stencils.next_frame();
        }
        assert_eq!((stencils.made.len(), stencils.bytes), (1, 100));
    }

    #[test]
    fn a_stencil_past_the_limit_is_kept_until_another_is_needed() {
        let mut stencils = Stencils::default();
        stencils.get(Form::Diamond, 9, 9);
        for _ in 0..2 {
            stencils.get(Form::Diamond, 3000, 3000);
            assert_eq!(stencils.made.len(), 2);
        }
        stencils.get(Form::Diamond, 10, 10);
        assert_eq!(stencils.bytes, 100);
    }
}
