//! Reads a recording at any speed, through a windowed sinc that widens as the speed rises, so that
//! nothing folds back below 10 kHz.

use std::f32::consts::PI;
use std::sync::LazyLock;

use fearless_simd::{f32x4, f32x8, prelude::*};

use super::{BLOCK, LANES, Lanes, Row, load};
use crate::sample::{Pcm, Wave};

/// The highest speed of each kernel, in frames read for each frame made.
const SPEEDS: [f32; 13] =
    [1.1, 1.5, 2.0, 3.0, 4.0, 6.0, 8.0, 12.0, 16.0, 24.0, 32.0, 48.0, FASTEST];
/// Six octaves up.
pub const FASTEST: f32 = 64.0;
/// In cycles for each frame made: what lies above this would fold back below 10 kHz at 48 kHz.
const FOLDING: f32 = 0.78;
/// The window's steepness, and the cycles a frame that it takes to fall by 60 dB, times the taps.
const STEEPNESS: f32 = 6.3;
const TRANSITION: f32 = 3.8;
/// Positions and speeds have 32 bits after the point.
const POINT: u32 = 32;
const ONE: f64 = (1_u64 << POINT) as f64;

/// Room for the frames that one block reads.
pub type Window = [f32; WINDOW];
pub const WINDOW: usize = REACH + LANES;
const REACH: usize = ((BLOCK + LANES) * FASTEST as usize).next_power_of_two();
/// Room for the vectors of any kernel.
const WEIGHTS: usize = 1024;

/// Weights for each position between two frames.
struct Kernel {
    /// Vectors of weights for one position.
    vectors: usize,
    weights: Box<[Lanes; WEIGHTS]>,
}

static KERNELS: LazyLock<[Kernel; SPEEDS.len()]> = LazyLock::new(|| SPEEDS.map(Kernel::new));

impl Kernel {
    fn new(speed: f32) -> Self {
        let vectors = speed.round() as usize;
        let (taps, bits) = (vectors * LANES, position_bits(vectors));
        let cutoff =
            if vectors == 1 { 0.5 } else { FOLDING / speed - 0.5 * TRANSITION / taps as f32 };
        let weight = |distance: f32| {
            let (angle, share) = (2.0 * PI * cutoff * distance, 2.0 * distance / taps as f32);
            let window = (STEEPNESS * ((1.0 - share * share).max(0.0).sqrt() - 1.0)).exp();
            if angle == 0.0 { 1.0 } else { window * angle.sin() / angle }
        };
        let mut weights = Box::new([[0.0; LANES]; WEIGHTS]);
        let rows = weights.as_flattened_mut().chunks_mut(taps).take(1 << bits);
        for (position, row) in rows.enumerate() {
            let centre = (taps / 2 - 1) as f32 + position as f32 / (1 << bits) as f32;
            (0..).zip(&mut *row).for_each(|(tap, it)| *it = weight(tap as f32 - centre));
            let sum: f32 = row.iter().sum();
            row.iter_mut().for_each(|it| *it /= sum);
        }
        Self { vectors, weights }
    }

    /// Fills `tiles` from `window`, starting at a place in it. `vectors` is the kernel's own.
    #[inline(always)]
    fn apply<S: Simd>(
        &self,
        simd: S,
        vectors: usize,
        window: &Window,
        (mut place, step): (u64, u64),
        tiles: &mut [Lanes],
    ) {
        for four in tiles.as_flattened_mut().as_chunks_mut::<4>().0 {
            let a = self.products(simd, vectors, window, place);
            let b = self.products(simd, vectors, window, place + step);
            let c = self.products(simd, vectors, window, place + 2 * step);
            let d = self.products(simd, vectors, window, place + 3 * step);
            *four = fold(fold(a, c), fold(b, d)).to_array();
            place += 4 * step;
        }
    }

    /// Four numbers whose sum is the sample at a place. No index is ever large enough to wrap: the
    /// remainders only spare the checks of their bounds.
    #[inline(always)]
    fn products<S: Simd>(&self, simd: S, vectors: usize, window: &Window, place: u64) -> f32x4<S> {
        let frame = (place >> POINT) as usize;
        let row = (place as u32 >> (POINT - position_bits(vectors))) as usize * vectors;
        let mut sum = f32x8::splat(simd, -0.0);
        for index in 0..vectors {
            let samples =
                f32x8::from_slice(simd, &window[(frame + index * LANES) % REACH..][..LANES]);
            sum = samples.mul_add(load(simd, &self.weights[(row + index) % WEIGHTS]), sum);
        }
        let (low, high) = sum.split();
        low + high
    }
}

