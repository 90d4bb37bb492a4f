//! The reverb's tail: sixteen slowly swaying delays that all feed each other.

use std::f32::consts::PI;

use fearless_simd::{f32x8, prelude::*};

use super::diffuser::{CHANNELS, hadamard};
use crate::synth::dsp::{
    BLOCK, Clock, LANES, Lanes, Lfo, Line, RandomStream, Row, Span, amplitude, decay_factor,
    interleave, load, transpose,
};

const LINES: usize = 2 * CHANNELS;
/// In milliseconds, long and short interleaved. They total 1.45 s, which gives more than one
/// resonance to each hertz.
const LENGTHS: [f32; LINES] = [
    41.3, 103.9, 67.1, 143.3, 52.9, 121.1, 83.9, 92.3, 157.9, 46.7, 112.7, 60.1, 131.9, 74.3, 37.1,
    127.3,
];
/// How far each delay sways, in seconds: about two cents, enough to keep a resonance from standing.
const SWAY: f32 = 0.000_32;
/// The frequency at which the treble's decay is set, in hertz.
const TREBLE: f32 = 5000.0;
/// The gain of the early echoes that matches their level to the tail's.
const EARLY: f32 = 0.6;
/// A bit for each line that is heard inverted, left and right. The patterns are bent functions,
/// unlike every row of the mix, so no one line's length stands out in the output.
const OUTPUT_FLIPS: [u16; 2] = [0x7888, 0x2d22];

#[derive(Clone)]
struct Path {
    line: Line,
    /// Its length at rest, in frames.
    length: usize,
    lfo: Lfo,
    /// What the sway adds to its length, and its gain, at the start and end of this period.
    sway: [f32; 2],
    gain: [f32; 2],
    wanted_gain: f32,
}

impl Path {
    /// Reads between samples, by cubic interpolation. At a whole length it loses nothing.
    #[inline(always)]
    fn read<S: Simd>(&self, simd: S, span: &Span, row: &mut Row) {
        let whole = (0.5 * (self.sway[0] + self.sway[1])).ceil();
        let back = self.length.saturating_add_signed(whole as isize);
        let samples = self.line.read(back + 1, BLOCK + 3);
        let (start, slope) = (whole - self.sway[0], self.sway[0] - self.sway[1]);
        let (gain, rise) = (self.gain[0], self.gain[1] - self.gain[0]);
        let tiles = row.as_chunks_mut().0.iter_mut().zip(span.progress_by_eights());
        for (index, (tile, progress)) in tiles.enumerate() {
            let near = &samples[index * LANES..][..LANES + 3];
            let (a, b) =
                (f32x8::from_slice(simd, &near[..8]), f32x8::from_slice(simd, &near[1..9]));
            let (c, d) =
                (f32x8::from_slice(simd, &near[2..10]), f32x8::from_slice(simd, &near[3..]));
            let progress = load(simd, progress);
            let past = progress.mul_add(slope, start);
            let square = (a + c).mul_sub(0.5, b);
            let cube = (d - a).mul_add(1.0 / 6.0, (b - c) * 0.5);
            let linear = c - b - square - cube;
            let between = cube.mul_add(past, square).mul_add(past, linear).mul_add(past, b);
            (between * progress.mul_add(rise, gain)).store_array(tile);
        }
    }
}

/// A feedback delay network.
#[derive(Clone)]
pub struct Tank {
    paths: [Path; LINES],
    /// The pole of each line's low-pass, and its state.
    poles: [Lanes; 2],
    dulled: [Lanes; 2],
    rows: Box<[Row; LINES]>,
    rate: f32,
}

impl Tank {
    /// An empty tank. It does not ring until it is given a decay.
    pub fn new(clock: Clock) -> Self {
        let mut random = RandomStream::new(0);
        let path = |milliseconds: f32| {
            // A block is read before it is written, so no line may be shorter than one.
            let length = clock.frames(milliseconds / 1000.0).max(2 * BLOCK);
            let lfo = Lfo::drifting(26.0 / (milliseconds + 10.0) + 0.15, &clock, &mut random);
            let line = Line::new(length + clock.frames(SWAY) + 4);
            Path { line, length, lfo, sway: [0.0; 2], gain: [0.0; 2], wanted_gain: 0.0 }
        };
        Self {
            paths: LENGTHS.map(path),
            poles: Default::default(),
            dulled: Default::default(),
            rows: Box::new([[0.0; BLOCK]; LINES]),
            rate: clock.rate(),
        }
    }

