//! The control clock, which cuts audio into periods of about 1.3 ms.
//!
//! Envelopes, LFOs and knobs move once a period and are interpolated within it. Periods count from
//! the first frame, so the output is the same however a caller splits its buffers.

use fundsp::buffer::{BufferMut, BufferRef};

/// The most frames that a fundsp node takes at once.
pub const BLOCK: usize = fundsp::MAX_BUFFER_SIZE;

/// One channel of one block.
pub type Row = [f32; BLOCK];

/// 1, 2, 3…: lets a loop over frames count without leaving floating point.
pub const COUNT: Row = {
    let mut count = [0.0; BLOCK];
    let mut index = 0;
    while index < BLOCK {
        count[index] = (index + 1) as f32;
        index += 1;
    }
    count
};

/// Counts frames, and knows where each control period begins.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    rate: f32,
    /// Its inverse, since controls would otherwise spend their time dividing.
    frame_seconds: f32,
    period: usize,
    frame: u64,
}

impl Clock {
    /// A clock at frame 0. Periods last as long at 96 and 192 kHz as at 48.
    pub fn new(rate: f32) -> Self {
        Self {
            rate,
            frame_seconds: rate.recip(),
            period: 16 * (rate / 12_000.0).round().max(1.0) as usize,
            frame: 0,
        }
    }

    /// Frames a second.
    pub fn rate(&self) -> f32 {
        self.rate
    }

    /// The length of a frame, in seconds.
    pub fn frame_seconds(&self) -> f32 {
        self.frame_seconds
    }

    /// The length of a period, in seconds.
    pub fn period(&self) -> f32 {
        self.period as f32 * self.frame_seconds
    }

    /// Seconds since the first frame.
    pub fn now(&self) -> f64 {
        self.frame as f64 / f64::from(self.rate)
    }

    /// The present value of a sine of this frequency that began with the clock.
    pub fn wave(&self, hertz: f64) -> f32 {
        (std::f32::consts::TAU * (self.now() * hertz).fract() as f32).sin()
    }

    /// The nearest whole number of frames to `seconds`, and at least one.
    pub fn frames(&self, seconds: f32) -> usize {
        ((seconds * self.rate).round() as usize).max(1)
    }

    /// Lets `frames` pass unused.
    pub fn skip(&mut self, frames: usize) {
        self.frame += frames as u64;
    }

    /// Takes the next stretch of `offset..size` that lies within one period and one block, and
    /// moves `offset` past it.
    #[inline(always)]
    pub fn next_span(&mut self, offset: &mut usize, size: usize) -> Option<Span> {
        let position = (self.frame % self.period as u64) as usize;
        let frames = (size - *offset).min(self.period - position).min(BLOCK);
        if frames == 0 {
            return None;
        }
        let (before, scale) = (position as f32, 1.0 / self.period as f32);
        let mut progress = COUNT;
        for count in &mut progress {
            *count = (before + *count) * scale;
        }
        let span = Span { offset: *offset, frames, began: *self, opens: position == 0, progress };
        *offset += frames;
        self.skip(frames);
        Some(span)
    }
}

/// Frames that lie within one control period.
#[derive(Clone, Debug)]
pub struct Span {
    offset: usize,
    /// How many: at most [`BLOCK`].
    pub frames: usize,
    /// The clock at the first of them.
    pub began: Clock,
    /// Whether the period begins here, so that controls are due to move.
    pub opens: bool,
    progress: Row,
}

impl Span {
    /// Where these frames lie in the caller's buffer.
    #[inline(always)]
    pub fn range(&self) -> std::ops::Range<usize> {
        self.offset..self.offset + self.frames
    }

    /// These frames of a node's left and right input.
    #[inline(always)]
    pub fn inputs<'a>(&self, input: &BufferRef<'a>) -> [&'a [f32]; 2] {
        [&input.channel_f32(0)[self.range()], &input.channel_f32(1)[self.range()]]
    }

    /// These frames of a node's left and right output.
    #[inline(always)]
    pub fn outputs<'a>(&self, output: &'a mut BufferMut) -> [&'a mut [f32]; 2] {
        [&mut output.channel_f32_mut(0)[self.range()], &mut output.channel_f32_mut(1)[self.range()]]
    }

    /// For each frame, how much of the period has passed at its end, up to 1.
    #[inline(always)]
    pub fn progress(&self) -> &[f32] {
        &self.progress[..self.frames]
    }

    /// The same in whole vectors, the last of which may run past the span's end.
    #[inline(always)]
    pub fn progress_by_eights(&self) -> &[[f32; 8]] {
        &self.progress.as_chunks().0[..self.frames.div_ceil(8)]
    }
}
