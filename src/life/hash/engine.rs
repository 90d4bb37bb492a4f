//! Computes the future of a square from the futures of the squares within it.

use super::square::{EMPTY, Id, LEAF_LEVEL, Leaf, MOST_LEVELS, Square};
use super::store::{Store, UNKNOWN};
use super::tree::Tree;
use crate::life::{Rule, WorldError};

/// The level whose future is computed cell by cell.
const BASE_LEVEL: u32 = LEAF_LEVEL + 1;
/// Futures that are computed between two questions whether to go on: about a millisecond's worth.
const ASK_EVERY: u64 = 1 << 12;
/// A leap of more generations than this is made in powers of two, so that 32 bits can name it.
const MOST_UNEVEN: u64 = (1 << 31) - 1;
/// The longest leap, which leaves room around a pattern within the largest square.
const LONGEST_LEAP: u64 = 1 << (MOST_LEVELS - 4);

/// Why a leap was not made.
#[derive(Debug, PartialEq, Eq)]
pub enum Halt {
    /// The caller said not to go on.
    Interrupted,
    Limit(WorldError),
}

/// Is told the engine's work so far, and says whether to go on.
type GoesOn<'a> = &'a mut dyn FnMut(u64) -> bool;

pub struct Engine {
    store: Store,
    rule: Rule,
    root: Square,
    /// The squares that the futures being computed depend on, which must not be freed.
    needed: Vec<Id>,
    work: u64,
    ask_at: u64,
}

impl Engine {
    /// `rule` must have two states. The storage grows as it is needed, up to `megabytes`.
    pub fn new(rule: Rule, megabytes: usize) -> Self {
        let store = Store::within(megabytes << 20);
        Self { store, rule, root: Square::EMPTY, needed: Vec::new(), work: 0, ask_at: 0 }
    }

    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// How many futures it has computed.
    pub fn work(&self) -> u64 {
        self.work
    }

    /// Replaces the cells.
    pub fn load(&mut self, tree: &Tree) {
        if self.store.is_full() {
            self.store.collect(&[]);
        }
        self.root = tree.add_to(&mut self.store);
    }

    pub fn set(&mut self, x: i64, y: i64, alive: bool) {
        self.root = self.store.with_cell(self.root, x, y, alive);
    }

    /// The cells, unless they make more than `most` different squares.
    pub fn tree(&mut self, most: usize) -> Result<Tree, WorldError> {
        Tree::of(&mut self.store, self.root, most).ok_or(WorldError::TooIntricate(most))
    }

    /// The most of so many generations that one leap can make.
    pub fn single_leap(generations: u64) -> u64 {
        match generations {
            ..=MOST_UNEVEN => generations,
            _ => LONGEST_LEAP.min(1 << generations.ilog2()),
        }
    }

    /// Advances. After a halt the cells are as they were before the leap that was under way.
    pub fn advance(&mut self, mut generations: u64, goes_on: GoesOn) -> Result<(), Halt> {
        while generations > 0 {
            let leap = Self::single_leap(generations);
            self.leap(leap, goes_on)?;
            generations -= leap;
        }
        Ok(())
    }

    fn leap(&mut self, generations: u64, goes_on: GoesOn) -> Result<(), Halt> {
        // A future is the middle half, so the cells start in the middle quarter with room to spread.
        let mut root = self.store.narrowed(self.root);
        let level = (root.level + 2).max(generations.next_power_of_two().ilog2() + 3);
        if level > MOST_LEVELS {
            return Err(Halt::Limit(WorldError::TooWide));
        }
        while root.level < level {
            root = self.store.widened(root);
        }
        self.needed = vec![self.root.id];
        let id = self.future(root.id, level, generations, goes_on)?;
        self.root = Square { id, level: level - 1 };
        Ok(())
    }

    /// The middle half of a branch after at least one generation, and at most a quarter of its side.
    #[inline(always)]
    fn future(&mut self, id: Id, level: u32, by: u64, goes_on: GoesOn) -> Result<Id, Halt> {
        let (branch, is_farthest) = (self.store.branch(id), by == 1 << (level - 2));
        let name = if by > MOST_UNEVEN { 1 << 31 | by.ilog2() } else { by as u32 };
        let known = match is_farthest {
            true => branch.farthest,
            false if branch.nearer_by == name || id == EMPTY => branch.nearer,
            false => UNKNOWN,
        };
        if known != UNKNOWN {
            return Ok(known);
        }
        self.work += 1;
        let future = match level {
            BASE_LEVEL => self.step_cells(id, by),
            _ => self.compose(id, level, by, goes_on)?,
        };
        let branch = self.store.branch_mut(id);
        match is_farthest {
            true => branch.farthest = future,
            false => (branch.nearer, branch.nearer_by) = (future, name),
        }
        Ok(future)
    }

