//! `drums`: a synthesized kit. Each hit is a head of sines, and bands of noise and metal.

use fearless_simd::{f32x8, prelude::*};

use super::kit::{self, Drum};
use crate::synth::dsp::{
    Coefficients, Filters, LANES, Lanes, Oscillators, RandomStream, Span, WhiteNoise, between,
    decay_factor, fade, load, mix, sine,
};
use crate::synth::notes::{Model, Rows, Shape, Succession, Tone};

/// Square waves with no common period, in hertz. Their overtones crowd like a cymbal's.
const METAL: Lanes = [205.3, 304.4, 369.6, 432.1, 522.7, 540.0, 677.9, 800.0];
/// The lower half of the lanes holds the bands' mid signals, and the upper their sides.
const BANDS: usize = LANES / 2;
/// The strength of the saturation.
const DRIVE: f32 = 0.9;

/// Levels that die away, frame by frame.
#[derive(Clone, Copy, Default)]
struct Decays {
    level: Lanes,
    kept: Lanes,
}

impl Decays {
    #[inline(always)]
    fn advance<S: Simd>(&mut self, simd: S) -> f32x8<S> {
        let level = load(simd, &self.level) * load(simd, &self.kept);
        self.level = level.to_array();
        level
    }
}

/// What changes from frame to frame in one hit. Here the lanes are its parts.
#[derive(Clone, Copy, Default)]
struct Parts {
    head: Oscillators,
    head_levels: Decays,
    metal: Oscillators,
    last_metal: f32,
    noise: WhiteNoise,
    /// How much noise and metal goes into each band.
    noise_share: Lanes,
    metal_share: Lanes,
    filters: [Filters; 2],
    band_levels: Decays,
}

#[derive(Clone, Default)]
struct Hit {
    parts: Parts,
    drum: Drum,
    /// The head's pitch once it has settled, in hertz, and the share by which it is still sharp.
    hertz: f32,
    bend: f32,
    /// The first band's level at the start of each burst, mid and side, and the bursts so far.
    burst_levels: [f32; 2],
    bursts: u8,
    /// What each band's level must be multiplied by to give its amplitude.
    band_scales: Lanes,
}

/// Eight hits of `drums`.
#[derive(Clone, Default)]
pub struct Drums {
    hits: [Hit; LANES],
}

impl Model for Drums {
    const STEREO: bool = true;

    fn start(&mut self, lane: usize, tone: &Tone, random: &mut RandomStream) {
        let (timbre, drum) = (&tone.timbre, kit::drum(tone.key));
        let looseness = mix(0.15, 1.0, timbre.motion);
        let tuning = between(0.78, 1.0 / 0.78, timbre.colour);
        let mut parts = Parts::default();
        for (index, &(_, level, _)) in drum.modes.iter().enumerate() {
            let overtone = between(0.5, 2.0, timbre.brightness) * (1.0 + tone.force());
            let overtone = if index == 0 { 1.0 } else { overtone * random.vary(0.4 * looseness) };
            parts.head_levels.level[index] = level * overtone;
        }
        for (index, hertz) in METAL.into_iter().enumerate() {
            parts.metal.set_phase(index, random.unit());
            parts.metal.tune(index, tone.per_frame(hertz * drum.metal * tuning));
            parts.noise.seed(index, random);
        }
        let sheen = between(0.62, 1.0 / 0.62, timbre.brightness) * (0.4 * tone.force()).exp2();
        let presence = between(0.7, 1.0 / 0.7, timbre.brightness) * (1.0 + 0.5 * tone.force());
        let mut band_scales = [0.0; LANES];
        for (index, band) in drum.bands.iter().enumerate() {
            let hertz =
                (band.hertz * sheen * random.vary(0.1 * looseness)).min(0.75 * tone.ceiling());
            let pass = Coefficients::new(tone.per_frame(hertz), band.q);
            // Two filters in a row pass half the noise of one, and their peak is q squared.
            let scale = (0.5 * pass.noise_share(band.q)).sqrt() * band.q * band.q;
            let level = band.level * presence * random.vary(0.2 * looseness) / scale;
            for (lane, share) in [(index, 1.0), (index + BANDS, drum.width)] {
                parts.filters.iter_mut().for_each(|filters| filters.aim(lane, pass, true));
                parts.band_levels.level[lane] = level * share;
                parts.noise_share[lane] = 1.0 - 0.8 * band.metal;
                band_scales[lane] = scale;
            }
            // The edges of a square wave carry less of each second as the sample rate rises.
            parts.metal_share[index] = 1.8 * band.metal * (tone.clock.rate() / 48_000.0).sqrt();
        }
        self.hits[lane] = Hit {
            hertz: drum.hertz * tuning * random.vary(0.025 * looseness),
            bend: drum.bend * (1.0 + 0.6 * tone.force()),
            burst_levels: [parts.band_levels.level[0], parts.band_levels.level[BANDS]],
            bursts: 1,
            band_scales,
            parts,
            drum,
        };
    }

