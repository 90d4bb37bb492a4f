//! `sampler`: a zone of a recording, with its loop, envelopes, LFOs and filter.

use fearless_simd::prelude::*;

use super::contour::{DEPTH, Envelope, Triangle};
use super::equaliser::{Bands, Equaliser};
use crate::sample::{Generator, Generators, Zone};
use crate::synth::dsp::{
    FASTEST, LANES, Lfo, RandomStream, Resampler, Span, amplitude, between, cents, fade, mix,
};
use crate::synth::notes::{Layer, Model, Rows, Shape, Source, Succession, Tone};

/// The defaults of `attack` and `motion`, at which a zone plays as it was made.
const USUAL_ATTACK: f32 = 0.2;
const USUAL_MOTION: f32 = 0.3;
/// Seconds: the quickest start of a pitched sound that does not click, and the quickest end.
const SOFT_START: f32 = 0.003;
const SOFT_END: f32 = 0.03;
/// Where a drum's weight is taken to lie, in hertz.
const DRUM_HERTZ: f32 = 500.0;
/// Cents of drift at full `motion`.
const DRIFT: f32 = 22.0;

/// One note.
#[derive(Clone, Default)]
struct Player {
    source: Option<Source>,
    resampler: Resampler,
    generators: Generators,
    is_font: bool,
    is_drum: bool,
    gain: f32,
    /// Frames read for each frame made, before modulation and before `colour` tunes a drum.
    speed: f32,
    tuning: f32,
    /// In cents and in hertz, which is worked out only when it moves.
    cutoff: (f32, f32),
    q: f32,
    volume: Envelope,
    /// By how much `decay` stretches that envelope's fall.
    slower: f32,
    envelope: Envelope,
    lfos: [Triangle; 2],
    drift: Lfo,
    bands: Bands,
    /// Its age at its note-off, or until then.
    held: f32,
}

/// Eight notes of `sampler`.
#[derive(Clone, Default)]
pub struct Sampler {
    players: [Player; LANES],
    equaliser: Equaliser,
}

impl Model for Sampler {
    const STEREO: bool = false;

    fn load(&mut self, lane: usize, layer: &Layer, tone: &Tone) {
        use Generator::*;
        let velocity = (127.0 * tone.velocity).round() as u8;
        let generators = layer.zone.generators_for(tone.key.round() as u8, velocity);
        let (mut source, is_font) = (Source::of(layer), layer.recording.is_font);
        let is_hit = layer.is_drum && !is_font;
        source.wave.repeat.take_if(|_| is_hit);
        let semitones =
            if is_hit { 0.0 } else { Zone::transposition(&generators, tone.key, layer.root) };
        let speed = tone.per_frame(source.wave.rate) * (semitones / 12.0).exp2();

        // At no resonance the filter is flat. Half of any peak is taken off the level.
        let q = amplitude(generators[InitialFilterQ].clamp(0.0, 400.0) / 10.0 - 3.01);
        let font_gain =
            amplitude(-generators[InitialAttenuation].max(0.0) / 10.0) / (q.sqrt() * tone.touch());
        let mut volume = Envelope::new(&generators, DelayVolEnv, tone.key - 60.0);
        volume.attack *= mix(0.1, 1.0, (tone.timbre.attack / USUAL_ATTACK).min(1.0));
        self.players[lane] = Player {
            source: (speed <= FASTEST).then_some(source),
            resampler: Resampler::at(f64::from(-volume.delay * tone.clock.rate() * speed)),
            generators,
            is_font,
            is_drum: layer.is_drum,
            gain: layer.gain * if is_font { font_gain } else { 1.0 },
            speed,
            q,
            volume,
            envelope: Envelope::new(&generators, DelayModEnv, tone.key - 60.0),
            lfos: [(DelayModLFO, FreqModLFO), (DelayVibLFO, FreqVibLFO)]
                .map(|(delay, frequency)| Triangle::new(generators[delay], generators[frequency])),
            ..Player::default()
        };
    }

    fn unload(&mut self, lane: usize) {
        self.players[lane].source = None;
    }

    fn start(&mut self, lane: usize, tone: &Tone, random: &mut RandomStream) {
        let player = &mut self.players[lane];
        player.drift = Lfo::drifting(0.6, &tone.clock, random);
        // So that a repeated note is not the same twice.
        player.speed *= cents(random.within(4.0 * tone.timbre.motion));
    }

