//! Decides which blocks of a world are alive on a board.

use super::Afar;
use super::metapixels;
use crate::life::bitmap::Bitmap;
use crate::life::geometry::Rect;

/// A board with more cells than this counts four squares along a block's side, and not eight.
const MOST_FINELY_COUNTED: u32 = 48 * 48;
/// Means are taken over at least this fraction of the board, so that all of a sparse world shows.
const LEAST_COMPARED: usize = 4;

/// Where a step adds this share of the cells, activity counts as much as density, and else less.
const BUSY: f64 = 1.0 / 16.0;
/// A block with so many times the mean activity is alive, however calm the world.
const VERY_ACTIVE: f64 = 4.0;

/// A block's live cells, and how many more its parts have than before the last step.
#[derive(Clone, Copy, Default)]
struct Block {
    cells: f64,
    gain: f64,
}

impl Afar {
    /// The board's live cells. `before` is the world one step earlier, if that is known.
    pub fn picture(&self, before: Option<&Self>) -> Bitmap {
        let (size, blocks) = (self.lens.size, self.blocks(before));
        let occupied = blocks.iter().filter(|block| block.cells > 0.0).count();
        let compared = occupied.max(blocks.len() / LEAST_COMPARED) as f64;
        let (cells, gain) =
            blocks.iter().fold((0.0, 0.0), |sum, it| (sum.0 + it.cells, sum.1 + it.gain));
        let weight = (gain / cells / BUSY).min(1.0);
        let is_alive = |block: &Block| match self.lens.zoom {
            1 => true,
            metapixels::SIDE if self.is_metapixels => block.cells > metapixels::LEAST_LIT,
            _ => {
                let dense = block.cells * compared / cells;
                let active = block.gain * compared / gain.max(1.0);
                (2.0 - weight) * dense + weight * active >= 2.0 || active >= VERY_ACTIVE
            }
        };
        let mut picture = Bitmap::new(size);
        for (block, at) in blocks.iter().zip(0..).filter(|(block, _)| block.cells > 0.0) {
            picture.set(at % size.width, at / size.width, is_alive(block));
        }
        picture
    }

    /// Row by row. Cells are counted in squares of the tree, each for the block at its middle.
    fn blocks(&self, before: Option<&Self>) -> Vec<Block> {
        let (lens, size) = (self.lens, self.lens.size);
        let halvings = if size.width * size.height > MOST_FINELY_COUNTED { 2 } else { 3 };
        let level = lens.zoom.ilog2().saturating_sub(halvings);
        let Rect { left, top, right, bottom } = lens.area();
        let half = 1 << level >> 1;
        let [left, top, right, bottom] =
            [left, top, right, bottom].map(|side| (side - half + (1 << level) - 1) >> level);
        let (area, width) = (Rect { left, top, right, bottom }, (right - left) as usize);

        let mut squares = vec![[0; 2]; width * (bottom - top) as usize];
        let worlds = [Some(self), before.filter(|_| lens.zoom > 1)];
        for (world, which) in worlds.into_iter().flatten().zip(0..) {
            world.sample(area, level, |x, y, change| {
                let count: &mut u64 =
                    &mut squares[(y - top) as usize * width + (x - left) as usize][which];
                *count = count.wrapping_add(change);
            });
        }
        let mut blocks = vec![Block::default(); (size.width * size.height) as usize];
        for (at, [now, earlier]) in squares.into_iter().enumerate().filter(|(_, it)| it[0] > 0) {
            let (x, y) = (left + (at % width) as i64, top + (at / width) as i64);
            let (x, y) = lens.block_of((x << level) + half, (y << level) + half);
            let block = &mut blocks[(y * i64::from(size.width) + x) as usize];
            block.cells += now as f64;
            block.gain += worlds[1].map_or(0, |_| now.saturating_sub(earlier)) as f64;
        }
        blocks
    }
}
