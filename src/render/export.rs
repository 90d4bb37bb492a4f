//! One way into every kind of file that events can be written to.

use std::path::{Path, PathBuf};

use super::RenderError;
use crate::files::audio::{AudioExport, AudioOptions, is_audio_path};
use crate::files::midi::MidiExport;
use crate::music::{TempoMap, Tick};
use crate::piece::{MOST_TRACKS, Output};
use crate::protocol::{Event, EventKind};
use crate::synth::SynthEvent;

/// A file being written from events. Dropping it leaves any earlier file as it was.
pub enum Export {
    Audio(Box<AudioSink>),
    Midi(Box<MidiExport>),
}

pub struct AudioSink {
    export: AudioExport,
    sample_rate: u32,
    tempo: TempoMap,
    /// Tracks that have asked to be heard through MIDI alone.
    silent: [bool; MOST_TRACKS],
}

pub fn is_midi_path(path: &Path) -> bool {
    path.extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("mid") || it.eq_ignore_ascii_case("midi"))
}

impl Export {
    /// Starts the kind of file that the extension names.
    pub fn create(path: &Path, title: &str, audio: AudioOptions) -> Result<Self, RenderError> {
        if is_midi_path(path) {
            Ok(Self::Midi(Box::new(MidiExport::create(path, title)?)))
        } else if is_audio_path(path) {
            let sample_rate = audio.sample_rate;
            let export = AudioExport::create(path, audio)?;
            // The first event gives the true tempo, before any time has passed.
            let tempo = TempoMap::new(120.0);
            Ok(Self::Audio(Box::new(AudioSink {
                export,
                sample_rate,
                tempo,
                silent: [false; MOST_TRACKS],
            })))
        } else {
            Err(RenderError::UnknownFormat(path.to_owned()))
        }
    }

    /// Takes the next event.
    pub fn handle(&mut self, event: &Event) -> Result<(), RenderError> {
        let sink = match self {
            Self::Midi(export) => return Ok(export.handle(event)?),
            Self::Audio(sink) => sink,
        };
        sink.run_to(event.tick)?;
        let is_silent = |track: &u8| sink.silent.get(usize::from(*track)) == Some(&true);
        match &event.kind {
            EventKind::NoteOn(note) if is_silent(&note.track) => return Ok(()),
            EventKind::Tempo(bpm) => sink.tempo.set_bpm(event.tick, *bpm),
            EventKind::Route { track, route } => {
                if let Some(silent) = sink.silent.get_mut(usize::from(*track)) {
                    *silent = route.output == Output::Midi;
                }
            }
            _ => {}
        }
        if let Some(event) = SynthEvent::from_event(&event.kind) {
            sink.export.handle(event);
        }
        Ok(())
    }

    /// Writes what there is to write before `tick`, when no event will come earlier.
    pub fn run_to(&mut self, tick: Tick) -> Result<(), RenderError> {
        match self {
            Self::Audio(sink) => sink.run_to(tick),
            Self::Midi(..) => Ok(()),
        }
    }

    /// Lets the sound ring out and gives the files their names. Returns them, the mix first.
    pub fn finish(
        self,
        end: Tick,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<Vec<PathBuf>, RenderError> {
        match self {
            Self::Audio(sink) => sink.export.finish(is_cancelled)?.ok_or(RenderError::Cancelled),
            Self::Midi(export) => Ok(vec![export.finish(end)?]),
        }
    }
}

impl AudioSink {
    fn run_to(&mut self, tick: Tick) -> Result<(), RenderError> {
        Ok(self.export.run_to(self.tempo.frame_at(tick, self.sample_rate))?)
    }
}
