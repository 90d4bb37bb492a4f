//! Events in, samples out. An audio callback runs it, so it never allocates, frees, locks or panics.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use ringbuf::traits::{Consumer, Split};
use ringbuf::{HeapCons, HeapRb};

use super::feed::{Backlogged, Feed, Meters, Prompt, Stamped};
use super::ring_out::RingOut;
use super::{Faults, RendererEvent};
use crate::synth::{StemSink, Synth, ease};

const STAMPED_EVENTS: usize = 8192;
const PROMPTS: usize = 2048;
/// Seconds in which the shown peak falls by 60 dB, and in which a fading tail comes back.
const PEAK_FALL: f32 = 1.5;
const RETURN: f32 = 0.02;
const INAUDIBLE_DIMMING: f32 = 1e-3;

/// Plays events through the synth, each on its frame.
pub struct Renderer {
    pub(super) synth: Box<Synth>,
    rate: f32,
    frame: i64,
    stamped: HeapCons<Stamped>,
    prompts: HeapCons<Prompt>,
    /// Stamped events taken so far.
    taken: u64,
    /// The fade, from 0 to 1, and its change each frame.
    fade: f32,
    fade_step: f32,
    /// How far the sound is turned down, on its way to what the feed asks for.
    dimming: f32,
    ring_out: Option<RingOut>,
    meters: Arc<Meters>,
    faults: Arc<Faults>,
}

impl Renderer {
    /// Allocates, so call it outside the callback.
    pub fn new(rate: u32, faults: Arc<Faults>) -> (Self, Feed) {
        let (stamped_in, stamped) = HeapRb::new(STAMPED_EVENTS).split();
        let (prompts_in, prompts) = HeapRb::new(PROMPTS).split();
        let synth = Box::new(Synth::new(rate));
        let meters = Arc::<Meters>::default();
        let feed = Feed {
            stamped: Backlogged::new(stamped_in),
            prompts: Backlogged::new(prompts_in),
            sent: 0,
            shared: Vec::new(),
            latency: synth.latency() as i64,
            meters: meters.clone(),
            faults: faults.clone(),
        };
        let (rate, fade, fade_step) = (rate as f32, 1.0, 1.0 / RETURN / rate as f32);
        let renderer = Self {
            synth,
            rate,
            frame: 0,
            stamped,
            prompts,
            taken: 0,
            fade,
            fade_step,
            dimming: 0.0,
            ring_out: None,
            meters,
            faults,
        };
        (renderer, feed)
    }

    /// Fills two buffers of the same length, which may be any.
    pub fn process(&mut self, left: &mut [f32], right: &mut [f32]) {
        self.process_with_stems(left, right, None);
    }

    /// Also gives out each track and effect return, without the limiter's delay and without fades.
    pub fn process_with_stems(
        &mut self,
        left: &mut [f32],
        right: &mut [f32],
        mut stems: Option<StemSink>,
    ) {
        self.obey_prompts();
        let (length, latency) = (left.len().min(right.len()), self.synth.latency() as i64);
        let mut done = 0;
        while done < length {
            let next_event = self.play_due().unwrap_or(i64::MAX);
            let next =
                self.ring_out.as_ref().map_or(next_event, |it| next_event.min(it.next_check));
            let frames = (next - self.frame).min((length - done) as i64);
            let part = done..done + frames as usize;
            let (left, right) = (&mut left[part.clone()], &mut right[part.clone()]);
            match &mut stems {
                Some(stems) => self.synth.process_with_stems(left, right, stems),
                None => self.synth.process(left, right),
            }
            if let Some(ring_out) = &mut self.ring_out {
                ring_out.process(self.frame - latency, left, right);
                if self.frame + frames == ring_out.next_check {
                    ring_out.check(self.synth.is_pending());
                }
            }
            self.apply_fade(left, right);
            (self.frame, done) = (self.frame + frames, part.end);
        }
        self.dim(left, right);
        let has_rung_out = self.tail_fade().is_some_and(|fade| self.frame >= fade.end + latency);
        self.meters.has_rung_out.store(has_rung_out, Ordering::Relaxed);
        let fall = 0.001_f32.powf(length as f32 / (PEAK_FALL * self.rate));
        for (shared, samples) in self.meters.peak.iter().zip([left, right]) {
            let before = f32::from_bits(shared.load(Ordering::Relaxed)) * fall;
            let peak = samples.iter().fold(before, |peak, sample| peak.max(sample.abs()));
            shared.store(peak.to_bits(), Ordering::Relaxed);
        }
    }

