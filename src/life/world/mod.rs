//! A whole world, which forgets nothing.

mod advance;
mod solid;

use super::geometry::Rect;
use super::hash::Tree;
use super::limits::{MAX_CELLS, MAX_PLANE_MEGABYTES, MAX_WORLD_SIDE};
use super::pattern::tree_to_macrocell;
use super::space::{Layer, Plane, Space};
use super::volume::Volume;
use super::{Bounds, Dimensions, Edges, Pattern, Rule, Size};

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
    /// HashLife's tree has more than so many different squares.
    #[doc(hidden)]
    #[error("the world has passed the limit of {0} different squares")]
    TooIntricate(usize),
    /// A played plane that HashLife cannot run needs more than so many tiles.
    #[doc(hidden)]
    #[error("the world has passed the limit of {0} tiles of 64x64 cells")]
    TooManyTiles(usize),
    /// One step of a played world would keep everything waiting.
    #[doc(hidden)]
    #[error("one step has passed the limit on work; give a shorter stride")]
    TooMuchWork,
    /// What was asked for cannot be had under a 3D rule.
    #[doc(hidden)]
    #[error("a 3D world {0}")]
    NotIn3d(String),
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
    cells: Cells,
    generation: u64,
    /// Where the cells' own origin lies, since a tree cannot be moved without being expanded.
    origin: (i64, i64),
}

#[derive(Clone, Debug)]
enum Cells {
    Space(Space),
    /// On the infinite plane, under a rule of two states.
    Tree(Tree, Rule),
    Volume(Volume, Rule, Edges),
}

impl World {
    /// The infinite plane, with the pattern's top-left corner at the origin.
    pub fn infinite(pattern: &Pattern, rule: Rule) -> Result<Self, WorldError> {
        if rule.is_3d() {
            Self::check_3d(Size { width: 1, height: 1 }.into(), Edges::Infinite)?;
        }
        Self::filled(Space::Plane(Plane::new(rule)), pattern, (0, 0))
    }

    /// A world of `size` with the pattern in its middle. With [`Edges::Infinite`], that is only
    /// where it starts. Under a 3D rule it has the layers of the pattern's own grid, or else as many
    /// as its shorter side.
    pub fn new(
        pattern: &Pattern,
        rule: Rule,
        size: Size,
        edges: Edges,
    ) -> Result<Self, WorldError> {
        if rule.is_3d() {
            let depth = pattern.dimensions().depth.filter(|_| pattern.bounds() != Ok(None));
            return Self::layered(pattern, rule, Dimensions { face: size, depth }, edges);
        }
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
        let can_leap = space.edges() == Edges::Infinite && space.rule().states() == 2;
        match pattern.tree() {
            Some((tree, extent))
                if can_leap && (pattern.is_vast() || advance::is_repetitive(tree)) =>
            {
                let cells = Cells::Tree(tree.clone(), space.rule().clone());
                return Ok(Self {
                    cells,
                    generation: 0,
                    origin: (left - extent.left, top - extent.top),
                });
            }
            Some((_, extent)) if !extent.has_size() => return Err(WorldError::TooWide),
            _ if pattern.is_vast() => return Err(WorldError::TooManyCells),
            _ => {}
        }
        for (x, y, state) in pattern.cells() {
            space.set(left + i64::from(x), top + i64::from(y), state);
        }
        let world = Self { cells: Cells::Space(space), generation: 0, origin: (0, 0) };
        world.check_limits().map(|()| world)
    }

