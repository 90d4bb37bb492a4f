//! Golly's macrocell format: a quadtree in which equal squares are written once.

use super::{Line, PatternError, Sketch, lines};
use crate::life::bitmap::set_bits;
use crate::life::hash::{
    EMPTY, Id, LEAF_LEVEL as TREE_LEAF_LEVEL, Leaf, MOST_LEVELS, Square, Store, Tree,
};
use crate::life::limits::{MAX_CELLS, MAX_SQUARES};

/// A leaf of two-state cells is 2^3 on a side.
const LEAF_LEVEL: u32 = 3;
/// A pattern of more cells than this stays a tree.
const MOST_EXPANDED: u64 = 1 << 16;
/// More than any file that Golly writes within the limit on bytes, and 320 MB to hold.
const MOST_NODES: usize = 8_000_000;

#[derive(Clone, Copy)]
enum Content {
    /// Eight rows of eight cells, a byte to a row.
    Leaf(u64),
    /// The states of four cells: NW, NE, SW, SE.
    States([u8; 4]),
    /// Four earlier nodes in that order; node 0 is empty at any level.
    Quarters([u32; 4]),
}

#[derive(Clone, Copy)]
struct Node {
    level: u32,
    /// Known without expanding anything, and [`u64::MAX`] if it is more.
    population: u64,
    content: Content,
}

pub fn read(text: &str, sketch: &mut Sketch) -> Result<(), PatternError> {
    let mut nodes = vec![Node { level: 0, population: 0, content: Content::Leaf(0) }];
    for line in lines(text).filter(|line| !line.text.is_empty()) {
        if nodes.len() > MOST_NODES {
            return Err(line.error(line.text, "this passes the limit of 8 million nodes"));
        } else if let Some(rule) = line.after("#R ") {
            sketch.set_rule(line, rule)?;
        } else if line.text.starts_with(['.', '*', '$']) {
            nodes.push(read_leaf(line)?);
        } else if !line.text.starts_with(['#', '[']) {
            nodes.push(read_node(line, &nodes, sketch)?);
        }
    }
    let root = nodes[nodes.len() - 1];
    if root.level > MOST_LEVELS {
        return Err(PatternError::TooWide);
    }
    let is_large = root.population > MOST_EXPANDED;
    if (is_large || root.level >= u32::BITS) && root.population < u64::MAX && sketch.suits_a_tree()
    {
        let is_wide = |tree: &Tree| tree.extent().is_some_and(|extent| !extent.has_size());
        sketch.tree = to_tree(&nodes).filter(|tree| is_large || is_wide(tree));
        if sketch.tree.is_some() {
            return Ok(());
        }
    }
    if root.population > MAX_CELLS {
        return Err(PatternError::TooManyCells);
    }
    // The root's south-east quarter starts at (0, 1).
    let half = 1 << root.level >> 1;
    sketch.position = Some((0, 0));
    expand(&nodes, root, -half, 1 - half, sketch)
}

fn read_leaf(line: Line<'_>) -> Result<Node, PatternError> {
    let (mut cells, mut x, mut y) = (0u64, 0, 0);
    for (at, mark) in line.text.bytes().enumerate() {
        match mark {
            b'$' => (x, y) = (0, y + 1),
            b'.' | b'*' if x < 8 && y < 8 => {
                cells |= u64::from(mark == b'*') << (8 * y + x);
                x += 1;
            }
            b'.' | b'*' => return Err(line.error(&line.text[at..], "a leaf is only 8 by 8 cells")),
            _ => return Err(line.unexpected(&line.text[at..], "`.`, `*` or `$`")),
        }
    }
    let population = cells.count_ones().into();
    Ok(Node { level: LEAF_LEVEL, population, content: Content::Leaf(cells) })
}

fn read_node(line: Line<'_>, nodes: &[Node], sketch: &mut Sketch) -> Result<Node, PatternError> {
    let [level, parts @ ..] = line.numbers::<u32, 5>(line.text, "a level and four quarters")?;
    if level == 0 {
        return Err(line.error(line.text, "a level is at least 1"));
    }
    let (mut states, mut population) = ([0; 4], 0u64);
    for ((part, state), word) in parts.into_iter().zip(&mut states).zip(line.words().skip(1)) {
        let cells = match nodes.get(part as usize) {
            _ if level == 1 => {
                *state = sketch.state(part).map_err(|problem| line.error(word, problem))?;
                u64::from(*state != 0)
            }
            Some(node) if part == 0 || node.level == level - 1 => node.population,
            _ => {
                let problem = format!("{part} is not an earlier node of level {}", level - 1);
                return Err(line.error(word, problem));
            }
        };
        population = population.saturating_add(cells);
    }
    let content = if level == 1 { Content::States(states) } else { Content::Quarters(parts) };
    Ok(Node { level, population, content })
}

/// The last node, which is larger than a tree's leaf; `None` if it has too many different squares.
fn to_tree(nodes: &[Node]) -> Option<Tree> {
    let (mut store, mut ids) = (Store::default(), Vec::<Id>::with_capacity(nodes.len()));
    let mut squares = 0;
    for node in nodes {
        ids.push(match node.content {
            Content::Quarters(quarters) if node.level > TREE_LEAF_LEVEL => {
                store.join(quarters.map(|quarter| ids[quarter as usize]))
            }
            _ if node.level == TREE_LEAF_LEVEL => store.add_leaf(rows_of(nodes, *node)),
            _ => EMPTY,
        });
        squares += usize::from(node.level >= TREE_LEAF_LEVEL);
        if squares > MAX_SQUARES {
            return None;
        }
    }
    Tree::of(&mut store, Square { id: *ids.last()?, level: nodes.last()?.level }, MAX_SQUARES)
}

/// The cells of a node that is no larger than a tree's leaf, in the top left of one.
fn rows_of(nodes: &[Node], node: Node) -> Leaf {
    let mut rows = Leaf::default();
    match node.content {
        Content::Leaf(cells) => rows[..8].copy_from_slice(&cells.to_le_bytes().map(u16::from)),
        Content::States(states) => {
            let [nw, ne, sw, se] = states.map(u16::from);
            (rows[0], rows[1]) = (nw | ne << 1, sw | se << 1);
        }
        Content::Quarters(quarters) => {
            let half = 1 << (node.level - 1);
            for (at, quarter) in quarters.into_iter().enumerate() {
                let part = rows_of(nodes, nodes[quarter as usize]);
                for (row, cells) in rows[at / 2 * half..].iter_mut().zip(&part[..half]) {
                    *row |= cells << (at % 2 * half);
                }
            }
        }
    }
    rows
}

fn expand(
    nodes: &[Node],
    node: Node,
    x: i64,
    y: i64,
    sketch: &mut Sketch,
) -> Result<(), PatternError> {
    if node.population == 0 {
        return Ok(());
    }
    let half = 1 << node.level >> 1;
    let corners = [(x, y), (x + half, y), (x, y + half), (x + half, y + half)].into_iter();
    match node.content {
        Content::Leaf(cells) => set_bits(cells)
            .try_for_each(|bit| sketch.add(x + i64::from(bit % 8), y + i64::from(bit / 8), 1, 1)),
        Content::States(states) => {
            corners.zip(states).try_for_each(|((x, y), state)| sketch.add(x, y, 1, state))
        }
        Content::Quarters(quarters) => corners
            .zip(quarters)
            .try_for_each(|((x, y), quarter)| expand(nodes, nodes[quarter as usize], x, y, sketch)),
    }
}
