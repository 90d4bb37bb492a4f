//! Renders the synth into an audio file and its stems, or into the tracks of an album.

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::encoder::{Encoder, Plan};
use super::format::{Depth, Format};
use super::mastering::{Mastering, Stop};
use super::metadata::{MOST_MARKS, Mark, Metadata};
use super::seal::Seal;
use super::spool::Spool;
use super::stage::Stage;
use super::stems::{StemMixer, Stems, stem_paths};
use super::tags::Tags;
use crate::engine::{
    AudioSink, Fades, Forerunner, LONGEST_TAIL, Passage, Recorder, RendererEvent, SHORTEST_FADE,
    StemAudio,
};
use crate::files::{Draft, FileError};
use crate::synth::Graph;

/// Frames that are handed to a file's thread at a time.
const BATCH: usize = 16_384;

/// What to write.
#[derive(Clone, Debug, Default)]
pub struct AudioOptions {
    /// From 22,050 to 192,000.
    pub sample_rate: u32,
    /// How samples are stored.
    pub depth: Depth,
    pub stems: Option<Stems>,
    /// In seconds; 0 for none.
    pub fade_in: f64,
    /// In seconds. A piece that fades out ends at `frames`, without a tail.
    pub fade_out: Option<f64>,
    /// The piece's length, before its tail.
    pub frames: u64,
    /// Whether the tail is wrapped round to the start, so that the file ends at `frames`.
    pub is_loop: bool,
    /// The integrated loudness to reach, in LUFS.
    pub loudness: Option<f64>,
    pub tags: Tags,
    /// In order.
    pub marks: Vec<Mark>,
    /// If there are any, the mix is divided among these files in place of its own.
    pub album: Vec<AlbumTrack>,
    /// Whether the mix takes a numbered name rather than replace a file.
    pub spares_earlier: bool,
    /// What plays in place of a track's voice, with the track's index.
    pub graphs: Vec<(usize, Graph)>,
}

/// A file that holds the mix from some time until the next one starts. The last has the tail.
#[derive(Clone, Debug, PartialEq)]
pub struct AlbumTrack {
    /// It has the format of the mix.
    pub path: PathBuf,
    /// Seconds into the mix. The first starts at 0.
    pub start: f64,
    /// Such as `title` and `tracknumber`. It also has the mix's tags of other names.
    pub tags: Tags,
}

/// The mix or a stem, on its way into files.
struct Output {
    encoder: Encoder,
    /// Holds the sound until all of it is known, for a loop or a loudness.
    spool: Option<Spool>,
    frames: i64,
    /// The file that errors name.
    path: PathBuf,
}

/// An output on its thread, which takes the left and right.
type Writer = Stage<Output, [Vec<f32>; 2]>;

impl Output {
    fn start(
        plans: Vec<Plan>,
        format: Format,
        seed: u64,
        waits: bool,
    ) -> Result<Writer, FileError> {
        let draft = &plans[0].draft;
        let spool = waits.then(|| Spool::new(draft.folder())).transpose();
        let (spool, path) = (spool.map_err(|cause| draft.error(cause))?, draft.path().to_owned());
        let encoder = Encoder::new(plans, format, seed);
        let output = Self { encoder, spool, frames: 0, path: path.clone() };
        Stage::start("encoder", output, Self::write).map_err(|cause| FileError::write(&path, cause))
    }

    fn write(&mut self, [left, right]: &mut [Vec<f32>; 2]) -> Result<(), FileError> {
        let first = self.frames;
        self.frames += left.len() as i64;
        match &mut self.spool {
            Some(spool) => spool.write(left, right).map_err(|it| FileError::write(&self.path, it)),
            None => self.encoder.write(first, left, right),
        }?;
        left.clear();
        right.clear();
        Ok(())
    }
}

