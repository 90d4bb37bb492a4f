//! Any rule as a binary decision diagram, which decides whole words of cells at once.

use super::kernel::{Columns, MOST_ROWS, choose};
use super::table::Table;

/// Rows decided together: enough to fill SIMD registers, few enough to stay in the cache.
const BATCH: usize = 16;
/// Nine cells give at most 1 + 2 + … + 64 + 12 + 2 decisions, after the two constants.
const MOST_VALUES: usize = 143;
const ALWAYS: u8 = 1;

/// Picks one of two earlier values by one of the nine cells, counted row by row.
#[derive(Clone, Copy, PartialEq)]
struct Decision {
    cell: u8,
    if_dead: u8,
    if_alive: u8,
}

/// Values 0 and 1 are "never" and "always"; each decision adds the next.
pub struct Diagram {
    decisions: Vec<Decision>,
    outcome: u8,
}

impl Diagram {
    pub fn new(table: &Table) -> Self {
        let mut diagram = Self { decisions: Vec::new(), outcome: 0 };
        diagram.outcome = diagram.value(table, 0, 0);
        diagram
    }

    /// The value that decides the rest, given the cells before `cell` as the bits of `known`.
    fn value(&mut self, table: &Table, cell: u8, known: usize) -> u8 {
        if cell == 9 {
            let outcomes = if known & 16 == 0 { &table.birth } else { &table.survival };
            return outcomes[known >> 5 << 4 | known & 15].into();
        }
        let if_dead = self.value(table, cell + 1, known << 1);
        let if_alive = self.value(table, cell + 1, known << 1 | 1);
        if if_dead == if_alive {
            return if_dead;
        }
        let decision = Decision { cell, if_dead, if_alive };
        let position = self.decisions.iter().position(|other| *other == decision);
        let position = position.unwrap_or_else(|| {
            self.decisions.push(decision);
            self.decisions.len() - 1
        });
        position as u8 + 2
    }

    #[inline(always)]
    pub fn advance(&self, columns: Columns<'_>, next: &mut [u64]) {
        let mut shifted = [[0; MOST_ROWS + 2]; 3];
        for (row, [west, cells, east]) in columns.rows().take(MOST_ROWS + 2).enumerate() {
            (shifted[0][row], shifted[1][row], shifted[2][row]) = (west, cells, east);
        }
        let mut values = [[0; BATCH]; MOST_VALUES];
        values[usize::from(ALWAYS)] = [u64::MAX; BATCH];
        for (next, top) in next.chunks_mut(BATCH).zip((0..MOST_ROWS).step_by(BATCH)) {
            for (decision, slot) in self.decisions.iter().zip(2..) {
                let cell = usize::from(decision.cell);
                let cells = &shifted[cell % 3][top + cell / 3..][..BATCH];
                let if_dead = &values[usize::from(decision.if_dead)];
                let if_alive = &values[usize::from(decision.if_alive)];
                let mut decided = [0; BATCH];
                for row in 0..BATCH {
                    decided[row] = choose(cells[row], if_dead[row], if_alive[row]);
                }
                values[slot] = decided;
            }
            next.copy_from_slice(&values[usize::from(self.outcome)][..next.len()]);
        }
    }
}