    fn tune(&mut self, lane: usize, tone: &Tone) -> Shape {
        let Hit { parts, drum, .. } = &mut self.hits[lane];
        let length = between(0.4, 2.5, tone.timbre.decay);
        let kept = |ring: f32| decay_factor(tone.per_frame(1.0), ring * length);
        for (index, &(_, _, ring)) in drum.modes.iter().enumerate() {
            parts.head_levels.kept[index] = kept(ring);
        }
        for (index, band) in drum.bands.iter().enumerate() {
            parts.band_levels.kept[index] = kept(band.ring);
            parts.band_levels.kept[index + BANDS] = kept(band.ring);
        }
        Shape {
            gain: 3.2 * drum.level * length.powf(-0.25),
            attack: drum.swell + 0.02 * fade(0.1, 1.0, tone.timbre.attack).powi(2),
            place: drum.place,
            ..Shape::OPEN
        }
    }

    fn steer(&mut self, lane: usize, tone: &Tone) -> f32 {
        let hit = &mut self.hits[lane];
        let (parts, drum) = (&mut hit.parts, &hit.drum);
        let bend = hit.bend * decay_factor(tone.age(), drum.bend_time);
        for (index, &(ratio, ..)) in drum.modes.iter().enumerate() {
            let hertz = (hit.hertz * ratio * (1.0 + bend) * tone.bend).min(tone.ceiling());
            parts.head.tune(index, tone.per_frame(hertz));
        }
        if hit.bursts < drum.bursts && tone.age() >= f32::from(hit.bursts) * drum.burst_gap {
            hit.bursts += 1;
            [parts.band_levels.level[0], parts.band_levels.level[BANDS]] = hit.burst_levels;
        }
        let bands = parts.band_levels.level.iter().zip(hit.band_scales);
        let to_come = f32::from(drum.bursts.saturating_sub(hit.bursts));
        bands.map(|(level, scale)| level * scale).chain(parts.head_levels.level).sum::<f32>()
            + to_come
    }

    #[inline(always)]
    fn render<S: Simd>(&mut self, simd: S, span: &Span, live: u8, rows: &mut Rows) {
        for (lane, hit) in self.hits.iter_mut().enumerate() {
            if live >> lane & 1 == 1 {
                let mut parts = hit.parts;
                let frames = rows.mid[lane].iter_mut().zip(&mut rows.side[lane]);
                for (mid, side) in frames.take(span.frames) {
                    (*mid, *side) = parts.advance(simd);
                }
                hit.parts = parts;
                // As tape would, this rounds the first peaks, for more body at the same headroom.
                for sample in &mut rows.mid[lane][..span.frames] {
                    *sample /= (1.0 + DRIVE * *sample * *sample).sqrt();
                }
            }
        }
    }

    fn succession(earlier: &Tone, later: &Tone) -> Succession {
        kit::choke(earlier.key, later.key).map_or(Succession::Overlap, Succession::Damp)
    }
}

impl Parts {
    /// One frame, mid and side.
    #[inline(always)]
    fn advance<S: Simd>(&mut self, simd: S) -> (f32, f32) {
        let head = sine(self.head.advance(simd)) * self.head_levels.advance(simd);

        // The difference of the squares has a flat spectrum, as the noise has.
        let phase = self.metal.advance(simd);
        let squares = self.metal.pulse(phase, 0.5, 1.0).reduce_sum();
        let metal = load(simd, &self.metal_share) * (squares - self.last_metal);
        self.last_metal = squares;

        let source = self.noise.advance(simd).mul_add(self.noise_share, metal);
        let once = self.filters[0].run(source, 0.0).band;
        let bands = self.filters[1].run(once, 0.0).band * self.band_levels.advance(simd);
        let (mid, side) = bands.split();
        (head.reduce_sum() + mid.reduce_sum(), side.reduce_sum())
    }
}