impl Writer {
    fn write(&mut self, left: &[f32], right: &[f32]) -> Result<(), FileError> {
        self.batch[0].extend_from_slice(left);
        self.batch[1].extend_from_slice(right);
        if self.batch[0].len() < BATCH { Ok(()) } else { self.pass() }
    }
}

struct Outputs {
    mix: Writer,
    stems: Vec<Writer>,
    stem_mixer: StemMixer,
}

impl AudioSink for Outputs {
    type Error = FileError;

    fn wants_stems(&self) -> bool {
        !self.stems.is_empty()
    }

    fn write_mix(&mut self, left: &[f32], right: &[f32]) -> Result<(), FileError> {
        self.mix.write(left, right)
    }

    fn write_stems(&mut self, parts: &[StemAudio]) -> Result<(), FileError> {
        let mut stems = self.stems.iter_mut().zip(self.stem_mixer.mix(parts));
        stems.try_for_each(|(stem, [left, right])| stem.write(left, right))
    }
}

/// Audio files being rendered. Dropping it leaves no file, and earlier ones as they were.
pub struct AudioExport {
    forerunner: Forerunner,
    recorder: Stage<Recorder<Outputs>, Passage>,
    format: Format,
    frames: u64,
    is_loop: bool,
    loudness: Option<f64>,
}

impl AudioExport {
    /// Starts `path`, having checked that it can hold the piece. For a video, the draft holds the
    /// sound alone, as FLAC.
    pub fn create(path: &Path, options: AudioOptions) -> Result<Self, FileError> {
        let AudioOptions { sample_rate, frames, is_loop, loudness, .. } = options;
        let format = Format::new(path, options.depth, sample_rate)?;
        let to_frames = |seconds: f64| (seconds * f64::from(sample_rate)).round() as u64;
        // A fade longer than the piece lasts for all of it.
        let fade_in = to_frames(options.fade_in).min(frames) as i64;
        let fade_out = options.fade_out.map(|it| to_frames(it.max(SHORTEST_FADE)).min(frames));
        let tail = if fade_out.is_some() || is_loop { 0 } else { to_frames(LONGEST_TAIL) };
        let end = frames.saturating_add(tail);
        let plan = |draft: Draft, seal, tags: Tags, frames: Range<u64>| {
            format.check_length(draft.path(), frames.end - frames.start)?;
            let metadata = Metadata {
                tags: tags.or_all(&options.tags),
                marks: marks_within(&options.marks, &frames),
                loop_frames: (is_loop && frames == (0..end)).then_some(end),
            };
            Ok::<_, FileError>(Plan { draft, seal, metadata, frames })
        };

        let whole = [AlbumTrack { path: path.to_owned(), start: 0.0, tags: Tags::default() }];
        let tracks = if options.album.is_empty() { &whole[..] } else { &options.album };
        let ends = tracks.iter().skip(1).map(|next| to_frames(next.start)).chain([end]);
        let (mut plans, mut start) = (Vec::new(), 0);
        for (AlbumTrack { path, tags, .. }, next) in tracks.iter().zip(ends) {
            let draft = if options.spares_earlier { Draft::unused(path) } else { Draft::new(path) };
            let frames = start..next.clamp(start, end);
            start = frames.end;
            plans.push(plan(draft?, None, tags.clone(), frames)?);
        }
        let mix = Output::start(plans, format, 0, is_loop || loudness.is_some())?;

        let mut stems = Vec::new();
        let named = options.stems.iter().flat_map(|it| stem_paths(path, it, format.container));
        for ((name, stem_path), seed) in named.zip(1..) {
            let seal = Some(Seal::new(path, &stem_path, format.container));
            let title = options.tags.joined("title").map(|title| format!("{title} ({name})"));
            let tags = Tags::default().or("title", title.unwrap_or_default());
            let plan = plan(Draft::unless_changed(&stem_path)?, seal, tags, 0..end)?;
            stems.push(Output::start(vec![plan], format, seed, is_loop)?);
        }
        let stem_mixer = StemMixer::new(options.stems.unwrap_or_default(), sample_rate);

        let fade_out = fade_out.map(|length| (frames - length) as i64..frames as i64);
        let outputs = Outputs { mix, stems, stem_mixer };
        let mut recorder = Recorder::new(sample_rate, Fades { fade_in, fade_out }, outputs);
        options.graphs.iter().for_each(|(track, graph)| recorder.host(*track, graph));
        let forerunner = recorder.lend_voices().expect("a new recorder has its voices");
        let recorder = Stage::start("effects", recorder, Recorder::follow)
            .map_err(|cause| FileError::write(path, cause))?;
        Ok(Self { forerunner, recorder, format, frames, is_loop, loudness })
    }

