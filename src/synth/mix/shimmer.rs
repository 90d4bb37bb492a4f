//! Shifts the reverb's tail up an octave, to be fed back into it.

use fearless_simd::Simd;

use crate::synth::dsp::{BLOCK, Band, COUNT, Clock, Line, Row, ease};

/// The band that is shifted, in hertz. Each round trip goes an octave up, so with a top to the band
/// the sound must leave it, and the loop cannot run away.
const BAND: (f32, f32) = (180.0, 4200.0);
/// The seconds for which a head plays, on each side. The longer, the truer the octave.
const PASSES: [f32; 2] = [0.37, 0.43];

/// A shifter for each side.
#[derive(Clone)]
pub struct Shimmer {
    band: Band<3>,
    shifters: [Shifter; 2],
}

impl Shimmer {
    pub fn new(clock: Clock) -> Self {
        let mut band = Band::SILENT;
        band.tune(BAND.0 / clock.rate(), (BAND.1 / clock.rate()).min(0.1));
        let shifter = |seconds: f32| {
            let half = clock.frames(0.5 * seconds);
            Shifter { line: Line::new(2 * half + BLOCK), half, left: half }
        };
        Self { band, shifters: PASSES.map(shifter) }
    }

    /// Forgets everything.
    pub fn clear(&mut self) {
        self.band.clear();
        self.shifters.iter_mut().for_each(|shifter| shifter.line.clear());
    }

    /// Shifts the first `frames` of both rows, in place.
    #[inline(always)]
    pub fn run<S: Simd>(&mut self, simd: S, frames: usize, rows: &mut [Row; 2]) {
        self.band.run(simd, frames, rows);
        for (shifter, row) in self.shifters.iter_mut().zip(rows) {
            shifter.run(&mut row[..frames]);
        }
    }
}

/// Two heads that play a delay line at double speed, each fading in as the other fades out.
#[derive(Clone)]
struct Shifter {
    line: Line,
    /// The frames in half a head's pass, and the frames left of this half.
    half: usize,
    left: usize,
}

impl Shifter {
    #[inline(always)]
    fn run(&mut self, samples: &mut [f32]) {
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