    /// Sets the seconds to -60 dB, and the decibels a second that the treble loses on top of that.
    pub fn set_decay(&mut self, seconds: f32, treble_loss: f32) {
        let treble = (PI * (TREBLE / self.rate).min(0.4)).sin().powi(2);
        for (path, pole) in self.paths.iter_mut().zip(self.poles.as_flattened_mut()) {
            let length = path.length as f32 / self.rate;
            path.wanted_gain = decay_factor(length, seconds) / (LINES as f32).sqrt();
            // A steeper loss would reach down into the middle, with one pole.
            let loss = amplitude((treble_loss * length).min(9.0)).powi(2);
            let root = (1.0 + (loss - 1.0) / treble).sqrt();
            *pole = (root - 1.0) / (root + 1.0);
        }
    }

    /// Begins a control period, with `liveliness` of the full sway.
    pub fn steer(&mut self, liveliness: f32) {
        for path in &mut self.paths {
            path.sway = [path.sway[1], SWAY * self.rate * liveliness * path.lfo.advance()];
            path.gain = [path.gain[1], path.wanted_gain];
        }
    }

    /// Forgets everything.
    pub fn clear(&mut self) {
        self.paths.iter_mut().for_each(|path| path.line.clear());
        self.dulled = Default::default();
    }

    /// Takes in a span of `input`, and gives the left and right of the tail.
    #[inline(always)]
    pub fn run<S: Simd>(&mut self, simd: S, span: &Span, input: &[Row; CHANNELS]) -> [Row; 2] {
        for (path, row) in self.paths.iter().zip(self.rows.iter_mut()) {
            path.read(simd, span, row);
        }
        let halves = self.rows.as_chunks_mut::<LANES>().0.iter_mut();
        for ((rows, poles), dulled) in halves.zip(&self.poles).zip(&mut self.dulled) {
            dull(simd, span.frames, rows, load(simd, poles), dulled);
        }

        let mut output = [[0.0; BLOCK]; 2];
        for tile in 0..span.frames.div_ceil(LANES).min(BLOCK / LANES) {
            let mut vectors = [f32x8::splat(simd, 0.0); LINES];
            for (vector, row) in vectors.iter_mut().zip(self.rows.iter()) {
                *vector = load(simd, &row.as_chunks().0[tile]);
            }
            let mut sums = [f32x8::splat(simd, 0.0); 2];
            for (index, (mixed, row)) in hadamard(vectors).iter().zip(&mut *self.rows).enumerate() {
                let fresh = load(simd, &input[index % CHANNELS].as_chunks().0[tile]);
                (fresh + *mixed).store_array(&mut row.as_chunks_mut().0[tile]);
                let heard = fresh.mul_add(EARLY, *mixed);
                for (sum, flips) in sums.iter_mut().zip(&OUTPUT_FLIPS) {
                    *sum = heard.mul_add(if flips >> index & 1 == 1 { -0.25 } else { 0.25 }, *sum);
                }
            }
            for (sum, side) in sums.iter().zip(&mut output) {
                sum.store_array(&mut side.as_chunks_mut().0[tile]);
            }
        }
        for (path, row) in self.paths.iter_mut().zip(self.rows.iter()) {
            path.line.write(&row[..span.frames]);
        }
        output
    }
}

/// Runs eight rows through their low-passes, side by side.
#[inline(always)]
fn dull<S: Simd>(
    simd: S,
    count: usize,
    rows: &mut [Row; LANES],
    poles: f32x8<S>,
    state: &mut Lanes,
) {
    let mut frames = [[0.0; LANES]; BLOCK];
    interleave(simd, rows, count, &mut frames);
    let (mut dulled, share) = (load(simd, state), -poles + 1.0);
    for frame in &mut frames[..count] {
        dulled = dulled.mul_add(poles, load(simd, frame) * share);
        dulled.store_array(frame);
    }
    dulled.store_array(state);
    transpose(simd, &frames, count, rows);
}
