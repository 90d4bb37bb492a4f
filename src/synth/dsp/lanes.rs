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
    for (tile, frames) in frames.as_chunks::<LANES>().0[..count.div_ceil(LANES)].iter().enumerate()
    {
        let mut vectors = [f32x8::splat(simd, 0.0); LANES];
        for (vector, frame) in vectors.iter_mut().zip(frames) {
            *vector = load(simd, frame);
        }
        // Three perfect shuffles swap the three bits of row and column.
        for (row, vector) in rows.iter_mut().zip(shuffle(shuffle(shuffle(vectors)))) {
            vector.store_array(&mut row.as_chunks_mut::<LANES>().0[tile]);
        }
    }
}

/// The reverse of [`transpose`].
#[inline(always)]
pub fn interleave<S: Simd>(simd: S, rows: &[Row; LANES], count: usize, frames: &mut Frames) {
    let tiles = &mut frames.as_chunks_mut::<LANES>().0[..count.div_ceil(LANES)];
    for (tile, frames) in tiles.iter_mut().enumerate() {
        let mut vectors = [f32x8::splat(simd, 0.0); LANES];
        for (vector, row) in vectors.iter_mut().zip(rows) {
            *vector = load(simd, &row.as_chunks().0[tile]);
        }
        for (frame, vector) in frames.iter_mut().zip(shuffle(shuffle(shuffle(vectors)))) {
            vector.store_array(frame);
        }
    }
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

    /// The values when `progress` of the period has passed.
    #[inline(always)]
    pub fn at<S: Simd>(&self, simd: S, progress: f32) -> f32x8<S> {
        load(simd, &self.change).mul_add(progress, load(simd, &self.start))
    }
}
