//! A struck body as a sum of modes: sines that each die away at their own rate.
//!
//! Every mode has an exact frequency and none lies above Nyquist, so the sound is in tune, free of
//! aliases, and the same at every sample rate.

use std::f32::consts::TAU;

use fearless_simd::{f32x8, prelude::*};

use crate::synth::dsp::{Frames, LANES, Lanes, fade, load};
use crate::synth::notes::Tone;

/// Two vectors of modes are rendered together, to hide each one's latency.
const BATCH: usize = 2 * LANES;
/// The most modes in a note.
pub const MODES: usize = 4 * BATCH;
/// A batch is dropped once its amplitude is this share of the note's first, -86 dB.
const SPENT: f32 = 5e-5;
/// The nepers in 60 dB.
const SIXTY_DECIBELS: f32 = 6.908;

/// One way in which a body vibrates.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mode {
    pub hertz: f32,
    pub level: f32,
    /// How long it rings, as a share of the note's ring time.
    pub ring: f32,
    /// Where it is heard from: -1 for the right, 1 for the left.
    pub side: f32,
}

/// The modes of a note that is about to start.
pub struct Modes {
    modes: [Mode; MODES],
    count: usize,
    ceiling: f32,
}

impl Modes {
    /// None yet.
    pub fn new(tone: &Tone) -> Self {
        Self { modes: [Mode::default(); MODES], count: 0, ceiling: tone.ceiling() }
    }

    /// Adds a mode, if it can be heard and there is room.
    pub fn add(&mut self, mode: Mode) {
        let level = mode.level * fade(self.ceiling, 0.75 * self.ceiling, mode.hertz);
        if level.abs() > 1e-4 && self.count < MODES {
            self.modes[self.count] = Mode { level, ..mode };
            self.count += 1;
        }
    }
}

/// Eight modes, each a point that turns about the origin and spirals in.
#[derive(Clone, Copy, Default)]
struct Phasors {
    real: Lanes,
    imaginary: Lanes,
    /// Radians a frame without any bend, and the cosine and sine of the turn with it.
    turn: Lanes,
    cosine: Lanes,
    sine: Lanes,
    /// The inverse of [`Mode::ring`].
    loss: Lanes,
    side: Lanes,
}

impl Phasors {
    fn power(&self) -> f32 {
        self.real.iter().zip(self.imaginary).map(|(real, other)| real * real + other * other).sum()
    }
}

/// [`Phasors`] in registers, with the loss worked into the turn.
struct Turning<S: Simd> {
    real: f32x8<S>,
    imaginary: f32x8<S>,
    cosine: f32x8<S>,
    sine: f32x8<S>,
    side: f32x8<S>,
}

impl<S: Simd> Turning<S> {
    #[inline(always)]
    fn new(simd: S, phasors: &Phasors, damping: f32) -> Self {
        let kept = f32x8::splat(simd, 1.0) / load(simd, &phasors.loss).mul_add(damping, 1.0);
        Self {
            real: load(simd, &phasors.real),
            imaginary: load(simd, &phasors.imaginary),
            cosine: load(simd, &phasors.cosine) * kept,
            sine: load(simd, &phasors.sine) * kept,
            side: load(simd, &phasors.side),
        }
    }

    #[inline(always)]
    fn advance(&mut self) -> f32x8<S> {
        (self.real, self.imaginary) = (
            self.real.mul_sub(self.cosine, self.imaginary * self.sine),
            self.real.mul_add(self.sine, self.imaginary * self.cosine),
        );
        self.imaginary
    }

    #[inline(always)]
    fn store(&self, phasors: &mut Phasors) {
        (phasors.real, phasors.imaginary) = (self.real.to_array(), self.imaginary.to_array());
    }
}

/// The modes of one sounding note, longest-lived first.
#[derive(Clone, Default)]
pub struct Resonator {
    batches: [[Phasors; 2]; MODES / BATCH],
    live: usize,
    /// Nepers lost each frame by a mode that rings as long as the note.
    damping: f32,
    /// The factor on every mode's frequency.
    bend: f32,
}

impl Resonator {
    /// Sets `modes` ringing, scaled so that those that last are together as loud as one sine.
    pub fn strike(&mut self, tone: &Tone, modes: &mut Modes) {
        let modes = &mut modes.modes[..modes.count];
        modes.sort_unstable_by(|first, second| second.ring.total_cmp(&first.ring));
        let power = modes.iter().map(|mode| mode.level.powi(2) * mode.ring.sqrt().clamp(0.3, 1.0));
        let scale = power.sum::<f32>().max(0.01).sqrt().recip();
        *self = Self { live: modes.len().div_ceil(BATCH), bend: 1.0, ..Self::default() };
        for (phasors, modes) in self.batches.as_flattened_mut().iter_mut().zip(modes.chunks(LANES))
        {
            for (lane, mode) in modes.iter().enumerate() {
                phasors.turn[lane] = TAU * tone.per_frame(mode.hertz);
                (phasors.sine[lane], phasors.cosine[lane]) = phasors.turn[lane].sin_cos();
                phasors.real[lane] = mode.level * scale;
                phasors.loss[lane] = mode.ring.recip();
                phasors.side[lane] = mode.side;
            }
        }
    }

    /// Sets the seconds in which the note falls by 60 dB.
    pub fn set_ring(&mut self, tone: &Tone, seconds: f32) {
        self.damping = SIXTY_DECIBELS / (seconds * tone.clock.rate());
    }

    /// Moves every mode by a factor on the frequency at which it was struck.
    pub fn set_bend(&mut self, bend: f32) {
        if std::mem::replace(&mut self.bend, bend) != bend {
            for phasors in self.batches[..self.live].as_flattened_mut() {
                for lane in 0..LANES {
                    (phasors.sine[lane], phasors.cosine[lane]) =
                        (phasors.turn[lane] * bend).sin_cos();
                }
            }
        }
    }

    /// Drops modes that have died away, and gives about the amplitude of the rest.
    pub fn prune(&mut self) -> f32 {
        let power = |batch: &[Phasors; 2]| batch[0].power() + batch[1].power();
        if self.live > 1 && power(&self.batches[self.live - 1]) < SPENT * SPENT {
            self.live -= 1;
        }
        power(&self.batches[0]).sqrt()
    }

    /// Fills `mid` and `side`, which are equally long.
    #[inline(always)]
    pub fn render<S: Simd>(
        &mut self,
        simd: S,
        scratch: &mut [Frames; 2],
        mid: &mut [f32],
        side: &mut [f32],
    ) {
        let [mids, sides] = scratch;
        let (mids, sides) = (&mut mids[..mid.len()], &mut sides[..mid.len()]);
        mids.fill([0.0; LANES]);
        sides.fill([0.0; LANES]);
        for batch in &mut self.batches[..self.live] {
            let mut first = Turning::new(simd, &batch[0], self.damping);
            let mut second = Turning::new(simd, &batch[1], self.damping);
            for (mid, side) in mids.iter_mut().zip(sides.iter_mut()) {
                let (one, other) = (first.advance(), second.advance());
                (one + other + load(simd, mid)).store_array(mid);
                one.mul_add(first.side, other.mul_add(second.side, *side)).store_array(side);
            }
            first.store(&mut batch[0]);
            second.store(&mut batch[1]);
        }
        for (row, frames) in [(mid, mids), (side, sides)] {
            for (sample, frame) in row.iter_mut().zip(frames) {
                *sample = load(simd, frame).reduce_sum();
            }
        }
    }
}
