//! One sounding note: its envelope, its knobs and its place between the speakers.

use std::f32::consts::FRAC_PI_4;

use super::expression::Expression;
use super::{Model, Shape, Timbre, Tone};
use crate::piece::{TrackSound, Voice};
use crate::protocol::NoteId;
use crate::synth::dsp::{BLOCK, COUNT, Clock, Curve, Span, approach, decay_factor, ease, fader};

/// The amplitude of a sine at velocity 90, which makes a line of such notes -20 LUFS.
const NOMINAL: f32 = 0.167;
/// Below this amplitude, -90 dB, a note is over. Its track's level counts, but only down to
/// [`FADED`], so that pulling a fader down for a while ends no note that would be missed.
const INAUDIBLE: f32 = 3.16e-5;
const FADED: f32 = 0.1;
/// The seconds in which a note that must go fades out: as quick as can be without a click.
pub const CUT: f32 = 0.008;
/// How far a slowly moving knob goes before the voice is tuned again: a quarter of a MIDI
/// controller's step. Tuning in every period would take a third of the time.
const FINEST_STEP: f32 = 0.002;

/// A note to start.
#[derive(Clone, Copy, Debug)]
pub struct Strike {
    pub id: NoteId,
    pub track: usize,
    pub voice: Voice,
    /// The pitch as a MIDI note number.
    pub key: f32,
    pub hertz: f32,
    /// From 0 to 1.
    pub velocity: f32,
    /// Its cell's position, from -1 to 1.
    pub place: f32,
    /// Whether it comes from a keyboard, and not from a cell.
    pub is_played: bool,
}

/// A rise or fall, exact to the frame.
#[derive(Clone, Copy, Debug)]
struct Slope {
    /// The note's age at its start, in frames.
    from: u64,
    frames: u64,
}

impl Slope {
    fn is_over(&self, age: u64) -> bool {
        age >= self.from + self.frames
    }

    /// Scales `gains`, which begin at `age`, by a rise (`start` 0) or a fall (`start` 1).
    #[inline(always)]
    fn apply(&self, age: u64, start: f32, gains: &mut [f32]) {
        let (before, scale) = ((age - self.from) as f32, 1.0 / self.frames as f32);
        for (gain, count) in gains.iter_mut().zip(&COUNT) {
            *gain *= (ease((before + count) * scale) - start).abs();
        }
    }
}

/// Everything about a note but its raw sound.
#[derive(Clone, Debug)]
pub struct Note {
    pub id: NoteId,
    pub track: usize,
    pub tone: Tone,
    place: f32,
    /// Its track's sound, smoothed. It stops following when the track takes another voice, so
    /// that a note from the last scene rings out as it began.
    sound: TrackSound,
    /// Its knobs as they were when the voice was last tuned.
    tuned: [f32; 5],
    /// Its track's wheels and pressure, smoothed, and the pressure on its own key.
    expression: Expression,
    pub key_pressure: f32,
    shape: Shape,
    envelope: f32,
    /// What a control period leaves of the envelope's way down, held and released.
    decay: f32,
    release: f32,
    /// The shortest and longest that its release may be, in seconds. The longest prevails.
    lingering: f32,
    damping: f32,
    /// Its track's level, as a gain.
    level: f32,
    /// Its amplitude at full envelope, before and after the track's level and pan.
    strength: f32,
    gains: [f32; 2],
    curves: [Curve; 2],
    /// Its amplitude now, before the track's level. An attack counts as already over.
    presence: f32,
    rise: Slope,
    fall: Option<Slope>,
}

