//! A whole world, which forgets nothing.

use super::geometry::Rect;
use super::limits::{MAX_CELLS, MAX_PLANE_MEGABYTES, MAX_WORLD_SIDE};
use super::space::{Layer, Plane, Space};
use super::{Bounds, Edges, Pattern, Rule, Size};

/// Generations between counts of a plane that is large enough to pass the limit on cells.
const COUNT_EVERY: u64 = 16;

/// A world cannot be made, or cannot go on.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum WorldError {
    /// A bounded world of this size is empty or too large.
    #[error(
        "a bounded world is limited to {MAX_WORLD_SIDE}x{MAX_WORLD_SIDE} cells and needs at least one, not {0}"
    )]
    Size(Size),
    /// The pattern is larger than the bounded world.
    #[error("the pattern is {pattern} and does not fit a world of {world}")]
    #[non_exhaustive]
    DoesNotFit {
        /// The size of the box around the pattern's cells.
        pattern: Size,
        /// The size of the world.
        world: Size,
    },
    /// There are too many cells.
    #[error("the world has passed the limit of 16 million live cells")]
    TooManyCells,
    /// The cells are spread too widely.
    #[error("the world has passed the limit of {MAX_PLANE_MEGABYTES} MB of storage")]
    TooMuchStorage,
    /// The cells lie too far apart to be one pattern.
    #[error("the cells span more than the limit of {} rows or columns", u32::MAX)]
    TooWide,
}

/// Cells evolving under a rule, on the infinite plane or within edges.
///
/// ```
/// use lifesynth::{Pattern, Rule, World};
///
/// let r_pentomino = Pattern::parse(b"b2o$2o$bo!")?;
/// let mut world = World::infinite(&r_pentomino, Rule::default())?;
/// while world.generation() < 1103 {
///     world.step()?;
/// }
/// assert_eq!(world.population(), 116);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct World {
    space: Space,
    generation: u64,
}

impl World {
    /// The infinite plane, with the pattern's top-left corner at the origin.
    pub fn infinite(pattern: &Pattern, rule: Rule) -> Result<Self, WorldError> {
        Self::filled(Space::Plane(Plane::new(rule)), pattern, (0, 0))
    }

    /// A world of `size` with the pattern in its middle. With [`Edges::Infinite`], that is only
    /// where it starts.
    pub fn new(
        pattern: &Pattern,
        rule: Rule,
        size: Size,
        edges: Edges,
    ) -> Result<Self, WorldError> {
        let mut pattern = pattern.clone();
        if edges != Edges::Infinite {
            if [size.width, size.height].iter().any(|side| !(1..=MAX_WORLD_SIDE).contains(side)) {
                return Err(WorldError::Size(size));
            }
            if !size.holds(pattern.size()) {
                pattern = pattern.trimmed();
            }
            if !size.holds(pattern.size()) {
                return Err(WorldError::DoesNotFit { pattern: pattern.size(), world: size });
            }
        }
        Self::filled(Space::new(size, rule, edges), &pattern, size.centre(pattern.size()))
    }

    fn filled(mut space: Space, pattern: &Pattern, corner: (i32, i32)) -> Result<Self, WorldError> {
        let (left, top) = (i64::from(corner.0), i64::from(corner.1));
        for (x, y, state) in pattern.cells() {
            space.set(left + i64::from(x), top + i64::from(y), state);
        }
        let world = Self { space, generation: 0 };
        world.check_limits().map(|()| world)
    }

    fn check_limits(&self) -> Result<(), WorldError> {
        let Space::Plane(plane) = &self.space else { return Ok(()) };
        let worth_counting =
            plane.capacity() > MAX_CELLS && self.generation.is_multiple_of(COUNT_EVERY);
        if plane.overflowed() {
            Err(WorldError::TooMuchStorage)
        } else if worth_counting && plane.population() > MAX_CELLS {
            Err(WorldError::TooManyCells)
        } else {
            Ok(())
        }
    }

    /// Advances one generation.
    ///
    /// # Errors
    /// Only on the infinite plane, past 16 million cells or 512 MB. It then advances no further.
    pub fn step(&mut self) -> Result<(), WorldError> {
        self.check_limits()?;
        self.space.step();
        self.generation += 1;
        if self.space.overflowed() { Err(WorldError::TooMuchStorage) } else { Ok(()) }
    }

    /// How many steps it has taken.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// The number of cells that are not dead. As in Golly, those that are fading count.
    pub fn population(&self) -> u64 {
        match &self.space {
            Space::Grid(grid) => grid.whole(Layer::Occupied).count().into(),
            Space::Plane(plane) => plane.population(),
        }
    }

    /// The column, row and state of each cell that is not dead, in no particular order.
    /// State 1 is alive, and higher states are fading.
    pub fn cells(&self) -> impl Iterator<Item = (i64, i64, u8)> {
        self.space.cells()
    }

    pub(super) fn space(&self) -> &Space {
        &self.space
    }

    /// What [`Self::to_pattern`] covers.
    pub(super) fn area(&self) -> Rect {
        match &self.space {
            Space::Grid(grid) => Rect::new(0, 0, grid.size()),
            Space::Plane(plane) => plane.extent().unwrap_or_default(),
        }
    }

    /// The cells with their rule: all of a bounded world, or the box around those on the plane.
    ///
    /// # Errors
    /// If there are more cells, or they lie farther apart, than a pattern allows.
    pub fn to_pattern(&self) -> Result<Pattern, WorldError> {
        let area = self.area();
        if Rect::new(area.left, area.top, area.size()) != area {
            return Err(WorldError::TooWide);
        }
        if self.population() > MAX_CELLS {
            return Err(WorldError::TooManyCells);
        }
        let cells = self.cells();
        let cells =
            cells.map(|(x, y, state)| ((x - area.left) as u32, (y - area.top) as u32, state));
        let pattern =
            Pattern::new(area.size(), cells.collect()).with_rule(self.space.rule().clone());
        Ok(match self.space.edges() {
            Edges::Infinite => pattern,
            edges => pattern.with_bounds(Bounds { size: area.size(), edges }),
        })
    }
}