    /// Plays the voices up to `frame`. The rest follows, so an error may be of earlier frames.
    pub fn run_to(&mut self, frame: u64) -> Result<(), FileError> {
        let frame = frame.min(self.frames) as i64;
        while !self.forerunner.run_towards(frame, &mut self.recorder.batch)
            || self.recorder.batch.is_full()
        {
            self.recorder.pass()?;
        }
        Ok(())
    }

    /// Acts on an event at the frame that has been run to.
    pub fn handle(&mut self, event: impl Into<RendererEvent>) {
        self.forerunner.handle(event.into(), &mut self.recorder.batch);
    }

    /// Runs to the end of the piece, rings out, and completes the files, which it returns with the
    /// mix first. `goes_on` is told the share of this that is done; if it returns false, no file is
    /// left and the result is `None`.
    pub fn finish(
        mut self,
        goes_on: &dyn Fn(f64) -> bool,
    ) -> Result<Option<Vec<Draft>>, FileError> {
        self.run_to(self.frames)?;
        let Self { forerunner, recorder, format, frames, is_loop, loudness } = self;
        // Only the effects can tell where the tail ends, so the voices do not run ahead in it.
        let mut recorder = recorder.finish()?;
        recorder.take_back(forerunner);
        let Some(Outputs { mix, stems, .. }) = recorder.finish(&|| !goes_on(0.0))? else {
            return Ok(None);
        };
        // A search for a loudness mostly takes two to four passes.
        let passes = 1 + stems.len() * usize::from(is_loop) + loudness.map_or(0, |_| 4);
        let (mut passes_done, mut drafts) = (0.0, Vec::new());
        let mut goes_on = |share: f64| {
            let done = (passes_done + share) / passes as f64;
            passes_done += share.floor();
            goes_on(done.min(1.0))
        };
        for (index, output) in std::iter::once(mix).chain(stems).enumerate() {
            let Output { mut encoder, spool, path, .. } = output.finish()?;
            if let Some(mut spool) = spool {
                if is_loop {
                    spool.wrap(frames).map_err(|cause| FileError::write(&path, cause))?;
                }
                let mut mastering = Mastering { spool, format, path: &path, goes_on: &mut goes_on };
                // Stems are never limited.
                let gain =
                    (index == 0).then(|| loudness.map_or(Ok(0.0), |it| mastering.find_gain(it)));
                let played = gain.transpose().and_then(|gain| {
                    mastering
                        .play(gain, &mut |first, left, right| encoder.write(first, left, right))
                });
                match played {
                    Ok(()) => {}
                    Err(Stop::Cancelled) => return Ok(None),
                    Err(Stop::Failed(error)) => return Err(error),
                }
            }
            drafts.extend(encoder.finish()?);
        }
        Ok(Some(drafts))
    }
}

/// Those of a file, counted from its start. One alone would only repeat the title.
fn marks_within(marks: &[Mark], frames: &Range<u64>) -> Vec<Mark> {
    let within = marks.iter().filter(|mark| frames.contains(&mark.frame)).take(MOST_MARKS);
    let moved = within.map(|mark| Mark { frame: mark.frame - frames.start, ..mark.clone() });
    Some(moved.collect::<Vec<_>>()).filter(|marks| marks.len() > 1).unwrap_or_default()
}
