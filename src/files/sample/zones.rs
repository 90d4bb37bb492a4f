//! Flattens a SoundFont's presets, instruments and samples into one list of zones for each program.

use std::ops::{Range, RangeInclusive};

use soundfont::SfEnum;
use soundfont::raw::default_modulators::DEFAULT_VEL2ATT_MOD;
use soundfont::raw::{self, Bag, GeneratorAmount, Hydra, SampleHeader};

use super::store::Refusal;
use crate::sample::{Generator, Generators, Modulator, Program, Wave, Zone};

/// Pairs of a preset's and an instrument's zone in a file, and modulators in a zone. Large fonts
/// have a tenth as many.
const MOST_PAIRS: usize = 1_000_000;
const MOST_ZONES: usize = 250_000;
const MOST_MODULATORS: usize = 32;
/// Fonts are made for E-mu's hardware, which applies this share of a zone's attenuation.
const ATTENUATION: f32 = 0.4;

/// A zone of a preset or of an instrument.
#[derive(Clone)]
struct Layer {
    keys: RangeInclusive<u8>,
    velocities: RangeInclusive<u8>,
    generators: Generators,
    modulators: Vec<Modulator>,
    /// The index of its instrument, or of its sample.
    target: Option<usize>,
}

/// The tables of the presets, or of the instruments.
struct Tables<'a> {
    bags: &'a [Bag],
    generators: &'a [raw::Generator],
    modulators: &'a [Modulator],
    defaults: Layer,
}

impl Layer {
    fn new(generators: Generators, modulators: Vec<Modulator>) -> Self {
        Self { keys: 0..=127, velocities: 0..=127, generators, modulators, target: None }
    }

    fn set(&mut self, generator: &raw::Generator) {
        match (generator.ty, &generator.amount) {
            (SfEnum::Value(Generator::KeyRange), GeneratorAmount::Range(it)) => {
                self.keys = it.low..=it.high
            }
            (_, GeneratorAmount::Range(it)) => self.velocities = it.low..=it.high,
            (_, GeneratorAmount::U16(index)) => self.target = Some((*index).into()),
            (SfEnum::Value(name), GeneratorAmount::I16(value)) => {
                self.generators[name] = (*value).into()
            }
            (SfEnum::Unknown(_), _) => {}
        }
    }

    /// One with the same sources and destination takes the place of an earlier one.
    fn add(&mut self, new: &Modulator) {
        self.modulators
            .retain(|it| (it.src, it.amt_src, it.dest) != (new.src, new.amt_src, new.dest));
        if Zone::obeys(new) && new.amount != 0 && self.modulators.len() < MOST_MODULATORS {
            self.modulators.push(*new);
        }
    }
}

impl Tables<'_> {
    /// The layers of each header, from the first bag of each. The last header only ends the list.
    fn layers(&self, firsts: Vec<u16>) -> Result<Vec<Vec<Layer>>, Refusal> {
        let is_in_order = firsts.is_sorted()
            && self.bags.is_sorted_by_key(|bag| bag.generator_id)
            && self.bags.is_sorted_by_key(|bag| bag.modulator_id);
        let layers = firsts.windows(2).map(|pair| self.layers_in(pair[0].into()..=pair[1].into()));
        let layers = is_in_order.then(|| layers.collect()).flatten();
        layers.ok_or_else(|| {
            Refusal::Broken("it is damaged (its tables do not fit together)".to_owned())
        })
    }

    fn layers_in(&self, bags: RangeInclusive<usize>) -> Option<Vec<Layer>> {
        let (mut global, mut layers) = (self.defaults.clone(), Vec::new());
        for (index, pair) in self.bags.get(bags)?.windows(2).enumerate() {
            let between = |field: fn(&Bag) -> u16| field(&pair[0]).into()..field(&pair[1]).into();
            let (generators, modulators): (Range<usize>, Range<usize>) =
                (between(|bag| bag.generator_id), between(|bag| bag.modulator_id));
            let mut layer = global.clone();
            self.generators.get(generators)?.iter().for_each(|it| layer.set(it));
            self.modulators.get(modulators)?.iter().for_each(|it| layer.add(it));
            match (layer.target, index) {
                (Some(_), _) => layers.push(layer),
                (None, 0) => global = layer,
                (None, _) => {}
            }
        }
        Some(layers)
    }
}

