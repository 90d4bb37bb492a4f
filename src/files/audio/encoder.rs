//! Streams stereo audio into one WAV or FLAC file.

use std::fs::File;
use std::io::{self, BufWriter};

use fundsp::math::hash1;
use hound::{SampleFormat, WavSpec, WavWriter};

use super::flac::FlacWriter;
use super::format::{Container, Depth, Format};
use super::seal::Seal;
use crate::files::{Draft, FileError};

const BUFFER_BYTES: usize = 1 << 16;

enum Writer {
    Wav(WavWriter<BufWriter<File>>),
    Flac(Box<FlacWriter>),
}

/// An audio file being written. Dropping it leaves no file.
pub(super) struct Encoder {
    // Before the draft, so that it closes its handle first: Windows deletes no open file.
    writer: Writer,
    draft: Draft,
    seal: Option<Seal>,
    depth: Depth,
    /// The state of the dither's random stream.
    dither: u64,
    integers: Vec<i32>,
}

impl Encoder {
    /// Starts the file, with a `seal` if it is a stem. Different `seed`s give unrelated dither.
    pub fn create(
        draft: Draft,
        seal: Option<Seal>,
        format: Format,
        seed: u64,
    ) -> Result<Self, FileError> {
        let Format { container, depth, sample_rate } = format;
        let file = draft.file()?;
        let writer = match container {
            Container::Wav => {
                let sample_format =
                    if depth == Depth::Float { SampleFormat::Float } else { SampleFormat::Int };
                let spec = WavSpec {
                    channels: 2,
                    sample_rate,
                    bits_per_sample: depth.bits(),
                    sample_format,
                };
                WavWriter::new(BufWriter::with_capacity(BUFFER_BYTES, file), spec)
                    .map(Writer::Wav)
                    .map_err(from_wav)
            }
            Container::Flac => {
                FlacWriter::new(file, sample_rate, depth.bits().into(), seal.is_some())
                    .map(|writer| Writer::Flac(Box::new(writer)))
            }
        };
        let writer = writer.map_err(|cause| draft.error(cause))?;
        Ok(Self { writer, draft, seal, depth, dither: hash1(seed) | 1, integers: Vec::new() })
    }

    /// Appends frames.
    pub fn write(&mut self, left: &[f32], right: &[f32]) -> Result<(), FileError> {
        self.integers.resize(2 * left.len(), 0);
        let frames = self.integers.as_chunks_mut().0.iter_mut().zip(left.iter().zip(right));
        match self.depth {
            Depth::Int16 => frames.for_each(|(frame, (&left, &right))| {
                let dither = triangular(&mut self.dither);
                *frame = [quantise(left, 16, dither[0]), quantise(right, 16, dither[1])];
            }),
            Depth::Int24 => frames.for_each(|(frame, (&left, &right))| {
                *frame = [quantise(left, 24, 0.0), quantise(right, 24, 0.0)];
            }),
            Depth::Float => {}
        }
        let mut integers = self.integers.iter().copied();
        let written = match (&mut self.writer, self.depth) {
            (Writer::Flac(flac), _) => flac.write(&self.integers),
            (Writer::Wav(wav), Depth::Int16) => {
                let mut block = wav.get_i16_writer(self.integers.len() as u32);
                integers.for_each(|sample| block.write_sample(sample));
                block.flush().map_err(from_wav)
            }
            (Writer::Wav(wav), Depth::Int24) => {
                integers.try_for_each(|sample| wav.write_sample(sample)).map_err(from_wav)
            }
            (Writer::Wav(wav), Depth::Float) => {
                let mut samples = left.iter().zip(right).flat_map(|(&left, &right)| [left, right]);
                samples.try_for_each(|sample| wav.write_sample(sample)).map_err(from_wav)
            }
        };
        written.map_err(|cause| self.draft.error(cause))
    }

    /// Completes the file, which then only awaits its name.
    pub fn finish(self) -> Result<Draft, FileError> {
        let finished = match self.writer {
            Writer::Wav(wav) => wav.finalize().map_err(from_wav),
            Writer::Flac(flac) => flac.finish(),
        };
        finished.map_err(|cause| self.draft.error(cause))?;
        if let Some(seal) = self.seal {
            seal.apply(&mut self.draft.file()?).map_err(|cause| self.draft.error(cause))?;
        }
        Ok(self.draft)
    }
}

/// For each side, noise of up to one step either way, which leaves rounding errors unrelated to the
/// sound. `state` is that of Marsaglia's xorshift, and never zero.
fn triangular(state: &mut u64) -> [f32; 2] {
    *state ^= *state << 13;
    *state ^= *state >> 7;
    *state ^= *state << 17;
    let quarter = |index: u32| i32::from((*state >> (16 * index)) as u16);
    [quarter(0) - quarter(1), quarter(2) - quarter(3)].map(|noise| noise as f32 / 65_536.0)
}

/// Rounds to an integer of `bits`. True silence gets no dither, so it stays silent.
fn quantise(sample: f32, bits: u32, dither: f32) -> i32 {
    // Added to this, a number is rounded into the low bits, far quicker than by `round`.
    const WHOLE: f64 = 1.5 * (1_u64 << 52) as f64;
    let full = f64::from(1 << (bits - 1));
    let steps = f64::from(sample) * full + if sample == 0.0 { 0.0 } else { dither.into() };
    (steps.clamp(-full, full - 1.0) + WHOLE).to_bits() as i32
}

fn from_wav(error: hound::Error) -> io::Error {
    match error {
        hound::Error::IoError(cause) => cause,
        other => io::Error::other(other),
    }
}
