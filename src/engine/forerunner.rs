//! Runs a recorder's voices ahead of the rest of it, in passages that can cross to another thread.

use super::RendererEvent;
use crate::synth::{DrySound, LentVoices};

/// The frames and the events at which a passage is full.
const FRAMES: i64 = 8192;
const EVENTS: usize = 4096;

/// Some events with their frames, and what the voices made of them.
#[derive(Default)]
pub struct Passage {
    pub(super) events: Vec<(i64, RendererEvent)>,
    pub(super) dry: DrySound,
    /// The frame that it reaches, and how many it has.
    pub(super) end: i64,
    pub(super) frames: i64,
}

impl Passage {
    pub fn is_full(&self) -> bool {
        self.frames >= FRAMES || self.events.len() >= EVENTS
    }
}

/// Takes events as a [`Recorder`](super::Recorder) does, and fills passages for it to follow.
pub struct Forerunner {
    pub(super) voices: LentVoices,
    frame: i64,
    is_ringing_out: bool,
}

impl Forerunner {
    pub(super) fn new(voices: LentVoices) -> Self {
        Self { voices, frame: 0, is_ringing_out: false }
    }

    /// Acts on an event at the frame that has been run to.
    pub fn handle(&mut self, event: RendererEvent, passage: &mut Passage) {
        match &event {
            RendererEvent::Synth(event) => self.voices.handle(event, &mut passage.dry),
            RendererEvent::RingOut if self.is_ringing_out => {}
            RendererEvent::RingOut => {
                self.voices.let_go(&mut passage.dry);
                self.is_ringing_out = true;
            }
            RendererEvent::PlayOn => self.is_ringing_out = false,
        }
        passage.events.push((self.frame, event));
    }

    /// Plays towards `frame` until the passage is full. Tells whether it has got there.
    pub fn run_towards(&mut self, frame: i64, passage: &mut Passage) -> bool {
        let frames = (frame - self.frame).min(FRAMES - passage.frames).max(0);
        self.voices.play(frames as usize, &mut passage.dry);
        self.frame += frames;
        (passage.end, passage.frames) = (self.frame, passage.frames + frames);
        self.frame >= frame
    }
}