/// The bits of a position between two frames that a kernel of so many vectors tells apart.
#[inline(always)]
fn position_bits(vectors: usize) -> u32 {
    9 - vectors.ilog2()
}

/// A place in a wave, and the speed at which it moves.
#[derive(Clone, Copy, Debug, Default)]
pub struct Resampler {
    /// Frames from the wave's start, before which there is silence. It runs on past a loop's end.
    position: i64,
    step: i64,
    kernel: usize,
}

impl Resampler {
    /// Works out the kernels, which the audio callback must find ready.
    pub fn prepare() {
        LazyLock::force(&KERNELS);
    }

    pub fn at(frame: f64) -> Self {
        Self { position: (frame * ONE) as i64, ..Self::default() }
    }

    pub fn frame(&self) -> f64 {
        self.position as f64 / ONE
    }

    /// The kernel only ever widens, so that a vibrato does not switch to and fro.
    #[inline]
    pub fn set_speed(&mut self, speed: f32) {
        let speed = speed.min(FASTEST);
        self.step = (f64::from(speed) * ONE) as i64;
        while SPEEDS[self.kernel] < speed {
            self.kernel += 1;
        }
    }

    /// Moves back by whole laps of the wave's loop, until at most `laps` lie behind.
    pub fn rewind(&mut self, wave: &Wave, laps: i64) {
        let Some(repeat) = &wave.repeat else { return };
        let (start, length) = ((repeat.start as i64) << POINT, (repeat.len() as i64) << POINT);
        self.position -= ((self.position - start) / length - laps).max(0) * length;
    }

    /// Fills the first `frames` of `row`, and moves on.
    #[inline(always)]
    pub fn read<S: Simd>(
        &mut self,
        simd: S,
        (pcm, wave): (&Pcm, &Wave),
        window: &mut Window,
        row: &mut Row,
        frames: usize,
    ) {
        let kernel = &KERNELS[self.kernel];
        let (taps, tiles) = (kernel.vectors * LANES, frames.div_ceil(LANES));
        let (place, step) = (u64::from(self.position as u32), self.step as u64);
        let count = ((place + step * (tiles * LANES) as u64) >> POINT) as usize + taps;
        gather(pcm, wave, (self.position >> POINT) + 1 - (taps / 2) as i64, &mut window[..count]);

        let tiles = &mut row.as_chunks_mut().0[..tiles];
        // The usual sizes are spelt out, so that their loops are unrolled.
        match kernel.vectors {
            1 => kernel.apply(simd, 1, window, (place, step), tiles),
            2 => kernel.apply(simd, 2, window, (place, step), tiles),
            vectors => kernel.apply(simd, vectors, window, (place, step), tiles),
        }
        self.position += self.step * frames as i64;
        // Enough laps stay behind for the widest kernel to read.
        if let Some(repeat) = &wave.repeat
            && self.position >> POINT > (repeat.end + repeat.len() + WINDOW) as i64
        {
            self.rewind(wave, 1 + (WINDOW / repeat.len()) as i64);
        }
    }
}

/// Halves the lanes of each vector by adding them, and gives what is left of both, in turns.
#[inline(always)]
fn fold<S: Simd>(first: f32x4<S>, second: f32x4<S>) -> f32x4<S> {
    let (low, high) = first.interleave(second);
    low + high
}

/// Fills `window` with the wave as it is played, from its frame `first` on.
#[inline(always)]
fn gather(pcm: &Pcm, wave: &Wave, first: i64, window: &mut [f32]) {
    let (before, mut rest) = window.split_at_mut(((-first).max(0) as usize).min(window.len()));
    before.fill(0.0);
    let mut frame = first.max(0) as usize;
    let end = wave.repeat.as_ref().map_or(wave.frames.len(), |repeat| repeat.end);
    while !rest.is_empty() {
        match &wave.repeat {
            _ if frame < end => {}
            Some(repeat) => frame = repeat.start + (frame - repeat.start) % repeat.len(),
            None => return rest.fill(0.0),
        }
        let part;
        (part, rest) = rest.split_at_mut((end - frame).min(rest.len()));
        pcm.copy(wave.frames.start + frame, part);
        frame = end;
    }
}
