//! Cells as a quadtree that never changes.

use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::square::{CORNERS, EMPTY, Id, LEAF_BIT, Leaf, Square, index, quarter_at};
use super::store::Store;
use crate::life::bitmap::set_bits;
use crate::life::geometry::Rect;
use crate::life::{Orientation, Size, stir};

/// Two-state cells around the origin. Clones share them, and the same cells make equal trees.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Tree(Arc<Parts>);

/// Each list starts with the empty square, and a branch comes after its quarters.
#[derive(PartialEq, Eq)]
struct Parts {
    fingerprint: u64,
    root: Square,
    leaves: Vec<Leaf>,
    /// The quarters, and their population or [`u64::MAX`] if that is more.
    branches: Vec<([Id; 4], u64)>,
}

impl Default for Parts {
    fn default() -> Self {
        let (leaves, branches) = (vec![Leaf::default()], vec![([EMPTY; 4], 0)]);
        Self { fingerprint: 0, root: Square::EMPTY, leaves, branches }
    }
}

impl Parts {
    fn population(&self, id: Id) -> u64 {
        match id & LEAF_BIT {
            0 => self.branches[index(id)].1,
            _ => self.leaves[index(id)].iter().map(|row| row.count_ones()).sum::<u32>().into(),
        }
    }

    /// Copies a square from a store, unless that makes more than `most`.
    fn copy(
        &mut self,
        store: &Store,
        id: Id,
        copies: &mut FxHashMap<Id, Id>,
        most: usize,
    ) -> Option<Id> {
        if id == EMPTY {
            return Some(EMPTY);
        } else if let Some(copy) = copies.get(&id) {
            return Some(*copy);
        }
        let copy = if id & LEAF_BIT != 0 {
            let rows = *store.leaf(id);
            let words = rows.as_chunks::<4>().0.iter();
            let words = words.map(|it| it.iter().fold(0, |word, row| word << 16 | u64::from(*row)));
            self.fingerprint = words.fold(self.fingerprint, stir);
            self.leaves.push(rows);
            (self.leaves.len() - 1) as Id | LEAF_BIT
        } else {
            let (mut quarters, mut population) = (store.branch(id).quarters, 0u64);
            for quarter in &mut quarters {
                *quarter = self.copy(store, *quarter, copies, most)?;
                population = population.saturating_add(self.population(*quarter));
            }
            self.fingerprint = quarters.map(u64::from).into_iter().fold(self.fingerprint, stir);
            self.branches.push((quarters, population));
            (self.branches.len() - 1) as Id
        };
        copies.insert(id, copy);
        (copies.len() <= most).then_some(copy)
    }
}

impl Tree {
    /// The cells of a square, unless they make more than `most` different leaves and branches.
    pub fn of(store: &mut Store, root: Square, most: usize) -> Option<Self> {
        let (mut parts, root) = (Parts::default(), store.narrowed(root));
        let id = parts.copy(store, root.id, &mut FxHashMap::default(), most)?;
        parts.root = Square { id, ..root };
        parts.leaves.shrink_to_fit();
        parts.branches.shrink_to_fit();
        Some(Self(Arc::new(parts)))
    }

    /// As [`Self::of`], for live cells in any order within 2^61 of the origin.
    pub fn of_cells(cells: impl Iterator<Item = (i64, i64)>, most: usize) -> Option<Self> {
        let mut store = Store::default();
        let root = store.gather(cells, most)?;
        Self::of(&mut store, root, most)
    }

    pub fn add_to(&self, store: &mut Store) -> Square {
        self.add_changed(store, |rows| rows, |quarters| quarters)
    }

    fn add_changed(
        &self,
        store: &mut Store,
        leaf: impl Fn(Leaf) -> Leaf,
        branch: impl Fn([Id; 4]) -> [Id; 4],
    ) -> Square {
        let id = self.fold(
            store,
            |store, rows| store.add_leaf(leaf(*rows)),
            |store, quarters| store.join(branch(quarters)),
        );
        Square { id, ..self.root() }
    }

