//! Turns shapes into pixels, repainting only the tiles whose shapes have changed.

mod shape;
mod stencil;

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
pub use shape::{Form, Pixels, Shape};
use stencil::Stencils;

use super::Drawing;
use super::colour::blend;

/// The side of a tile, in pixels.
const TILE: i32 = 32;

/// Holds the last picture. Its pixels depend on the latest drawing alone.
#[derive(Default)]
pub struct Painter {
    size: (u32, u32),
    pixels: Vec<u32>,
    /// For each tile, a hash of the shapes that touch it, in their order.
    tiles: Vec<u64>,
    stencils: Stencils,
}

impl Painter {
    /// Paints a drawing, and gives the areas in which it differs from the one before.
    pub fn paint(&mut self, drawing: &Drawing) -> Vec<Pixels> {
        if self.size != drawing.size() {
            self.size = drawing.size();
            self.pixels = vec![0; self.size.0 as usize * self.size.1 as usize];
            self.tiles.clear();
        }
        self.stencils.next_frame();
        let tiles = self.hash_tiles(drawing.shapes());
        let is_changed: Vec<bool> =
            (0..tiles.len()).map(|index| self.tiles.get(index) != tiles.get(index)).collect();
        self.tiles = tiles;
        let (across, changes) = (self.tiles_across(), self.runs(&is_changed));
        for shape in drawing.shapes().iter().take_while(|_| !changes.is_empty()) {
            for (column, row) in tiles_under(shape.area.within(self.bounds())) {
                if is_changed[(row * across + column) as usize] {
                    self.paint_part(shape, tile(column, row));
                }
            }
        }
        changes
    }

    /// Width and height.
    pub fn size(&self) -> (u32, u32) {
        self.size
    }

    /// Row by row, as `0x00RRGGBB`.
    pub fn pixels(&self) -> &[u32] {
        &self.pixels
    }

    /// The whole picture.
    pub fn bounds(&self) -> Pixels {
        Pixels { left: 0, top: 0, right: self.size.0 as i32, bottom: self.size.1 as i32 }
    }

    fn tiles_across(&self) -> i32 {
        self.size.0.div_ceil(TILE as u32) as i32
    }

    fn hash_tiles(&self, shapes: &[Shape]) -> Vec<u64> {
        let across = self.tiles_across();
        let mut tiles = vec![0; across as usize * self.size.1.div_ceil(TILE as u32) as usize];
        for shape in shapes {
            let hash = FxBuildHasher.hash_one(shape);
            for (column, row) in tiles_under(shape.area.within(self.bounds())) {
                let tile = &mut tiles[(row * across + column) as usize];
                *tile = FxBuildHasher.hash_one((*tile, hash));
            }
        }
        tiles
    }

    /// Joins the changed tiles that are neighbours in a row.
    fn runs(&self, is_changed: &[bool]) -> Vec<Pixels> {
        let mut runs: Vec<Pixels> = Vec::new();
        for (index, _) in (0..).zip(is_changed).filter(|(_, is_changed)| **is_changed) {
            let area = tile(index % self.tiles_across(), index / self.tiles_across())
                .within(self.bounds());
            match runs.last_mut().filter(|run| run.top == area.top && run.right == area.left) {
                Some(run) => run.right = area.right,
                None => runs.push(area),
            }
        }
        runs
    }

    fn paint_part(&mut self, shape: &Shape, tile: Pixels) {
        let (area, part) = (shape.area, shape.area.within(tile).within(self.bounds()));
        let (colour, opacity) = (shape.colour.pixel(), shape.colour.opacity());
        let (stride, length) = (self.size.0 as usize, part.width() as usize);
        let rows = self.pixels[part.top as usize * stride..].chunks_mut(stride);
        let rows = rows.take(part.height() as usize);
        let rows = rows.map(|row| &mut row[part.left as usize..][..length]);
        // Opacity and coverage run to 255, and a weight to 256.
        let weight = |amount: u32| amount + (amount >> 7);
        match shape.form {
            Form::Block if opacity == 255 => rows.for_each(|row| row.fill(colour)),
            Form::Block => rows.for_each(|row| {
                row.iter_mut().for_each(|pixel| *pixel = blend(*pixel, colour, weight(opacity)));
            }),
            form => {
                let stencil = self.stencils.get(form, area.width() as u32, area.height() as u32);
                let skipped = (part.top - area.top) as usize * area.width() as usize;
                for (row, coverage) in rows.zip(stencil[skipped..].chunks(area.width() as usize)) {
                    let coverage = &coverage[(part.left - area.left) as usize..];
                    for (pixel, covered) in row.iter_mut().zip(coverage) {
                        let amount = (weight(u32::from(*covered)) * weight(opacity)) >> 8;
                        *pixel = blend(*pixel, colour, amount);
                    }
                }
            }
        }
    }
}

fn tile(column: i32, row: i32) -> Pixels {
    let (left, top) = (column * TILE, row * TILE);
    Pixels { left, top, right: left + TILE, bottom: top + TILE }
}

/// The column and row of each tile that an area of the picture touches.
fn tiles_under(area: Pixels) -> impl Iterator<Item = (i32, i32)> {
    let rows = if area.is_empty() { 0..0 } else { area.top / TILE..(area.bottom - 1) / TILE + 1 };
    rows.flat_map(move |row| {
        (area.left / TILE..(area.right - 1) / TILE + 1).map(move |column| (column, row))
    })
}
