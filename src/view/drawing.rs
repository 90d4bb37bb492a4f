//! A picture as a list of shapes, with the places where the pointer does something.

use super::paint::{Form, Pixels, Shape};
use super::{Colour, Grid, HitTarget, Point, Rect, WindowAction};

/// The height of a line of text, in advances of the font.
const LINE: f32 = 2.15;

/// A size of the one monospaced font.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Type {
    Caption,
    Body,
    Figure,
    Title,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Align {
    Left,
    Centre,
    Right,
}

/// A place where the pointer does something.
#[derive(Debug, Clone, PartialEq)]
pub struct Hit {
    pub area: Rect,
    pub target: HitTarget,
}

/// What [`compose`](super::compose) gives: shapes for a painter, and hit areas for the mouse.
#[derive(Debug, Clone, PartialEq)]
pub struct Drawing {
    size: (u32, u32),
    /// Pixels in a layout unit.
    scale: f32,
    shapes: Vec<Shape>,
    hits: Vec<Hit>,
    pointer: Option<Point>,
    /// What the thing under the pointer is for.
    pub(super) tip: Option<String>,
    /// Where the board's cells lie.
    pub grid: Grid,
    /// How many lines the list at the side has room for.
    pub list_room: usize,
    /// How many it has.
    pub list_length: usize,
    /// How many entries the open menu shows.
    pub menu_room: usize,
}

impl Drawing {
    /// Starts with every pixel in one colour. `pointer` is in pixels.
    pub(super) fn new(
        size: (u32, u32),
        scale: f32,
        pointer: Option<(f32, f32)>,
        ground: Colour,
    ) -> Self {
        let area = Pixels { left: 0, top: 0, right: size.0 as i32, bottom: size.1 as i32 };
        let shapes = vec![Shape { area, form: Form::Block, colour: ground }];
        let (hits, grid, tip, list_room, list_length, menu_room) = Default::default();
        let mut drawing = Self {
            size,
            scale,
            shapes,
            hits,
            pointer: None,
            tip,
            grid,
            list_room,
            list_length,
            menu_room,
        };
        drawing.pointer = pointer.map(|pixel| drawing.point_at(pixel));
        drawing
    }

    /// Width and height in pixels.
    pub fn size(&self) -> (u32, u32) {
        self.size
    }

    /// From the back to the front.
    pub fn shapes(&self) -> &[Shape] {
        &self.shapes
    }

    /// From the back to the front.
    pub fn hits(&self) -> &[Hit] {
        &self.hits
    }

    pub fn hit_at(&self, point: Point) -> Option<&Hit> {
        self.hits.iter().rfind(|hit| hit.area.contains(point))
    }

    /// A pixel's place in layout units.
    pub fn point_at(&self, (x, y): (f32, f32)) -> Point {
        Point { x: x / self.scale, y: y / self.scale }
    }

    pub(super) fn bounds(&self) -> Rect {
        Rect::new(0.0, 0.0, self.size.0 as f32 / self.scale, self.size.1 as f32 / self.scale)
    }

    /// One pixel, in layout units.
    pub(super) fn pixel(&self) -> f32 {
        self.scale.recip()
    }

    /// The nearest length that is a whole number of pixels.
    pub(super) fn snap(&self, length: f32) -> f32 {
        (length * self.scale).round() / self.scale
    }

    /// A length in pixels: at least one, so that no thin line vanishes.
    fn in_pixels(&self, length: f32) -> u16 {
        (length * self.scale).round().max(1.0) as u16
    }

    /// Makes an area do something. Tells whether the pointer is over it.
    pub(super) fn offer(
        &mut self,
        area: Rect,
        target: HitTarget,
        tip: impl FnOnce() -> String,
    ) -> bool {
        self.hits.push(Hit { area, target });
        let is_under_pointer = self.pointer.is_some_and(|pointer| area.contains(pointer));
        if is_under_pointer {
            self.tip = Some(tip()).filter(|tip| !tip.is_empty());
        }
        is_under_pointer
    }

    /// Makes an area a button, whose tip names its key. Tells whether the pointer is over it.
    pub(super) fn button(&mut self, area: Rect, action: WindowAction, tip: &str) -> bool {
        self.offer(area, HitTarget::Button(action.clone()), || match action.key() {
            Some(key) => format!("{tip} Key: {key}"),
            None => tip.to_owned(),
        })
    }

