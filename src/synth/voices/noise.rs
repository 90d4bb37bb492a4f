//! `noise`: from wind, which whistles near its note, through rain to surf.

use fearless_simd::prelude::*;

use crate::synth::dsp::{
    Coefficients, Filters, LANES, Lanes, Lfo, Ramps, RandomStream, Span, WhiteNoise, between, fade,
    load, mix, transpose,
};
use crate::synth::notes::{Model, Rows, Shape, Tone};

/// The resonance of a drop, and drops a second on each channel at a moderate stroke.
const DROP_Q: f32 = 9.0;
const DROPS: f32 = 130.0;
/// Control periods for which the pitch of the drops stays the same.
const DROP_PERIODS: u32 = 12;
/// The level of the side against the middle.
const WIDTH: f32 = 0.6;

/// The middle or the side.
#[derive(Clone, Copy, Default)]
struct Channel {
    hiss: WhiteNoise,
    rain: WhiteNoise,
    band: Filters,
    drops: Filters,
}

#[derive(Clone, Default)]
struct Controls {
    gusts: [Lfo; 2],
    wave: Lfo,
    /// The drops' pitch in octaves from their usual one, and periods since it changed.
    drop: (f32, u32),
    random: RandomStream,
}

/// Eight notes of `noise`.
#[derive(Clone, Default)]
pub struct Noise {
    channels: [Channel; 2],
    /// Of the band and of the drops.
    levels: [Ramps; 2],
    /// The value of the white noise above which a drop falls.
    thresholds: Lanes,
    controls: [Controls; LANES],
}

impl Model for Noise {
    const STEREO: bool = true;

    fn start(&mut self, lane: usize, tone: &Tone, random: &mut RandomStream) {
        for channel in &mut self.channels {
            channel.hiss.seed(lane, random);
            channel.rain.seed(lane, random);
        }
        let gusts = [0.11, 0.37].map(|hertz| Lfo::drifting(hertz, &tone.clock, random));
        let wave = Lfo::drifting(0.1, &tone.clock, random);
        self.controls[lane] = Controls { gusts, wave, drop: (0.0, 0), random: random.clone() };
    }

    fn tune(&mut self, _: usize, tone: &Tone) -> Shape {
        Shape {
            gain: 0.55,
            attack: between(0.01, 8.0, tone.timbre.attack),
            release: between(0.18, 11.0, tone.timbre.decay),
            ..Shape::OPEN
        }
    }

    fn steer(&mut self, lane: usize, tone: &Tone) -> f32 {
        let (controls, timbre, at_once) = (&mut self.controls[lane], &tone.timbre, tone.is_new());
        let (wind, surf) = (fade(0.5, 0.0, timbre.colour), fade(0.5, 1.0, timbre.colour));
        let (rain, depth) = (1.0 - wind - surf, timbre.motion.sqrt());
        let gust = depth * (0.7 * controls.gusts[0].advance() + 0.3 * controls.gusts[1].advance());
        let wave = depth * controls.wave.advance();
        let sheen = 3.0 * (timbre.brightness - 0.5) + 2.4 * tone.force();

        // In octaves above C4. Gusts and waves rise in pitch as they do in level.
        let octaves = wind * (tone.octaves() + 0.6 * gust + 0.5 * sheen.max(-0.6))
            + rain * (2.5 + 0.25 * tone.octaves() + sheen)
            + surf * (1.3 + 0.3 * tone.octaves() + sheen + 1.3 * wave);
        let per_frame =
            |octaves: f32| tone.per_frame((261.6 * tone.bend * octaves.exp2()).min(12_000.0));
        let q = between(0.6, 7.0, wind) * mix(1.0, 0.7, surf);
        let band = Coefficients::new(per_frame(octaves), q);
        controls.drop.1 += 1;
        if controls.drop.1 >= DROP_PERIODS {
            controls.drop = (controls.random.within(1.1), 0);
        }
        let drops = Coefficients::new(
            per_frame(2.8 + 0.25 * tone.octaves() + sheen + controls.drop.0),
            DROP_Q,
        );
        for channel in &mut self.channels {
            channel.band.aim(lane, band, at_once);
            channel.drops.aim(lane, drops, at_once);
        }

        // Each part is brought to a power of one before it is mixed. The ear is keen to rain.
        let swell = (wind * 1.1 * gust + rain * 0.3 * gust + surf * 1.5 * wave).exp2()
            * (1.0 - 0.25 * rain - 0.35 * surf);
        let unit = |filter: &Coefficients, q: f32| swell / (q * filter.noise_share(q).sqrt());
        let chance = tone.per_frame(DROPS * (2.0 * tone.force() + gust).exp2());
        // What passes the threshold lies evenly within `chance` of the full range.
        let drop_scale = (chance * chance * chance / 2.0).sqrt().recip();
        self.thresholds[lane] = WhiteNoise::PEAK * (1.0 - chance);
        let levels =
            [unit(&band, q) * mix(1.0, 0.5, rain), unit(&drops, DROP_Q) * 0.85 * rain * drop_scale];
        self.levels
            .iter_mut()
            .zip(levels)
            .for_each(|(ramps, level)| ramps.aim(lane, level, at_once));
        1.0
    }

    #[inline(always)]
    fn render<S: Simd>(&mut self, simd: S, span: &Span, _: u8, rows: &mut Rows) {
        let ([band, drops], threshold) = (&self.levels, load(simd, &self.thresholds));
        let outputs = rows.scratch.iter_mut().zip([(&mut rows.mid, 1.0), (&mut rows.side, WIDTH)]);
        for (kept, (frames, (rows, width))) in self.channels.iter_mut().zip(outputs) {
            let mut channel = *kept;
            for (frame, &progress) in frames.iter_mut().zip(span.progress()) {
                let hiss = channel.band.run(channel.hiss.advance(simd), progress);
                let falling =
                    (channel.rain.advance(simd) - threshold).max(0.0) * drops.at(simd, progress);
                let sum = hiss.band * band.at(simd, progress);
                ((sum + channel.drops.run(falling, progress).band) * width).store_array(frame);
            }
            *kept = channel;
            transpose(simd, frames, span.frames, rows);
        }
    }
}
