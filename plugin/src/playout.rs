//! Plays what the worker has sent, a fixed number of frames after the host asked for it.

use std::sync::Arc;

use lifesynth::unstable::engine::{Faults, Feed, Renderer};
use lifesynth::unstable::midi::Message;
use lifesynth::unstable::synth::Stem;
use ringbuf::traits::{Consumer, Split};
use ringbuf::{HeapCons, HeapProd, HeapRb};

use crate::outputs::KEPT_FOR_ENDINGS;
use crate::ports::port_of;

/// Seconds that the worker has beyond a block, to wake and to replay for a jump.
const MARGIN: f64 = 0.02;
/// Seconds by which a note may be late and still be played.
const LATEST: f64 = 0.1;
/// Blocks that one call works off, of a start that was missed.
const CATCHING_UP: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Timing {
    pub rate: f64,
    /// Frames by which the worker runs ahead of the sound.
    pub ahead: i64,
}

impl Timing {
    /// The worker hears of a block only while it is being played, so it needs at least that long.
    pub fn new(rate: f64, longest_block: u32) -> Self {
        Self { rate, ahead: i64::from(longest_block) + (MARGIN * rate).round() as i64 }
    }

    /// Frames by which a note may be late and still be played.
    pub fn latest(self) -> i64 {
        (LATEST * self.rate) as i64
    }
}

/// The left and right of an output. A stem's begin with the frames that wait for the limiter.
pub type Channels = [Vec<f32>; 2];

pub struct Playout {
    /// The host's frame from which it was sent to.
    pub start: i64,
    /// The frames from the host's to the listener's.
    pub latency: u32,
    renderer: Renderer,
    /// The host's frame for which the renderer makes its next.
    next: i64,
    messages: HeapCons<(i64, Message)>,
    limiter_delay: usize,
    outputs: Vec<Channels>,
    /// The length of the last block, which the stems still hold.
    held: usize,
}

impl Playout {
    /// A silent one with so many outputs, for blocks of at most `longest` frames.
    pub fn new(
        timing: Timing,
        (outputs, longest): (usize, usize),
        start: i64,
        faults: Arc<Faults>,
    ) -> (Box<Self>, Feed, HeapProd<(i64, Message)>) {
        let (renderer, feed) = Renderer::new(timing.rate.round() as u32, faults);
        let (sender, messages) = HeapRb::new(4 * KEPT_FOR_ENDINGS).split();
        let limiter_delay = feed.latency() as usize;
        let channel = vec![0.0; limiter_delay + longest];
        let playout = Self {
            start,
            latency: (timing.ahead + feed.latency()) as u32,
            renderer,
            next: start + timing.ahead,
            messages,
            limiter_delay,
            outputs: vec![[channel.clone(), channel]; outputs],
            held: 0,
        };
        (Box::new(playout), feed, sender)
    }

    /// Makes the block of `length` frames that begins at `frame`.
    pub fn render(&mut self, frame: i64, length: usize) -> &[Channels] {
        for _ in 0..CATCHING_UP {
            if self.next < frame {
                self.run(0, length.min((frame - self.next) as usize));
            }
        }
        let silent = if self.next < frame { length } else { (self.next - frame) as usize };
        self.run(silent.min(length), length);
        &self.outputs
    }

    /// The next message that is due before `end`, with its frame.
    pub fn message_before(&mut self, end: i64) -> Option<(i64, Message)> {
        self.messages.try_peek().filter(|(due, _)| *due < end)?;
        self.messages.try_pop()
    }

    /// Fills the outputs up to `end`, with silence before `begin`.
    fn run(&mut self, begin: usize, end: usize) {
        let Some(([left, right], stems)) = self.outputs.split_first_mut() else { return };
        let (delay, held) = (self.limiter_delay, std::mem::replace(&mut self.held, end));
        for channel in stems.iter_mut().flatten() {
            channel.copy_within(held..held + delay, 0);
            channel[delay..delay + begin].fill(0.0);
        }
        left[..begin].fill(0.0);
        right[..begin].fill(0.0);
        if begin == end {
            return;
        }
        let (has_stems, mut at) = (!stems.is_empty(), delay + begin);
        let mut collect = |stem: Stem, left: &[f32], right: &[f32]| {
            for (channel, part) in stems[port_of(stem) - 1].iter_mut().zip([left, right]) {
                channel[at..at + part.len()].copy_from_slice(part);
            }
            // It is the last of each round.
            at += if stem == Stem::Bed { left.len() } else { 0 };
        };
        let collect = has_stems.then_some(&mut collect as _);
        self.renderer.process_with_stems(&mut left[begin..end], &mut right[begin..end], collect);
        self.next += (end - begin) as i64;
    }
}
