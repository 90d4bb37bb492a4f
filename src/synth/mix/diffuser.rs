//! Smears each sound into hundreds of echoes before the reverb's tank. It has no feedback, so it
//! cannot ring.

use fearless_simd::{f32x8, prelude::*};

use crate::synth::dsp::{BLOCK, Clock, LANES, Line, Row, decay_factor, load};

/// How many channels it mixes.
pub const CHANNELS: usize = 8;

/// Each stage's delays in milliseconds. The first's shortest is the reverb's pre-delay. The
/// spacings are irregular, so that paths through the stages seldom have the same length.
const STAGES: [[f32; CHANNELS]; 3] = [
    [12.0, 13.13, 14.71, 15.46, 17.38, 18.29, 20.07, 21.61],
    [9.83, 0.41, 21.17, 6.53, 15.91, 3.19, 24.73, 13.37],
    [27.43, 44.29, 0.97, 35.71, 14.53, 52.67, 7.31, 22.09],
];
/// A bit for each channel whose sign a stage flips.
const FLIPS: [u8; 3] = [0b0100_1011, 0b1001_1100, 0b0010_0111];

#[derive(Clone)]
struct Tap {
    line: Line,
    frames: usize,
    gain: f32,
}

/// Three stages, each of eight delays and a mix of them all.
#[derive(Clone)]
pub struct Diffuser {
    stages: [[Tap; CHANNELS]; 3],
}

impl Diffuser {
    /// An empty diffuser. It is silent until it is given a decay.
    pub fn new(clock: Clock) -> Self {
        let tap = |milliseconds: f32| {
            let frames = clock.frames(milliseconds / 1000.0);
            Tap { line: Line::new(frames + BLOCK), frames, gain: 0.0 }
        };
        Self { stages: STAGES.map(|stage| stage.map(tap)) }
    }

    /// Makes later echoes weaker, as the tank's are, so that a small room starts small.
    pub fn set_decay(&mut self, seconds: f32) {
        for ((taps, delays), flips) in self.stages.iter_mut().zip(STAGES).zip(FLIPS) {
            for (channel, (tap, milliseconds)) in taps.iter_mut().zip(delays).enumerate() {
                let sign = if flips >> channel & 1 == 1 { -1.0 } else { 1.0 };
                let kept = decay_factor(milliseconds / 1000.0, seconds);
                tap.gain = sign * kept / (CHANNELS as f32).sqrt();
            }
        }
    }

    /// Forgets everything.
    pub fn clear(&mut self) {
        self.stages.as_flattened_mut().iter_mut().for_each(|tap| tap.line.clear());
    }

    /// Diffuses the first `frames` of each row, in place.
    #[inline(always)]
    pub fn run<S: Simd>(&mut self, simd: S, frames: usize, rows: &mut [Row; CHANNELS]) {
        for taps in &mut self.stages {
            for (tap, row) in taps.iter_mut().zip(rows.iter()) {
                tap.line.write(&row[..frames]);
            }
            let mut delayed = [(&[0.0; BLOCK][..], 0.0); CHANNELS];
            for (delayed, tap) in delayed.iter_mut().zip(taps.iter()) {
                // Whole vectors are mixed, and what lies past `frames` is never used.
                *delayed = (tap.line.read(tap.frames + frames, BLOCK), tap.gain);
            }
            for tile in 0..frames.div_ceil(LANES).min(BLOCK / LANES) {
                let mut vectors = [f32x8::splat(simd, 0.0); CHANNELS];
                for (vector, (samples, gain)) in vectors.iter_mut().zip(&delayed) {
                    *vector = load(simd, &samples.as_chunks().0[tile]) * *gain;
                }
                for (vector, row) in hadamard(vectors).iter().zip(rows.iter_mut()) {
                    vector.store_array(&mut row.as_chunks_mut().0[tile]);
                }
            }
        }
    }
}

/// Mixes every signal into every other, equally. Their power grows by their number, which must be a
/// power of two.
#[inline(always)]
pub fn hadamard<S: Simd, const COUNT: usize>(mut vectors: [f32x8<S>; COUNT]) -> [f32x8<S>; COUNT] {
    for _ in 0..COUNT.ilog2() {
        let before = vectors;
        for pair in 0..COUNT / 2 {
            vectors[pair] = before[2 * pair] + before[2 * pair + 1];
            vectors[pair + COUNT / 2] = before[2 * pair] - before[2 * pair + 1];
        }
    }
    vectors
}
