//! What one file holds: a SoundFont's programs, or a single sound.

use std::ops::Range;

use fundsp::math::smooth3;

use super::{Generator, Generators, Wave, Zone, pitch};

/// The pitch of a sound that has none of its own: C4 plays it as it was recorded.
const USUAL_ROOT: f32 = 60.0;
/// Seconds: the release of a single sound, the fade that keeps a cut-off one from clicking, and
/// the stretch over which its loudness is taken.
const RELEASE: f32 = 1.0;
const END_FADE: f32 = 0.01;
const STRETCH: f32 = 0.1;
/// The level of a sound that counts as silence, and is not made louder: -80 dB.
const SILENT: f32 = 1e-4;
/// Frames that are prefetched beyond the next read, which may end part of the way through a cache line.
const AHEAD: usize = 32;

/// The samples of one channel.
pub enum Pcm {
    /// A SoundFont's, which would take twice the memory as floats.
    Whole(Vec<i16>),
    Float(Vec<f32>),
}

impl Pcm {
    /// Fills `samples` from the frame `first` on, or leaves them alone if it has too few.
    #[inline(always)]
    pub fn copy(&self, first: usize, samples: &mut [f32]) {
        let frames = first..first + samples.len();
        let next = frames.end..frames.end + samples.len() + AHEAD;
        match self {
            Self::Whole(pcm) => {
                prefetch(pcm.get(next).unwrap_or_default());
                let pairs = samples.iter_mut().zip(pcm.get(frames).unwrap_or_default());
                pairs.for_each(|(sample, whole)| *sample = f32::from(*whole) / 32_768.0);
            }
            Self::Float(pcm) => {
                prefetch(pcm.get(next).unwrap_or_default());
                pcm.get(frames).into_iter().for_each(|it| samples.copy_from_slice(it))
            }
        }
    }

    fn bytes(&self) -> usize {
        match self {
            Self::Whole(pcm) => size_of_val(&pcm[..]),
            Self::Float(pcm) => size_of_val(&pcm[..]),
        }
    }
}

/// Has samples brought into the cache. A processor follows too few streams to do so for every note.
#[inline(always)]
fn prefetch<T>(_samples: &[T]) {
    #[cfg(target_arch = "x86_64")]
    for cache_line in _samples.chunks(64 / size_of::<T>()) {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        // SAFETY: every x86-64 processor has the instruction, which changes no memory.
        unsafe { _mm_prefetch::<_MM_HINT_T1>(cache_line.as_ptr().cast()) };
    }
}

/// One instrument.
#[derive(Debug, Clone, Default)]
pub struct Program {
    pub bank: u16,
    /// From 0.
    pub number: u16,
    pub name: String,
    pub zones: Vec<Zone>,
}

pub struct Recording {
    pub channels: Vec<Pcm>,
    /// In the order of bank and number. A single sound is one, with a zone for each channel.
    pub programs: Vec<Program>,
    pub is_font: bool,
    /// A single sound's pitch as a MIDI note number, if it has a clear one.
    pub pitch: Option<f32>,
    /// The RMS level of a single sound, at its loudest and over all of it.
    pub loudest: f32,
    pub mean: f32,
}

impl Recording {
    pub fn font(pcm: Vec<i16>, mut programs: Vec<Program>) -> Self {
        programs.sort_by_key(|program| (program.bank, program.number));
        let channels = vec![Pcm::Whole(pcm)];
        Self { channels, programs, is_font: true, pitch: None, loudest: 1.0, mean: 1.0 }
    }

    /// One or two channels of the same length, with the pitch and loop that their file gives.
    pub fn sound(
        mut channels: Vec<Vec<f32>>,
        rate: f32,
        given_pitch: Option<f32>,
        repeat: Option<Range<usize>>,
    ) -> Self {
        let length = channels.first().map_or(0, Vec::len);
        let repeat = repeat.filter(|it| !it.is_empty() && it.end <= length);
        let stretch = ((STRETCH * rate) as usize).clamp(1, length.max(1));
        let power = |first: usize| {
            let frames = first..length.min(first + stretch);
            let samples = channels.iter().flat_map(|channel| &channel[frames.clone()]);
            samples.map(|it| it * it).sum::<f32>() / (stretch * channels.len()) as f32
        };
        let powers: Vec<f32> = (0..length).step_by(stretch).map(power).collect();
        let most = powers.iter().copied().fold(0.0, f32::max);
        let mean = powers.iter().copied().map(f64::from).sum::<f64>() * stretch as f64;
        let mean = (mean / length.max(1) as f64) as f32;

        // After the attack, which has little pitch.
        let onset = powers.iter().position(|power| *power >= 0.5 * most).unwrap_or(0);
        let settled = (onset * stretch + stretch / 2).min(length / 2);
        let pitch = given_pitch.or_else(|| pitch::find(channels.first()?.get(settled..)?, rate));

        let fade = ((END_FADE * rate) as usize).min(length / 4);
        let fade = fade.min(length - repeat.as_ref().map_or(0, |it| it.end));
        for channel in &mut channels {
            let last = channel.iter_mut().rev().take(fade).enumerate();
            last.for_each(|(left, sample)| *sample *= smooth3(left as f32 / fade as f32));
        }
        let zone = |channel: usize| {
            let mut generators = Generators::default();
            generators[Generator::ReleaseVolEnv] = 1200.0 * RELEASE.log2();
            generators[Generator::Pan] =
                if channels.len() == 1 { 0.0 } else { [-500.0, 500.0][channel % 2] };
            Zone {
                keys: 0..=127,
                velocities: 0..=127,
                wave: Wave { channel, frames: 0..length, repeat: repeat.clone(), rate },
                root: pitch.unwrap_or(USUAL_ROOT),
                generators,
                modulators: Vec::new(),
            }
        };
        let zones = (0..channels.len()).map(zone).collect();
        Self {
            programs: vec![Program { zones, ..Program::default() }],
            channels: channels.into_iter().map(Pcm::Float).collect(),
            is_font: false,
            pitch,
            loudest: most.sqrt().max(SILENT),
            mean: mean.sqrt().max(SILENT),
        }
    }

    /// The index of the program that a track asks for; a single sound answers to any. A bank may
    /// also be given as MIDI sends it, times 128. Whatever is left out is the lowest that fits.
    pub fn program(&self, bank: Option<u16>, number: Option<u16>) -> Option<usize> {
        let find = |bank: Option<u16>| {
            self.programs.iter().position(|it| {
                let is_meant = |wanted: Option<u16>, held| wanted.is_none_or(|it| it == held);
                !self.is_font || is_meant(bank, it.bank) && is_meant(number, it.number)
            })
        };
        find(bank).or_else(|| find(Some(bank.filter(|it| *it > 128 && it % 128 == 0)? / 128)))
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> u64 {
        let zones = self.programs.iter().flat_map(|program| &program.zones);
        let zones = zones.map(|zone| size_of::<Zone>() + size_of_val(&zone.modulators[..]));
        zones.chain(self.channels.iter().map(Pcm::bytes)).sum::<usize>() as u64
    }
}
