//! What the audio callback runs. It knows no device, and never allocates, frees, locks or panics.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use ringbuf::traits::{Consumer, Split};
use ringbuf::{HeapCons, HeapRb};

use super::feed::{Backlogged, Feed, Meters, Prompt, Stamped};
use crate::devices::Faults;
use crate::synth::Synth;

const STAMPED_EVENTS: usize = 8192;
const PROMPTS: usize = 2048;
/// Seconds in which the shown peak falls by 60 dB, and in which a fade is undone.
const PEAK_FALL: f32 = 1.5;
const RETURN: f32 = 0.02;

/// Plays events through the synth, each on its frame.
pub struct Engine {
    synth: Box<Synth>,
    rate: f32,
    frame: i64,
    stamped: HeapCons<Stamped>,
    prompts: HeapCons<Prompt>,
    /// Stamped events taken so far.
    taken: u64,
    /// The fade, from 0 to 1, and its change each frame.
    fade: f32,
    fade_step: f32,
    meters: Arc<Meters>,
    faults: Arc<Faults>,
}

impl Engine {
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
            latency: synth.latency() as i64,
            meters: meters.clone(),
            faults: faults.clone(),
        };
        let (rate, fade, fade_step) = (rate as f32, 1.0, 0.0);
        let engine = Self {
            synth,
            rate,
            frame: 0,
            stamped,
            prompts,
            taken: 0,
            fade,
            fade_step,
            meters,
            faults,
        };
        (engine, feed)
    }

    /// Fills two buffers of the same length, which may be any.
    pub fn process(&mut self, left: &mut [f32], right: &mut [f32]) {
        self.obey_prompts();
        let length = left.len().min(right.len());
        let mut done = 0;
        while done < length {
            let until_next = self.play_due().unwrap_or(usize::MAX);
            let end = done + until_next.min(length - done);
            self.synth.process(&mut left[done..end], &mut right[done..end]);
            self.frame += (end - done) as i64;
            done = end;
        }
        self.apply_fade(left, right);
        self.meters.is_pending.store(self.synth.is_pending(), Ordering::Relaxed);
        let fall = 0.001_f32.powf(length as f32 / (PEAK_FALL * self.rate));
        for (shared, samples) in self.meters.peak.iter().zip([left, right]) {
            let before = f32::from_bits(shared.load(Ordering::Relaxed)) * fall;
            let peak = samples.iter().fold(before, |peak, sample| peak.max(sample.abs()));
            shared.store(peak.to_bits(), Ordering::Relaxed);
        }
    }

    fn obey_prompts(&mut self) {
        while let Some(prompt) = self.prompts.try_pop() {
            match prompt {
                Prompt::Event(event) => self.synth.handle(event),
                Prompt::RingOut => self.synth.let_go(),
                Prompt::Fade(seconds) => {
                    self.fade_step = seconds.map_or(1.0 / RETURN, |it| -1.0 / it) / self.rate;
                }
                Prompt::Cancel(count) => {
                    while self.taken < count
                        && let Some(Stamped { event, .. }) = self.stamped.try_pop()
                    {
                        self.taken += 1;
                        if !event.is_note_on() {
                            self.synth.handle(event);
                        }
                    }
                }
            }
        }
    }

    /// Plays the events that are due, and gives the frames until the next.
    fn play_due(&mut self) -> Option<usize> {
        loop {
            let Stamped { frame, event } = *self.stamped.try_peek()?;
            if frame > self.frame {
                return Some(usize::try_from(frame - self.frame).unwrap_or(usize::MAX));
            }
            self.stamped.skip(1);
            self.taken += 1;
            self.faults.late.add((frame < self.frame && event.is_note_on()).into());
            self.synth.handle(event);
        }
    }

    fn apply_fade(&mut self, left: &mut [f32], right: &mut [f32]) {
        if self.fade == 1.0 && self.fade_step >= 0.0 {
            return;
        }
        for (left, right) in left.iter_mut().zip(right) {
            self.fade = (self.fade + self.fade_step).clamp(0.0, 1.0);
            let gain = self.fade * self.fade * (3.0 - 2.0 * self.fade);
            (*left, *right) = (*left * gain, *right * gain);
        }
    }
}
