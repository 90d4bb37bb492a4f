//! Holds each square once, and frees those that nothing needs.

use rustc_hash::FxHashMap;

use super::square::{EMPTY, Id, LEAF_BIT, LEAF_LEVEL, Leaf, Square, index, quarter_at};
use super::table::{Member, Table};
use crate::life::limits::MAX_HASH_MEGABYTES;

/// Four smaller squares, and what is known of the future of its middle half.
#[derive(Clone, Copy, Default)]
pub struct Branch {
    pub quarters: [Id; 4],
    /// After as many generations as a quarter of its side, or [`UNKNOWN`].
    pub farthest: Id,
    /// After the fewer generations that `nearer_by` stands for, or [`UNKNOWN`].
    pub nearer: Id,
    pub nearer_by: u32,
}

pub const UNKNOWN: Id = Id::MAX;

/// Stirs two words with one multiplication. The constants are digits of pi.
#[inline(always)]
fn fold(first: u64, second: u64) -> u64 {
    let product =
        u128::from(first ^ 0x243F_6A88_85A3_08D3) * u128::from(second ^ 0x1319_8A2E_0370_7344);
    (product as u64 ^ (product >> 64) as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

impl Member for Branch {
    #[inline(always)]
    fn hash(&self) -> u64 {
        let [a, b, c, d] = self.quarters.map(u64::from);
        fold(a | b << 32, c | d << 32)
    }

    #[inline(always)]
    fn is_same(&self, other: &Self) -> bool {
        self.quarters == other.quarters
    }
}

impl Member for Leaf {
    #[inline(always)]
    fn hash(&self) -> u64 {
        let word = |at: usize| (0..4).fold(0, |word, n| word | u64::from(self[at + n]) << (16 * n));
        fold(fold(word(0), word(4)) ^ word(8), word(12))
    }

    #[inline(always)]
    fn is_same(&self, other: &Self) -> bool {
        self == other
    }
}

pub struct Store {
    leaves: Table<Leaf>,
    branches: Table<Branch>,
}

impl Default for Store {
    fn default() -> Self {
        Self::within(MAX_HASH_MEGABYTES << 20)
    }
}

/// Which leaves and branches are needed.
struct Marks {
    leaves: Vec<bool>,
    branches: Vec<bool>,
}

impl Store {
    pub fn within(bytes: usize) -> Self {
        Self { leaves: Table::within(bytes / 8 * 3), branches: Table::within(bytes / 8 * 5) }
    }

    #[inline(always)]
    pub fn add_leaf(&mut self, rows: Leaf) -> Id {
        if rows == Leaf::default() { EMPTY } else { self.leaves.number_of(rows) | LEAF_BIT }
    }

    #[inline(always)]
    pub fn join(&mut self, quarters: [Id; 4]) -> Id {
        if quarters == [EMPTY; 4] {
            return EMPTY;
        }
        let branch = Branch { quarters, farthest: UNKNOWN, nearer: UNKNOWN, nearer_by: 0 };
        self.branches.number_of(branch)
    }

    #[inline(always)]
    pub fn leaf(&self, id: Id) -> &Leaf {
        self.leaves.get(index(id))
    }

    #[inline(always)]
    pub fn branch(&self, id: Id) -> &Branch {
        self.branches.get(id as usize)
    }

    #[inline(always)]
    pub fn branch_mut(&mut self, id: Id) -> &mut Branch {
        self.branches.get_mut(id as usize)
    }

    /// The same cells in a square of twice the side.
    pub fn widened(&mut self, square: Square) -> Square {
        let quarters = self.branch(square.id).quarters;
        let around = std::array::from_fn(|corner| {
            let mut parts = [EMPTY; 4];
            parts[3 - corner] = quarters[corner];
            self.join(parts)
        });
        Square { id: self.join(around), level: square.level + 1 }
    }

    /// The same cells in the smallest square that holds them.
    pub fn narrowed(&mut self, mut square: Square) -> Square {
        while square.level > Square::EMPTY.level {
            let parts = self.branch(square.id).quarters.map(|it| self.branch(it).quarters);
            let is_outer = |at: &usize| at / 4 + at % 4 != 3;
            if (0..16).filter(is_outer).any(|at| parts[at / 4][at % 4] != EMPTY) {
                break;
            }
            let middle = std::array::from_fn(|corner| parts[corner][3 - corner]);
            square = Square { id: self.join(middle), level: square.level - 1 };
        }
        square
    }

    /// A square with one cell changed, which must lie within 2^61 of the origin.
    pub fn with_cell(&mut self, mut square: Square, x: i64, y: i64, alive: bool) -> Square {
        while !square.contains(x, y) {
            square = self.widened(square);
        }
        let place = (x + square.half(), y + square.half());
        Square { id: self.set(square.id, square.level, place, alive), ..square }
    }

    fn set(&mut self, id: Id, level: u32, (x, y): (i64, i64), alive: bool) -> Id {
        if level == LEAF_LEVEL {
            let mut rows = *self.leaf(id);
            let row = &mut rows[y as usize % 16];
            *row = *row & !(1 << (x % 16)) | u16::from(alive) << (x % 16);
            return self.add_leaf(rows);
        }
        let (mut quarters, at) = (self.branch(id).quarters, quarter_at(level, x, y));
        quarters[at] = self.set(quarters[at], level - 1, (x, y), alive);
        self.join(quarters)
    }

    /// A square of these live cells, which must lie within 2^61 of the origin. `None` if they
    /// need more than `most` leaves.
    pub fn gather(
        &mut self,
        cells: impl Iterator<Item = (i64, i64)>,
        most: usize,
    ) -> Option<Square> {
        let mut leaves = FxHashMap::<_, Leaf>::default();
        for (x, y) in cells {
            leaves.entry((x >> 4, y >> 4)).or_default()[(y & 15) as usize] |= 1 << (x & 15);
            if leaves.len() > most {
                return None;
            }
        }
        let mut squares: Vec<_> =
            leaves.into_iter().map(|(place, rows)| (place, self.add_leaf(rows))).collect();
        let mut level = LEAF_LEVEL;
        let is_central = |at: i64| at == -1 || at == 0;
        while !squares.iter().all(|((x, y), _)| is_central(*x) && is_central(*y)) {
            let mut parents = FxHashMap::<_, [Id; 4]>::default();
            for ((x, y), id) in squares {
                parents.entry((x >> 1, y >> 1)).or_default()[quarter_at(1, x, y)] = id;
            }
            squares = parents.into_iter().map(|(place, it)| (place, self.join(it))).collect();
            level += 1;
            if self.is_full() {
                return None;
            }
        }
        let mut quarters = [EMPTY; 4];
        squares.into_iter().for_each(|((x, y), id)| quarters[quarter_at(1, x + 1, y + 1)] = id);
        Some(Square { id: self.join(quarters), level: level + 1 })
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.is_over(8)
    }

    #[inline]
    fn is_over(&self, eighths: usize) -> bool {
        self.leaves.is_over(eighths) || self.branches.is_over(eighths)
    }

    /// Frees what is no part of a `needed` square or of its known future, and if that is not
    /// enough forgets those futures too. False if there is still too little room to work in.
    pub fn collect(&mut self, needed: &[Id]) -> bool {
        self.sweep(needed, true);
        if self.is_over(5) {
            self.sweep(needed, false);
        }
        !self.is_over(6)
    }

    fn sweep(&mut self, needed: &[Id], keeps_futures: bool) {
        let mut marks = Marks {
            leaves: vec![false; self.leaves.end()],
            branches: vec![false; self.branches.end()],
        };
        needed.iter().for_each(|id| self.mark(*id, keeps_futures, &mut marks));
        self.leaves.sweep(|number, _| marks.leaves[number]);
        self.branches.sweep(|number, branch| {
            if !keeps_futures {
                (branch.farthest, branch.nearer) = (UNKNOWN, UNKNOWN);
            }
            marks.branches[number]
        });
    }

    /// Each call goes down a level, which bounds the recursion.
    fn mark(&self, id: Id, with_futures: bool, marks: &mut Marks) {
        if id == EMPTY || id == UNKNOWN {
        } else if id & LEAF_BIT != 0 {
            marks.leaves[index(id)] = true;
        } else if !std::mem::replace(&mut marks.branches[index(id)], true) {
            let Branch { quarters, farthest, nearer, .. } = *self.branch(id);
            let futures = if with_futures { [farthest, nearer] } else { [EMPTY; 2] };
            quarters.into_iter().chain(futures).for_each(|it| self.mark(it, with_futures, marks));
        }
    }
}