    /// Gives each different square a value, a branch's from those of its quarters, and returns the
    /// root's. An empty square has the default.
    pub fn fold<State, Value: Copy + Default>(
        &self,
        state: &mut State,
        of_leaf: impl Fn(&mut State, &Leaf) -> Value,
        of_branch: impl Fn(&mut State, [Value; 4]) -> Value,
    ) -> Value {
        let (mut leaves, mut branches) = (vec![Value::default()], vec![Value::default()]);
        leaves.extend(self.0.leaves[1..].iter().map(|rows| of_leaf(state, rows)));
        for (quarters, _) in &self.0.branches[1..] {
            let value = |id: Id| if id & LEAF_BIT == 0 { &branches } else { &leaves }[index(id)];
            branches.push(of_branch(state, quarters.map(value)));
        }
        branches[index(self.root().id)]
    }

    /// A copy with each of these cells made alive or dead.
    pub fn with_cells(&self, cells: impl Iterator<Item = (i64, i64, bool)>) -> Self {
        let mut cells = cells.peekable();
        if cells.peek().is_none() {
            return self.clone();
        }
        let mut store = Store::default();
        let mut root = self.add_to(&mut store);
        for (x, y, alive) in cells {
            root = store.with_cell(root, x, y, alive);
            if store.is_full() && !store.collect(&[root.id]) {
                break;
            }
        }
        Self::of(&mut store, root, usize::MAX).unwrap_or_default()
    }

    /// A copy that is mirrored and turned about the origin.
    pub fn oriented(&self, orientation: Orientation) -> Self {
        let moved = |x, y, side| orientation.apply(x, y, Size { width: side, height: side });
        let leaf = |rows: Leaf| {
            let mut turned = Leaf::default();
            for (x, y) in cells_of(&rows).map(|(x, y)| moved(x, y, 16)) {
                turned[y as usize] |= 1 << x;
            }
            turned
        };
        let branch = |quarters: [Id; 4]| {
            let mut turned = [EMPTY; 4];
            for (id, (x, y)) in quarters.into_iter().zip(CORNERS.map(|(x, y)| moved(x, y, 2))) {
                turned[quarter_at(1, x, y)] = id;
            }
            turned
        };
        let mut store = Store::default();
        let root = self.add_changed(&mut store, leaf, branch);
        Self::of(&mut store, root, usize::MAX).unwrap_or_default()
    }

    pub fn root(&self) -> Square {
        self.0.root
    }

    pub(super) fn leaf(&self, id: Id) -> &Leaf {
        &self.0.leaves[index(id)]
    }

    pub(super) fn quarters(&self, id: Id) -> [Id; 4] {
        self.0.branches[index(id)].0
    }

    pub(super) fn population_of(&self, id: Id) -> u64 {
        self.0.population(id)
    }

    /// Live cells, or [`u64::MAX`] if there are more.
    pub fn population(&self) -> u64 {
        self.0.population(self.root().id)
    }

    /// How many different leaves and branches it has.
    pub fn squares(&self) -> usize {
        self.0.leaves.len() + self.0.branches.len() - 2
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.0.leaves[..]) + size_of_val(&self.0.branches[..])
    }

    /// A hash of the cells in their places, the same on every platform.
    pub fn fingerprint(&self) -> u64 {
        self.0.fingerprint
    }

    /// The square of its root.
    pub(super) fn area(&self) -> Rect {
        Rect::default().grown(self.root().half())
    }
}

/// The live cells of a leaf, row by row.
pub(super) fn cells_of(rows: &Leaf) -> impl Iterator<Item = (i64, i64)> {
    rows.iter().zip(0..).flat_map(|(row, y)| set_bits((*row).into()).map(move |x| (x.into(), y)))
}

impl fmt::Debug for Tree {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Tree({} cells, {:x})", self.population(), self.fingerprint())
    }
}