    fn check_limits(&self) -> Result<(), WorldError> {
        let Some(Space::Plane(plane)) = self.space() else { return Ok(()) };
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
    /// A large macrocell pattern is run by HashLife, which has no limit on cells.
    pub fn step(&mut self) -> Result<(), WorldError> {
        self.check_limits()?;
        if let Cells::Volume(volume, rule, edges) = &mut self.cells {
            (*volume, self.generation) = (volume.stepped(rule, *edges), self.generation + 1);
            return Ok(());
        }
        let Cells::Space(space) = &mut self.cells else {
            return self.leap_to(self.generation.saturating_add(1), &mut |_| true);
        };
        space.step();
        self.generation += 1;
        if space.overflowed() { Err(WorldError::TooMuchStorage) } else { Ok(()) }
    }

    /// How many steps it has taken.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// The number of cells that are not dead. As in Golly, those that are fading count.
    pub fn population(&self) -> u64 {
        match &self.cells {
            Cells::Space(Space::Grid(grid)) => grid.whole(Layer::Occupied).count().into(),
            Cells::Space(Space::Plane(plane)) => plane.population(),
            Cells::Tree(tree, _) => tree.population(),
            Cells::Volume(volume, ..) => volume.population(),
        }
    }

    /// The column, row and state of each cell that is not dead, in no particular order.
    /// State 1 is alive, and higher states are fading. A 3D world gives those of every layer.
    pub fn cells(&self) -> impl Iterator<Item = (i64, i64, u8)> {
        let cells = match &self.cells {
            Cells::Space(space) => space.cells(),
            Cells::Tree(tree, _) => Box::new(tree.cells().map(|(x, y)| (x, y, 1))),
            Cells::Volume(volume, ..) => {
                Box::new(volume.cells().map(|[x, y, _]| (x.into(), y.into(), 1)))
            }
        };
        cells.map(|(x, y, state)| (x + self.origin.0, y + self.origin.1, state))
    }

    /// `None` in 3D, and while HashLife holds the cells.
    pub(super) fn space(&self) -> Option<&Space> {
        match &self.cells {
            Cells::Space(space) => Some(space),
            Cells::Tree(..) | Cells::Volume(..) => None,
        }
    }

    pub(super) fn rule(&self) -> &Rule {
        match &self.cells {
            Cells::Space(space) => space.rule(),
            Cells::Tree(_, rule) | Cells::Volume(_, rule, _) => rule,
        }
    }

    pub(super) fn edges(&self) -> Edges {
        match &self.cells {
            Cells::Space(space) => space.edges(),
            Cells::Tree(..) => Edges::Infinite,
            Cells::Volume(.., edges) => *edges,
        }
    }

    /// What [`Self::to_pattern`] covers.
    pub(super) fn area(&self) -> Rect {
        let area = match &self.cells {
            Cells::Space(Space::Grid(grid)) => Some(Rect::new(0, 0, grid.size())),
            Cells::Space(Space::Plane(plane)) => plane.extent(),
            Cells::Tree(tree, _) => tree.extent(),
            Cells::Volume(volume, ..) => Some(Rect::new(0, 0, volume.face())),
        };
        area.unwrap_or_default().moved(self.origin.0, self.origin.1)
    }

    /// The cells with their rule: all of a bounded world, or the box around those on the plane.
    ///
    /// # Errors
    /// If there are more cells, or they lie farther apart, than a pattern allows.
    pub fn to_pattern(&self) -> Result<Pattern, WorldError> {
        let area = self.area();
        if !area.has_size() {
            return Err(WorldError::TooWide);
        }
        if self.population() > MAX_CELLS {
            return Err(WorldError::TooManyCells);
        }
        let pattern = self.volume().cloned().map(Pattern::of_volume);
        let pattern = pattern
            .unwrap_or_else(|| Pattern::within(area, self.cells()))
            .with_rule(self.rule().clone());
        Ok(match self.edges() {
            Edges::Infinite => pattern,
            edges => pattern.with_bounds(Bounds { size: area.size(), edges }),
        })
    }

    /// The cells in Golly's macrocell format, which has room for any that HashLife holds.
    #[doc(hidden)]
    pub fn to_macrocell(&self) -> Result<String, WorldError> {
        match self.to_tree() {
            None if self.volume().is_some() => {
                Err(WorldError::NotIn3d("is written as RLE3".into()))
            }
            Some(tree) => Ok(tree_to_macrocell(&tree, Some(self.rule().to_string()))),
            None => Ok(self.to_pattern()?.to_macrocell()),
        }
    }
}
