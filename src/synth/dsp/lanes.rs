//! Eight signals side by side, one in each lane of a SIMD vector.
//!
//! Whatever takes a `simd` token is `#[inline(always)]`: only code inlined into `vectorise!` is
//! compiled for the instruction set that was chosen at run time.

use fearless_simd::{f32x8, prelude::*};

use super::{BLOCK, Row};

/// How many signals share a vector.
pub const LANES: usize = 8;

/// One value for each lane.
pub type Lanes = [f32; LANES];

/// A block of frames, each with a value for each lane.
pub type Frames = [Lanes; BLOCK];

/// Runs an expression with `$simd` bound to the token of an instruction set that `$level` has.
///
/// On x86-64 that is AVX2 or SSE2. Eight lanes gain little from the other two sets that
/// `dispatch!` knows, and each costs as much to compile.
macro_rules! vectorise {
    (@with $token:ident, $simd:pat => $expression:expr) => {
        fearless_simd::Simd::vectorize(
            $token,
            #[inline(always)]
            || {
                let $simd = $token;
                $expression
            },
        )
    };
    ($level:expr, $simd:pat => $expression:expr) => {{
        let level: fearless_simd::Level = $level;
        #[cfg(target_arch = "x86_64")]
        if let Some(token) = level.as_avx2() {
            $crate::synth::dsp::vectorise!(@with token, $simd => $expression);
        } else if let Some(token) = level.as_sse2() {
            $crate::synth::dsp::vectorise!(@with token, $simd => $expression);
        }
        #[cfg(not(target_arch = "x86_64"))]
        fearless_simd::dispatch!(level, $simd => $expression);
    }};
}
pub(crate) use vectorise;

/// Lifts stored lanes into a vector.
#[inline(always)]
pub fn load<S: Simd>(simd: S, lanes: &Lanes) -> f32x8<S> {
    f32x8::load_array_ref(simd, lanes)
}

/// Turns the first `count` frames, rounded up to eight, into a row for each lane.
#[inline(always)]
pub fn transpose<S: Simd>(simd: S, frames: &Frames, count: usize, rows: &mut [Row; LANES]) {
    let tiles = frames.as_chunks::<LANES>().0.iter().take(count.div_ceil(LANES));
    for (tile, frames) in tiles.enumerate() {
        flip(simd, frames.each_ref(), rows.each_mut().map(|row| &mut row.as_chunks_mut().0[tile]));
    }
}

/// The reverse of [`transpose`].
#[inline(always)]
pub fn interleave<S: Simd>(simd: S, rows: &[Row; LANES], count: usize, frames: &mut Frames) {
    let tiles = frames.as_chunks_mut::<LANES>().0.iter_mut().take(count.div_ceil(LANES));
    for (tile, frames) in tiles.enumerate() {
        flip(simd, rows.each_ref().map(|row| &row.as_chunks().0[tile]), frames.each_mut());
    }
}

/// Swaps the rows and columns of a square. It is written out, because as a loop it was compiled
/// into copies through the stack that took two fifths of the reverb's time.
#[inline(always)]
fn flip<S: Simd>(simd: S, from: [&Lanes; LANES], to: [&mut Lanes; LANES]) {
    let [a, b, c, d, e, f, g, h] = from;
    let (a, b, c, d) = (load(simd, a), load(simd, b), load(simd, c), load(simd, d));
    let (e, f, g, h) = (load(simd, e), load(simd, f), load(simd, g), load(simd, h));
    // Three perfect shuffles swap the three bits of row and column.
    let [a, b, c, d, e, f, g, h] = shuffle(shuffle(shuffle([a, b, c, d, e, f, g, h])));
    (*to[0], *to[1], *to[2], *to[3]) = (a.to_array(), b.to_array(), c.to_array(), d.to_array());
    (*to[4], *to[5], *to[6], *to[7]) = (e.to_array(), f.to_array(), g.to_array(), h.to_array());
}

#[inline(always)]
fn shuffle<S: Simd>(from: [f32x8<S>; LANES]) -> [f32x8<S>; LANES] {
    let (a, b) = from[0].interleave(from[4]);
    let (c, d) = from[1].interleave(from[5]);
    let (e, f) = from[2].interleave(from[6]);
    let (g, h) = from[3].interleave(from[7]);
    [a, b, c, d, e, f, g, h]
}

/// A value in each lane that moves in a straight line through each control period.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ramps {
    start: Lanes,
    change: Lanes,
}

impl Ramps {
    /// Begins a period in which `lane` goes to `value`, or is there already if `at_once`.
    #[inline]
    pub fn aim(&mut self, lane: usize, value: f32, at_once: bool) {
        self.start[lane] = if at_once { value } else { self.start[lane] + self.change[lane] };
        self.change[lane] = value - self.start[lane];
    }

    /// Whether every lane is zero throughout this period.
    #[inline(always)]
    pub fn is_zero(&self) -> bool {
        self.start == [0.0; LANES] && self.change == [0.0; LANES]
    }

    /// Whether one lane is.
    #[inline]
    pub fn is_zero_in(&self, lane: usize) -> bool {
        (self.start[lane], self.change[lane]) == (0.0, 0.0)
    }

    /// The values when `progress` of the period has passed.
    #[inline(always)]
    pub fn at<S: Simd>(&self, simd: S, progress: f32) -> f32x8<S> {
        load(simd, &self.change).mul_add(progress, load(simd, &self.start))
    }
}
