//! Keeps a fault in an effect from spreading or lasting, and empties the effect on a panic.

use fundsp::Frame;
use fundsp::audionode::AudioNode;
use fundsp::buffer::{BufferArray, BufferMut, BufferRef};
use fundsp::typenum::U2;

use crate::synth::dsp::{Clock, ease, is_sane, tick_by_block};

/// The seconds that a flush takes to fade the effect out, and then to let sound into it again.
const FLUSH: f32 = 0.04;

#[derive(Clone, Copy)]
enum State {
    Open,
    /// The output fades for this many more frames.
    Closing(usize),
    /// The input is let in over this many more frames.
    Opening(usize),
}

/// A stereo node whose output is always finite. One that misbehaves is reset.
#[derive(Clone)]
pub struct Guard<N> {
    /// What is guarded.
    pub node: N,
    state: State,
    fade_frames: usize,
}

impl<N: AudioNode<Inputs = U2, Outputs = U2>> Guard<N> {
    /// Guards `node`, whose `reset` must not allocate.
    pub fn new(node: N, clock: Clock) -> Self {
        Self { node, state: State::Open, fade_frames: clock.frames(FLUSH) }
    }

    /// Fades the node out and resets it.
    pub fn flush(&mut self) {
        if !matches!(self.state, State::Closing(_)) {
            self.state = State::Closing(self.fade_frames);
        }
    }

    /// Works up to the end of a fade at a time, so that the reset falls on the same frame however
    /// blocks are cut.
    fn process_fading(&mut self, size: usize, input: &BufferRef, output: &mut BufferMut) {
        let (mut from, mut to) = (BufferArray::<U2>::new(), BufferArray::<U2>::new());
        let mut done = 0;
        while done < size {
            let (state, scale) = (self.state, 1.0 / self.fade_frames as f32);
            let frames = match state {
                State::Open => size - done,
                State::Closing(left) | State::Opening(left) => left.min(size - done),
            };
            // The gains before and after the node.
            let gains = |frame: usize| match state {
                State::Open => (1.0, 1.0),
                State::Closing(left) => (1.0, ease((left - frame) as f32 * scale)),
                State::Opening(left) => (1.0 - ease((left - frame) as f32 * scale), 1.0),
            };
            let samples = || (0..2).flat_map(|side| (0..frames).map(move |frame| (side, frame)));
            for (side, frame) in samples() {
                from.set_f32(side, frame, gains(frame).0 * input.at_f32(side, done + frame));
            }
            self.node.process(frames, &from.buffer_ref(), &mut to.buffer_mut());
            for (side, frame) in samples() {
                output.set_f32(side, done + frame, gains(frame).1 * to.at_f32(side, frame));
            }
            done += frames;
            self.state = match state {
                State::Closing(left) if left > frames => State::Closing(left - frames),
                State::Closing(_) => {
                    self.node.reset();
                    State::Opening(self.fade_frames)
                }
                State::Opening(left) if left > frames => State::Opening(left - frames),
                _ => State::Open,
            };
        }
    }
}

impl<N: AudioNode<Inputs = U2, Outputs = U2>> AudioNode for Guard<N> {
    const ID: u64 = 0x11fe_0002;
    type Inputs = U2;
    type Outputs = U2;

    fn tick(&mut self, input: &Frame<f32, U2>) -> Frame<f32, U2> {
        tick_by_block(self, input)
    }

    fn process(&mut self, size: usize, input: &BufferRef, output: &mut BufferMut) {
        match self.state {
            State::Open => self.node.process(size, input, output),
            _ => self.process_fading(size, input, output),
        }
        if !(0..2).all(|side| is_sane(&output.channel_f32(side)[..size])) {
            self.node.reset();
            (0..2).for_each(|side| output.channel_f32_mut(side).fill(0.0));
        }
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::Level;

    use super::super::{delay::Delay, master_filter::MasterFilter, reverb::Reverb};
    use super::*;
    use crate::piece::MasterSound;

    /// The peak of two seconds of output, when the input is `first` for one frame and then silent.
    fn answer(node: &mut impl AudioNode<Inputs = U2, Outputs = U2>, first: f32) -> f32 {
        let (mut input, mut output) = (BufferArray::<U2>::new(), BufferArray::<U2>::new());
        input.set_f32(0, 0, first);
        let mut peak = 0.0_f32;
        for _ in 0..1500 {
            node.process(64, &input.buffer_ref(), &mut output.buffer_mut());
            input.clear();
            for &sample in output.channel_f32(0) {
                assert!(sample.abs() < 10_000.0, "{sample} got out");
                peak = peak.max(sample.abs());
            }
        }
        peak
    }

    fn recovers(node: impl AudioNode<Inputs = U2, Outputs = U2>, clock: Clock) {
        let mut guard = Guard::new(node, clock);
        for fault in [f32::NAN, f32::INFINITY, 1e30] {
            answer(&mut guard, fault);
            assert!(answer(&mut guard, 0.0) < 0.01, "after {fault}");
            assert!(answer(&mut guard, 1.0) > 1e-3, "after {fault}");
        }
    }

    #[test]
    fn a_fault_in_any_effect_is_contained_and_cleared() {
        let clock = Clock::new(48_000.0);
        let sound = MasterSound { reverb_shimmer: 0.5, ..MasterSound::default() };
        let mut delay = Delay::new(clock, Level::new());
        delay.set_sound(&sound);
        delay.settle();
        recovers(delay, clock);
        let mut reverb = Reverb::new(clock, Level::new());
        reverb.set_sound(&sound);
        reverb.settle();
        recovers(reverb, clock);
        let mut filter = MasterFilter::new(clock, Level::new());
        filter.set_position(-0.5);
        filter.settle();
        recovers(filter, clock);
    }
}