/// The programs that make any sound, in a font whose samples have so many `frames` in all.
pub fn programs(font: &Hydra, frames: usize) -> Result<Vec<Program>, Refusal> {
    let presets = Tables {
        bags: &font.preset_bags,
        generators: &font.preset_generators,
        modulators: &font.preset_modulators,
        defaults: Layer::new(Generators::ZERO, Vec::new()),
    };
    let instruments = Tables {
        bags: &font.instrument_bags,
        generators: &font.instrument_generators,
        modulators: &font.instrument_modulators,
        defaults: Layer::new(Generators::default(), vec![DEFAULT_VEL2ATT_MOD]),
    };
    let presets = presets.layers(font.preset_headers.iter().map(|it| it.bag_id).collect())?;
    let instruments =
        instruments.layers(font.instrument_headers.iter().map(|it| it.bag_id).collect())?;

    let (mut programs, mut pairs, mut count) = (Vec::new(), 0, 0);
    for (header, layers) in font.preset_headers.iter().zip(&presets) {
        let mut zones = Vec::new();
        for outer in layers {
            for inner in outer.target.and_then(|it| instruments.get(it)).into_iter().flatten() {
                let sample = inner.target.and_then(|it| font.sample_headers.get(it));
                zones.extend(sample.and_then(|sample| zone(outer, inner, sample, frames)));
                pairs += 1;
                if pairs > MOST_PAIRS || count + zones.len() > MOST_ZONES {
                    return Err(Refusal::Broken(format!(
                        "it has more than the limit of {MOST_ZONES} zones"
                    )));
                }
            }
        }
        count += zones.len();
        let (bank, number, name) = (header.bank, header.preset, header.name.trim().to_owned());
        programs.extend((!zones.is_empty()).then_some(Program { bank, number, name, zones }));
    }
    Ok(programs)
}

/// A preset's layer narrows the ranges of its instrument's, and adds to the settings that do not
/// concern the sample itself.
fn zone(outer: &Layer, inner: &Layer, sample: &SampleHeader, frames: usize) -> Option<Zone> {
    use Generator::*;
    let overlap = |one: &RangeInclusive<u8>, other: &RangeInclusive<u8>| {
        Some(*one.start().max(other.start())..=*one.end().min(other.end()))
            .filter(|it| !it.is_empty())
    };
    let (own, mut generators) = (&inner.generators, inner.generators);
    generators.0.iter_mut().zip(outer.generators.0).for_each(|(value, added)| *value += added);
    for name in [Keynum, Velocity, SampleModes, ExclusiveClass] {
        generators[name] = own[name];
    }
    generators[InitialAttenuation] *= ATTENUATION;
    generators[FineTune] += f32::from(sample.pitchadj);
    let recorded = if sample.origpitch < 128 { sample.origpitch.into() } else { 60.0 };
    Some(Zone {
        keys: overlap(&outer.keys, &inner.keys)?,
        velocities: overlap(&outer.velocities, &inner.velocities)?,
        wave: wave(own, sample, frames)?,
        root: Some(own[OverridingRootKey])
            .filter(|it| (0.0..128.0).contains(it))
            .unwrap_or(recorded),
        generators,
        modulators: [&inner.modulators[..], &outer.modulators].concat(),
    })
}

fn wave(generators: &Generators, sample: &SampleHeader, frames: usize) -> Option<Wave> {
    use Generator::*;
    let moved = |frame: u32, fine, coarse| {
        let offset = generators[fine] as i64 + 32_768 * generators[coarse] as i64;
        (i64::from(frame) + offset).clamp(0, frames as i64) as usize
    };
    let start = moved(sample.start, StartAddrsOffset, StartAddrsCoarseOffset);
    let end = moved(sample.end, EndAddrsOffset, EndAddrsCoarseOffset);
    let first =
        moved(sample.loop_start, StartloopAddrsOffset, StartloopAddrsCoarseOffset).max(start);
    let last = moved(sample.loop_end, EndloopAddrsOffset, EndloopAddrsCoarseOffset);
    let repeats = generators[SampleModes] as i32 & 1 == 1 && first < last;
    // A loop that ends a frame or two past its sample is common, and is in tune as it stands.
    let end = if repeats { end.max(last) } else { end };
    (start < end && sample.sample_rate > 0 && !sample.sample_type.is_rom()).then(|| Wave {
        channel: 0,
        frames: start..end,
        repeat: repeats.then(|| first - start..last - start),
        rate: sample.sample_rate as f32,
    })
}
