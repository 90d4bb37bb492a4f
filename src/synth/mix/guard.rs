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

    /// Goes frame by frame, so that the reset falls on the same one however blocks are cut.
    fn process_fading(&mut self, size: usize, input: &BufferRef, output: &mut BufferMut) {
        let (mut from, mut to) = (BufferArray::<U2>::new(), BufferArray::<U2>::new());
        for frame in 0..size {
            let share = |left: usize| ease(left as f32 / self.fade_frames as f32);
            let (before, after, next) = match self.state {
                State::Open | State::Opening(0) => (1.0, 1.0, State::Open),
                State::Opening(left) => (1.0 - share(left), 1.0, State::Opening(left - 1)),
                State::Closing(0) => {
                    self.node.reset();
                    (0.0, 0.0, State::Opening(self.fade_frames))
                }
                State::Closing(left) => (1.0, share(left), State::Closing(left - 1)),
            };
            self.state = next;
            (0..2).for_each(|side| from.set_f32(side, 0, before * input.at_f32(side, frame)));
            self.node.process(1, &from.buffer_ref(), &mut to.buffer_mut());
            (0..2).for_each(|side| output.set_f32(side, frame, after * to.at_f32(side, 0)));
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

    use super::super::{delay::Delay, reverb::Reverb, sweep::Sweep};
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
        let mut delay = Delay::new(clock);
        delay.set_sound(&sound);
        delay.settle();
        recovers(delay, clock);
        let mut reverb = Reverb::new(clock, Level::new());
        reverb.set_sound(&sound);
        reverb.settle();
        recovers(reverb, clock);
        let mut sweep = Sweep::new(clock, Level::new());
        sweep.set_position(-0.5);
        sweep.settle();
        recovers(sweep, clock);
    }
}
