//! A tempo-synced delay whose echoes cross from side to side and darken as they go.

use fearless_simd::{Level, Simd};
use fundsp::Frame;
use fundsp::audionode::AudioNode;
use fundsp::buffer::{BufferMut, BufferRef};
use fundsp::typenum::U2;

use crate::piece::MasterSound;
use crate::synth::dsp::{
    BLOCK, Band, Clock, Knob, Line, Row, Span, approach, between, ease, glide, tick_by_block,
    vectorise,
};

/// The longest time between echoes, in seconds. A longer one is halved, and so stays on the beat.
const LONGEST: f32 = 6.0;
/// The seconds in which a new time replaces the old. They are crossfaded and not slid, so a change
/// of tempo bends no pitch.
const CROSSFADE: f32 = 0.06;
/// A change of time smaller than this many seconds, as from a jittery clock, is not followed.
const TOLERANCE: f32 = 0.000_5;
/// The share of each echo heard on the other side.
const BLEED: f32 = 0.35;
/// The gain at which the echoes of a full send are about as loud as the dry sound.
const INPUT: f32 = 0.6;
/// The amplitude that feedback cannot build past, and above half of which it is rounded off.
const HEADROOM: f32 = 2.0;

/// The delay.
#[derive(Clone)]
pub struct Delay {
    clock: Clock,
    level: Level,
    lines: [Line; 2],
    beats: f32,
    tempo: f64,
    /// The time in frames: as set, as heard, and as it was before a crossfade.
    wanted: usize,
    time: usize,
    old_time: usize,
    /// Frames of that crossfade done.
    crossed: usize,
    /// From left to right, and back.
    feedback: [Knob; 2],
    tone: f32,
    wanted_tone: f32,
    band: Band<1>,
    /// Frames written since the last reset. Anything older reads as silence, since wiping
    /// megabytes would overrun an audio callback.
    filled: usize,
    /// Frames since anything audible was written.
    quiet: usize,
}

impl Delay {
    /// An empty delay of one beat at 120 BPM.
    pub fn new(clock: Clock, level: Level) -> Self {
        let line = || Line::new(clock.frames(LONGEST));
        let mut delay = Self {
            clock,
            level,
            lines: [line(), line()],
            beats: 1.0,
            tempo: 120.0,
            wanted: 0,
            time: 0,
            old_time: 0,
            crossed: 0,
            feedback: [Knob::new(&clock, 0.0); 2],
            tone: 0.5,
            wanted_tone: 0.5,
            band: Band::SILENT,
            filled: 0,
            quiet: usize::MAX,
        };
        delay.retime();
        delay.settle();
        delay
    }

    /// Sets what it glides to.
    pub fn set_sound(&mut self, sound: &MasterSound) {
        self.beats = sound.delay_time;
        // Even at the top of the knob, echoes die in the end.
        let feedback = 0.97 * sound.delay_feedback;
        // The left has the first echo. A stronger second and a weaker third even the sides out.
        self.feedback[0].target = feedback.powf(0.6);
        self.feedback[1].target = feedback.powf(1.4);
        self.wanted_tone = sound.delay_tone;
        self.retime();
    }

    /// In beats a minute.
    pub fn set_tempo(&mut self, tempo: f64) {
        self.tempo = tempo;
        self.retime();
    }

    fn retime(&mut self) {
        let seconds = (f64::from(self.beats) * 60.0 / self.tempo) as f32;
        let halvings = (seconds / LONGEST).log2().ceil().max(0.0);
        let seconds = (seconds / halvings.exp2()).min(LONGEST);
        self.wanted = self.clock.frames(seconds).max(BLOCK);
    }

    /// Ends every glide.
    pub fn settle(&mut self) {
        (self.time, self.old_time, self.tone) = (self.wanted, self.wanted, self.wanted_tone);
        self.feedback.iter_mut().for_each(Knob::settle);
        self.retune();
    }

    fn retune(&mut self) {
        let (bottom, top) = (between(50.0, 240.0, self.tone), between(800.0, 14_000.0, self.tone));
        self.band.tune(bottom / self.clock.rate(), top / self.clock.rate());
    }

    /// Whether an audible echo is on its way.
    pub fn has_echoes(&self) -> bool {
        self.quiet < self.time.max(self.old_time).max(self.wanted)
    }

