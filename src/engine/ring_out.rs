//! Decides when the sound of a finished piece has died away.

use std::ops::Range;

use crate::synth::ease;

/// The longest that a tail rings, in seconds. It fades over the last [`TAIL_FADE`] of them.
pub const LONGEST_TAIL: f64 = 40.0;
const TAIL_FADE: f64 = 8.0;
/// Seconds of the shortest fade-out, without which the end would click.
pub const SHORTEST_FADE: f64 = 0.01;
/// A tail is over when a stretch of this many seconds stays under [`SILENCE`], -90 dB. One more
/// stretch fades what is left to nothing.
const STRETCH: f64 = 0.1;
const SILENCE: f32 = 3.16e-5;

/// The gain at `frame` of a fade-out over some frames: 1 before them, and 0 after.
pub fn fade_out_gain(fade: &Range<i64>, frame: i64) -> f32 {
    ease(((fade.end - 1 - frame) as f64 / (fade.end - fade.start).max(1) as f64) as f32)
}

/// Listens to a tail in stretches of equal length. Frames count the synth's input.
#[derive(Debug)]
pub struct RingOut {
    /// The frames over which the sound fades. They move earlier once it is silent.
    pub fade: Range<i64>,
    /// The end of the stretch that is under way.
    pub next_check: i64,
    stretch: i64,
    peak: f32,
    /// Whether a note or an echo was still to come when this stretch began.
    was_pending: bool,
}

impl RingOut {
    pub fn new(frame: i64, rate: f64, is_pending: bool) -> Self {
        let frames = |seconds: f64| (seconds * rate) as i64;
        let (latest, stretch) = (frame + frames(LONGEST_TAIL), frames(STRETCH));
        let fade = latest - frames(TAIL_FADE)..latest;
        Self { fade, next_check: frame + stretch, stretch, peak: 0.0, was_pending: is_pending }
    }

    /// Fades and measures the output for the frames from `first` on.
    pub fn process(&mut self, first: i64, left: &mut [f32], right: &mut [f32]) {
        for (frame, (left, right)) in (first..).zip(left.iter_mut().zip(right)) {
            let gain = fade_out_gain(&self.fade, frame);
            (*left, *right) = (*left * gain, *right * gain);
            self.peak = self.peak.max(left.abs()).max(right.abs());
        }
    }

    /// Call it on reaching [`Self::next_check`].
    pub fn check(&mut self, is_pending: bool) {
        let next = self.next_check..self.next_check + self.stretch;
        self.next_check = next.end;
        if self.peak < SILENCE && !self.was_pending && next.end < self.fade.start {
            self.fade = next;
        }
        (self.peak, self.was_pending) = (0.0, is_pending);
    }
}
