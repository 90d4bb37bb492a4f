//! The few things that a picture is made of.

use crate::view::Colour;

/// A rectangle of whole pixels. Its right and bottom lie just outside it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Pixels {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl Pixels {
    pub fn width(self) -> i32 {
        self.right - self.left
    }

    pub fn height(self) -> i32 {
        self.bottom - self.top
    }

    pub fn is_empty(self) -> bool {
        self.width() <= 0 || self.height() <= 0
    }

    /// The part that is also in `other`.
    pub fn within(self, other: Self) -> Self {
        Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        }
    }
}

/// A figure that fills its area. Lengths are in pixels.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Form {
    Block,
    /// A circle when the radius is half the side or more.
    Rounded {
        radius: u16,
    },
    Outline {
        radius: u16,
        thickness: u16,
    },
    Diamond,
    /// A triangle that points right, as on a play button.
    Triangle,
    /// Light that falls away from the centre.
    Glow,
    /// Part of a knob's ring, clockwise from its lowest point, in hundredths of its travel.
    Arc {
        percent: u8,
        thickness: u16,
    },
    /// A character whose area is its advance by its line.
    Letter(char),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Shape {
    pub area: Pixels,
    pub form: Form,
    pub colour: Colour,
}
