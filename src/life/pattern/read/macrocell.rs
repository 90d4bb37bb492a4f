//! Golly's macrocell format: a quadtree in which equal squares are written once.

use super::{Line, PatternError, Sketch, lines};
use crate::life::bitmap::set_bits;
use crate::life::limits::MAX_CELLS;

/// A leaf of two-state cells is 2^3 on a side.
const LEAF_LEVEL: u32 = 3;
/// The largest square whose coordinates the sketch takes.
const HIGHEST_LEVEL: u32 = 62;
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
    /// Known without expanding anything, so that a vast pattern is refused at once.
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
    if root.population > MAX_CELLS {
        return Err(PatternError::TooManyCells);
    }
    if root.level > HIGHEST_LEVEL {
        return Err(PatternError::TooWide);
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