impl Note {
    /// A note that has yet to [`begin`](Self::begin).
    pub fn new(strike: &Strike, sound: &TrackSound, expression: Expression, clock: Clock) -> Self {
        let Strike { id, track, key, hertz, velocity, place, .. } = *strike;
        let (bend, timbre) = (expression.ratio(&clock), timbre(sound, &expression));
        Self {
            id,
            track,
            tone: Tone {
                hertz,
                bend,
                key,
                velocity,
                timbre,
                is_held: true,
                group: 0,
                frames: 0,
                clock,
            },
            place,
            sound: *sound,
            tuned: knobs(sound),
            expression,
            key_pressure: 0.0,
            shape: Shape::OPEN,
            envelope: 1.0,
            decay: 1.0,
            release: 1.0,
            lingering: 0.0,
            damping: f32::INFINITY,
            level: 0.0,
            strength: 0.0,
            gains: [0.0; 2],
            curves: [Curve::default(); 2],
            presence: 0.0,
            rise: Slope { from: 0, frames: 1 },
            fall: None,
        }
    }

    /// Readies the note and its lane for their first frame. `attack` overrides the voice's.
    pub fn begin<M: Model>(&mut self, model: &mut M, lane: usize, attack: Option<f32>) {
        self.tune(model, lane);
        self.presence = self.strength * model.steer(lane, &self.tone);
        self.curves = self.gains.map(Curve::new);
        self.rise.frames = self.tone.clock.frames(attack.unwrap_or(self.shape.attack)) as u64;
    }

    fn tune<M: Model>(&mut self, model: &mut M, lane: usize) {
        (self.tone.timbre, self.tuned) =
            (timbre(&self.sound, &self.expression), knobs(&self.sound));
        self.shape = model.tune(lane, &self.tone);
        self.decay = decay_factor(self.tone.clock.period(), self.shape.decay);
        self.time_release();
        self.strength = NOMINAL * self.shape.gain * self.tone.touch() * self.expression.gain();
        self.set_gains();
    }

    fn set_gains(&mut self) {
        let place = self.sound.spread * (self.place + self.shape.place);
        let pan = self.sound.pan + self.shape.side + place;
        let (right, left) = ((pan.clamp(-1.0, 1.0) + 1.0) * FRAC_PI_4).sin_cos();
        self.level = fader(self.sound.level);
        let gain = self.strength * self.level;
        self.gains = [left * gain, right * gain];
    }

    /// Begins a control period, moving its knobs by `share` of their way to those of its track.
    #[inline]
    pub fn steer<M: Model>(
        &mut self,
        model: &mut M,
        lane: usize,
        track: &TrackSound,
        expression: &Expression,
        share: f32,
    ) {
        let is_pressed = self.expression.follow(expression, self.key_pressure, share);
        self.tone.bend = self.expression.ratio(&self.tone.clock);
        let follows = track.voice == self.sound.voice;
        let has_moved = follows && self.follow_mix(track, share);
        if (follows && self.follow_knobs(track, share)) || is_pressed {
            self.tune(model, lane);
        } else if has_moved {
            self.set_gains();
        }
        if !self.tone.is_held {
            self.envelope *= self.release;
        }
        // A note that never sustains goes on falling under its release.
        let decays = self.tone.is_held || self.shape.sustain == 0.0;
        if decays && self.rise.is_over(self.tone.frames) {
            self.envelope = self.shape.sustain + (self.envelope - self.shape.sustain) * self.decay;
        }
        for (curve, gain) in self.curves.iter_mut().zip(self.gains) {
            curve.aim(gain * self.envelope);
        }
        self.presence = self.strength * self.envelope * model.steer(lane, &self.tone);
        if self.presence * self.level.max(FADED) < INAUDIBLE {
            self.cut(CUT);
        }
    }

    /// Whether the level or the place moved.
    fn follow_mix(&mut self, track: &TrackSound, share: f32) -> bool {
        let (own, mix) = (&mut self.sound, |it: &TrackSound| [it.level, it.pan, it.spread]);
        // Most of the time nothing moves.
        mix(own) != mix(track)
            && approach(&mut own.level, track.level, share)
                | approach(&mut own.pan, track.pan, share)
                | approach(&mut own.spread, track.spread, share)
    }

