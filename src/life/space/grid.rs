//! A bounded world.

use super::{Fading, Layer};
use crate::life::bitmap::{Bitmap, low_bits, spliced};
use crate::life::geometry::Rect;
use crate::life::rule::{Columns, MOST_ROWS};
use crate::life::{Edges, Rule, Size};

/// Every cell of a rectangle, inside a rim one cell wide.
///
/// The rim is empty except during a step, when it holds what lies across each edge. The kernel
/// therefore knows nothing of edges.
#[derive(Clone, Debug)]
pub struct Grid {
    size: Size,
    edges: Edges,
    rule: Rule,
    alive: Bitmap,
    earlier: Bitmap,
    fading: Fading,
}

impl Grid {
    /// Both sides of `size` must be at least 1.
    pub fn new(size: Size, rule: Rule, edges: Edges) -> Self {
        let alive = Bitmap::new(Size { width: size.width + 2, height: size.height + 2 });
        let fading = Fading::new(&rule, alive.words().len());
        Self { size, edges, rule, earlier: alive.clone(), alive, fading }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn edges(&self) -> Edges {
        self.edges
    }

    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// The cell must lie inside, as for [`Self::set`].
    #[inline]
    pub fn state(&self, x: u32, y: u32) -> u8 {
        if self.alive.get(x + 1, y + 1) {
            return 1;
        }
        self.fading.state(self.alive.index(x + 1, y + 1), (x + 1) % 64)
    }

    pub fn set(&mut self, x: u32, y: u32, state: u8) {
        self.alive.set(x + 1, y + 1, state == 1);
        self.fading.set(self.alive.index(x + 1, y + 1), 1 << ((x + 1) % 64), state);
    }

    /// Live cells, without the fading.
    pub fn count_alive(&self) -> u32 {
        self.alive.count()
    }

    /// Births and deaths in the last step.
    pub fn count_changes(&self) -> u32 {
        self.alive.count_differences(&self.earlier)
    }

    /// One layer of the whole grid.
    pub fn whole(&self, layer: Layer) -> Bitmap {
        self.view(Rect::new(0, 0, self.size), layer)
    }

    /// One layer of an area within the grid.
    pub fn view(&self, area: Rect, layer: Layer) -> Bitmap {
        let alive = self.alive.words();
        let with_rim = Rect::new(area.left + 1, area.top + 1, area.size());
        match layer {
            Layer::Alive => self.alive.part(with_rim),
            Layer::Occupied if self.rule.states() == 2 => self.alive.part(with_rim),
            Layer::Earlier => self.earlier.part(with_rim),
            Layer::Occupied => self.gather(area, |word| alive[word] | self.fading.cells(word)),
            Layer::FadingDigit(digit) => self.gather(area, |word| self.fading.digit(word, digit)),
        }
    }

    fn gather(&self, area: Rect, word: impl Fn(usize) -> u64) -> Bitmap {
        let mut view = Bitmap::new(area.size());
        let (height, words) = (self.alive.size().height as usize, self.alive.words().len());
        for (rows, x) in view.strips_mut().zip((area.left as u32 + 1..).step_by(64)) {
            for (row, index) in rows.iter_mut().zip(self.alive.index(x, area.top as u32 + 1)..) {
                let right = if index + height < words { word(index + height) } else { 0 };
                *row = spliced(word(index), right, x % 64);
            }
        }
        view.trim();
        view
    }

    /// The live cells with the rim of what lies across each edge.
    pub fn with_rim(&self) -> Bitmap {
        let mut alive = self.alive.clone();
        fill_rim(&mut alive, self.edges);
        alive
    }

    pub fn step(&mut self) {
        const NOTHING: &[u64] = &[0; MOST_ROWS + 2];
        fill_rim(&mut self.alive, self.edges);
        let (words, height) = (self.alive.words(), self.alive.size().height as usize);
        for (strip, start) in self.earlier.strips_mut().zip((0..).step_by(height)) {
            let batches = strip[1..height - 1].chunks_mut(MOST_ROWS);
            for (next, first) in batches.zip((start..).step_by(MOST_ROWS)) {
                let rows = |first: usize| words.get(first..first + next.len() + 2);
                let columns = Columns {
                    left: usize::checked_sub(first, height).and_then(rows).unwrap_or(NOTHING),
                    middle: rows(first).unwrap_or(NOTHING),
                    right: rows(first + height).unwrap_or(NOTHING),
                };
                self.rule.advance(columns, next);
            }
        }
        clear_rim(&mut self.alive);
        clear_rim(&mut self.earlier);
        self.fading.advance(self.alive.words(), self.earlier.words_mut());
        std::mem::swap(&mut self.alive, &mut self.earlier);
    }
}

/// The sides come first, so that copying whole rows then gets the corners right.
fn fill_rim(cells: &mut Bitmap, edges: Edges) {
    if !edges.are_joined() {
        return;
    }
    let (right, bottom) = (cells.size().width - 1, cells.size().height - 1);
    for (rim, source) in [(0, right - 1), (right, 1)] {
        let (rim_top, source_top) = (cells.index(rim, 0), cells.index(source, 0));
        let (words, bottom) = (cells.words_mut(), bottom as usize);
        for y in 1..bottom {
            let across = if edges == Edges::KleinSides { bottom - y } else { y };
            words[rim_top + y] |= (words[source_top + across] >> (source % 64) & 1) << (rim % 64);
        }
    }
    for (rim, source) in [(0, bottom - 1), (bottom, 1)] {
        if edges == Edges::Klein {
            (0..=right).for_each(|x| cells.set(x, rim, cells.get(right - x, source)));
        } else {
            cells.strips_mut().for_each(|rows| rows[rim as usize] = rows[source as usize]);
        }
    }
}

fn clear_rim(cells: &mut Bitmap) {
    let right = i64::from(cells.size().width) - 1;
    for (rows, left) in cells.strips_mut().zip((0..).step_by(64)) {
        let inside = low_bits(right - left) & !u64::from(left == 0);
        if inside != u64::MAX {
            rows.iter_mut().for_each(|row| *row &= inside);
        }
        (rows[0], rows[rows.len() - 1]) = (0, 0);
    }
}
