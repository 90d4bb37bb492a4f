//! Patterns: cells with no world yet, and their text.

mod bounds;
mod cells;
mod error;
mod library;
mod read;
mod solid;
mod soup;
mod write;

use std::sync::Arc;

pub use bounds::Bounds;
pub use error::PatternError;
pub use library::{Kind, LIBRARY, NamedPattern};
pub use soup::Symmetry;

pub(super) use write::tree_to_macrocell;

use super::bitmap::Bitmap;
use super::geometry::Rect;
use super::hash::Tree;
use super::volume::Volume;
use super::{MAX_CELLS, Orientation, Rule, Size};
use crate::text::same_name;
use cells::Cells;

/// Cells in a box, with the rule and the bounded grid that their file named, if it did.
///
/// The default is empty. Clones share their cells.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pattern {
    size: Size,
    cells: Cells,
    /// The cells of a 3D pattern, of which `cells` are then the view from the front.
    volume: Option<Arc<Volume>>,
    rule: Option<Rule>,
    /// A grid that is not supported is an error only for those who ask for it.
    bounds: Option<Result<Bounds, PatternError>>,
    warning: Option<&'static str>,
}

impl Pattern {
    /// The cells must lie within `size`, in any order, and none may be dead.
    pub(super) fn new(size: Size, cells: Vec<(u32, u32, u8)>) -> Self {
        Self { size, cells: Cells::listed(cells), ..Self::default() }
    }

    /// Those of `cells` that lie in `area`, which becomes its box.
    pub(super) fn within(area: Rect, cells: impl Iterator<Item = (i64, i64, u8)>) -> Self {
        let placed = |(x, y, state)| ((x - area.left) as u32, (y - area.top) as u32, state);
        Self::new(area.size(), cells.filter(|it| area.contains(it.0, it.1)).map(placed).collect())
    }

    pub(super) fn of_bitmap(cells: &Bitmap) -> Self {
        Self::new(cells.size(), cells.ones().map(|(x, y)| (x, y, 1)).collect())
    }

    /// The cells of a tree, in the box around them.
    pub(super) fn of_tree(tree: Tree) -> Self {
        let extent = tree.extent().unwrap_or_default();
        Self { size: extent.size(), cells: Cells::Tree(tree, extent), ..Self::default() }
    }

    /// The tree that holds its cells, if one does, and where its box lies in that.
    pub(super) fn tree(&self) -> Option<(&Tree, Rect)> {
        match &self.cells {
            Cells::Tree(tree, extent) => Some((tree, *extent)),
            Cells::Listed(_) => None,
        }
    }

    /// Whether it is held without being expanded.
    #[doc(hidden)]
    pub fn is_a_tree(&self) -> bool {
        self.tree().is_some()
    }

    /// Whether it has too many cells to list, or lies too wide, so that only HashLife can run it.
    pub(crate) fn is_vast(&self) -> bool {
        self.vast_fingerprint().is_some()
    }

    /// A hash of the cells of a pattern that [is vast](Self::is_vast).
    pub(crate) fn vast_fingerprint(&self) -> Option<u64> {
        let (tree, extent) = self.tree()?;
        (tree.population() > MAX_CELLS || !extent.has_size()).then(|| tree.fingerprint())
    }

    /// The memory that it takes, counted in the listed cells that take as much.
    pub(crate) fn weight(&self) -> u64 {
        let rows =
            self.volume.as_ref().map_or(0, |it| 2 * u64::from(it.sides()[1] * it.sides()[2]));
        self.tree().map_or(self.cells.count() + rows, |(tree, _)| 3 * tree.squares() as u64)
    }

    /// Reads RLE, RLE3, plaintext, Life 1.05 or 1.06, macrocell, MCell or an apgcode, gzipped or not.
    /// The format and the text encoding are recognised from the content.
    pub fn parse(bytes: &[u8]) -> Result<Self, PatternError> {
        read::parse(bytes, None)
    }

    /// As [`Self::parse`], with `rule` in place of the file's own, which need not be supported.
    /// Cells in states that `rule` lacks are dead.
    pub fn parse_with_rule(bytes: &[u8], rule: &Rule) -> Result<Self, PatternError> {
        read::parse(bytes, Some(rule))
    }

