//! Shifts the reverb's tail up an octave, to be fed back into it.

use crate::synth::dsp::{BLOCK, COUNT, Clock, Line, OnePole, ease};

/// The band that is shifted, in hertz. Each round trip goes an octave up, so with a top to the band
/// the sound must leave it, and the loop cannot run away.
const BAND: (f32, f32) = (180.0, 4200.0);

/// Two heads that play a delay line at double speed, each fading in as the other fades out.
#[derive(Clone)]
pub struct Shimmer {
    line: Line,
    /// The frames in half a head's pass, and the frames left of this half.
    half: usize,
    left: usize,
    high_pass: OnePole,
    low_passes: [OnePole; 3],
}

impl Shimmer {
    /// Each head plays for `seconds`. The longer, the truer the octave.
    pub fn new(clock: Clock, seconds: f32) -> Self {
        let half = clock.frames(0.5 * seconds);
        Self {
            line: Line::new(2 * half + BLOCK),
            half,
            left: half,
            high_pass: OnePole::new(BAND.0 / clock.rate()),
            low_passes: [OnePole::new((BAND.1 / clock.rate()).min(0.1)); 3],
        }
    }

    /// Forgets everything.
    pub fn clear(&mut self) {
        self.line.clear();
        self.high_pass.clear();
        self.low_passes.iter_mut().for_each(OnePole::clear);
    }

    /// Shifts at most a block, in place.
    pub fn run(&mut self, samples: &mut [f32]) {
        let (mut high_pass, mut low_passes) = (self.high_pass, self.low_passes);
        for sample in samples.iter_mut() {
            let thinned = high_pass.high(*sample);
            *sample = low_passes.iter_mut().fold(thinned, |sample, filter| filter.low(sample));
        }
        (self.high_pass, self.low_passes) = (high_pass, low_passes);
        self.line.write(samples);

        let (mut rest, scale) = (samples, 1.0 / self.half as f32);
        while !rest.is_empty() {
            // A head that gains a frame on the input with each frame plays at double speed.
            let (back, frames) = (rest.len() + self.left, rest.len().min(self.left).min(BLOCK / 2));
            let head = |back| self.line.read(back, 2 * frames).as_chunks::<2>().0;
            let heads = head(back).iter().zip(head(back + self.half));
            let (part, later) = rest.split_at_mut(frames);
            let before = (self.left + 1) as f32;
            for ((sample, ([near, _], [far, _])), count) in part.iter_mut().zip(heads).zip(&COUNT) {
                *sample = far + (near - far) * ease((before - count) * scale);
            }
            self.left = if self.left > frames { self.left - frames } else { self.half };
            rest = later;
        }
    }
}
