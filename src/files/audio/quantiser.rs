//! Turns the synth's two channels into the interleaved samples that a file stores.

use std::ops::Range;

use fundsp::math::hash1;

use super::Depth;

/// Interleaved frames.
#[derive(Clone, Copy)]
pub(super) enum Samples<'a> {
    Integers(&'a [i32]),
    Floats(&'a [f32]),
}

impl Samples<'_> {
    pub fn frames(self, frames: Range<usize>) -> Self {
        let part = 2 * frames.start..2 * frames.end;
        match self {
            Self::Integers(samples) => Self::Integers(&samples[part]),
            Self::Floats(samples) => Self::Floats(&samples[part]),
        }
    }
}

pub(super) struct Quantiser {
    depth: Depth,
    /// The state of the dither's random stream.
    dither: u64,
    integers: Vec<i32>,
    floats: Vec<f32>,
}

impl Quantiser {
    /// Different `seed`s give unrelated dither.
    pub fn new(depth: Depth, seed: u64) -> Self {
        Self { depth, dither: hash1(seed) | 1, integers: Vec::new(), floats: Vec::new() }
    }

    pub fn convert(&mut self, left: &[f32], right: &[f32]) -> Samples<'_> {
        self.integers.resize(2 * left.len(), 0);
        let frames = self.integers.as_chunks_mut().0.iter_mut().zip(left.iter().zip(right));
        match self.depth {
            Depth::Int16 => frames.for_each(|(frame, (&left, &right))| {
                let dither = triangular(&mut self.dither);
                *frame = [quantise(left, 16, dither[0]), quantise(right, 16, dither[1])];
            }),
            Depth::Int24 => frames.for_each(|(frame, (&left, &right))| {
                *frame = [quantise(left, 24, 0.0), quantise(right, 24, 0.0)];
            }),
            Depth::Float => {
                self.floats.clear();
                self.floats
                    .extend(left.iter().zip(right).flat_map(|(&left, &right)| [left, right]));
                return Samples::Floats(&self.floats);
            }
        }
        Samples::Integers(&self.integers)
    }
}

/// For each side, noise of up to one step either way, which leaves rounding errors unrelated to the
/// sound. `state` is that of Marsaglia's xorshift, and never zero.
fn triangular(state: &mut u64) -> [f32; 2] {
    *state ^= *state << 13;
    *state ^= *state >> 7;
    *state ^= *state << 17;
    let quarter = |index: u32| i32::from((*state >> (16 * index)) as u16);
    [quarter(0) - quarter(1), quarter(2) - quarter(3)].map(|noise| noise as f32 / 65_536.0)
}

/// Rounds to an integer of `bits`. True silence gets no dither, so it stays silent.
fn quantise(sample: f32, bits: u32, dither: f32) -> i32 {
    // Added to this, a number is rounded into the low bits, far quicker than by `round`.
    const WHOLE: f64 = 1.5 * (1_u64 << 52) as f64;
    let full = f64::from(1 << (bits - 1));
    let steps = f64::from(sample) * full + if sample == 0.0 { 0.0 } else { dither.into() };
    (steps.clamp(-full, full - 1.0) + WHOLE).to_bits() as i32
}
