//! Streams stereo audio into one WAV or FLAC file.

use std::fs::File;
use std::io::{self, BufWriter};
use std::path::Path;

use fundsp::math::rnd1;
use hound::{SampleFormat, WavSpec, WavWriter};

use super::flac::FlacWriter;
use super::format::{Container, Depth, Format};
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
    depth: Depth,
    /// Where the dither has got to in its random stream.
    dither: u64,
    integers: Vec<i32>,
}

impl Encoder {
    /// Starts the file. Files with different `seed`s have unrelated dither.
    pub fn create(path: &Path, format: Format, seed: u64) -> Result<Self, FileError> {
        let Format { container, depth, sample_rate } = format;
        let draft = Draft::new(path)?;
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
            Container::Flac => FlacWriter::new(file, sample_rate, depth.bits().into())
                .map(|writer| Writer::Flac(Box::new(writer))),
        };
        let writer = writer.map_err(|cause| draft.error(cause))?;
        Ok(Self { writer, draft, depth, dither: seed << 48, integers: Vec::new() })
    }

    /// Appends frames.
    pub fn write(&mut self, left: &[f32], right: &[f32]) -> Result<(), FileError> {
        let samples = || left.iter().zip(right).flat_map(|(&left, &right)| [left, right]);
        self.integers.clear();
        match self.depth {
            Depth::Int16 => {
                let dithered = |sample| quantise(sample, 16, triangular(&mut self.dither));
                self.integers.extend(samples().map(dithered));
            }
            Depth::Int24 => self.integers.extend(samples().map(|sample| quantise(sample, 24, 0.0))),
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
                samples().try_for_each(|sample| wav.write_sample(sample)).map_err(from_wav)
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
        Ok(self.draft)
    }
}

/// Noise of up to one step either way, which leaves rounding errors unrelated to the sound.
fn triangular(position: &mut u64) -> f64 {
    *position = position.wrapping_add(1);
    let random = rnd1(*position) * 65_536.0;
    let coarse = f64::from(random as u32);
    coarse / 65_536.0 - (random - coarse)
}

/// Rounds to an integer of `bits`. True silence gets no dither, so it stays silent.
fn quantise(sample: f32, bits: u32, dither: f64) -> i32 {
    let full = 1 << (bits - 1);
    // Truncation rounds down once the number is positive, and is quicker than `round`.
    let raised = (f64::from(sample) + 1.0) * f64::from(full) + dither + 0.5;
    if sample == 0.0 { 0 } else { (raised as i32).clamp(0, 2 * full - 1) - full }
}

fn from_wav(error: hound::Error) -> io::Error {
    match error {
        hound::Error::IoError(cause) => cause,
        other => io::Error::other(other),
    }
}
