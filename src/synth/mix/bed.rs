//! Plays a recording round and round under the piece. Its end is crossfaded into its start.

use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;

use fearless_simd::{Level, Simd};

use crate::piece;
use crate::sample::{Recording, Wave};
use crate::synth::dsp::{
    BLOCK, Clock, Curve, Knob, Resampler, Row, Span, WINDOW, Window, fader, vectorise,
};

/// The RMS level that any recording is brought to: -35 dB.
const LEVEL: f32 = 0.018;
/// Seconds: the longest crossfade, and the fade at the start and the end, or at a panic.
const CROSSFADE: f64 = 4.0;
const FADE: f32 = 1.5;
const PANIC_FADE: f32 = 0.02;

/// One pass through a recording.
struct Lap {
    recording: Arc<Recording>,
    /// One for each channel.
    resamplers: [Resampler; 2],
    /// From 0 to 1, and its change each second.
    fade: f32,
    rate: f32,
    gain: Curve,
}

pub struct Bed {
    settings: Option<Arc<piece::Bed>>,
    is_playing: bool,
    /// The lap that plays on, and those that are fading out.
    leading: Option<Lap>,
    fading: [Option<Lap>; 3],
    level: Knob,
    window: Box<Window>,
    instructions: Level,
}

impl Lap {
    /// It fades in over so many seconds.
    fn new(recording: &Arc<Recording>, seconds: f32, clock: &Clock) -> Self {
        let mut lap = Self {
            recording: recording.clone(),
            resamplers: Default::default(),
            fade: 0.0,
            rate: seconds.recip(),
            gain: Curve::new(0.0),
        };
        let speed = lap.wave(0).rate * clock.frame_seconds();
        lap.resamplers.iter_mut().for_each(|it| it.set_speed(speed));
        lap
    }

    /// A mono recording gives the same for both sides.
    fn wave(&self, side: usize) -> Wave {
        let zones = &self.recording.programs[0].zones;
        Wave { repeat: None, ..zones[side % zones.len()].wave.clone() }
    }

    /// The seconds of its crossfade, once that is due.
    fn ending(&self, clock: &Clock) -> Option<f32> {
        let Wave { frames, rate, .. } = self.wave(0);
        let seconds = |frames: f64| frames / f64::from(rate);
        let whole = seconds(frames.len() as f64);
        let (crossfade, left) =
            (CROSSFADE.min(whole / 3.0), whole - seconds(self.resamplers[0].frame()));
        // The fade is over a little before the last frame.
        (left <= crossfade + 4.0 * f64::from(clock.period())).then_some(crossfade as f32)
    }

    fn steer(&mut self, clock: &Clock) {
        self.fade = (self.fade + self.rate * clock.period()).clamp(0.0, 1.0);
        // Two laps have nothing in common, so it is their powers that must add up to one.
        self.gain.aim((FRAC_PI_2 * self.fade).sin() * LEVEL / self.recording.mean);
    }

    #[inline(always)]
    fn add_to<S: Simd>(
        &mut self,
        simd: S,
        span: &Span,
        level: Curve,
        window: &mut Window,
        sums: &mut [Row; 2],
    ) {
        let mut sound = [0.0; BLOCK];
        for (side, sums) in sums.iter_mut().enumerate() {
            let wave = self.wave(side);
            let parts = (&self.recording.channels[wave.channel], &wave);
            self.resamplers[side].read(simd, parts, window, &mut sound, span.frames);
            for ((sum, sample), &progress) in
                sums[span.range()].iter_mut().zip(sound).zip(span.progress())
            {
                *sum += sample * self.gain.at(progress) * level.at(progress);
            }
        }
    }
}

impl Bed {
    pub fn new(clock: &Clock, instructions: Level) -> Self {
        Self {
            settings: None,
            is_playing: true,
            leading: None,
            fading: Default::default(),
            level: Knob::new(clock, 1.0),
            window: Box::new([0.0; WINDOW]),
            instructions,
        }
    }

    pub fn set(&mut self, settings: Arc<piece::Bed>) {
        if settings.sample.is_some() {
            self.level.target = fader(settings.level);
        }
        if !self.is_sounding() {
            self.level.settle();
        }
        self.settings = Some(settings);
    }

    /// It fades out while the piece is stopped.
    pub fn set_playing(&mut self, is_playing: bool) {
        self.is_playing = is_playing;
    }

    /// Falls silent at once, and fades in again if the piece plays on.
    pub fn silence(&mut self) {
        self.retire(PANIC_FADE);
        self.fading.iter_mut().flatten().for_each(|lap| lap.rate = -PANIC_FADE.recip());
    }

    pub fn is_sounding(&self) -> bool {
        self.leading.is_some() || self.fading.iter().any(Option::is_some)
    }

    /// Fades out the leading lap, if there is room for that.
    fn retire(&mut self, seconds: f32) {
        if let Some(free) = self.fading.iter_mut().find(|lap| lap.is_none()) {
            *free = self.leading.take().map(|lap| Lap { rate: -seconds.recip(), ..lap });
        }
    }

    fn steer(&mut self, clock: &Clock) {
        let settings = self.settings.clone().filter(|_| self.is_playing);
        let wanted = settings.as_ref().and_then(|it| it.sample.as_ref()?.recordings()?.first());
        let mut seconds = FADE;
        if let Some(lap) = &self.leading {
            let is_wanted = wanted.is_some_and(|it| Arc::ptr_eq(it, &lap.recording));
            if let Some(fade) = lap.ending(clock).or((!is_wanted).then_some(FADE)) {
                seconds = fade;
                self.retire(fade);
            }
        }
        if self.leading.is_none() {
            self.leading = wanted.map(|recording| Lap::new(recording, seconds, clock));
        }
        self.level.advance();
        self.fading
            .iter_mut()
            .chain([&mut self.leading])
            .flatten()
            .for_each(|lap| lap.steer(clock));
        self.fading.iter_mut().for_each(|lap| drop(lap.take_if(|lap| lap.gain.is_zero())));
    }

    /// Adds a span of it to its place in `sums`.
    pub fn run(&mut self, span: &Span, sums: &mut [Row; 2]) {
        if span.opens {
            self.steer(&span.began);
        }
        for lap in self.fading.iter_mut().chain([&mut self.leading]).flatten() {
            vectorise!(self.instructions, simd => lap.add_to(simd, span, self.level.curve(), &mut self.window, sums));
        }
    }
}
