//! What `pluck`, `bell`, `mallet` and `piano` share: each note is a resonator, struck once.

use std::marker::PhantomData;

use fearless_simd::Simd;

use super::resonator::{Mode, Modes, Resonator};
use crate::synth::dsp::{LANES, RandomStream, Span, between, fade};
use crate::synth::notes::{Model, Rows, Shape, Succession, Tone};

/// Something that rings when struck.
pub trait Body: Clone + Default + Send + Sync + 'static {
    /// The gain that makes it as loud as the other voices.
    const GAIN: f32;
    /// The seconds in which a note dies when its pitch is struck again.
    const RESTRIKE: f32;

    /// The seconds in which its fundamental falls by 60 dB.
    fn ring(tone: &Tone) -> f32;

    /// The seconds in which it falls by a further 60 dB once it is let go.
    fn release(_: &Tone) -> f32 {
        f32::INFINITY
    }

    /// Lists the modes that this stroke excites.
    fn strike(tone: &Tone, random: &mut RandomStream, modes: &mut Modes);
}

/// Eight notes of the voice whose body is `B`.
#[derive(Clone, Default)]
pub struct Struck<B> {
    resonators: [Resonator; LANES],
    body: PhantomData<B>,
}

impl<B: Body> Model for Struck<B> {
    const STEREO: bool = true;

    fn start(&mut self, lane: usize, tone: &Tone, random: &mut RandomStream) {
        let mut modes = Modes::new(tone);
        B::strike(tone, random, &mut modes);
        self.resonators[lane].strike(tone, &mut modes);
    }

    fn tune(&mut self, lane: usize, tone: &Tone) -> Shape {
        let ring = B::ring(tone);
        self.resonators[lane].set_ring(tone, ring);
        // A slow attack must leave something of the note to hear.
        let slowest = (ring / 10.0).clamp(0.01, 0.8);
        let attack = between(0.0012, slowest, tone.timbre.attack * tone.timbre.attack.sqrt());
        // Short notes are lifted and long ones lowered, by part of what their length changes.
        let balance = (ring / 3.0).powf(-0.27) * (1.0 + 5.0 * attack / ring);
        Shape {
            gain: B::GAIN * balance * tone.treble_trim(),
            attack,
            release: B::release(tone),
            ..Shape::OPEN
        }
    }

    fn steer(&mut self, lane: usize, tone: &Tone) -> f32 {
        self.resonators[lane].set_bend(tone.bend);
        self.resonators[lane].prune()
    }

    #[inline(always)]
    fn render<S: Simd>(&mut self, simd: S, span: &Span, live: u8, rows: &mut Rows) {
        for (lane, resonator) in self.resonators.iter_mut().enumerate() {
            if live >> lane & 1 == 1 {
                let (mid, side) = (&mut rows.mid[lane], &mut rows.side[lane]);
                let (mid, side) = (&mut mid[..span.frames], &mut side[..span.frames]);
                resonator.render(simd, &mut rows.scratch, mid, side);
            }
        }
    }

    fn succession(earlier: &Tone, later: &Tone) -> Succession {
        if earlier.is_unison(later) { Succession::Damp(B::RESTRIKE) } else { Succession::Overlap }
    }
}

/// A mode of one kind of body: its multiple of the note, its level, and its share of the ring.
pub type Partial = (f32, f32, f32);

/// How a body with tabled partials is struck.
pub struct Stroke {
    /// The beater excites little above this frequency, in hertz.
    pub hardness: f32,
    /// How fast the fundamental beats against its twin, in hertz, and the twin's share of it.
    pub beat: f32,
    pub twin: f32,
}

impl Stroke {
    /// Adds the fundamental, and the partials of the two `kinds` that colour lies between.
    ///
    /// Their levels are blended and not their ratios, so every position is a tuned instrument.
    pub fn excite(
        &self,
        kinds: [&[Partial]; 3],
        tone: &Tone,
        random: &mut RandomStream,
        modes: &mut Modes,
    ) {
        self.add_pair(Mode { hertz: tone.hertz, level: 1.0, ring: 1.0, side: 0.0 }, random, modes);
        for (position, partials) in [0.0, 0.5, 1.0].into_iter().zip(kinds) {
            let weight = (1.0 - 2.0 * (tone.timbre.colour - position).abs()).max(0.0);
            for &(ratio, level, ring) in partials.iter().filter(|_| weight > 0.0) {
                let hertz = tone.hertz * ratio;
                let reach = (1.0 + (tone.hertz / self.hardness).powi(2))
                    / (1.0 + (hertz / self.hardness).powi(2));
                let audible = fade(40.0, 90.0, hertz);
                // Levels vary a little from stroke to stroke.
                let level = level * weight * reach.min(1.0) * audible * random.vary(0.2);
                let mode = Mode { hertz, level, ring, side: random.within(0.45) };
                if ring > 0.25 { self.add_pair(mode, random, modes) } else { modes.add(mode) }
            }
        }
    }

    /// No real body is quite symmetrical, so each mode has a twin a little way off.
    fn add_pair(&self, mode: Mode, random: &mut RandomStream, modes: &mut Modes) {
        let side = 0.5_f32.copysign(random.within(1.0));
        let beat = self.beat * random.vary(0.15) * mode.ring.recip().sqrt();
        modes.add(Mode { hertz: mode.hertz - 0.15 * self.twin * beat, ..mode });
        modes.add(Mode { hertz: mode.hertz + beat, level: mode.level * self.twin, side, ..mode });
    }
}

/// Adds the knock of the beater: a few modes of no pitch near `hertz`, over within `ring`.
pub fn knock(hertz: f32, level: f32, ring: f32, random: &mut RandomStream, modes: &mut Modes) {
    for ratio in [0.55, 1.0, 1.7] {
        let (hertz, side) = (hertz * ratio * random.vary(0.15), random.within(0.3));
        modes.add(Mode { hertz, level: level * random.vary(0.3), ring: ring / ratio, side });
    }
}
