//! What can be learnt from a tree without expanding it.

use super::square::{CORNERS, EMPTY, Id, LEAF_LEVEL, quarter_at};
use super::tree::{Tree, cells_of};
use crate::life::bitmap::set_bits;
use crate::life::geometry::Rect;

/// A prime, and two numbers whose powers modulo it stand for a column and a row.
const PRIME: u64 = (1 << 61) - 1;
const BASES: [u64; 2] = [0x0A40_9382_2299_F31D, 0x082E_FA98_EC4E_6C89];

impl Tree {
    pub fn is_alive(&self, x: i64, y: i64) -> bool {
        let root = self.root();
        root.contains(x, y) && {
            let (x, y) = (x + root.half(), y + root.half());
            let levels = (LEAF_LEVEL + 1..=root.level).rev();
            let id = levels.fold(root.id, |id, level| self.quarters(id)[quarter_at(level, x, y)]);
            self.leaf(id)[y as usize % 16] >> (x % 16) & 1 == 1
        }
    }

    /// The smallest rectangle around the cells.
    pub fn extent(&self) -> Option<Rect> {
        let area = self.area();
        Some(Rect {
            left: area.left + self.gap([0, 2], |x, _| x)?,
            top: area.top + self.gap([0, 1], |_, y| y)?,
            right: area.right - self.gap([1, 3], |x, _| 15 - x)?,
            bottom: area.bottom - self.gap([2, 3], |_, y| 15 - y)?,
        })
    }

    /// The empty cells between one side of the root and the nearest live one. `near` are the
    /// quarters on that side, and `depth` is a cell's distance from it within a leaf.
    fn gap(&self, near: [usize; 2], depth: impl Fn(i64, i64) -> i64) -> Option<i64> {
        let (mut front, mut gap) = (vec![self.root().id], 0);
        for level in (LEAF_LEVEL..self.root().level).rev() {
            let halves = |side: [usize; 2]| -> Vec<Id> {
                let quarters = front.iter().flat_map(|id| side.map(|at| self.quarters(*id)[at]));
                quarters.filter(|id| *id != EMPTY).collect()
            };
            let mut next = halves(near);
            if next.is_empty() {
                (next, gap) = (halves(near.map(|at| 3 - at)), gap + (1 << level));
            }
            next.sort_unstable();
            next.dedup();
            front = next;
        }
        let cells = front.iter().flat_map(|id| cells_of(self.leaf(*id)));
        Some(gap + cells.map(|(x, y)| depth(x, y)).min()?)
    }

    /// The live cells, row by row.
    pub fn cells(&self) -> impl Iterator<Item = (i64, i64)> + use<> {
        // Each is a row of squares: their level, their top, and the left side and id of each.
        let (tree, area) = (self.clone(), self.area());
        let mut bands = vec![(self.root().level, area.top, vec![(area.left, self.root().id)])];
        let next_band = move || {
            loop {
                let (level, top, squares) = bands.pop()?;
                if level == LEAF_LEVEL {
                    let leaves = || squares.iter().map(|(left, id)| (*left, tree.leaf(*id)));
                    let row = |y: usize| {
                        let words = leaves().map(move |(left, rows)| (left, rows[y]));
                        words.filter(|(_, word)| *word != 0).map(move |it| (it, top + y as i64))
                    };
                    return Some((0..16).flat_map(row).collect::<Vec<_>>());
                }
                let half = 1 << (level - 1);
                for (first, top) in [(2, top + half), (0, top)] {
                    let parts = squares.iter().flat_map(|&(left, id)| {
                        let quarters = tree.quarters(id);
                        [(left, quarters[first]), (left + half, quarters[first + 1])]
                    });
                    let parts: Vec<_> = parts.filter(|(_, id)| *id != EMPTY).collect();
                    if !parts.is_empty() {
                        bands.push((level - 1, top, parts));
                    }
                }
            }
        };
        std::iter::from_fn(next_band).flatten().flat_map(|((left, word), y)| {
            set_bits(word.into()).map(move |x| (left + i64::from(x), y))
        })
    }