    /// A pattern of the built-in library, such as `glider`. Case, spaces and hyphens do not matter.
    pub fn named(name: &str) -> Option<Self> {
        LIBRARY.iter().find(|named| same_name(named.name, name)).map(NamedPattern::pattern)
    }

    /// Whether `text` starts as an apgcode does, and so is no misspelt name.
    pub(crate) fn is_apgcode(text: &str) -> bool {
        read::is_apgcode(text)
    }

    /// The size of its box, which includes any empty border that its file declared.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The number of cells that are not dead. As in Golly, those that are fading count.
    pub fn population(&self) -> u64 {
        self.volume.as_ref().map_or_else(|| self.cells.count(), |volume| volume.population())
    }

    /// The column, row and state of each cell that is not dead, row by row from the top left.
    /// State 1 is alive, and higher states are fading.
    ///
    /// A macrocell file can hold billions, so look at [`Self::population`] first. A 3D pattern
    /// gives the cells that are alive in any of its layers.
    pub fn cells(&self) -> impl Iterator<Item = (u32, u32, u8)> {
        self.cells.iter()
    }

    /// The rule that its file named.
    pub fn rule(&self) -> Option<&Rule> {
        self.rule.as_ref()
    }

    /// The bounded grid that its file named. If the cells fit, the pattern's box is that grid.
    ///
    /// # Errors
    /// If the grid is of a kind that is not supported, such as a sphere.
    pub fn bounds(&self) -> Result<Option<Bounds>, PatternError> {
        self.bounds.clone().transpose()
    }

    /// What its user should know about how it was read.
    pub(crate) fn warning(&self) -> Option<&'static str> {
        self.warning
    }

    pub(super) fn with_rule(self, rule: Rule) -> Self {
        Self { rule: Some(rule), ..self }
    }

    /// Names the grid that [`Self::to_rle`] writes after the rule.
    pub(crate) fn with_bounds(self, bounds: Bounds) -> Self {
        Self { bounds: Some(Ok(bounds)), ..self }
    }

    /// A copy that is mirrored and turned.
    #[doc(hidden)]
    pub fn oriented(&self, orientation: Orientation) -> Self {
        if orientation == Orientation::default() {
            return self.clone();
        }
        let size = orientation.resize(self.size);
        let oriented = match self.tree() {
            Some((tree, _)) => Self {
                size,
                cells: Self::of_tree(tree.oriented(orientation)).cells,
                ..self.clone()
            },
            None => self.moved(size, |x, y| orientation.apply(x, y, self.size)),
        };
        let bounds = oriented.bounds.map(|bounds| Ok(bounds?.oriented(orientation)));
        Self { bounds, ..oriented }
    }

    /// A copy whose box has no empty border.
    pub(crate) fn trimmed(&self) -> Self {
        if let Some(volume) = &self.volume {
            return Self { rule: self.rule.clone(), ..Self::of_volume(volume.trimmed().0) };
        }
        let extent = self.extent();
        if extent.size() == self.size {
            return self.clone();
        }
        self.moved(extent.size(), |x, y| (x - extent.left, y - extent.top))
    }

    /// The smallest rectangle around the cells.
    pub(super) fn extent(&self) -> Rect {
        if self.tree().is_some() {
            return Rect::new(0, 0, self.size);
        }
        Rect::around(self.cells().map(|(x, y, _)| (x.into(), y.into()))).unwrap_or_default()
    }

    /// A copy in a box of `size`, within which `place` must put each cell.
    fn moved(&self, size: Size, place: impl Fn(i64, i64) -> (i64, i64)) -> Self {
        let cells = self.cells().map(|(x, y, state)| {
            let (x, y) = place(x.into(), y.into());
            (x as u32, y as u32, state)
        });
        let volume = self.volume.as_ref().map(|volume| {
            let moved = volume.cells().map(|[x, y, z]| (place(x.into(), y.into()), z));
            let sides = [size.width, size.height, volume.sides()[2]];
            Arc::new(Volume::of(sides, moved.map(|((x, y), z)| [x as u32, y as u32, z])))
        });
        Self { size, cells: Cells::listed(cells.collect()), volume, ..self.clone() }
    }
}
