//! What a player's wheels and pressure do to a note.

use std::f32::consts::TAU;

use crate::protocol::TrackControl;
use crate::synth::dsp::{Clock, approach, cents};

/// Cents of a full bend, and of the vibrato at the top of the mod wheel.
const BEND: f32 = 200.0;
const VIBRATO: f32 = 50.0;
/// The vibrato's rate, in hertz. All notes share its phase, so that a chord stays in tune.
const VIBRATO_RATE: f64 = 5.5;
/// What full pressure adds to the brightness knob, and to the gain (3 dB).
const BRIGHTENING: f32 = 0.3;
const SWELL: f32 = 0.41;

/// Where a track's wheels and pressure stand. All are 0 at rest.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Expression {
    /// From -1 to 1.
    bend: f32,
    /// These two from 0 to 1.
    wheel: f32,
    pressure: f32,
}

impl Expression {
    /// Moves a control to a position from 0 to 1, if it is one that the voices answer.
    pub fn set(&mut self, control: TrackControl, position: f32) {
        match control {
            TrackControl::Bend => self.bend = 2.0 * position - 1.0,
            TrackControl::MOD_WHEEL => self.wheel = position,
            TrackControl::Pressure => self.pressure = position,
            _ => {}
        }
    }

    /// Moves by `share` of the way to `track`, where the note's own key has `key_pressure`. Says
    /// whether the pressure has moved.
    #[inline]
    pub fn follow(&mut self, track: &Self, key_pressure: f32, share: f32) -> bool {
        let target = Self { pressure: track.pressure.max(key_pressure), ..*track };
        if *self == target {
            return false;
        }
        approach(&mut self.bend, target.bend, share);
        approach(&mut self.wheel, target.wheel, share);
        approach(&mut self.pressure, target.pressure, share)
    }

    /// The factor on a note's frequency in this control period.
    #[inline]
    pub fn ratio(&self, clock: &Clock) -> f32 {
        if self.bend == 0.0 && self.wheel == 0.0 {
            return 1.0;
        }
        let swing = (TAU * (clock.now() * VIBRATO_RATE).fract() as f32).sin();
        (BEND / 1200.0 * self.bend).exp2() * cents(VIBRATO * self.wheel * swing)
    }

    pub fn brighten(&self, brightness: f32) -> f32 {
        (brightness + BRIGHTENING * self.pressure).min(1.0)
    }

    pub fn gain(&self) -> f32 {
        1.0 + SWELL * self.pressure
    }
}
