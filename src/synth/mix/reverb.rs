//! The reverb, from a room to a half-minute wash. fundsp's fix their decay when they are built;
//! this one's decay and tone move while it sounds, and it can freeze and shimmer.

use fearless_simd::{Level, Simd};
use fundsp::Frame;
use fundsp::audionode::AudioNode;
use fundsp::buffer::{BufferMut, BufferRef};
use fundsp::typenum::U2;

use super::diffuser::{CHANNELS, Diffuser};
use super::shimmer::Shimmer;
use super::tank::Tank;
use crate::piece::MasterSound;
use crate::synth::dsp::{
    BLOCK, Band, Clock, Knob, Line, Span, approach, between, glide, tick_by_block, vectorise,
};

/// The input's gain at a decay of 3 s, at which a full send is about as loud as the dry sound.
const INPUT: f32 = 0.72;
/// Bass below this many hertz stays dry, and so stays clear.
const LOW_CUT: f32 = 110.0;
/// The share of each side heard on the other, which keeps a very wet mix safe in mono.
const BLEED: f32 = 0.14;
/// The time constant with which decay, tone and freeze follow their knobs, in seconds.
const GLIDE: f32 = 0.06;

/// What sets the tank's losses.
#[derive(Clone, Copy)]
struct Room {
    /// The decay in seconds, as a power of two.
    length: f32,
    tone: f32,
    /// 0 when frozen, else 1.
    liveliness: f32,
}

/// The reverb.
#[derive(Clone)]
pub struct Reverb {
    clock: Clock,
    level: Level,
    room: Room,
    wanted: Room,
    wanted_shimmer: f32,
    input: Knob,
    shimmer: Knob,
    /// What it lets in.
    band: Band<1>,
    diffuser: Diffuser,
    tank: Tank,
    shifters: Shimmer,
    /// The tail of a block ago, on its way to the shifters.
    tails: [Line; 2],
}

impl Reverb {
    /// An empty reverb. It is silent until it has settings.
    pub fn new(clock: Clock, level: Level) -> Self {
        let room = Room { length: 0.0, tone: 0.0, liveliness: 1.0 };
        Self {
            clock,
            level,
            room,
            wanted: room,
            wanted_shimmer: 0.0,
            input: Knob::new(&clock, 0.0),
            shimmer: Knob::new(&clock, 0.0),
            band: Band::SILENT,
            diffuser: Diffuser::new(clock),
            tank: Tank::new(clock),
            shifters: Shimmer::new(clock),
            tails: [Line::new(BLOCK), Line::new(BLOCK)],
        }
    }

    /// Sets what it glides to.
    pub fn set_sound(&mut self, sound: &MasterSound) {
        let liveliness = if sound.reverb_freeze { 0.0 } else { 1.0 };
        self.wanted =
            Room { length: sound.reverb_decay.log2(), tone: sound.reverb_tone, liveliness };
        self.wanted_shimmer = sound.reverb_shimmer;
        self.aim_gains();
    }

    /// Ends a freeze.
    pub fn thaw(&mut self) {
        self.wanted.liveliness = 1.0;
    }

    /// Ends every glide.
    pub fn settle(&mut self) {
        self.room = self.wanted;
        self.retune();
        self.aim_gains();
        self.input.settle();
        self.shimmer.settle();
    }

    fn retune(&mut self) {
        let Room { length, tone, liveliness } = self.room;
        let seconds = length.exp2();
        // Treble is lost in proportion to the decay, as at walls, plus a fixed rate, as in air.
        let treble_loss = between(260.0, 7.0, tone) / seconds + between(70.0, 1.2, tone);
        self.tank.set_decay(seconds / liveliness, treble_loss * liveliness);
        self.diffuser.set_decay(seconds);
        let rate = self.clock.rate();
        self.band.tune(LOW_CUT / rate, between(1800.0, 18_000.0, tone) / rate);
    }

    fn aim_gains(&mut self) {
        let Room { length, liveliness, .. } = self.room;
        let seconds = length.exp2();
        // A tail's power grows with its length. Most of that is taken back at the input, where a
        // turn of the knob does not pump what is already ringing.
        self.input.target = INPUT * liveliness * (seconds / 3.0).powf(-0.44);
        // A small room's diffuser has lost much of the sound before the tank has any.
        self.input.target *= 1.0 + 0.25 / seconds;
        self.shimmer.target = self.wanted_shimmer * (seconds / 3.0).powf(-0.05);
    }

    fn steer(&mut self) {
        let (room, share) = (&mut self.room, glide(&self.clock, GLIDE));
        if approach(&mut room.length, self.wanted.length, share)
            | approach(&mut room.tone, self.wanted.tone, share)
            | approach(&mut room.liveliness, self.wanted.liveliness, share)
        {
            self.retune();
            self.aim_gains();
        }
        self.input.advance();
        let was_off = self.shimmer.curve().is_zero();
        self.shimmer.advance();
        if !was_off && self.shimmer.curve().is_zero() {
            self.shifters.clear();
        }
        self.tank.steer(self.room.liveliness);
    }

    #[inline(always)]
    fn run<S: Simd>(&mut self, simd: S, span: &Span, input: [&[f32]; 2], output: [&mut [f32]; 2]) {
        let mut sides = [[0.0; BLOCK]; 2];
        for (row, input) in sides.iter_mut().zip(input) {
            row[..span.frames].copy_from_slice(input);
        }
        self.band.run(simd, span.frames, &mut sides);
        let (shimmer, gain) = (self.shimmer.curve(), self.input.curve());
        let mut shifted = [[0.0; BLOCK]; 2];
        if !shimmer.is_zero() {
            for (row, tail) in shifted.iter_mut().zip(&self.tails) {
                let frames = row.iter_mut().zip(tail.read(BLOCK, span.frames)).zip(span.progress());
                for ((sample, tail), &progress) in frames {
                    *sample = tail * shimmer.at(progress);
                }
            }
            self.shifters.run(simd, span.frames, &mut shifted);
        }
        // Each side's shifted signal is fed back into the other side.
        for (row, shifted) in sides.iter_mut().zip(shifted.iter().rev()) {
            for ((sample, shifted), &progress) in row.iter_mut().zip(shifted).zip(span.progress()) {
                *sample = (*sample + shifted) * gain.at(progress);
            }
        }

        let mut rows: [_; CHANNELS] = std::array::from_fn(|channel| sides[channel % 2]);
        self.diffuser.run(simd, span.frames, &mut rows);
        let tail = self.tank.run(simd, span, &rows);
        for (side, output) in output.into_iter().enumerate() {
            self.tails[side].write(&tail[side][..span.frames]);
            for ((sample, own), other) in output.iter_mut().zip(&tail[side]).zip(&tail[1 - side]) {
                *sample = own + BLEED * other;
            }
        }
    }
}

impl AudioNode for Reverb {
    const ID: u64 = 0x11fe_0004;
    type Inputs = U2;
    type Outputs = U2;

    fn reset(&mut self) {
        self.band.clear();
        self.diffuser.clear();
        self.tank.clear();
        self.shifters.clear();
        self.tails.iter_mut().for_each(Line::clear);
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
