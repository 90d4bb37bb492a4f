//! A whole world of three dimensions.

use super::{Cells, World, WorldError};
use crate::life::limits::MAX_3D_SIDE;
use crate::life::volume::Volume;
use crate::life::{Dimensions, Edges, Pattern, Rule};

impl World {
    /// Refuses a 3D world that there cannot be.
    pub(crate) fn check_3d(size: Dimensions, edges: Edges) -> Result<(), WorldError> {
        if !size.sides().iter().all(|side| (1..=MAX_3D_SIDE).contains(side)) {
            let size = Dimensions::of(size.sides());
            return Err(WorldError::NotIn3d(format!(
                "is limited to {MAX_3D_SIDE} cells a side, not {size}"
            )));
        }
        match edges {
            Edges::Wrap | Edges::Dead => Ok(()),
            _ => Err(WorldError::NotIn3d(format!("has wrap or dead edges, not {edges}"))),
        }
    }

    /// A 3D world with the pattern in its middle.
    #[doc(hidden)]
    pub fn layered(
        pattern: &Pattern,
        rule: Rule,
        size: Dimensions,
        edges: Edges,
    ) -> Result<Self, WorldError> {
        Self::check_3d(size, edges)?;
        let mut volume = Volume::new(size.sides());
        let pattern = pattern.fitted_in(size)?;
        volume.add(pattern.spots(), volume.centre(pattern.sides()), edges);
        Ok(Self { cells: Cells::Volume(volume, rule, edges), generation: 0, origin: (0, 0) })
    }

    pub(in crate::life) fn volume(&self) -> Option<&Volume> {
        if let Cells::Volume(volume, ..) = &self.cells { Some(volume) } else { None }
    }
}

impl Pattern {
    /// The pattern, without its empty border if a 3D world of `size` has no room for that.
    pub(crate) fn fitted_in(&self, size: Dimensions) -> Result<Self, WorldError> {
        let fits = |it: &Self| it.sides().iter().zip(size.sides()).all(|(own, side)| *own <= side);
        let pattern = if fits(self) { self.clone() } else { self.trimmed() };
        let (world, needed) = (Dimensions::of(size.sides()), pattern.dimensions());
        let refusal =
            || WorldError::NotIn3d(format!("of {world} has no room for a pattern of {needed}"));
        Some(pattern).filter(fits).ok_or_else(refusal)
    }
}
