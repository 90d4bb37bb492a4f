//! Writes RLE3.

use super::Pattern;
use super::rle::Lines;
use crate::life::volume::Volume;
use crate::life::{Dimensions, Edges, Rule};

impl Pattern {
    /// Golly knows only wrapping cubes, so it opens any other grid as the cube around that.
    pub(super) fn to_rle3(&self, volume: &Volume) -> String {
        let (mut text, mut cells) = ("3D version=1".to_owned(), volume.clone());
        if let Ok(Some(bounds)) = self.bounds() {
            let (sides, [x, y, z]);
            (sides, (cells, [x, y, z])) = (volume.sides(), volume.trimmed());
            let side = sides.into_iter().fold(0, u32::max);
            text += &format!(" size={side} pos={x},{y},{z}");
            text.extend((sides != [side; 3]).then(|| format!(" grid={}", Dimensions::of(sides))));
            text.extend((bounds.edges == Edges::Dead).then_some(" edges=dead"));
        }
        let ([width, height, depth], rule) = (cells.sides(), self.rule.clone());
        let rule = rule.unwrap_or_else(Rule::usual_in_3d);
        let mut lines =
            Lines::after(format!("{text}\nx={width} y={height} z={depth} rule={rule}\n"));
        let (mut at, mut spots) = ([0; 3], cells.cells().peekable());
        while let Some([x, y, z]) = spots.next() {
            let mut length = 1;
            while spots.next_if_eq(&[x + length, y, z]).is_some() {
                length += 1;
            }
            lines.push(z - at[2], "/");
            let row = if z > at[2] { 0 } else { at[1] };
            lines.push(y - row, "$");
            lines.push(if [y, z] == at[1..] { x - at[0] } else { x }, "b");
            lines.push(length, "o");
            at = [x + length, y, z];
        }
        lines.finish()
    }
}
