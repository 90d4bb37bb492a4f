//! One track's own effects, in order: drive, low cut, high cut, chorus and ducking. One that is at
//! zero is not run.

use std::f32::consts::FRAC_1_SQRT_2;

use fearless_simd::Simd;
use fundsp::audionode::AudioNode;
use fundsp::delay::Tap;
use fundsp::typenum::U1;

use super::cut::Cut;
use crate::piece::TrackSound;
use crate::synth::dsp::{Clock, Curve, Knob, Row, Saturator, Span, fader};

/// The amplitude of a small chord at `level = 0`, which drive leaves as loud as it is.
const STEADY: f32 = 0.17;
const HARDEST: f32 = 5.0;
/// From off to the far end, in hertz.
const LOW_CUT: (f32, f32) = (20.0, 2000.0);
const HIGH_CUT: (f32, f32) = (20_000.0, 200.0);
/// The chorus on each side: its mean delay and its swing in seconds, and its rate in hertz.
const COPIES: [(f32, f32, f64); 2] = [(0.013, 0.0022, 0.53), (0.018, 0.0028, 0.41)];
const LONGEST_COPY: f32 = 0.025;
/// The share of the sound that is taken away at the deepest ducking: 20 dB.
const DEEPEST: f32 = 0.9;

pub struct Strip {
    pub is_sidechain: bool,
    /// The track's fader, which its notes have been through already.
    level: Knob,
    drive: Knob,
    saturators: [Saturator; 2],
    /// The low cut and the high.
    cuts: [Cut<1>; 2],
    chorus: Knob,
    copies: [(Tap<U1>, Curve); 2],
    duck: Knob,
}

impl Strip {
    pub fn new(clock: &Clock) -> Self {
        let mut tap = Tap::new(0.0, LONGEST_COPY);
        tap.set_sample_rate(clock.rate().into());
        Self {
            is_sidechain: false,
            level: Knob::new(clock, 1.0),
            drive: Knob::new(clock, 0.0),
            saturators: [Saturator::new(clock); 2],
            cuts: [LOW_CUT, HIGH_CUT].map(|range| Cut::new(range, [FRAC_1_SQRT_2])),
            chorus: Knob::new(clock, 0.0),
            copies: COPIES.map(|(delay, ..)| (tap.clone(), Curve::new(delay))),
            duck: Knob::new(clock, 0.0),
        }
    }

    /// Sets where its knobs glide to.
    pub fn set_sound(&mut self, sound: &TrackSound) {
        self.level.target = fader(sound.level).max(1e-3);
        if self.drive.is_off() {
            self.level.settle();
        }
        if self.chorus.is_off() && sound.chorus > 0.0 {
            self.copies.iter_mut().for_each(|(tap, _)| tap.reset());
        }
        (self.drive.target, self.chorus.target) = (sound.drive, sound.chorus);
        (self.duck.target, self.is_sidechain) = (sound.duck, sound.sidechain);
        self.cuts[0].set_cutoff(sound.low_cut);
        self.cuts[1].set_cutoff(sound.high_cut);
    }

    fn knobs(&mut self) -> [&mut Knob; 4] {
        [&mut self.level, &mut self.drive, &mut self.chorus, &mut self.duck]
    }

    /// Ends every glide. Only for when the track is silent.
    pub fn settle(&mut self, clock: &Clock) {
        self.knobs().into_iter().for_each(Knob::settle);
        self.cuts.iter_mut().for_each(|cut| cut.steer(clock, true));
    }

    pub fn is_off(&self) -> bool {
        [&self.drive, &self.chorus, &self.duck].into_iter().all(Knob::is_off)
            && self.cuts.iter().all(Cut::is_off)
    }

    pub fn ducks(&self) -> bool {
        !self.duck.is_off()
    }

    /// Begins a control period.
    pub fn steer(&mut self, clock: &Clock) {
        self.knobs().into_iter().for_each(Knob::advance);
        self.cuts.iter_mut().for_each(|cut| cut.steer(clock, false));
        for ((_, curve), (delay, swing, hertz)) in self.copies.iter_mut().zip(COPIES) {
            curve.aim(delay + swing * clock.wave(hertz));
        }
    }

    /// Works on a span. `pressure` is how loud the sidechain is, from 0 to 1.
    #[inline(always)]
    pub fn run<S: Simd>(
        &mut self,
        simd: S,
        span: &Span,
        mut sides: [&mut [f32]; 2],
        pressure: &Row,
    ) {
        if !self.drive.curve().is_zero() {
            for (samples, saturator) in sides.iter_mut().zip(&mut self.saturators) {
                for (sample, &progress) in samples.iter_mut().zip(span.progress()) {
                    let hardness = HARDEST * self.drive.curve().at(progress);
                    let steady = STEADY * self.level.curve().at(progress);
                    *sample += saturator.change(*sample, steady, hardness);
                }
            }
        }
        for cut in &mut self.cuts {
            cut.run(simd, span, sides.each_mut().map(|side| &mut **side));
        }
        for (side, samples) in sides.into_iter().enumerate() {
            self.widen_and_duck(span, side, samples, pressure);
        }
    }

    fn widen_and_duck(&mut self, span: &Span, side: usize, samples: &mut [f32], pressure: &Row) {
        if !self.chorus.curve().is_zero() {
            let (tap, delay) = &mut self.copies[side];
            for (sample, &progress) in samples.iter_mut().zip(span.progress()) {
                let wet = 0.8 * self.chorus.curve().at(progress);
                // Scaled on the way in, so that an empty line fills without a click.
                let copy = tap.tick(&[wet * *sample, delay.at(progress)].into())[0];
                *sample = (*sample + copy) / (1.0 + wet * wet).sqrt();
            }
        }
        if !self.duck.curve().is_zero() {
            for ((sample, &progress), pressure) in
                samples.iter_mut().zip(span.progress()).zip(pressure)
            {
                *sample *= 1.0 - DEEPEST * self.duck.curve().at(progress) * pressure;
            }
        }
    }
}
