//! Recordings and SoundFonts, made to order.

use std::f64::consts::TAU;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use lifesynth::unstable::files::sample;
use lifesynth::unstable::piece::SampleChoice;
use lifesynth::unstable::sample::{Generator, Recording, Sample};

/// The rate of every recording here, which is not the synth's.
pub const RECORDED_RATE: u32 = 44_100;

/// What the tests of all voices give `sampler` and `grains`: a looped saw at 245 Hz, with every
/// harmonic up to 20 kHz. Its pitch is left to be found.
pub static SAW: LazyLock<Sample> = LazyLock::new(|| {
    let at = |frame: u32| TAU * (f64::from(frame) + 0.5) / 180.0;
    let cycle = (0..180)
        .map(|frame| (1..82).map(f64::from).map(|it| (it * at(frame)).sin() / it).sum::<f64>());
    let samples: Vec<f32> = cycle.map(|it| 0.3 * it as f32).collect();
    loaded(vec![Recording::sound(
        vec![samples.repeat(245)],
        RECORDED_RATE as f32,
        None,
        Some(1800..36_000),
    )])
});

/// A sample of these recordings, which are kept as those of files are.
pub fn loaded(recordings: Vec<Recording>) -> Sample {
    let recordings: &[Arc<Recording>] = Vec::from_iter(recordings.into_iter().map(Arc::new)).leak();
    let sample = Sample::new((0..recordings.len()).map(|index| format!("{index}.wav")));
    let index = |path: &Path| sample.paths().iter().position(|it| it == path).unwrap();
    sample.load_with(|path| Ok(recordings[index(path)].clone())).unwrap();
    sample
}

/// A sample that has been read from a file.
pub fn read(path: &Path) -> Sample {
    let named = Sample::new([path]);
    sample::load(&named).unwrap();
    named
}

pub fn choice(files: &Sample) -> SampleChoice {
    SampleChoice { files: files.clone(), pitch: None, bank: None, program: None, drums: None }
}

/// A sine of amplitude one half.
pub fn sine(hertz: f64, seconds: f64) -> Vec<f32> {
    let sample = |frame| 0.5 * (TAU * hertz * f64::from(frame) / f64::from(RECORDED_RATE)).sin();
    (0..(seconds * f64::from(RECORDED_RATE)) as u32).map(|frame| sample(frame) as f32).collect()
}

pub fn mono(samples: Vec<f32>) -> Recording {
    Recording::sound(vec![samples], RECORDED_RATE as f32, None, None)
}

pub fn chunk(name: &str, parts: &[&[u8]]) -> Vec<u8> {
    let body = parts.concat();
    [name.as_bytes(), &(body.len() as u32).to_le_bytes(), &body].concat()
}

fn words(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

pub fn longs(longs: &[u32]) -> Vec<u8> {
    longs.iter().flat_map(|long| long.to_le_bytes()).collect()
}

fn pcm(samples: &[f32]) -> Vec<u8> {
    samples.iter().flat_map(|sample| ((sample * 32_767.0) as i16).to_le_bytes()).collect()
}

/// A mono WAV file, with `extra` chunks after its samples.
pub fn wav(samples: &[f32], extra: &[u8]) -> Vec<u8> {
    let format = [words(&[1, 1]), longs(&[RECORDED_RATE, 2 * RECORDED_RATE]), words(&[2, 16])];
    chunk(
        "RIFF",
        &[b"WAVE", &chunk("fmt ", &[&format.concat()]), &chunk("data", &[&pcm(samples)]), extra],
    )
}

pub type Settings<'a> = &'a [(Generator, i16)];

/// The value of a key or velocity range.
pub fn range(low: u8, high: u8) -> i16 {
    i16::from_le_bytes([low, high])
}

/// A SoundFont whose programs each have a bank, a number from 0, the settings of their one preset
/// zone, and the zones of an instrument of their own. Its one sample is 0.2 s of a sine at A4, with
/// a loop in its first half.
pub fn font(programs: &[(u16, u16, Settings, &[Settings])]) -> Vec<u8> {
    let name = |text: &str| format!("{text:\0<20}").into_bytes();
    let [mut presets, mut instruments] = [const { Vec::new() }; 2];
    let [mut outer, mut inner] = [const { (Vec::new(), Vec::new()) }; 2];
    let add = |(bags, generators): &mut (Vec<u8>, Vec<u8>), settings: Settings| {
        bags.extend(words(&[generators.len() as u16 / 4, 0]));
        generators
            .extend(settings.iter().flat_map(|&(it, value)| words(&[it as u16, value as u16])));
    };
    let last: (u16, u16, Settings, &[Settings]) = (0, 0, &[], &[&[]]);
    for (index, (bank, number, settings, zones)) in (0..).zip(programs.iter().chain([&last])) {
        let title = name(&format!("Sine {index}"));
        presets.extend([&title[..], &words(&[*number, *bank, index as u16]), &[0; 12]].concat());
        add(&mut outer, &[settings, &[(Generator::Instrument, index)][..]].concat());
        instruments.extend([title, words(&[inner.0.len() as u16 / 4])].concat());
        zones.iter().for_each(|zone| add(&mut inner, zone));
    }
    // 2,205 frames hold 22 whole cycles.
    let header =
        [name("A4"), longs(&[0, 8820, 2205, 4410, RECORDED_RATE]), vec![69, 0], words(&[0, 1])];
    let tables = [
        ("phdr", presets),
        ("pbag", outer.0),
        ("pmod", vec![0; 10]),
        ("pgen", outer.1),
        ("inst", instruments),
        ("ibag", inner.0),
        ("imod", vec![0; 10]),
        ("igen", inner.1),
        ("shdr", [header.concat(), vec![0; 46]].concat()),
    ];
    let lists = [
        chunk("LIST", &[b"INFO", &chunk("ifil", &[&words(&[2, 1])])]),
        chunk("LIST", &[b"sdta", &chunk("smpl", &[&pcm(&sine(440.0, 0.2))])]),
        chunk("LIST", &[b"pdta", &tables.map(|(name, table)| chunk(name, &[&table])).concat()]),
    ];
    chunk("RIFF", &[b"sfbk", &lists.concat()])
}
