//! A look-ahead limiter on true peaks, which are those between the samples too. fundsp's sees only
//! samples, and has no hard ceiling.

use std::f32::consts::PI;

use fearless_simd::Level;
use fundsp::Frame;
use fundsp::audionode::AudioNode;
use fundsp::buffer::{BufferMut, BufferRef};
use fundsp::typenum::U2;

use crate::synth::dsp::{BLOCK, Clock, Line, Row, tick_by_block, vectorise};

/// -1.5 dB. The half decibel below the promised -1 covers what the detector can miss.
pub const CEILING: f32 = 0.841;
/// The latency, in seconds.
const LATENCY: f32 = 0.001_9;
/// The samples from which each point between two is estimated.
const TAPS: usize = 24;
/// Where those points lie between the two.
const POINTS: [f32; 3] = [0.25, 0.5, 0.75];
/// A reduction is held for one to two times this many seconds, which spans the half cycle of the
/// lowest bass, so the gain does not ripple with it.
const HOLD: f32 = 0.018;
/// The time constant of the gain's return, in seconds.
const RELEASE: f32 = 0.12;
/// Full gain reduction. Reductions are averaged as integers, so that no error builds up.
const UNITS: f32 = (1 << 24) as f32;

/// A running mean.
#[derive(Clone)]
struct Mean {
    values: Vec<u32>,
    oldest: usize,
    sum: u64,
    scale: f64,
}

impl Mean {
    fn new(length: usize) -> Self {
        Self { values: vec![0; length], oldest: 0, sum: 0, scale: 1.0 / length as f64 }
    }

    #[inline(always)]
    fn push(&mut self, value: u32) -> u32 {
        let dropped = std::mem::replace(&mut self.values[self.oldest], value);
        self.sum = self.sum + u64::from(value) - u64::from(dropped);
        self.oldest = if self.oldest + 1 == self.values.len() { 0 } else { self.oldest + 1 };
        (self.sum as i64 as f64 * self.scale) as u32
    }
}

/// Turns peaks into a smooth gain that is low enough by the time each peak is played.
#[derive(Clone)]
struct Rider {
    /// The highest peaks of this stretch and the last, and the frames left of this one.
    highest: [f32; 2],
    left: usize,
    stretch: usize,
    /// 1 less the gain, and the share of its way back that it covers in a frame.
    reduction: f32,
    release: f32,
    /// Two running means in series give the attack an S-shaped curve.
    means: [Mean; 2],
}

impl Rider {
    #[inline(always)]
    fn gain(&mut self, peak: f32) -> f32 {
        if self.left == 0 {
            (self.highest, self.left) = ([0.0, self.highest[0]], self.stretch);
        }
        self.left -= 1;
        self.highest[0] = self.highest[0].max(peak);
        let needed = 1.0 - CEILING / self.highest[0].max(self.highest[1]).max(CEILING);
        self.reduction = needed.max(self.reduction + (needed - self.reduction) * self.release);
        let once = self.means[0].push((self.reduction * UNITS) as u32);
        1.0 - self.means[1].push(once) as f32 / UNITS
    }

    /// Whether it gives a gain of exactly 1 for as long as no peak passes the ceiling.
    fn is_idle(&self) -> bool {
        self.highest[0].max(self.highest[1]) <= CEILING
            && self.reduction * UNITS < 1.0
            && self.means.iter().all(|mean| mean.sum == 0)
    }

    /// Lets `frames`, at most a stretch, pass while idle.
    fn rest(&mut self, frames: usize) {
        self.left = (self.left + self.stretch - frames) % self.stretch;
    }
}

/// The limiter. Below its ceiling it only delays.
#[derive(Clone)]
pub struct Limiter {
    level: Level,
    lines: [Line; 2],
    delay: usize,
    /// A windowed sinc for each point between samples.
    kernels: [[f32; TAPS]; POINTS.len()],
    /// No true peak can pass the ceiling unless a sample near it is larger than this.
    harmless: f32,
    rider: Rider,
}

