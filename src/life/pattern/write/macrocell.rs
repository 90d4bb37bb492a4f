//! Writes Golly's macrocell format.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::Pattern;
use crate::life::hash::{LEAF_LEVEL, Leaf, Tree};

/// The lines so far, each of which is a node and is numbered from 1.
struct Nodes {
    text: String,
    count: u32,
    /// The number of each square of eight by eight cells, a byte to a row.
    leaves: FxHashMap<u64, u32>,
}

impl Nodes {
    fn new(rule: Option<String>) -> Self {
        let rule = rule.map(|rule| format!("#R {rule}\n")).unwrap_or_default();
        Self { text: format!("[M2] (lifesynth)\n{rule}"), count: 0, leaves: FxHashMap::default() }
    }

    fn add_branch(&mut self, level: u32, [nw, ne, sw, se]: [u32; 4]) -> u32 {
        // Writing to a string cannot fail.
        _ = writeln!(self.text, "{level} {nw} {ne} {sw} {se}");
        self.count += 1;
        self.count
    }

    fn add_leaf(&mut self, rows: [u8; 8]) -> u32 {
        let Some(last) = rows.iter().rposition(|row| *row != 0) else { return 0 };
        *self.leaves.entry(u64::from_le_bytes(rows)).or_insert_with(|| {
            for row in &rows[..=last] {
                let mark = |x| if row >> x & 1 == 1 { '*' } else { '.' };
                self.text.extend((0..8 - row.leading_zeros()).map(mark).chain(['$']));
            }
            self.text.push('\n');
            self.count += 1;
            self.count
        })
    }
}

/// `rule` may end in a bounded grid.
pub fn of_tree(tree: &Tree, rule: Option<String>) -> String {
    let mut nodes = Nodes::new(rule);
    let of_leaf = |nodes: &mut Nodes, rows: &Leaf| {
        let quarters = [(0, 0), (8, 0), (0, 8), (8, 8)].map(|(left, top)| {
            nodes.add_leaf(std::array::from_fn(|row| (rows[top + row] >> left) as u8))
        });
        (nodes.add_branch(LEAF_LEVEL, quarters), LEAF_LEVEL)
    };
    let of_branch = |nodes: &mut Nodes, quarters: [(u32, u32); 4]| {
        let level = quarters.iter().fold(0, |most, (_, level)| most.max(level + 1));
        (nodes.add_branch(level, quarters.map(|(number, _)| number)), level)
    };
    tree.fold(&mut nodes, of_leaf, of_branch);
    nodes.text
}

/// Under a rule with more than two states, the lowest nodes hold the states of four cells.
fn of_states(cells: impl Iterator<Item = (i64, i64, u8)>, rule: Option<String>) -> String {
    let mut nodes = Nodes::new(rule);
    let mut squares: Vec<_> = cells.map(|(x, y, state)| (x, y, u32::from(state))).collect();
    let is_central = |at: i64| at == -1 || at == 0;
    for level in 1.. {
        // Golly takes no root of less than eight cells a side.
        let is_root = level > 2 && squares.iter().all(|it| is_central(it.0) && is_central(it.1));
        let shift = i64::from(is_root);
        let parent = |&(x, y, _): &(i64, i64, u32)| ((x + shift) >> 1, (y + shift) >> 1);
        squares.sort_unstable_by_key(parent);
        let mut known = FxHashMap::default();
        let join = |parts: &[(i64, i64, u32)]| {
            let mut quarters = [0; 4];
            for (x, y, number) in parts {
                quarters[((x + shift) & 1 | ((y + shift) & 1) << 1) as usize] = *number;
            }
            let (x, y) = parent(&parts[0]);
            (x, y, *known.entry(quarters).or_insert_with(|| nodes.add_branch(level, quarters)))
        };
        squares = squares.chunk_by(|a, b| parent(a) == parent(b)).map(join).collect();
        if is_root {
            break;
        }
    }
    nodes.text
}

impl Pattern {
    /// The pattern in Golly's macrocell format, with its rule and bounded grid.
    #[doc(hidden)]
    pub fn to_macrocell(&self) -> String {
        // Golly's grids lie around the origin, and a root's lower half starts one row below that.
        let (left, top) = (i64::from(self.size.width / 2), i64::from(self.size.height / 2) + 1);
        let cells = self.cells().map(|(x, y, it)| (i64::from(x) - left, i64::from(y) - top, it));
        let rule = self.rule_and_grid();
        if self.rule.as_ref().is_some_and(|rule| rule.states() > 2) {
            return of_states(cells, rule);
        }
        match self.tree().filter(|_| self.bounds.is_none()) {
            Some((tree, _)) => of_tree(tree, rule),
            None => match Tree::of_cells(cells.map(|(x, y, _)| (x, y)), usize::MAX) {
                Some(tree) => of_tree(&tree, rule),
                None => self.to_rle(),
            },
        }
    }
}
