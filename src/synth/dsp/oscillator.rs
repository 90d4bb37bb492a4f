//! Eight oscillators side by side, and the waves that they make.

use fearless_simd::{f32x8, i32x8, prelude::*};

use super::{Frames, LANES, Lanes, load};

/// Phases are integers that wrap once a cycle, so that pitch is exact and never drifts.
const CYCLE: f32 = 4_294_967_296.0;

/// A phase and a frequency for each lane.
#[derive(Clone, Copy, Debug, Default)]
pub struct Oscillators {
    phase: [i32; LANES],
    step: [i32; LANES],
    /// Frames in a cycle.
    wavelength: Lanes,
}

impl Oscillators {
    /// Puts a lane at a phase, in cycles.
    pub fn set_phase(&mut self, lane: usize, cycles: f32) {
        self.phase[lane] = (cycles * CYCLE) as i64 as i32;
    }

    /// A lane's phase, in cycles.
    pub fn phase(&self, lane: usize) -> f32 {
        self.phase[lane] as f32 / CYCLE
    }

    /// Sets a lane's frequency, in cycles a frame.
    #[inline]
    pub fn tune(&mut self, lane: usize, frequency: f32) {
        self.step[lane] = (frequency * CYCLE) as i32;
        // The saw's rounded edge is four frames wide, and must fit in a cycle.
        self.wavelength[lane] = (1.0 / frequency).max(4.0);
    }

    /// Moves on a frame, and gives the phases, from -0.5 to 0.5 cycles.
    #[inline(always)]
    pub fn advance<S: Simd>(&mut self, simd: S) -> f32x8<S> {
        let phase = i32x8::load_array(simd, self.phase) + i32x8::load_array(simd, self.step);
        self.phase = phase.to_array();
        phase.to_float::<f32x8<S>>() * (1.0 / CYCLE)
    }

    /// A band-limited saw whose fundamental is in phase with [`sine`].
    ///
    /// Its edge is the integral of a cubic B-spline. What folds back below 10 kHz is then 80 dB
    /// under a C7, where the common two-frame PolyBLEP leaves it at 54.
    #[inline(always)]
    pub fn saw<S: Simd>(&self, phase: f32x8<S>) -> f32x8<S> {
        let simd = phase.simd;
        let beyond = phase.abs().mul_sub(load(simd, &self.wavelength), 2.0);
        let (outer, inner) = (beyond.min(0.0), (beyond + 1.0).min(0.0));
        let (outer, inner) = (outer * outer, inner * inner);
        let edge = (inner * inner).mul_add(1.0 / 3.0, (outer * outer).mul_add(-1.0 / 12.0, 1.0));
        phase.mul_add(-2.0, edge.copysign(phase))
    }

    /// Moves on so many frames, and puts the saw on the left and on the right.
    #[inline(always)]
    pub fn saw_on_both_sides<S: Simd>(&mut self, simd: S, frames: usize, sides: &mut [Frames; 2]) {
        let ([left, right], mut oscillators) = (sides, *self);
        for (left, right) in left.iter_mut().zip(right).take(frames) {
            let phase = oscillators.advance(simd);
            *left = oscillators.saw(phase).to_array();
            *right = *left;
        }
        *self = oscillators;
    }

    /// The saw less `hollow` times a copy `width` cycles away: a square when those are 1 and 0.5.
    #[inline(always)]
    pub fn pulse<S: Simd>(
        &self,
        phase: f32x8<S>,
        width: impl SimdInto<f32x8<S>, S>,
        hollow: impl SimdInto<f32x8<S>, S>,
    ) -> f32x8<S> {
        let other = self.saw(wrap(phase + width.simd_into(phase.simd)));
        (-other).mul_add(hollow, self.saw(phase))
    }
}

/// Brings phases into -0.5 to 0.5 cycles.
#[inline(always)]
fn wrap<S: Simd>(phase: f32x8<S>) -> f32x8<S> {
    // A float this large has no fraction, so adding it rounds; SSE2 has no instruction for that.
    const WHOLE: f32 = 12_582_912.0;
    phase - ((phase + WHOLE) - WHOLE)
}

/// The sine of any phase, in cycles. The polynomial is a least-squares fit, right to -130 dB.
#[inline(always)]
pub fn sine<S: Simd>(phase: f32x8<S>) -> f32x8<S> {
    let phase = wrap(phase);
    let square = phase * phase;
    let sum = square.mul_add(12.235_93, -38.124_18).mul_add(square, 67.044_01);
    let sum = sum.mul_add(square, -64.834_69).mul_add(square, 25.132_73);
    square.mul_add(-1.0, 0.25) * phase * sum
}
