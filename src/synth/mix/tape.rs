//! `tape`: wow, flutter, saturation, duller treble and hiss, on one knob. At zero it is not run.

use fundsp::audionode::AudioNode;
use fundsp::delay::Tap;
use fundsp::noise::Noise;
use fundsp::typenum::U1;

use crate::synth::dsp::{
    Clock, Curve, Follower, Knob, OnePole, Saturator, Span, amplitude, between, fade,
};

/// The swing of the delay in seconds, and its rate in hertz: two of wow and one of flutter, which
/// at their worst bend the pitch by 10, 4 and 4 cents.
const WOBBLES: [(f32, f64); 3] = [(0.0017, 0.55), (0.00028, 1.31), (0.00004, 8.7)];
const LONGEST: f32 = 0.005;
/// The amplitude that comes out as it went in, and how hard that is clipped on the most worn tape.
const STEADY: f32 = 0.25;
const HARDEST: f32 = 0.7;
/// The treble's corner on new and worn tape, in hertz.
const TREBLE: (f32, f32) = (20_000.0, 6000.0);
/// The loudest hiss in decibels, and the amplitude of music under which it fades, so that silence
/// stays silent and a render ends.
const HISS: f32 = -54.0;
const HISS_FADES: f32 = 0.003;

#[derive(Clone)]
struct Channel {
    tap: Tap<U1>,
    saturator: Saturator,
    treble: OnePole,
    music: Follower,
    hiss: Noise,
}

pub struct Tape {
    wear: Knob,
    /// It follows `wear` slowly, since a quick change of delay would be heard as a swoop.
    depth: OnePole,
    delay: Curve,
    channels: [Channel; 2],
}

impl Tape {
    pub fn new(clock: &Clock) -> Self {
        let channel = |seed: u64| {
            let (mut tap, mut hiss) = (Tap::new(0.0, LONGEST), Noise::new());
            tap.set_sample_rate(clock.rate().into());
            hiss.set_hash(seed);
            let (saturator, music) = (Saturator::new(clock), Follower::new(clock, 0.25));
            Channel { tap, saturator, treble: OnePole::default(), music, hiss }
        };
        Self {
            wear: Knob::new(clock, 0.0),
            depth: OnePole::new(0.7 * clock.period()),
            delay: Curve::default(),
            channels: [1, 2].map(channel),
        }
    }

    /// Sets where it glides to.
    pub fn set_wear(&mut self, wear: f32) {
        if self.wear.is_off() {
            self.depth.clear();
            self.delay = Curve::default();
        }
        self.wear.target = wear;
    }

    /// Ends the glide. Only for when all is silent.
    pub fn settle(&mut self) {
        self.wear.settle();
    }

    /// Begins a control period.
    pub fn steer(&mut self, clock: &Clock) {
        if !self.wear.is_off() {
            self.wear.advance();
            let wear = self.wear.curve().at(0.0);
            let swing: f32 =
                WOBBLES.iter().map(|(swing, hertz)| swing * (1.0 + clock.wave(*hertz))).sum();
            self.delay.aim(swing * self.depth.low(wear * wear.abs().sqrt()));
            let corner = between(TREBLE.0, TREBLE.1, wear) * clock.frame_seconds();
            self.channels.iter_mut().for_each(|channel| channel.treble.tune(corner));
        }
    }

    /// Works on a span of one side.
    pub fn run(&mut self, span: &Span, side: usize, samples: &mut [f32]) {
        let (wear, channel) = (self.wear.curve(), &mut self.channels[side]);
        if wear.is_zero() {
            return;
        }
        let hiss = amplitude(HISS) * (span.began.rate() / 48_000.0).sqrt();
        for (sample, &progress) in samples.iter_mut().zip(span.progress()) {
            let wear = wear.at(progress);
            let is_playing = (channel.music.follow(sample.abs()) / HISS_FADES).min(1.0);
            let recorded = *sample + channel.saturator.change(*sample, STEADY, HARDEST * wear);
            let played = channel.tap.tick(&[recorded, self.delay.at(progress)].into())[0];
            let played =
                channel.treble.low(played + hiss * wear * is_playing * channel.hiss.get_mono());
            *sample += (played - *sample) * fade(0.0, 0.05, wear);
        }
    }
}