    fn tune(&mut self, lane: usize, tone: &Tone) -> Shape {
        let (player, timbre) = (&mut self.players[lane], &tone.timbre);
        // One recording has no other layers, so the stroke changes its brightness.
        let force = if player.is_drum { tone.force().min(0.0) } else { tone.force() };
        let brightness = timbre.brightness + if player.is_font { 0.0 } else { 0.5 * force };
        let (hertz, colour, tuning) = match player.is_drum {
            true => (DRUM_HERTZ, 0.5, between(0.78, 1.0 / 0.78, timbre.colour)),
            false => (tone.hertz, timbre.colour, 1.0),
        };
        (player.bands, player.tuning) = (Bands::new(hertz, brightness, colour), tuning);
        player.slower = between(0.25, 4.0, timbre.decay);

        let swell = ((timbre.attack - USUAL_ATTACK) / (1.0 - USUAL_ATTACK)).max(0.0);
        let attack = match player.is_drum {
            true => 0.02 * swell * swell,
            false => between(SOFT_START, 2.0, swell),
        };
        let shape = Shape {
            gain: player.bands.make_up(hertz),
            attack,
            release: (60.0 / DEPTH * player.volume.release).max(0.01)
                * between(0.1, 10.0, timbre.decay),
            side: player.generators[Generator::Pan] / 500.0,
            ..Shape::OPEN
        };
        match player.is_drum && !player.is_font {
            // A hit ignores its note-off, and `decay` can only shorten it.
            true if timbre.decay >= 0.5 => Shape { release: f32::INFINITY, ..shape },
            true => {
                let decay = 0.12 / (1.0 - 2.0 * timbre.decay).powi(3);
                Shape { decay, sustain: 0.0, release: f32::INFINITY, ..shape }
            }
            false => Shape { release: shape.release.max(SOFT_END), ..shape },
        }
    }

    fn steer(&mut self, lane: usize, tone: &Tone) -> f32 {
        use Generator::*;
        let player = &mut self.players[lane];
        let (generators, age, period) = (&player.generators, tone.age(), tone.clock.period());
        let Some(source) = &mut player.source else { return 0.0 };
        if tone.is_held {
            player.held = age;
        } else if generators[SampleModes] == 3.0 {
            // This mode plays on past its loop once the key is up.
            player.resampler.rewind(&source.wave, 0);
            source.wave.repeat = None;
        }
        let motion = tone.timbre.motion;
        let depth = (motion / USUAL_MOTION).min(1.0);
        let [wobble, vibrato] = player.lfos.each_mut().map(|lfo| depth * lfo.advance(age, period));
        let envelope = player.envelope.modulation(player.held, age - player.held);
        let drift = DRIFT * fade(USUAL_MOTION, 1.0, motion) * player.drift.advance();

        let shift = envelope * generators[ModEnvToPitch]
            + wobble * generators[ModLfoToPitch]
            + vibrato * generators[VibLfoToPitch]
            + drift;
        // Most zones have neither vibrato nor tremolo.
        let shift = if shift == 0.0 { 1.0 } else { (shift / 1200.0).exp2() };
        player.resampler.set_speed(player.speed * player.tuning * tone.bend * shift);
        let cutoff = generators[InitialFilterFc]
            + envelope * generators[ModEnvToFilterFc]
            + wobble * generators[ModLfoToFilterFc];
        let cutoff = cutoff.clamp(1500.0, Generators::OPEN);
        if cutoff != player.cutoff.0 {
            player.cutoff = (cutoff, Generators::hertz(cutoff));
        }
        // The gain arrives at the end of the period.
        let (risen, left) = player.volume.gains(player.held + period, player.slower);
        let tremolo = wobble * generators[ModLfoToVolume].clamp(-200.0, 200.0) / 10.0;
        let tremolo = if tremolo == 0.0 { 1.0 } else { amplitude(tremolo) };
        let gain = player.gain * risen * left * tremolo;
        self.equaliser.steer(lane, tone, &player.bands, gain, (player.cutoff.1, player.q));

        let wave = &source.wave;
        let has_more = wave.repeat.is_some() || player.resampler.frame() < wave.frames.len() as f64;
        let level = if player.is_font { player.gain } else { 1.0 };
        if has_more { level * left } else { 0.0 }
    }

    #[inline(always)]
    fn render<S: Simd>(&mut self, simd: S, span: &Span, _: u8, rows: &mut Rows) {
        for (player, row) in self.players.iter_mut().zip(&mut rows.mid) {
            match &player.source {
                Some(source) => {
                    player.resampler.read(simd, source.parts(), &mut rows.window, row, span.frames)
                }
                None => row.fill(0.0),
            }
        }
        self.equaliser.run(simd, span, &mut rows.mid, &mut rows.scratch[0]);
    }

    fn succession(earlier: &Tone, later: &Tone) -> Succession {
        // Notes that start together may be layers of one.
        match later.group != 0 && earlier.group == later.group && !earlier.is_new() {
            true => Succession::Damp(0.04),
            false => Succession::Overlap,
        }
    }
}
