//! The sink that writes events to an audio or a MIDI file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::RenderError;
use crate::engine::{Dispatcher, EventSink, Outputs, RendererEvent, StampedEvent, Timeline};
use crate::files::audio::{AudioExport, AudioOptions, is_audio_path, is_video_path};
use crate::files::midi::MidiExport;
use crate::files::{Draft, FileError, sample};
use crate::midi::Destination;
use crate::music::Tick;
use crate::piece::TrackRoute;
use crate::protocol::{Event, EventKind};
use crate::synth::SynthEvent;

/// A file being written from events. Dropping it leaves any earlier file as it was.
pub struct Export {
    file: File,
    /// The first failure to write. A sink cannot return it, so [`Self::run_to`] does.
    outcome: Result<(), FileError>,
}

enum File {
    Audio(Box<Dispatcher<AudioFile>>),
    /// `origin` is the tick of the events that becomes the file's tick 0.
    Midi {
        export: Box<MidiExport>,
        origin: Tick,
    },
}

struct AudioFile {
    export: AudioExport,
    sample_rate: f64,
    path: PathBuf,
}

pub fn is_midi_path(path: &Path) -> bool {
    path.extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("mid") || it.eq_ignore_ascii_case("midi"))
}

impl Export {
    /// Starts the kind of file that the extension names. It begins at tick `origin` and second 0.
    pub fn create(
        path: &Path,
        title: &str,
        origin: Tick,
        audio: AudioOptions,
        destinations: &[Destination],
    ) -> Result<Self, RenderError> {
        let file = if is_midi_path(path) {
            let mut export = Box::new(MidiExport::create(
                path,
                &audio.tags.joined("title").unwrap_or(title.into()),
            )?);
            export.map_drums(destinations);
            File::Midi { export, origin }
        } else if is_audio_path(path) || is_video_path(path) && cfg!(feature = "app") {
            let sample_rate = audio.sample_rate.into();
            let file = AudioFile {
                export: AudioExport::create(path, audio)?,
                sample_rate,
                path: path.into(),
            };
            File::Audio(Box::new(Dispatcher::new(file, &[Destination::default()], &[])))
        } else {
            return Err(RenderError::UnknownFormat(path.to_owned()));
        };
        Ok(Self { file, outcome: Ok(()) })
    }

    /// Writes the sound before `seconds`, when no event will come earlier. Fails if any write has.
    pub fn run_to(&mut self, seconds: f64) -> Result<(), FileError> {
        std::mem::replace(&mut self.outcome, Ok(()))?;
        match &mut self.file {
            File::Audio(dispatcher) => {
                let AudioFile { export, sample_rate, .. } = &mut dispatcher.outputs;
                export.run_to((seconds * *sample_rate).round() as u64)
            }
            File::Midi { .. } => Ok(()),
        }
    }

    /// Lets the sound ring out, and gives the whole files, the mix first. `goes_on` is told the
    /// share of this that is done.
    pub fn finish(
        self,
        end: Tick,
        goes_on: &dyn Fn(f64) -> bool,
    ) -> Result<Vec<Draft>, RenderError> {
        self.outcome?;
        match self.file {
            File::Audio(dispatcher) => {
                dispatcher.outputs.export.finish(goes_on)?.ok_or(RenderError::Cancelled)
            }
            File::Midi { export, origin } => Ok(vec![export.complete(Tick(end - origin))?]),
        }
    }

    fn write(&mut self, stamped: &StampedEvent, timeline: &Timeline) -> Result<(), FileError> {
        self.run_to(stamped.seconds)?;
        match &mut self.file {
            File::Audio(dispatcher) => {
                sample::load_for(&stamped.event.kind, &dispatcher.outputs.path)?;
                dispatcher.handle(&without_studio(stamped), timeline);
            }
            File::Midi { export, origin } => {
                let Event { tick, kind } = stamped.event.clone();
                export.handle(&Event::new(Tick(tick - *origin), kind))?;
            }
        }
        Ok(())
    }
}

impl EventSink for Export {
    fn handle(&mut self, stamped: &StampedEvent, timeline: &Timeline) {
        self.outcome = self.write(stamped, timeline);
    }

    fn set_finished(&mut self, is_finished: bool, seconds: f64) {
        self.outcome = self.run_to(seconds);
        if let File::Audio(dispatcher) = &mut self.file {
            dispatcher.set_finished(is_finished, seconds);
        }
    }
}

/// The file has been run to the time of each event before it is dispatched.
impl Outputs for AudioFile {
    fn send_to_synth(&mut self, _: Option<f64>, kind: &EventKind) {
        SynthEvent::from_event(kind).into_iter().for_each(|event| self.export.handle(event));
    }

    fn set_ringing_out(&mut self, is_on: bool, _: f64) {
        self.export.handle(if is_on { RendererEvent::RingOut } else { RendererEvent::PlayOn });
    }
}

/// A render reads no studio file, so every track goes to the one unnamed destination.
fn without_studio(stamped: &StampedEvent) -> StampedEvent {
    let mut stamped = stamped.clone();
    if let EventKind::Route { route, .. } = &mut stamped.event.kind {
        *route = Arc::new(TrackRoute { destination: None, ..TrackRoute::clone(route) });
    }
    stamped
}
