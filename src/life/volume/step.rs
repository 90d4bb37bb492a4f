//! One generation in three dimensions, a row at a time.

use super::Volume;
use crate::life::bitmap::set_bits;
use crate::life::{Edges, Rule};

/// A number for each cell of a row, a word to a binary digit.
#[derive(Default)]
struct Counts([u128; 5]);

impl Counts {
    fn add(&mut self, mut carry: u128) {
        for digit in &mut self.0 {
            (*digit, carry) = (*digit ^ carry, *digit & carry);
        }
    }

    /// The cells whose number is one of those that have a bit in `numbers`.
    fn among(&self, numbers: u32) -> u128 {
        let equal = |number: u32| {
            let digits = self.0.iter().zip(0..);
            digits.fold(!0, |all, (digit, at)| {
                all & if number >> at & 1 == 1 { *digit } else { !digit }
            })
        };
        set_bits(numbers.into()).fold(0, |cells, number| cells | equal(number))
    }
}

impl Volume {
    /// The next generation. A rule of two dimensions changes nothing.
    pub fn stepped(&self, rule: &Rule, edges: Edges) -> Self {
        let ([width @ (1..), height, depth], Some(rule)) = (self.sides, rule.solid()) else {
            return self.clone();
        };
        let (inside, wrapped) = ((1 << width) - 1, if edges.are_joined() { !0 } else { 0 });
        // The rows or layers before, at and after each.
        let around = |side: u32| -> Vec<[Option<u32>; 3]> {
            let last = side.saturating_sub(1);
            let before = |at: u32| at.checked_sub(1).or(edges.are_joined().then_some(last));
            let after = |at: u32| (at < last).then_some(at + 1).or(edges.are_joined().then_some(0));
            (0..side).map(|at| [before(at), Some(at), after(at)]).collect()
        };
        let (ys, zs) = (around(height), around(depth));
        let next = |(zs, ys): (&[Option<u32>; 3], &[Option<u32>; 3])| {
            let row = |z: Option<u32>, y: Option<u32>| Some(self.rows[(z? * height + y?) as usize]);
            let near = zs.map(|z| ys.map(|y| row(z, y).unwrap_or(0)));
            if near == [[0; 3]; 3] {
                return 0;
            }
            let mut counts = Counts::default();
            for [x, y, z] in &rule.neighbours {
                let row = near[(z + 1) as usize][(y + 1) as usize];
                counts.add(match x {
                    -1 => row << 1 | row >> (width - 1) & wrapped,
                    1 => row >> 1 | row << (width - 1) & wrapped,
                    _ => row,
                });
            }
            let alive = near[1][1];
            (alive & counts.among(rule.survival) | !alive & counts.among(rule.birth)) & inside
        };
        let places = zs.iter().flat_map(|zs| ys.iter().map(move |ys| (zs, ys)));
        Self { sides: self.sides, rows: places.map(next).collect() }
    }
}
