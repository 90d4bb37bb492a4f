//! The voices apart from their synth, so that one thread can run them ahead of another's effects.
//!
//! Nothing flows back from the effects to the voices. So lent voices write down all that the synth
//! would have got from them, and the synth reads that in their place.

use std::collections::VecDeque;

use super::dsp::{Clock, FlushToZero};
use super::event::{Instruction, SynthEvent};
use super::notes::{TrackBuses, clear_tracks, each_channel};
use super::orchestra::Orchestra;

/// What lent voices have played, before any effect.
#[derive(Default)]
pub struct DrySound {
    stretches: VecDeque<Stretch>,
    /// Each stretch's channels in turn, of the tracks that it has.
    samples: Vec<f32>,
    /// Where the first stretch begins in them, and how many of its frames have been read.
    start: usize,
    read: usize,
}

/// Frames within one control period, or none where there was an event.
#[derive(Clone, Copy, Default)]
struct Stretch {
    frames: usize,
    /// A bit for each track that it has, and for each that may be sounding from its first frame on.
    heard: u16,
    sounding: u16,
}

impl DrySound {
    /// Reads at most `size` frames. Gives them as a stretch.
    fn read(&mut self, size: usize, buses: &mut TrackBuses) -> Stretch {
        let Some(&stretch) = self.stretches.front() else {
            return Stretch { frames: size, ..Stretch::default() };
        };
        let (frames, mut start) = (size.min(stretch.frames - self.read), self.start);
        for channel in each_channel(stretch.heard) {
            let samples = &self.samples[start + self.read..][..frames];
            buses.channel_f32_mut(channel)[..frames].copy_from_slice(samples);
            start += stretch.frames;
        }
        self.read += frames;
        if self.read == stretch.frames {
            self.advance(start);
        }
        Stretch { frames, ..stretch }
    }

    /// Drops the first stretch, whose samples end at `end`.
    fn advance(&mut self, end: usize) -> Option<Stretch> {
        (self.start, self.read) = (end, 0);
        if self.stretches.len() == 1 {
            self.samples.clear();
            self.start = 0;
        }
        self.stretches.pop_front()
    }
}

/// Voices that a synth has lent. Give them the events and frames that the synth gets later.
pub struct LentVoices {
    orchestra: Box<Orchestra>,
    clock: Clock,
    buses: Box<TrackBuses>,
}

impl LentVoices {
    /// As [`Synth::handle`](super::Synth::handle).
    pub fn handle(&mut self, event: &SynthEvent, dry: &mut DrySound) {
        self.orchestra.handle(&event.0);
        self.note_event(dry);
    }

    /// As [`Synth::let_go`](super::Synth::let_go).
    pub fn let_go(&mut self, dry: &mut DrySound) {
        self.orchestra.release(None);
        self.note_event(dry);
    }

    fn note_event(&self, dry: &mut DrySound) {
        dry.stretches
            .push_back(Stretch { sounding: self.orchestra.tracks(), ..Stretch::default() });
    }

    /// Adds so many frames to `dry`.
    pub fn play(&mut self, frames: usize, dry: &mut DrySound) {
        let (_flush, mut offset) = (FlushToZero::enable(), 0);
        while let Some(span) = self.clock.next_span(&mut offset, frames) {
            let frames = span.frames;
            let heard = self.orchestra.process(frames, &mut self.buses);
            for channel in each_channel(heard) {
                dry.samples.extend_from_slice(&self.buses.channel_f32(channel)[..frames]);
            }
            clear_tracks(&mut self.buses.buffer_mut(), heard);
            dry.stretches.push_back(Stretch { frames, heard, sounding: self.orchestra.tracks() });
        }
    }
}

/// Where a synth gets its tracks' sound.
pub(super) enum Voices {
    Own(Box<Orchestra>),
    Lent { dry: DrySound, sounding: u16 },
}

impl Voices {
    /// `clock` is at the frame that they have reached. `None` if they are lent already.
    pub fn lend(&mut self, clock: Clock) -> Option<LentVoices> {
        let lent = Self::Lent { dry: DrySound::default(), sounding: self.tracks() };
        let Self::Own(orchestra) = std::mem::replace(self, lent) else { return None };
        Some(LentVoices { orchestra, clock, buses: Box::new(TrackBuses::new()) })
    }

    pub fn take_back(&mut self, voices: LentVoices) {
        *self = Self::Own(voices.orchestra);
    }

    pub fn handle(&mut self, instruction: &Instruction) {
        self.tell(|orchestra| orchestra.handle(instruction));
    }

    pub fn let_go(&mut self) {
        self.tell(|orchestra| orchestra.release(None));
    }

    fn tell(&mut self, event: impl FnOnce(&mut Orchestra)) {
        match self {
            Self::Own(orchestra) => event(orchestra),
            Self::Lent { dry, sounding } => {
                *sounding = dry.advance(dry.start).unwrap_or_default().sounding;
            }
        }
    }

    /// A bit for each track that may be sounding.
    pub fn tracks(&self) -> u16 {
        match self {
            Self::Own(orchestra) => orchestra.tracks(),
            Self::Lent { sounding, .. } => *sounding,
        }
    }

    /// Fills silent `buses` with at most `size` frames, a block at most. Gives how many, and a bit
    /// for each track that it has written.
    pub fn process(&mut self, size: usize, buses: &mut TrackBuses) -> (usize, u16) {
        match self {
            Self::Own(orchestra) => (size, orchestra.process(size, buses)),
            Self::Lent { dry, sounding } => {
                let stretch = dry.read(size, buses);
                *sounding = stretch.sounding;
                (stretch.frames, stretch.heard)
            }
        }
    }
}
