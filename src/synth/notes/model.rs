//! What a voice must provide, and what it is told.

use fearless_simd::prelude::*;

use super::Layer;
use crate::synth::dsp::{
    BLOCK, Clock, Frames, LANES, RandomStream, Row, Span, WINDOW, Window, load, transpose,
};

/// The tone generator of a voice, for eight notes, each known by its lane.
///
/// It makes the raw sound, about as loud as a sine of amplitude 1. Its bank adds the envelope,
/// velocity, level and pan.
pub trait Model: Clone + Send + Sync + 'static {
    /// Whether [`Self::render`] fills `side` too.
    const STEREO: bool;

    /// Takes the zone that a note of a sample plays, before [`Self::start`].
    fn load(&mut self, _lane: usize, _layer: &Layer, _tone: &Tone) {}

    /// Lets go of that once the note is over.
    fn unload(&mut self, _lane: usize) {}

    /// Begins a note. [`Self::tune`] and [`Self::steer`] follow before it is rendered.
    fn start(&mut self, lane: usize, tone: &Tone, random: &mut RandomStream);

    /// Takes in the knobs: at the start, and in each control period while they move.
    fn tune(&mut self, lane: usize, tone: &Tone) -> Shape;

    /// Begins a control period. Gives the share of its first level that the raw sound still has.
    fn steer(&mut self, lane: usize, tone: &Tone) -> f32;

    /// Renders at least the lanes whose bits are set in `live`.
    fn render<S: Simd>(&mut self, simd: S, span: &Span, live: u8, rows: &mut Rows);

    /// What a new note does to an earlier one of the same track.
    fn succession(_earlier: &Tone, _later: &Tone) -> Succession {
        Succession::Overlap
    }

    /// Takes over from a note, after [`Self::start`], for [`Succession::Replace`].
    fn take_over(&mut self, _lane: usize, _from: Handover) {}

    /// Where a note has got to, for the one that replaces it.
    fn hand_over(&self, _lane: usize) -> Handover {
        Handover::default()
    }
}

/// The five knobs that every voice has, from 0 to 1.
#[derive(Clone, Copy, Debug, Default)]
pub struct Timbre {
    pub brightness: f32,
    pub colour: f32,
    pub attack: f32,
    pub decay: f32,
    pub motion: f32,
}

/// A note as its voice sees it.
#[derive(Clone, Copy, Debug)]
pub struct Tone {
    pub hertz: f32,
    /// The factor by which a player's wheels move every frequency in this control period.
    pub bend: f32,
    /// The pitch as a MIDI note number.
    pub key: f32,
    /// From 0 to 1.
    pub velocity: f32,
    pub timbre: Timbre,
    /// Whether its note-off is yet to come.
    pub is_held: bool,
    /// Its [`Layer::group`], or 0.
    pub group: u8,
    /// Frames since it began.
    pub frames: u64,
    /// The time of this control period.
    pub clock: Clock,
}

impl Tone {
    /// Whether nothing of it has been rendered, so that its controls may jump.
    pub fn is_new(&self) -> bool {
        self.frames == 0
    }

    /// Seconds since it began.
    pub fn age(&self) -> f32 {
        self.frames as i64 as f32 * self.clock.frame_seconds()
    }

    /// Octaves above C4.
    pub fn octaves(&self) -> f32 {
        (self.key - 60.0) / 12.0
    }

    /// How much harder than a moderate stroke it was played: -0.7 to 0.3.
    pub fn force(&self) -> f32 {
        self.velocity - 0.7
    }

    /// The gain that its velocity gives it: 1 at 90.
    pub fn touch(&self) -> f32 {
        let touch = self.velocity * (127.0 / 90.0);
        touch * touch.sqrt()
    }

    /// A frequency in cycles a frame.
    pub fn per_frame(&self, hertz: f32) -> f32 {
        hertz * self.clock.frame_seconds()
    }

    /// The highest frequency worth making, in hertz.
    pub fn ceiling(&self) -> f32 {
        (0.45 * self.clock.rate()).min(19_000.0)
    }

    /// A gain that takes the edge off notes above C5, where the ear is keenest.
    pub fn treble_trim(&self) -> f32 {
        (-0.3 * (self.octaves() - 1.0).max(0.0)).exp2()
    }

    /// Whether both have the same pitch.
    pub fn is_unison(&self, other: &Self) -> bool {
        (self.key - other.key).abs() < 0.01
    }
}

/// A note's level and envelope. Decay and release are the seconds that a fall of 60 dB takes.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub gain: f32,
    /// Seconds. Only its value at the start of a note counts.
    pub attack: f32,
    pub decay: f32,
    /// The share of the peak that a held note settles at.
    pub sustain: f32,
    pub release: f32,
    /// An offset from the track's pan, scaled by its spread.
    pub place: f32,
    /// An offset that the spread leaves alone, as for one side of a stereo recording.
    pub side: f32,
}

impl Shape {
    /// Leaves a sound as it is: no decay, and no answer to the note's end.
    pub const OPEN: Self = Self {
        gain: 1.0,
        attack: 0.0,
        decay: f32::INFINITY,
        sustain: 1.0,
        release: f32::INFINITY,
        place: 0.0,
        side: 0.0,
    };
}

/// What a new note does to an earlier one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Succession {
    /// Nothing: both sound.
    Overlap,
    /// The earlier falls by 60 dB within this many seconds.
    Damp(f32),
    /// The later carries on from the earlier, which ends.
    Replace,
    /// The later is not played.
    Refuse,
}

/// The state that makes two notes one line.
#[derive(Clone, Copy, Debug, Default)]
pub struct Handover {
    /// In cycles.
    pub phase: f32,
    pub hertz: f32,
}

/// Where a model renders: a row for each lane. Left is mid plus side, and right mid less side.
#[derive(Clone, Debug)]
#[repr(align(32))]
pub struct Rows {
    pub mid: [Row; LANES],
    pub side: [Row; LANES],
    /// Room to work in, with lanes side by side.
    pub scratch: [Frames; 2],
    pub window: Window,
}

impl Rows {
    pub const SILENT: Self = Self {
        mid: [[0.0; BLOCK]; LANES],
        side: [[0.0; BLOCK]; LANES],
        scratch: [[[0.0; LANES]; BLOCK]; 2],
        window: [0.0; WINDOW],
    };

    /// Fills `mid` and `side` from a left and a right in `scratch`.
    #[inline(always)]
    pub fn fill_from_sides<S: Simd>(&mut self, simd: S, frames: usize) {
        let [left, right] = &mut self.scratch;
        for (left, right) in left.iter_mut().zip(right.iter_mut()).take(frames) {
            let mid = (load(simd, left) + load(simd, right)) * 0.5;
            (*left, *right) = (mid.to_array(), (mid - load(simd, right)).to_array());
        }
        transpose(simd, left, frames, &mut self.mid);
        transpose(simd, right, frames, &mut self.side);
    }
}
