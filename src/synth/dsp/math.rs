//! Conversions and curves.

use std::f32::consts::{LN_2, LOG2_10};

/// The gain for a level in decibels.
#[inline]
pub fn amplitude(decibels: f32) -> f32 {
    (decibels * (LOG2_10 / 20.0)).exp2()
}

/// The gain for a level control in decibels, whose last few fade to silence at -60.
pub fn fader(decibels: f32) -> f32 {
    amplitude(decibels) * fade(-60.0, -54.0, decibels)
}

/// The frequency ratio of a detuning. Within 50 cents either way it is right to one cent.
#[inline]
pub fn cents(cents: f32) -> f32 {
    1.0 + cents * (LN_2 / 1200.0)
}

/// What is left after `seconds` of a sound that falls by 60 dB in `ring` seconds.
#[inline]
pub fn decay_factor(seconds: f32, ring: f32) -> f32 {
    amplitude(-60.0 * seconds / ring)
}

/// From `low` to `high` in a straight line, as `knob` goes from 0 to 1.
#[inline(always)]
pub fn mix(low: f32, high: f32, knob: f32) -> f32 {
    low + (high - low) * knob
}

/// From `low` to `high` in equal ratios, as the ear takes times and frequencies.
#[inline]
pub fn between(low: f32, high: f32, knob: f32) -> f32 {
    low * (knob * (high / low).log2()).exp2()
}

/// An S from 0 to 1, level at both ends and beyond them.
#[inline(always)]
pub fn ease(progress: f32) -> f32 {
    let progress = progress.clamp(0.0, 1.0);
    progress * progress * (3.0 - 2.0 * progress)
}

/// 0 up to `from`, then easing to 1 at `to`, which may lie on either side of it.
#[inline]
pub fn fade(from: f32, to: f32, value: f32) -> f32 {
    ease((value - from) / (to - from))
}

/// Whether all are numbers, and none so large that only a runaway could have made it.
#[inline(always)]
pub fn is_sane(samples: &[f32]) -> bool {
    // Without an early exit, the loop is vectorised.
    samples.iter().fold(true, |sane, sample| sane & (sample.abs() < 10_000.0))
}
