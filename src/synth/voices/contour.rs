//! The envelopes and LFOs of a SoundFont's zone.

use crate::sample::{Generator, Generators};
use crate::synth::dsp::amplitude;

/// The decibels by which the level falls in a zone's decay or release time.
pub const DEPTH: f32 = 96.0;

/// Rises from 0 to 1, holds, and falls in a straight line. Times are in seconds.
#[derive(Clone, Copy, Debug, Default)]
pub struct Envelope {
    pub delay: f32,
    pub attack: f32,
    hold: f32,
    pub decay: f32,
    sustain: f32,
    pub release: f32,
}

impl Envelope {
    /// From the eight generators that begin with `first`, for a key so many semitones above C4.
    pub fn new(generators: &Generators, first: Generator, semitones: f32) -> Self {
        let at = |index: usize| generators.0[first as usize + index];
        let [delay, attack, hold, decay, sustain, release, hold_by_key, decay_by_key] =
            std::array::from_fn(at);
        Self {
            delay: Generators::seconds(delay),
            attack: Generators::seconds(attack),
            hold: Generators::seconds(hold - hold_by_key * semitones),
            decay: Generators::seconds(decay - decay_by_key * semitones),
            sustain: (1.0 - sustain / 1000.0).clamp(0.0, 1.0),
            release: Generators::seconds(release),
        }
    }

    /// How far a note of this age has risen, and where it has fallen to, if falling is `slower`.
    #[inline]
    fn stages(&self, age: f32, slower: f32) -> (f32, f32) {
        let time = age - self.delay;
        let risen = if time >= self.attack { 1.0 } else { (time / self.attack).max(0.0) };
        let falling = (time - self.attack - self.hold).max(0.0);
        (risen, (1.0 - falling / (self.decay * slower).max(0.001)).max(self.sustain))
    }

    /// The same as gains: the rise is straight in amplitude, and the fall in decibels.
    #[inline]
    pub fn gains(&self, age: f32, slower: f32) -> (f32, f32) {
        let (risen, left) = self.stages(age, slower);
        (risen, if left < 1.0 { amplitude(DEPTH * (left - 1.0)) } else { 1.0 })
    }

    /// As a modulation, for a note that was held for one time and has been released for another.
    #[inline]
    pub fn modulation(&self, held: f32, released: f32) -> f32 {
        let (risen, left) = self.stages(held, 1.0);
        let value = if risen < 1.0 { 1.0 + 40.0 / DEPTH * risen.log10() } else { left };
        (value - released / self.release.max(0.001)).max(0.0)
    }
}

/// A triangle from -1 to 1 that starts upwards from 0 after a delay.
#[derive(Clone, Copy, Debug, Default)]
pub struct Triangle {
    delay: f32,
    hertz: f32,
    /// In cycles.
    phase: f32,
}

impl Triangle {
    pub fn new(delay: f32, cents: f32) -> Self {
        let hertz = Generators::hertz(cents.min(4500.0));
        Self { delay: Generators::seconds(delay), hertz, phase: 0.0 }
    }

    /// Its value for a control period of so many seconds.
    #[inline]
    pub fn advance(&mut self, age: f32, period: f32) -> f32 {
        if age >= self.delay {
            self.phase += self.hertz * period;
            self.phase -= if self.phase >= 0.75 { 1.0 } else { 0.0 };
        }
        1.0 - (4.0 * self.phase - 1.0).abs()
    }
}