    /// During a ring-out, the frames over which the sound fades to its end, as far as is known.
    pub(super) fn tail_fade(&self) -> Option<Range<i64>> {
        self.ring_out.as_ref().map(|ring_out| ring_out.fade.clone())
    }

    fn handle(&mut self, event: RendererEvent) {
        match event {
            RendererEvent::Synth(event) => self.synth.handle(event),
            RendererEvent::RingOut if self.ring_out.is_some() => {}
            RendererEvent::RingOut => {
                self.synth.let_go();
                let (rate, is_pending) = (self.rate.into(), self.synth.is_pending());
                self.ring_out = Some(RingOut::new(self.frame, rate, is_pending));
            }
            RendererEvent::PlayOn => {
                // A tail that has begun to fade comes back gradually, so that it does not click.
                if let Some(RingOut { fade, .. }) = self.ring_out.take() {
                    let left = (fade.end - self.frame) as f32 / (fade.end - fade.start) as f32;
                    self.fade = left.clamp(0.0, self.fade);
                }
            }
        }
    }

    fn obey_prompts(&mut self) {
        while let Some(prompt) = self.prompts.try_pop() {
            match prompt {
                Prompt::Event(event) => self.handle(event),
                Prompt::FadeOut(seconds) => self.fade_step = -1.0 / seconds / self.rate,
                Prompt::Cancel(count) => {
                    while self.taken < count
                        && let Some(Stamped { event, .. }) = self.stamped.try_pop()
                    {
                        self.taken += 1;
                        if !event.is_note_on() {
                            self.handle(event);
                        }
                    }
                }
            }
        }
    }

    /// Plays the events that are due, and gives the frame of the next.
    fn play_due(&mut self) -> Option<i64> {
        loop {
            let frame = self.stamped.try_peek()?.frame;
            if frame > self.frame {
                return Some(frame);
            }
            let event = self.stamped.try_pop()?.event;
            self.taken += 1;
            self.faults.late.add((frame < self.frame && event.is_note_on()).into());
            self.handle(event);
        }
    }

    fn dim(&mut self, left: &mut [f32], right: &mut [f32]) {
        let wanted = f32::from_bits(self.meters.dimming.load(Ordering::Relaxed));
        if wanted == 0.0 && self.dimming < INAUDIBLE_DIMMING {
            self.dimming = 0.0;
            return;
        }
        // A fade-in is asked for before the first note, and must not begin with a fade-out.
        if wanted == 1.0 && self.meters.peak.iter().all(|it| it.load(Ordering::Relaxed) == 0) {
            self.dimming = wanted;
        }
        for (left, right) in left.iter_mut().zip(right) {
            self.dimming += (wanted - self.dimming) / (RETURN * self.rate);
            let gain = ease(1.0 - self.dimming);
            (*left, *right) = (*left * gain, *right * gain);
        }
    }

    fn apply_fade(&mut self, left: &mut [f32], right: &mut [f32]) {
        if self.fade == 1.0 && self.fade_step >= 0.0 {
            return;
        }
        for (left, right) in left.iter_mut().zip(right) {
            self.fade = (self.fade + self.fade_step).clamp(0.0, 1.0);
            let gain = ease(self.fade);
            (*left, *right) = (*left * gain, *right * gain);
        }
    }
}