impl Limiter {
    /// An idle limiter.
    pub fn new(clock: Clock, level: Level) -> Self {
        let delay = ((LATENCY * clock.rate()) as usize).max(TAPS / 2 + 2);
        // The detector takes half its taps to see a peak, and the attack has the rest.
        let attack = delay - TAPS / 2;
        let kernels = POINTS.map(|point| {
            std::array::from_fn(|tap| {
                let distance = (TAPS / 2 - 1) as f32 + point - tap as f32;
                let window = (PI * distance / (TAPS + 2) as f32).cos();
                (PI * distance).sin() / (PI * distance) * window * window
            })
        });
        let reach: f32 = kernels[1].iter().map(|weight: &f32| weight.abs()).sum();
        let rider = Rider {
            highest: [0.0; 2],
            left: 0,
            stretch: clock.frames(HOLD).max(BLOCK),
            reduction: 0.0,
            release: 1.0 / (RELEASE * clock.rate()),
            means: [Mean::new(attack / 2 + 1), Mean::new(attack - attack / 2)],
        };
        let line = || Line::new(delay + TAPS + BLOCK);
        Self { level, lines: [line(), line()], delay, kernels, harmless: CEILING / reach, rider }
    }

    /// The latency, in frames.
    pub fn delay(&self) -> usize {
        self.delay
    }

    /// The true peak at each of the last `size` frames, seen half the taps late.
    #[inline(always)]
    fn detect(&self, size: usize) -> Row {
        let mut peaks = [0.0_f32; BLOCK];
        for line in &self.lines {
            for (peak, sample) in peaks.iter_mut().zip(line.read(size + TAPS / 2, size)) {
                *peak = peak.max(sample.abs());
            }
            for kernel in &self.kernels {
                let mut points = [0.0; BLOCK];
                for (tap, weight) in kernel.iter().enumerate() {
                    let samples = line.read(size + TAPS - 1 - tap, size);
                    points
                        .iter_mut()
                        .zip(samples)
                        .for_each(|(sum, sample)| *sum += sample * weight);
                }
                for (peak, point) in peaks.iter_mut().zip(points) {
                    *peak = peak.max(point.abs());
                }
            }
        }
        peaks
    }

    /// Whether the last `size` frames surely need no limiting, which is cheaper to tell.
    fn is_harmless(&self, size: usize) -> bool {
        let is_small = |samples: &[f32]| {
            samples.iter().fold(true, |small, sample| small & (sample.abs() < self.harmless))
        };
        let mut lines = self.lines.iter();
        lines.all(|line| is_small(line.read(size + TAPS, TAPS)) && is_small(line.read(size, size)))
    }
}

impl AudioNode for Limiter {
    const ID: u64 = 0x11fe_0006;
    type Inputs = U2;
    type Outputs = U2;

    fn tick(&mut self, input: &Frame<f32, U2>) -> Frame<f32, U2> {
        tick_by_block(self, input)
    }

    fn process(&mut self, size: usize, input: &BufferRef, output: &mut BufferMut) {
        for (side, line) in self.lines.iter_mut().enumerate() {
            line.write(&input.channel_f32(side)[..size]);
        }
        let mut gains = [1.0; BLOCK];
        if self.rider.is_idle() && self.is_harmless(size) {
            self.rider.rest(size);
        } else {
            let mut peaks = [0.0; BLOCK];
            vectorise!(self.level, _ => peaks = self.detect(size));
            for (gain, &peak) in gains.iter_mut().zip(&peaks[..size]) {
                *gain = self.rider.gain(peak);
            }
        }
        for (side, line) in self.lines.iter().enumerate() {
            let delayed = line.read(size + self.delay, size).iter().zip(gains);
            for (sample, (delayed, gain)) in output.channel_f32_mut(side).iter_mut().zip(delayed) {
                *sample = (delayed * gain).clamp(-CEILING, CEILING);
            }
        }
    }
}
