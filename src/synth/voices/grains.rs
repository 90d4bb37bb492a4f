//! `grains`: a cloud of overlapping pieces of a recording, taken from about one place in it.

use std::f32::consts::{FRAC_1_SQRT_2, PI};

use fearless_simd::prelude::*;

use super::equaliser::{Bands, Equaliser};
use crate::sample::{Generator, Zone};
use crate::synth::dsp::{
    BLOCK, COUNT, FASTEST, LANES, Lfo, RandomStream, Resampler, Span, between, cents, ease,
};
use crate::synth::notes::{Layer, Model, Rows, Shape, Source, Tone};

/// Grains that can sound at once in a note.
const GRAINS: usize = 5;
/// A grain's length in seconds, and how many overlap, at each end of `colour`.
const LENGTH: (f32, f32) = (0.035, 0.7);
const OVERLAP: (f32, f32) = (1.4, 4.0);
/// At full `motion`: the seconds by which places are scattered, and the cents of detuning.
const SCATTER: f32 = 0.6;
const DETUNE: f32 = 30.0;
/// The RMS level that the recording is brought to, and the most that a quiet place is lifted.
const LEVEL: f32 = 0.63;
const MOST_LIFT: f32 = 12.0;

#[derive(Clone, Copy, Default)]
struct Grain {
    resampler: Resampler,
    /// Frames so far, and in all.
    age: u32,
    length: u32,
    detune: f32,
    /// From -1 to 1.
    pan: f32,
}

/// One note.
#[derive(Clone, Default)]
struct Cloud {
    source: Option<Source>,
    grains: [Grain; GRAINS],
    random: RandomStream,
    /// Frames read for each frame made, and the frame around which grains are taken.
    speed: f32,
    centre: f64,
    /// Frames in a cycle of the recording, if it has a pitch; and those read so far, within one.
    cycle: Option<f64>,
    phase: f64,
    /// The note's age in frames at which the next grain is due, and at the last control period.
    due: u64,
    steered: u64,
    wander: Lfo,
    side: f32,
    /// What brings the recording to its level, and then the overlapping grains.
    lift: f32,
    gain: f32,
    bands: Bands,
}

/// Eight notes of `grains`.
#[derive(Clone, Default)]
pub struct Grains {
    clouds: [Cloud; LANES],
    equalisers: [Equaliser; 2],
}

impl Cloud {
    /// Starts a grain, of which `share` has passed already.
    fn add_grain(&mut self, tone: &Tone, wander: f32, share: f32) {
        let (Some(source), timbre) = (&self.source, &tone.timbre) else { return };
        let Some(grain) = self.grains.iter_mut().find(|it| it.age >= it.length) else { return };
        let (wave, motion, random) = (&source.wave, timbre.motion, &mut self.random);
        let whole = wave.frames.len() as f64;
        let length = between(LENGTH.0, LENGTH.1, timbre.colour) * tone.clock.rate();
        let length =
            if wave.repeat.is_some() { length } else { length.min(whole as f32 / self.speed) };
        let length = length.max(2.0 * tone.clock.period() * tone.clock.rate());
        let read = f64::from(length * self.speed);

        let stray = motion * (SCATTER * motion * random.within(1.0) + 0.5 * SCATTER * wander);
        // Grains from one place would repeat, and noise would then have a pitch.
        let stray = f64::from((stray + random.within(0.03)) * wave.rate);
        let last = if wave.repeat.is_some() { whole } else { (whole - read).max(0.0) };
        let mut start =
            (self.centre - 0.5 * read + stray).clamp(0.0, last) + f64::from(share) * read;
        // In phase with the others, so that the cloud keeps the pitch and does not flutter.
        if let Some(cycle) = self.cycle {
            let phase = self.phase + cycle * f64::from(random.within(0.5 * motion));
            start += (phase - start).rem_euclid(cycle);
        }
        *grain = Grain {
            resampler: Resampler::at(start),
            age: (share * length) as u32,
            length: length as u32,
            detune: cents(random.within(DETUNE * motion * motion)),
            pan: random.within(1.0 - self.side.abs()) * (0.4 + 0.6 * motion),
        };
        let gap = length / between(OVERLAP.0, OVERLAP.1, timbre.colour);
        self.due = self.due.max(tone.frames.saturating_sub(gap as u64))
            + (gap * random.vary(0.5 * motion)) as u64;
    }
}

impl Model for Grains {
    const STEREO: bool = true;

    fn load(&mut self, lane: usize, layer: &Layer, tone: &Tone) {
        let (source, zone) = (Source::of(layer), layer.zone);
        let (recording, wave) = (&source.recording, &source.wave);
        let semitones = Zone::transposition(&zone.generators, tone.key, layer.root);
        let speed = tone.per_frame(wave.rate) * (semitones / 12.0).exp2();
        let pitch = if recording.is_font { Some(tone.key - semitones) } else { recording.pitch };
        let cycle =
            pitch.map(|key| f64::from(wave.rate / 440.0) * f64::from((69.0 - key) / 12.0).exp2());

        // The columns should differ in colour more than in level.
        let centre = f64::from(layer.place) * wave.frames.len() as f64;
        let side = (zone.generators[Generator::Pan] / 500.0).clamp(-1.0, 1.0);
        let sides = if side.abs() > 0.5 { FRAC_1_SQRT_2 } else { 1.0 };
        let lift =
            (sides * LEVEL / level_near(&source, centre as usize)).min(MOST_LIFT * layer.gain);
        let source = (speed <= FASTEST).then_some(source);
        self.clouds[lane] = Cloud { source, speed, centre, cycle, side, lift, ..Cloud::default() };
    }

