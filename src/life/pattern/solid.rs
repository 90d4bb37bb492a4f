//! Patterns of three dimensions. To whatever knows only two, they are as seen from the front.

use std::sync::Arc;

use super::{Pattern, Symmetry};
use crate::life::volume::{Spot, Volume};
use crate::life::{Dimensions, stir};

impl Pattern {
    pub(in crate::life) fn of_volume(volume: Volume) -> Self {
        let front = Self::of_bitmap(&volume.flattened(0..volume.sides()[2]));
        Self { volume: Some(Arc::new(volume)), ..front }
    }

    /// The size of its box, with its layers if it has any.
    #[doc(hidden)]
    pub fn dimensions(&self) -> Dimensions {
        Dimensions { face: self.size, depth: self.volume.as_ref().map(|it| it.sides()[2]) }
    }

    /// Columns, rows and layers. A flat pattern is one layer.
    pub(crate) fn sides(&self) -> [u32; 3] {
        [self.size.width, self.size.height, self.dimensions().depth.unwrap_or(1)]
    }

    /// The column, row and layer of each live cell.
    #[doc(hidden)]
    pub fn spots(&self) -> impl Iterator<Item = Spot> {
        let flat = self.cells().take_while(|_| self.volume.is_none()).filter(|it| it.2 == 1);
        self.volume.iter().flat_map(|it| it.cells()).chain(flat.map(|(x, y, _)| [x, y, 0]))
    }

    /// As [`Self::soup`], with another in each layer.
    #[doc(hidden)]
    pub fn layered_soup(size: Dimensions, density: f64, symmetry: Symmetry, seed: u64) -> Self {
        let mut volume = Volume::new(size.sides());
        for z in 0..volume.sides()[2] {
            let layer = Self::soup(volume.face(), density, symmetry, stir(seed, z.into()));
            layer.cells().for_each(|(x, y, _)| volume.set([x, y, z], true));
        }
        Self::of_volume(volume)
    }
}
