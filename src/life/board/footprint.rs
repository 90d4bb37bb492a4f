//! Where live cells have been.

use super::Viewport;
use crate::life::Size;
use crate::life::bitmap::Bitmap;
use crate::life::space::Layer;

/// The cells of a board that were alive in any of some generations.
pub struct Footprint(Bitmap);

impl Footprint {
    /// One with no cells.
    pub fn new(size: Size) -> Self {
        Self(Bitmap::new(size))
    }

    /// Adds the live cells of a world of its size.
    pub fn add(&mut self, world: &Viewport) {
        self.0 = world.view(Layer::Alive).combined(&self.0, |alive, earlier| alive | earlier);
    }

    pub fn contains(&self, x: u32, y: u32) -> bool {
        self.0.get(x, y)
    }
}
