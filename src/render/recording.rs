//! Writes whatever can be played through from its start, more than once if need be.

use std::path::{Path, PathBuf};

use super::outline::Outline;
use super::{Export, Performance, RenderError, RenderOptions, is_midi_path};
use crate::engine::EventSink;
use crate::files::audio::is_video_path;
use crate::files::{Draft, FileError};
use crate::music::Tick;
use crate::protocol::Snapshot;

/// Gives how things stand at a second. It is asked for later and later ones.
pub type Snapshots<'a> = Box<dyn FnMut(f64) -> Result<Snapshot, FileError> + 'a>;

/// A performance or a take.
pub trait Recording {
    /// The tick of the events that is at second 0.
    fn origin(&self) -> Tick;

    /// Whether more than one piece or scene may come.
    fn has_sections(&self) -> bool;

    /// Gives `sink` every event, and returns the last tick. Every so often `reached` is told the
    /// second before which all have come.
    fn play<S: EventSink>(
        &self,
        sink: &mut S,
        reached: impl FnMut(&mut S, f64) -> Result<(), RenderError>,
    ) -> Result<Tick, RenderError>;

    fn snapshots(&self) -> Result<Snapshots<'_>, FileError>;
}

impl Recording for Performance {
    fn origin(&self) -> Tick {
        self.origin()
    }

    fn has_sections(&self) -> bool {
        self.has_sections()
    }

    fn play<S: EventSink>(
        &self,
        sink: &mut S,
        mut reached: impl FnMut(&mut S, f64) -> Result<(), RenderError>,
    ) -> Result<Tick, RenderError> {
        let mut performance = self.clone();
        while performance.advance(sink) {
            performance
                .sequencer()
                .stoppage()
                .map_or(Ok(()), |it| Err(RenderError::Outgrown(it)))?;
            reached(sink, performance.seconds())?;
        }
        Ok(performance.origin() + performance.now().0)
    }

    fn snapshots(&self) -> Result<Snapshots<'_>, FileError> {
        let mut performance = self.clone();
        Ok(Box::new(move |seconds| {
            performance.run_to(seconds, &mut ());
            Ok(performance.sequencer().snapshot())
        }))
    }
}

/// Writes a recording of so many `seconds`, and returns the files, the mix first. `goes_on` is told
/// the share that is done, from 0 to 1, and cancels by returning false.
pub fn write(
    recording: &impl Recording,
    (title, seconds): (&str, f64),
    path: &Path,
    options: &RenderOptions,
    goes_on: &dyn Fn(f64) -> bool,
) -> Result<Vec<PathBuf>, RenderError> {
    let check = |done: f64| goes_on(done).then_some(()).ok_or(RenderError::Cancelled);
    #[cfg(feature = "app")]
    let film = is_video_path(path).then(|| super::Film::prepare(path, options)).transpose()?;
    // Rough shares of the time: for all of the sound, and of that for the synth.
    let sound_share = if is_video_path(path) { 0.05 } else { 1.0 };
    let is_mastered = options.is_loop || options.loudness.is_some();
    let synth_share = sound_share * if is_mastered { 0.7 } else { 1.0 };

    let mut audio = options.audio(seconds);
    audio.tags = audio.tags.or("title", title);
    if !is_midi_path(path) && (options.stems || recording.has_sections()) {
        let mut outline = Outline::new(title, options.sample_rate);
        recording.play(&mut outline, |_, _| check(0.0))?;
        let (stems, marks) = outline.finish();
        (audio.stems, audio.marks) = (options.stems.then_some(stems), marks);
    }
    let mut export = Export::create(path, title, recording.origin(), audio, &options.destinations)?;
    let end = recording.play(&mut export, |export, reached| {
        export.run_to(reached)?;
        check(synth_share * reached / seconds)
    })?;
    let drafts =
        export.finish(end, &|done| goes_on(synth_share + (sound_share - synth_share) * done))?;
    #[cfg(feature = "app")]
    if let (Some(film), Some(sound)) = (film, drafts.first()) {
        let goes_on = |done| goes_on(sound_share + (1.0 - sound_share) * done);
        return Ok(vec![film.shoot(sound, recording.snapshots()?, &goes_on)?.commit()?]);
    }
    // Every file is whole before any replaces an earlier one.
    Ok(drafts.into_iter().map(Draft::commit).collect::<Result<_, _>>()?)
}
