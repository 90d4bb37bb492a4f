//! What `brightness` and `colour` do to a recording. At their middles they do nothing.

use fearless_simd::prelude::*;

use crate::synth::dsp::{
    Coefficients, Filters, Frames, LANES, Ramps, Row, Span, between, interleave, load, transpose,
};
use crate::synth::notes::Tone;

/// The highest cutoff, in hertz.
const OPEN: f32 = 20_000.0;
/// With this, the band and the treble rise gently and have no peak.
const BROAD: f32 = 0.5;

/// One note's settings.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bands {
    /// The low-pass stays under this, in hertz, and is otherwise moved up by this factor.
    highest: f32,
    opening: f32,
    /// Where the middle lies, in hertz, and what is added to its gain and to the treble's.
    centre: f32,
    middle: f32,
    treble: f32,
}

impl Bands {
    /// For a sound whose weight lies at `hertz`. `colour` takes the middle from hollow to nasal.
    pub fn new(hertz: f32, brightness: f32, colour: f32) -> Self {
        let (bright, nasal) = ((2.0 * brightness - 1.0).clamp(-1.0, 1.0), 2.0 * colour - 1.0);
        Self {
            highest: between((1.5 * hertz).clamp(200.0, OPEN), OPEN, (1.0 + bright).min(1.0)),
            opening: between(1.0, 4.0, bright.max(0.0)),
            centre: (4.0 * hertz).clamp(900.0, 5000.0),
            middle: nasal * if nasal < 0.0 { 0.85 } else { 1.6 },
            treble: 1.5 * bright.max(0.0),
        }
    }

    /// The gain that keeps such a sound about as loud as it was.
    pub fn make_up(&self, hertz: f32) -> f32 {
        let ratio = 1.3 * hertz / self.centre;
        let real = 1.0 - ratio * ratio * (1.0 + self.treble);
        (1.0 + ratio * ratio) / real.hypot(2.0 * ratio * (1.0 + self.middle + self.treble))
    }
}

/// A gain, a low-pass and two bands, for eight notes.
#[derive(Clone, Copy, Default)]
pub struct Equaliser {
    gain: Ramps,
    low_pass: Filters,
    splitter: Filters,
    middle: Ramps,
    treble: Ramps,
}

impl Equaliser {
    /// Begins a control period, with the low-pass that the recording itself asks for.
    #[inline]
    pub fn steer(
        &mut self,
        lane: usize,
        tone: &Tone,
        bands: &Bands,
        gain: f32,
        (cutoff, q): (f32, f32),
    ) {
        let (cutoff, at_once) = ((cutoff * bands.opening).min(bands.highest), tone.is_new());
        self.gain.aim(lane, gain, at_once);
        self.low_pass.aim(lane, Coefficients::new(tone.per_frame(cutoff), q), at_once);
        // A lane's splitter starts afresh when it is next heard, whether or not it has been run.
        let was_flat = self.middle.is_zero_in(lane) && self.treble.is_zero_in(lane);
        if !was_flat || (bands.middle, bands.treble) != (0.0, 0.0) {
            let coefficients = Coefficients::new(tone.per_frame(bands.centre), BROAD);
            self.splitter.aim(lane, coefficients, at_once || was_flat);
            self.middle.aim(lane, bands.middle / BROAD, at_once);
            self.treble.aim(lane, bands.treble, at_once);
        }
    }

    /// Works on a row for each lane.
    #[inline(always)]
    pub fn run<S: Simd>(
        &mut self,
        simd: S,
        span: &Span,
        rows: &mut [Row; LANES],
        frames: &mut Frames,
    ) {
        interleave(simd, rows, span.frames, frames);
        let (mut low_pass, mut splitter) = (self.low_pass, self.splitter);
        for (frame, &progress) in frames.iter_mut().zip(span.progress()) {
            let sound = load(simd, frame) * self.gain.at(simd, progress);
            low_pass.run(sound, progress).low.store_array(frame);
        }
        if !(self.middle.is_zero() && self.treble.is_zero()) {
            for (frame, &progress) in frames.iter_mut().zip(span.progress()) {
                let sound = load(simd, frame);
                let parts = splitter.run(sound, progress);
                let sum = parts.band.mul_add(self.middle.at(simd, progress), sound);
                (sound - parts.low).mul_add(self.treble.at(simd, progress), sum).store_array(frame);
            }
        }
        (self.low_pass, self.splitter) = (low_pass, splitter);
        transpose(simd, frames, span.frames, rows);
    }
}