    /// Counts the cells in squares of 2^`level` that start at multiples of that. `area` and the
    /// places that `add` is given are in those squares. A square's count may come in parts.
    pub fn sample(&self, area: Rect, level: u32, add: &mut impl FnMut(i64, i64, u64)) {
        let (root, half) = (self.root(), self.root().half());
        for (id, (x, y)) in self.quarters(root.id).into_iter().zip(CORNERS) {
            self.sample_square(
                id,
                root.level - 1,
                ((x - 1) * half, (y - 1) * half),
                area,
                level,
                add,
            );
        }
    }

    fn sample_square(
        &self,
        id: Id,
        own_level: u32,
        (left, top): (i64, i64),
        area: Rect,
        level: u32,
        add: &mut impl FnMut(i64, i64, u64),
    ) {
        let side = 1 << own_level;
        let meets = |start: i64, from: i64, to: i64| {
            start >> level < to && (start + side - 1) >> level >= from
        };
        if id == EMPTY || !meets(left, area.left, area.right) || !meets(top, area.top, area.bottom)
        {
        } else if own_level <= level {
            add(left >> level, top >> level, self.population_of(id));
        } else if own_level == LEAF_LEVEL {
            let places = cells_of(self.leaf(id));
            let places = places.map(|(x, y)| ((left + x) >> level, (top + y) >> level));
            places.filter(|(x, y)| area.contains(*x, *y)).for_each(|(x, y)| add(x, y, 1));
        } else {
            for (id, (x, y)) in self.quarters(id).into_iter().zip(CORNERS) {
                let corner = (left + x * side / 2, top + y * side / 2);
                self.sample_square(id, own_level - 1, corner, area, level, add);
            }
        }
    }

    /// A hash that is the same wherever the cells are moved to: the sum, over the cells, of one
    /// base to the power of the column times another to that of the row, both counted from the
    /// top left of their `extent`.
    pub fn shape_hash(&self, extent: Rect) -> u64 {
        let in_leaf = BASES.map(|base| std::array::from_fn::<_, 16, _>(|n| power(base, n as u64)));
        let halves: Vec<_> =
            (0..self.root().level).map(|n| BASES.map(|it| power(it, 1 << n))).collect();
        let of_leaf = |(): &mut (), rows: &_| {
            let terms =
                cells_of(rows).map(|(x, y)| times(in_leaf[0][x as usize], in_leaf[1][y as usize]));
            (terms.fold(0, |sum, term| (sum + term) % PRIME), LEAF_LEVEL)
        };
        let of_branch = |(): &mut (), [nw, ne, sw, se]: [(u64, u32); 4]| {
            let level = nw.1.max(ne.1).max(sw.1).max(se.1);
            let [across, down] = halves[level as usize];
            let lower = (sw.0 + times(se.0, across)) % PRIME;
            ((nw.0 + times(ne.0, across) + times(lower, down)) % PRIME, level + 1)
        };
        let (sum, _) = self.fold(&mut (), of_leaf, of_branch);
        // By Fermat's little theorem, this divides by a power.
        let back = |base, by: i64| power(base, PRIME - 1 - by.unsigned_abs() % (PRIME - 1));
        let area = self.area();
        let shift =
            times(back(BASES[0], extent.left - area.left), back(BASES[1], extent.top - area.top));
        times(sum, shift)
    }
}

/// Multiplies two numbers that are below the prime, modulo it.
fn times(first: u64, second: u64) -> u64 {
    let product = u128::from(first) * u128::from(second);
    ((product as u64 & PRIME) + (product >> 61) as u64) % PRIME
}

fn power(base: u64, exponent: u64) -> u64 {
    (0..64 - exponent.leading_zeros()).rev().fold(1, |result, bit| {
        let squared = times(result, result);
        if exponent >> bit & 1 == 1 { times(squared, base) } else { squared }
    })
}
