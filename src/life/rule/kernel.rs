//! Applies a rule to 64 cells at a time, in loops that the compiler spreads over SIMD lanes.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use super::diagram::Diagram;
use super::table::{MOORE, Table};
use crate::life::simd::vectorised;

/// Rows that one call can advance.
pub const MOST_ROWS: usize = 64;

/// A strip of rows and the strips to either side, each with one more row above and below.
#[derive(Clone, Copy)]
pub struct Columns<'a> {
    pub left: &'a [u64],
    pub middle: &'a [u64],
    pub right: &'a [u64],
}

impl Columns<'_> {
    /// For each row: every cell's western neighbour, the cells themselves, and the eastern.
    #[inline(always)]
    pub fn rows(self) -> impl Iterator<Item = [u64; 3]> {
        self.middle.iter().zip(self.left).zip(self.right).map(|((&cells, left), right)| {
            [cells << 1 | left >> 63, cells, cells >> 1 | right << 63]
        })
    }
}

/// The fastest way that is known to apply a rule.
pub enum Kernel {
    Life,
    /// For each total of a cell and its eight neighbours: the outcome if the cell is dead, and
    /// whether being alive reverses it, as words of all ones or all zeros.
    Totalistic([[u64; 2]; 10]),
    Diagram(Diagram),
}

impl Kernel {
    pub fn new(table: &Table) -> Self {
        match table.counts(MOORE) {
            Some([0b1000, 0b1100]) => Self::Life,
            Some([birth, survival]) => Self::Totalistic(std::array::from_fn(|total| {
                let spread = |counts: u16| u64::from(counts >> total & 1).wrapping_neg();
                [spread(birth), spread(birth ^ survival << 1)]
            })),
            None => Self::Diagram(Diagram::new(table)),
        }
    }
}

pub fn advance(kernel: &Kernel, columns: Columns<'_>, next: &mut [u64]) {
    vectorised(
        #[inline(always)]
        || apply(kernel, columns, next),
    );
}

pub fn advance_square(kernel: &Kernel, rows: &mut [u32; 32], generations: usize) {
    if matches!(kernel, Kernel::Life) {
        return vectorised(
            #[inline(always)]
            || (0..generations).for_each(|_| advance_life_square(rows)),
        );
    }
    let (mut now, mut next) = (rows.map(u64::from), [0; 32]);
    for top in 0..generations {
        let columns = Columns { left: &[0; 32], middle: &now[top..32 - top], right: &[0; 32] };
        advance(kernel, columns, &mut next[top + 1..31 - top]);
        std::mem::swap(&mut now, &mut next);
    }
    *rows = now.map(|row| row as u32);
}

/// In words half as wide, twice as many rows share a SIMD register.
#[inline(always)]
fn advance_life_square(rows: &mut [u32; 32]) {
    let (mut low, mut high) = ([0; 34], [0; 34]);
    for (row, cells) in rows.iter().enumerate() {
        (low[row + 1], high[row + 1]) = add(cells << 1, *cells, cells >> 1);
    }
    for (row, cells) in rows.iter_mut().enumerate() {
        *cells = life(*cells, total(&low, &high, row));
    }
}

/// A row of cells.
pub trait Word:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
}

impl Word for u32 {}
impl Word for u64 {}

/// The total is 3, or it is 4 and includes the cell. Neither 8 nor 9 looks like those.
#[inline(always)]
fn life<W: Word>(alive: W, [ones, twos, fours, _]: [W; 4]) -> W {
    (ones & twos & !fours) | (alive & !ones & !twos & fours)
}

#[inline(always)]
fn apply(kernel: &Kernel, columns: Columns<'_>, next: &mut [u64]) {
    match kernel {
        Kernel::Life => by_total(columns, next, life),
        Kernel::Totalistic(outcomes) => by_total(
            columns,
            next,
            #[inline(always)]
            |alive, [ones, twos, fours, eights]| {
                let outcome = |total: usize| outcomes[total][0] ^ (outcomes[total][1] & alive);
                let pair = |total| choose(ones, outcome(total), outcome(total + 1));
                let low = choose(twos, pair(0), pair(2));
                let high = choose(twos, pair(4), pair(6));
                choose(eights, choose(fours, low, high), pair(8))
            },
        ),
        Kernel::Diagram(diagram) => diagram.advance(columns, next),
    }
}

/// Bit by bit, `if_set` where `selector` is set and `if_clear` elsewhere.
#[inline(always)]
pub fn choose<W: Word>(selector: W, if_clear: W, if_set: W) -> W {
    if_clear ^ (selector & (if_clear ^ if_set))
}

/// Adds three one-bit numbers in each place of a word: the ones and the twos.
#[inline(always)]
fn add<W: Word>(first: W, second: W, third: W) -> (W, W) {
    (first ^ second ^ third, choose(first ^ second, first, third))
}

/// Gives `outcome` each row with the four binary digits of the total of every 3x3 square.
#[inline(always)]
fn by_total(columns: Columns<'_>, next: &mut [u64], outcome: impl Fn(u64, [u64; 4]) -> u64) {
    let (mut low, mut high) = ([0; MOST_ROWS + 2], [0; MOST_ROWS + 2]);
    for ((low, high), [west, cells, east]) in low.iter_mut().zip(&mut high).zip(columns.rows()) {
        (*low, *high) = add(west, cells, east);
    }
    let rows = next.len().min(MOST_ROWS);
    let (next, alive) = (&mut next[..rows], &columns.middle[1..][..rows]);
    for row in 0..rows {
        next[row] = outcome(alive[row], total(&low, &high, row));
    }
}

/// Adds the two-digit sums of three rows from `row` on.
#[inline(always)]
fn total<W: Word, const ROWS: usize>(low: &[W; ROWS], high: &[W; ROWS], row: usize) -> [W; 4] {
    let (ones, carried) = add(low[row], low[row + 1], low[row + 2]);
    let (twos, fours) = add(high[row], high[row + 1], high[row + 2]);
    let more_fours = twos & carried;
    [ones, twos ^ carried, fours ^ more_fours, fours & more_fours]
}
