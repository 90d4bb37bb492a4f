//! Renders the synth into an audio file and its stems.

use std::path::{Path, PathBuf};

use super::encoder::Encoder;
use super::format::{Depth, Format};
use super::seal::Seal;
use super::stems::stem_paths;
use crate::engine::{AudioSink, Fades, LONGEST_TAIL, Recorder, RendererEvent};
use crate::files::{Draft, FileError};
use crate::synth::Stem;

/// What to write.
#[derive(Clone, Debug)]
pub struct AudioOptions {
    /// From 22,050 to 192,000.
    pub sample_rate: u32,
    /// How samples are stored.
    pub depth: Depth,
    /// The names of the tracks, in order, if stems are wanted.
    pub stems: Option<Vec<String>>,
    /// In seconds; 0 for none.
    pub fade_in: f64,
    /// In seconds; 0 for none. A piece that fades out ends at `frames`, without a tail.
    pub fade_out: f64,
    /// The piece's length, before its tail.
    pub frames: u64,
    /// Whether the mix takes a numbered name rather than replace a file.
    pub spares_earlier: bool,
}

/// One file of an export: the mix, or a stem.
struct Output {
    stem: Option<Stem>,
    encoder: Encoder,
}

/// The files of an export, the mix first.
struct Outputs(Vec<Output>);

impl AudioSink for Outputs {
    type Error = FileError;

    fn wants_stems(&self) -> bool {
        self.0.len() > 1
    }

    fn write(&mut self, stem: Option<Stem>, left: &[f32], right: &[f32]) -> Result<(), FileError> {
        let output = self.0.iter_mut().find(|output| output.stem == stem);
        output.map_or(Ok(()), |output| output.encoder.write(left, right))
    }
}

/// An audio file being rendered. Dropping it leaves no file, and earlier ones as they were.
pub struct AudioExport {
    recorder: Recorder<Outputs>,
    path: PathBuf,
    format: Format,
    frames: u64,
    /// The most frames that can follow the piece.
    tail: u64,
}

impl AudioExport {
    /// Starts `path`, a `.wav` or `.flac` file, having checked that it can hold the piece.
    pub fn create(path: &Path, options: AudioOptions) -> Result<Self, FileError> {
        let AudioOptions { sample_rate, depth, stems, fade_in, fade_out, frames, spares_earlier } =
            options;
        let format = Format::new(path, depth, sample_rate)?;
        let to_frames = |seconds: f64| (seconds * f64::from(sample_rate)).round() as u64;
        // A fade longer than the piece lasts for all of it.
        let (fade_in, fade_out) = (to_frames(fade_in).min(frames), to_frames(fade_out).min(frames));
        let tail = if fade_out > 0 { 0 } else { to_frames(LONGEST_TAIL) };
        format.check_length(path, frames.saturating_add(tail))?;

        let mix = if spares_earlier { Draft::unused(path) } else { Draft::new(path) }?;
        let mut outputs =
            vec![Output { stem: None, encoder: Encoder::create(mix, None, format, 0)? }];
        let stems = stems.map(|tracks| stem_paths(path, &tracks, format.container));
        for ((stem, stem_path), seed) in stems.into_iter().flatten().zip(1..) {
            let seal = Some(Seal::new(path, &stem_path, format.container));
            let encoder = Encoder::create(Draft::unless_changed(&stem_path)?, seal, format, seed)?;
            outputs.push(Output { stem: Some(stem), encoder });
        }
        let fade_out = (fade_out > 0).then(|| (frames - fade_out) as i64..frames as i64);
        let fades = Fades { fade_in: fade_in as i64, fade_out };
        let recorder = Recorder::new(sample_rate, fades, Outputs(outputs));
        Ok(Self { recorder, path: path.to_owned(), format, frames, tail })
    }

    /// Renders and writes up to `frame`.
    pub fn run_to(&mut self, frame: u64) -> Result<(), FileError> {
        self.format.check_length(&self.path, frame.saturating_add(self.tail))?;
        self.recorder.run_to(frame as i64)
    }

    /// Acts on an event at the frame that has been run to.
    pub fn handle(&mut self, event: impl Into<RendererEvent>) {
        self.recorder.handle(event.into());
    }

    /// Runs to the end of the piece, rings out, and gives the files their names, which it returns
    /// with the mix first. If `cancelled` says to stop, it leaves no file and returns `None`.
    pub fn finish(
        mut self,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Option<Vec<PathBuf>>, FileError> {
        self.run_to(self.frames)?;
        let Some(Outputs(outputs)) = self.recorder.finish(cancelled)? else { return Ok(None) };
        // Every file is whole before any replaces an earlier one.
        let drafts = outputs.into_iter().map(|output| output.encoder.finish());
        let drafts = drafts.collect::<Result<Vec<_>, _>>()?;
        drafts.into_iter().map(Draft::commit).collect::<Result<_, _>>().map(Some)
    }
}