    /// Whether the knobs have gone a step since the voice was tuned, or have just arrived.
    fn follow_knobs(&mut self, track: &TrackSound, share: f32) -> bool {
        let (mut own, targets) = (knobs(&self.sound), knobs(track));
        if own == targets {
            return false;
        }
        for (knob, target) in own.iter_mut().zip(targets) {
            approach(knob, target, share);
        }
        let sound = &mut self.sound;
        [sound.brightness, sound.colour, sound.attack, sound.decay, sound.motion] = own;
        own == targets
            || own.iter().zip(self.tuned).any(|(now, then)| (now - then).abs() > FINEST_STEP)
    }

    fn time_release(&mut self) {
        let seconds = self.shape.release.max(self.lingering).min(self.damping);
        self.release = decay_factor(self.tone.clock.period(), seconds);
    }

    /// Lets go of it. A note that is still rising lingers, so that a slow attack turns short notes
    /// into swells and not into silence.
    pub fn release(&mut self) {
        if std::mem::take(&mut self.tone.is_held) {
            let unrisen = self.rise.frames.saturating_sub(self.tone.frames);
            self.lingering = 4.0 * unrisen as f32 / self.tone.clock.rate();
            self.time_release();
        }
    }

    /// Releases it, to fall by 60 dB within `seconds`.
    pub fn damp(&mut self, seconds: f32) {
        self.tone.is_held = false;
        self.damping = self.damping.min(seconds);
        self.time_release();
    }

    /// Fades it out over `seconds` from the next frame, unless it is fading already.
    pub fn cut(&mut self, seconds: f32) {
        let frames = self.tone.clock.frames(seconds) as u64;
        self.fall.get_or_insert(Slope { from: self.tone.frames, frames });
    }

    /// Whether it counts towards the polyphony, which it does until it is cut.
    pub fn is_sounding(&self) -> bool {
        self.fall.is_none()
    }

    /// Whether it will never be heard again.
    pub fn is_over(&self) -> bool {
        self.fall.is_some_and(|fall| self.tone.is_new() || fall.is_over(self.tone.frames))
    }

    /// Whether it is still near enough to its peak for another note to carry on from it.
    pub fn is_strong(&self) -> bool {
        self.envelope > 0.03
    }

    /// Its audibility, by which the note to steal is chosen. A released note counts for less.
    pub fn audibility(&self) -> f32 {
        self.presence * self.level * if self.tone.is_held { 1.0 } else { 0.5 }
    }

    /// Shapes a span of its raw sound, and adds that to its track's bus.
    #[inline(always)]
    pub fn add_to(
        &mut self,
        span: &Span,
        mid: &mut [f32],
        mut side: Option<&mut [f32]>,
        bus: [&mut [f32]; 2],
    ) {
        let age = self.tone.frames;
        self.tone.frames += span.frames as u64;
        let (rising, [left, right]) = (!self.rise.is_over(age), bus);
        if rising || self.fall.is_some() {
            let mut window = [1.0; BLOCK];
            if rising {
                self.rise.apply(age, 0.0, &mut window);
            }
            if let Some(fall) = self.fall {
                fall.apply(age, 1.0, &mut window);
            }
            for row in [&mut *mid, side.as_deref_mut().unwrap_or_default()] {
                row.iter_mut().zip(&window).for_each(|(sample, gain)| *sample *= gain);
            }
        }
        let [to_left, to_right] = self.curves;
        let frames = left.iter_mut().zip(right).zip(span.progress()).zip(&*mid);
        if let Some(side) = side {
            for ((((left, right), &progress), mid), side) in frames.zip(&*side) {
                *left += (mid + side) * to_left.at(progress);
                *right += (mid - side) * to_right.at(progress);
            }
        } else {
            for (((left, right), &progress), mid) in frames {
                *left += mid * to_left.at(progress);
                *right += mid * to_right.at(progress);
            }
        }
    }
}

fn knobs(sound: &TrackSound) -> [f32; 5] {
    [sound.brightness, sound.colour, sound.attack, sound.decay, sound.motion]
}

fn timbre(sound: &TrackSound, expression: &Expression) -> Timbre {
    let TrackSound { brightness, colour, attack, decay, motion, .. } = *sound;
    Timbre { brightness: expression.brighten(brightness), colour, attack, decay, motion }
}
