//! Streams stereo audio into one file, or into several that follow each other without a gap.

use std::io;
use std::ops::Range;

use super::flac::FlacWriter;
use super::format::{Container, Format};
use super::metadata::Metadata;
use super::opus::{self, OpusWriter};
use super::quantiser::{Quantiser, Samples};
use super::seal::Seal;
use super::wav::WavWriter;
use crate::files::{Draft, FileError};

/// A file to be written, and the frames of the stream that it holds.
pub(super) struct Plan {
    pub draft: Draft,
    /// Only a stem has one.
    pub seal: Option<Seal>,
    pub metadata: Metadata,
    /// The stream may end before these do.
    pub frames: Range<u64>,
}

impl Plan {
    /// The frames that its writer takes, which for Opus reach past those that are played.
    fn taken(&self, format: Format) -> Range<i64> {
        let margin = if format.container == Container::Opus { opus::MARGIN as i64 } else { 0 };
        let first = self.frames.start as i64 - margin;
        let first = if self.metadata.loop_frames.is_some() { first } else { first.max(0) };
        first..self.frames.end as i64 + margin
    }
}

enum Writer {
    Wav(WavWriter),
    Flac(Box<FlacWriter>),
    Opus(Box<OpusWriter>),
}

struct AudioFile {
    // Before the draft, so that it closes its handle first: Windows deletes no open file.
    writer: Option<Writer>,
    plan: Plan,
}

impl AudioFile {
    /// Takes the writer out, or makes it: an album opens only the tracks that are being written.
    fn take_writer(&mut self, format: Format) -> Result<Writer, FileError> {
        if let Some(writer) = self.writer.take() {
            return Ok(writer);
        }
        let Plan { draft, seal, metadata, frames } = &self.plan;
        let (file, length) = (draft.file()?, frames.end - frames.start);
        let writer = match format.container {
            Container::Wav => WavWriter::new(file, format, metadata).map(Writer::Wav),
            Container::Flac => FlacWriter::new(file, format, metadata, length, seal.is_some())
                .map(Box::new)
                .map(Writer::Flac),
            Container::Opus => {
                let lead_in = (frames.start as i64 - self.plan.taken(format).start) as u64;
                let mut metadata = metadata.clone();
                seal.iter().for_each(|_| Seal::make_room(&mut metadata));
                OpusWriter::new(file, &metadata, lead_in, length).map(Box::new).map(Writer::Opus)
            }
        };
        writer.map_err(|cause| draft.error(cause))
    }

    fn write(&mut self, format: Format, samples: Samples) -> Result<(), FileError> {
        let writer = self.take_writer(format)?;
        let written = match (self.writer.insert(writer), samples) {
            (Writer::Wav(wav), _) => wav.write(samples),
            (Writer::Flac(flac), Samples::Integers(samples)) => flac.write(samples),
            (Writer::Opus(opus), Samples::Floats(samples)) => opus.write(samples),
            // `Format` pairs no others.
            _ => Err(io::ErrorKind::InvalidInput.into()),
        };
        written.map_err(|cause| self.plan.draft.error(cause))
    }

    fn complete(&mut self, format: Format) -> Result<(), FileError> {
        let finished = match self.take_writer(format)? {
            Writer::Wav(wav) => wav.finish(),
            Writer::Flac(flac) => flac.finish(),
            Writer::Opus(opus) => opus.finish(),
        };
        let Plan { draft, seal, .. } = &self.plan;
        finished.map_err(|cause| draft.error(cause))?;
        let Some(seal) = seal else { return Ok(()) };
        seal.apply(&mut draft.file()?).map_err(|cause| draft.error(cause))
    }
}

/// Audio files being written. Dropping it leaves none.
pub(super) struct Encoder {
    format: Format,
    quantiser: Quantiser,
    files: Vec<AudioFile>,
    /// How many of them are whole.
    completed: usize,
}

impl Encoder {
    /// The `plans` are in the order of their frames. Different `seed`s give unrelated dither.
    pub fn new(plans: Vec<Plan>, format: Format, seed: u64) -> Self {
        let files = plans.into_iter().map(|plan| AudioFile { writer: None, plan }).collect();
        Self { format, quantiser: Quantiser::new(format.depth, seed), files, completed: 0 }
    }

    /// Takes the next frames, of which `first` is the number. A loop's start below zero.
    pub fn write(&mut self, first: i64, left: &[f32], right: &[f32]) -> Result<(), FileError> {
        let (samples, end) = (self.quantiser.convert(left, right), first + left.len() as i64);
        for file in &mut self.files[self.completed..] {
            let taken = file.plan.taken(self.format);
            if taken.start >= end {
                break;
            }
            let index = |frame: i64| (frame.clamp(first, end) - first) as usize;
            file.write(self.format, samples.frames(index(taken.start)..index(taken.end)))?;
            if taken.end <= end {
                file.complete(self.format)?;
                self.completed += 1;
            }
        }
        Ok(())
    }

    /// Completes the files, which then only await their names.
    pub fn finish(mut self) -> Result<Vec<Draft>, FileError> {
        self.files[self.completed..].iter_mut().try_for_each(|file| file.complete(self.format))?;
        Ok(self.files.into_iter().map(|file| file.plan.draft).collect())
    }
}