    pub(super) fn add(&mut self, area: Rect, form: Form, colour: Colour) {
        if area.width <= 0.0 || area.height <= 0.0 || colour.opacity() == 0 {
            return;
        }
        let edge = |at: f32| (at * self.scale).round() as i32;
        let (left, top) = (edge(area.x), edge(area.y));
        // A block rounds its edges, to meet its neighbours. Other forms round their size, to keep
        // it.
        let (right, bottom) = match form {
            Form::Block => (edge(area.right()), edge(area.bottom())),
            _ => (left + edge(area.width), top + edge(area.height)),
        };
        let area = Pixels { left, top, right: right.max(left + 1), bottom: bottom.max(top + 1) };
        self.shapes.push(Shape { area, form, colour });
    }

    pub(super) fn block(&mut self, area: Rect, colour: Colour) {
        self.add(area, Form::Block, colour);
    }

    pub(super) fn rounded(&mut self, area: Rect, radius: f32, colour: Colour) {
        self.add(area, Form::Rounded { radius: self.in_pixels(radius) }, colour);
    }

    pub(super) fn dot(&mut self, area: Rect, colour: Colour) {
        self.rounded(area, area.width, colour);
    }

    pub(super) fn outline(&mut self, area: Rect, radius: f32, thickness: f32, colour: Colour) {
        let (radius, thickness) = (self.in_pixels(radius), self.in_pixels(thickness));
        self.add(area, Form::Outline { radius, thickness }, colour);
    }

    /// A square-cornered outline, which costs nothing for the space inside it.
    pub(super) fn frame(&mut self, mut area: Rect, thickness: f32, colour: Colour) {
        let thickness = f32::from(self.in_pixels(thickness)) / self.scale;
        self.block(area.cut_top(thickness), colour);
        self.block(area.cut_bottom(thickness), colour);
        self.block(area.cut_left(thickness), colour);
        self.block(area.cut_right(thickness), colour);
    }

    /// A knob's ring, up to a position from 0 to 1.
    pub(super) fn arc(&mut self, area: Rect, position: f32, thickness: f32, colour: Colour) {
        let percent = (100.0 * position.clamp(0.0, 1.0)).round() as u8;
        self.add(area, Form::Arc { percent, thickness: self.in_pixels(thickness) }, colour);
    }

    /// The width of one character, which is a whole number of pixels so that stems stay crisp.
    pub(super) fn advance(&self, size: Type) -> f32 {
        let advance = match size {
            Type::Caption => 6.0,
            Type::Body => 7.0,
            Type::Figure => 9.0,
            Type::Title => 12.0,
        };
        // Rounding up would make text outgrow a layout that was measured at scale 1.
        (advance * self.scale + 0.01).floor().max(1.0) / self.scale
    }

    pub(super) fn measure(&self, text: &str, size: Type) -> f32 {
        text.chars().count() as f32 * self.advance(size)
    }

    /// How many characters fit in a width.
    pub(super) fn room(&self, width: f32, size: Type) -> usize {
        (width / self.advance(size) + 0.01) as usize
    }

    /// Writes one line from the left of an area. See [`Self::aligned`].
    pub(super) fn text(&mut self, area: Rect, text: &str, size: Type, colour: Colour) -> f32 {
        self.aligned(area, text, size, Align::Left, colour)
    }

    /// Writes one line, halfway down an area and cut short with `…` to fit. Returns its width.
    pub(super) fn aligned(
        &mut self,
        area: Rect,
        text: &str,
        size: Type,
        align: Align,
        colour: Colour,
    ) -> f32 {
        let (advance, length) = (self.advance(size), text.chars().count());
        let shown = length.min(self.room(area.width, size));
        let width = shown as f32 * advance;
        let left = self.snap(match align {
            Align::Left => area.x,
            Align::Centre => area.centre().x - width / 2.0,
            Align::Right => area.right() - width,
        });
        let line = area.centred(advance, self.snap(advance * LINE));
        for (index, letter) in text.chars().take(shown).enumerate() {
            let letter = if shown < length && index + 1 == shown { '…' } else { letter };
            if !letter.is_whitespace() {
                let place = Rect { x: left + index as f32 * advance, ..line };
                self.add(place, Form::Letter(letter), colour);
            }
        }
        width
    }

    /// Breaks text into lines that fit a width, between words where it can.
    pub(super) fn wrap(&self, text: &str, width: f32, size: Type) -> Vec<String> {
        let room = self.room(width, size).max(1);
        let mut lines: Vec<String> = Vec::new();
        for word in text.split_whitespace() {
            for part in word.chars().collect::<Vec<_>>().chunks(room) {
                match lines.last_mut().filter(|line| line.chars().count() + part.len() < room) {
                    Some(line) => line.extend([' '].iter().chain(part)),
                    None => lines.push(part.iter().collect()),
                }
            }
        }
        lines
    }
}