    /// Takes nine overlapping squares half of the longest way, or nowhere, and then the four that
    /// those make up the rest. So any leap asks each level for only one length besides its longest.
    fn compose(&mut self, id: Id, level: u32, by: u64, goes_on: GoesOn) -> Result<Id, Halt> {
        let depth = self.needed.len();
        self.needed.push(id);
        self.make_room(goes_on)?;
        let [nw, ne, sw, se] = self.store.branch(id).quarters;
        let [a, b, c, d] = [nw, ne, sw, se].map(|it| self.store.branch(it).quarters);
        let [north, west, middle, east, south] = [
            [a[1], b[0], a[3], b[2]],
            [a[2], a[3], c[0], c[1]],
            [a[3], b[2], c[1], d[0]],
            [b[2], b[3], d[0], d[1]],
            [c[1], d[0], c[3], d[2]],
        ]
        .map(|quarters| self.store.join(quarters));
        let mut nine = [nw, north, ne, west, middle, east, sw, south, se];
        let half_way = 1 << (level - 3);
        let rest = if by > half_way {
            self.advance_each(&mut nine, level - 1, half_way, goes_on)?;
            by - half_way
        } else {
            nine = nine.map(|it| self.middle(it, level - 1));
            by
        };
        let mut four =
            [0, 1, 3, 4].map(|at| self.store.join([0, 1, 3, 4].map(|next| nine[at + next])));
        self.advance_each(&mut four, level - 1, rest, goes_on)?;
        self.needed.truncate(depth);
        Ok(self.store.join(four))
    }

    /// Replaces each square with its future.
    #[inline(always)]
    fn advance_each<const COUNT: usize>(
        &mut self,
        squares: &mut [Id; COUNT],
        level: u32,
        by: u64,
        goes_on: GoesOn,
    ) -> Result<(), Halt> {
        let first = self.needed.len();
        self.needed.extend_from_slice(squares);
        for (square, place) in squares.iter_mut().zip(first..) {
            *square = self.future(*square, level, by, goes_on)?;
            self.needed[place] = *square;
        }
        Ok(())
    }

    #[inline(always)]
    fn make_room(&mut self, goes_on: GoesOn) -> Result<(), Halt> {
        if self.work >= self.ask_at {
            self.ask_at = self.work + ASK_EVERY;
            if !goes_on(self.work) {
                return Err(Halt::Interrupted);
            }
        }
        if self.store.is_full() && !self.store.collect(&self.needed) {
            return Err(Halt::Limit(WorldError::TooMuchStorage));
        }
        Ok(())
    }

    /// The middle half of a branch as it is.
    fn middle(&mut self, id: Id, level: u32) -> Id {
        if level == BASE_LEVEL {
            return self.store.add_leaf(middle_of(&self.rows(id)));
        }
        let quarters = self.store.branch(id).quarters;
        self.store.join(std::array::from_fn(|at| self.store.branch(quarters[at]).quarters[3 - at]))
    }

    /// The cells of a branch of four leaves.
    #[inline(always)]
    fn rows(&self, id: Id) -> [u32; 32] {
        let [nw, ne, sw, se] = self.store.branch(id).quarters.map(|it| self.store.leaf(it));
        let mut rows = [0; 32];
        for row in 0..16 {
            rows[row] = u32::from(nw[row]) | u32::from(ne[row]) << 16;
            rows[row + 16] = u32::from(sw[row]) | u32::from(se[row]) << 16;
        }
        rows
    }

    fn step_cells(&mut self, id: Id, generations: u64) -> Id {
        let mut rows = self.rows(id);
        self.rule.advance_square(&mut rows, generations as usize);
        self.store.add_leaf(middle_of(&rows))
    }
}

#[inline(always)]
fn middle_of(rows: &[u32; 32]) -> Leaf {
    std::array::from_fn(|row| (rows[row + 8] >> 8) as u16)
}