    fn steer(&mut self) {
        self.feedback.iter_mut().for_each(Knob::advance);
        if self.tone != self.wanted_tone {
            approach(&mut self.tone, self.wanted_tone, glide(&self.clock, 0.05));
            self.retune();
        }
        if self.crossed >= self.clock.frames(CROSSFADE) {
            self.old_time = self.time;
        }
        let is_off = self.time.abs_diff(self.wanted) > self.clock.frames(TOLERANCE);
        if is_off && self.old_time == self.time {
            (self.time, self.crossed) = (self.wanted, 0);
        }
    }

    /// Copies what was written to each line `time` frames ago into rows of zeros.
    #[inline(always)]
    fn tap(&self, time: usize, frames: usize, rows: &mut [Row; 2]) {
        let stale = time.saturating_sub(self.filled).min(frames);
        for (row, line) in rows.iter_mut().zip(&self.lines) {
            row[stale..frames].copy_from_slice(&line.read(time, frames)[stale..]);
        }
    }

    /// What comes out of each line.
    #[inline(always)]
    fn read(&mut self, frames: usize, taps: &mut [Row; 2]) {
        self.tap(self.time, frames, taps);
        if self.old_time != self.time {
            let mut old_taps = [[0.0; BLOCK]; 2];
            self.tap(self.old_time, frames, &mut old_taps);
            let scale = 1.0 / self.clock.frames(CROSSFADE) as f32;
            for (new, old) in taps.iter_mut().zip(&old_taps) {
                for ((new, old), done) in new.iter_mut().zip(old).zip(self.crossed..) {
                    *new = old + (*new - old) * ease(done as f32 * scale);
                }
            }
            self.crossed += frames;
        }
    }

    #[inline(always)]
    fn run<S: Simd>(&mut self, simd: S, span: &Span, input: [&[f32]; 2], output: [&mut [f32]; 2]) {
        let mut taps = [[0.0; BLOCK]; 2];
        self.read(span.frames, &mut taps);
        self.band.run(simd, span.frames, &mut taps);
        let [across, back] = self.feedback.map(|knob| knob.curve());
        let ([first, second], [left, right]) = (&mut taps, output);
        let inputs = input[0].iter().zip(input[1]).zip(span.progress());
        let taps = first.iter_mut().zip(second.iter_mut());
        for (((first, second), (left, right)), ((in_left, in_right), &progress)) in
            taps.zip(left.iter_mut().zip(right)).zip(inputs)
        {
            let (one, other) = (*first, *second);
            (*left, *right) = (one + BLEED * other, other + BLEED * one);
            // The middle starts on the left, and what is at the sides starts on the right.
            *first = other * back.at(progress) + INPUT * (in_left + in_right);
            *second = one * across.at(progress) + INPUT * (in_right - in_left);
        }

        self.filled = self.filled.saturating_add(span.frames);
        self.quiet = self.quiet.saturating_add(span.frames);
        for (line, written) in self.lines.iter_mut().zip([first, second]) {
            let written = &mut written[..span.frames];
            written.iter_mut().for_each(|sample| *sample = round_off(*sample));
            line.write(written);
            if written.iter().fold(false, |heard, sample| heard | (sample.abs() > 1e-5)) {
                self.quiet = 0;
            }
        }
    }
}

/// Leaves samples within half the headroom alone, and bends the rest towards it.
#[inline(always)]
fn round_off(sample: f32) -> f32 {
    let sample = sample.clamp(-1.5 * HEADROOM, 1.5 * HEADROOM);
    let excess = (sample.abs() - 0.5 * HEADROOM).max(0.0);
    sample - (excess * excess * (0.5 / HEADROOM)).copysign(sample)
}

impl AudioNode for Delay {
    const ID: u64 = 0x11fe_0003;
    type Inputs = U2;
    type Outputs = U2;

    fn reset(&mut self) {
        self.filled = 0;
        self.band.clear();
        self.quiet = usize::MAX;
    }

    fn tick(&mut self, input: &Frame<f32, U2>) -> Frame<f32, U2> {
        tick_by_block(self, input)
    }

    fn process(&mut self, size: usize, input: &BufferRef, output: &mut BufferMut) {
        let mut offset = 0;
        while let Some(span) = self.clock.next_span(&mut offset, size) {
            if span.opens {
                self.steer();
            }
            let (input, output) = (span.inputs(input), span.outputs(output));
            vectorise!(self.level, simd => self.run(simd, &span, input, output));
        }
    }
}