    fn unload(&mut self, lane: usize) {
        self.clouds[lane].source = None;
    }

    fn start(&mut self, lane: usize, tone: &Tone, random: &mut RandomStream) {
        let cloud = &mut self.clouds[lane];
        (cloud.wander, cloud.random) = (Lfo::drifting(0.12, &tone.clock, random), random.clone());
        // The cloud starts whole, as if it had been sounding already.
        let overlap = between(OVERLAP.0, OVERLAP.1, tone.timbre.colour);
        for earlier in (0..overlap.ceil() as usize).rev() {
            cloud.due = 0;
            cloud.add_grain(tone, 0.0, earlier as f32 / overlap);
        }
    }

    fn tune(&mut self, lane: usize, tone: &Tone) -> Shape {
        let (cloud, timbre) = (&mut self.clouds[lane], &tone.timbre);
        cloud.bands = Bands::new(tone.hertz, timbre.brightness + 0.5 * tone.force(), 0.5);
        // Grains add up in power, and in amplitude as far as they are in phase.
        let (overlap, angle) =
            (between(OVERLAP.0, OVERLAP.1, timbre.colour), PI * timbre.motion.max(0.01));
        let agreement = if cloud.cycle.is_some() { (angle.sin() / angle).powi(2) } else { 0.0 };
        let apart = 0.371 * overlap;
        cloud.gain =
            cloud.lift / (apart + agreement * (0.25 * overlap * overlap - apart).max(0.0)).sqrt();
        Shape {
            gain: cloud.bands.make_up(tone.hertz),
            attack: between(0.02, 5.0, timbre.attack),
            release: between(0.2, 12.0, timbre.decay),
            side: cloud.side,
            ..Shape::OPEN
        }
    }

    fn steer(&mut self, lane: usize, tone: &Tone) -> f32 {
        let cloud = &mut self.clouds[lane];
        let (speed, wander) = (cloud.speed * tone.bend, cloud.wander.advance());
        let passed = (tone.frames - std::mem::replace(&mut cloud.steered, tone.frames)) as f64;
        cloud.phase =
            cloud.cycle.map_or(0.0, |cycle| (cloud.phase + passed * f64::from(speed)) % cycle);
        if tone.frames >= cloud.due {
            cloud.add_grain(tone, wander, 0.0);
        }
        cloud.grains.iter_mut().for_each(|grain| grain.resampler.set_speed(speed * grain.detune));
        for equaliser in &mut self.equalisers {
            equaliser.steer(lane, tone, &cloud.bands, cloud.gain, (f32::INFINITY, FRAC_1_SQRT_2));
        }
        f32::from(u8::from(cloud.source.is_some()))
    }

    #[inline(always)]
    fn render<S: Simd>(&mut self, simd: S, span: &Span, _: u8, rows: &mut Rows) {
        let mut sound = [0.0; BLOCK];
        for (cloud, (mid, side)) in
            self.clouds.iter_mut().zip(rows.mid.iter_mut().zip(&mut rows.side))
        {
            (*mid, *side) = ([0.0; BLOCK], [0.0; BLOCK]);
            let Some(source) = &cloud.source else { continue };
            for grain in cloud.grains.iter_mut().filter(|grain| grain.age < grain.length) {
                grain.resampler.read(
                    simd,
                    source.parts(),
                    &mut rows.window,
                    &mut sound,
                    span.frames,
                );
                let (age, scale) = (grain.age as f32, 2.0 / grain.length as f32);
                for (((mid, side), sample), count) in
                    mid.iter_mut().zip(&mut *side).zip(sound).zip(COUNT)
                {
                    let shaped = sample * ease(1.0 - ((age + count) * scale - 1.0).abs());
                    (*mid, *side) = (*mid + shaped, *side + shaped * grain.pan);
                }
                grain.age += span.frames as u32;
            }
        }
        let [middle, sides] = &mut self.equalisers;
        middle.run(simd, span, &mut rows.mid, &mut rows.scratch[0]);
        sides.run(simd, span, &mut rows.side, &mut rows.scratch[0]);
    }
}

/// The RMS level of the half second around a frame, from a few hundred of its samples.
fn level_near(source: &Source, frame: usize) -> f32 {
    const POINTS: usize = 256;
    let (pcm, wave) = source.parts();
    let reach = (0.25 * wave.rate) as usize;
    let frames = frame.saturating_sub(reach)..(frame + reach).min(wave.frames.len());
    // Unevenly spaced, so that no pitch falls in step with them.
    let mut random = RandomStream::new(0);
    let square = |point: usize| {
        let (share, mut sample) = ((point as f32 + random.unit()) / POINTS as f32, [0.0]);
        pcm.copy(
            wave.frames.start + frames.start + (share * frames.len() as f32) as usize,
            &mut sample,
        );
        sample[0] * sample[0]
    };
    ((0..POINTS).map(square).sum::<f32>() / POINTS as f32).sqrt()
}
