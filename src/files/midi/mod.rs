//! Writes events as a standard MIDI file of type 1, in constant memory.

mod chunk;
mod tracks;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use chunk::Chunk;
use midly::MetaMessage;
use tracks::FileTracks;

use super::lineup::Lineup;
use super::{Draft, FileError};
use crate::midi::{Destination, Routed, Router};
use crate::music::{BEAT, KeySignature, Meter, Tick};
use crate::piece::{MOST_TRACKS, Output, TrackRoute, Voice};
use crate::protocol::{Event, EventKind};

/// The format counts microseconds a beat in 24 bits.
const SLOWEST_BPM: f64 = 4.0;
/// Bytes from which no more is joined to a marker, however many a take has on one tick.
const LONGEST_MARKER: usize = 1024;
/// Messages that wait at most for the end of their tick.
const MOST_WAITING: usize = 4096;

/// A MIDI file being written. Dropping it leaves no file.
#[derive(Debug)]
pub struct MidiExport {
    draft: Draft,
    router: Router,
    /// The messages of the latest tick. Which part they belong to is known only at its end.
    routed: Vec<Routed>,
    now: Tick,
    title: String,
    lineup: Lineup,
    /// Whether the lineup may have changed since the file's tracks last followed it.
    is_recast: bool,
    file_tracks: FileTracks,
    /// The title, tempo, signatures and markers.
    conductor: Chunk,
    /// The markers of the latest tick. They are joined, since a DAW shows only one at a place.
    marker: Option<(Tick, String)>,
    tracks: [Track; MOST_TRACKS],
    /// When a track took another voice, until it is known whether a new route comes with that.
    revoiced: Option<(Tick, u8)>,
}

#[derive(Debug, Default)]
struct Track {
    voice: Option<Voice>,
    route: Option<Arc<TrackRoute>>,
}

impl MidiExport {
    /// Starts a file that will replace `path`.
    pub fn create(path: &Path, title: &str) -> Result<Self, FileError> {
        Self::new(Draft::new(path)?, title)
    }

    pub fn new(draft: Draft, title: &str) -> Result<Self, FileError> {
        Ok(Self {
            conductor: Chunk::new(draft.folder()).map_err(|cause| draft.error(cause))?,
            draft,
            router: Router::new(&[Destination::default()]),
            routed: Vec::new(),
            now: Tick(0),
            title: title.to_owned(),
            lineup: Lineup::new(title),
            is_recast: false,
            file_tracks: FileTracks::default(),
            tracks: Default::default(),
            marker: None,
            revoiced: None,
        })
    }

    /// Writes drums by the maps of these destinations, and not as General MIDI. Call it before
    /// the first event.
    pub fn map_drums(&mut self, studio: &[Destination]) {
        let drums_alone = |it: &Destination| Destination {
            name: it.name.clone(),
            port: it.port.clone(),
            drums: it.drums.clone(),
            ..Destination::default()
        };
        // The first without a name is the one that counts.
        let all = studio.iter().map(drums_alone).chain([Destination::default()]);
        self.router = Router::new(&all.collect::<Vec<_>>());
    }

    /// Takes the next event, in the order of their ticks.
    pub fn handle(&mut self, event: &Event) -> Result<(), FileError> {
        if let EventKind::Tempo(bpm @ ..SLOWEST_BPM) = event.kind {
            let problem = format!("a MIDI file holds tempos from {SLOWEST_BPM} BPM, and not {bpm}");
            return Err(FileError::invalid(self.draft.path(), problem));
        }
        self.write(event).map_err(|cause| self.draft.error(cause))
    }

    /// Ends every track at `end`, by when notes must have ended. Returns the name that the file takes.
    pub fn finish(self, end: Tick) -> Result<PathBuf, FileError> {
        self.complete(end)?.commit()
    }

    /// The same, but leaves the file to be given its name.
    pub fn complete(mut self, end: Tick) -> Result<Draft, FileError> {
        self.router.advance_to(end, &mut self.routed);
        self.router.rest_controls(&mut self.routed);
        self.router.advance_to(end + 1, &mut self.routed);
        self.write_marker_before(end + 1)
            .and_then(|()| self.write_routed())
            .map_err(|cause| self.draft.error(cause))?;
        let conductor = std::iter::once((self.title, self.conductor));
        let chunks = conductor.chain(self.file_tracks.finish()).collect();
        chunk::assemble(chunks, end, self.draft.file()?)
            .map_err(|cause| self.draft.error(cause))?;
        Ok(self.draft)
    }

    fn write(&mut self, event: &Event) -> io::Result<()> {
        self.write_marker_before(event.tick)?;
        let rerouted = match event.kind {
            EventKind::Route { track, .. } => Some((event.tick, track)),
            _ => None,
        };
        if let Some((tick, track)) = self.revoiced.take().filter(|it| Some(*it) != rerouted) {
            self.reroute(tick, track);
        }
        if event.tick > self.now || self.routed.len() > MOST_WAITING {
            self.router.advance_to(event.tick, &mut self.routed);
            self.write_routed()?;
            self.now = event.tick;
        }
        self.lineup.handle(event);
        self.is_recast |= rerouted.is_some() || matches!(event.kind, EventKind::Marker(_));
        if rerouted.is_none() {
            self.router.handle(event, &mut self.routed);
        }
        match &event.kind {
            EventKind::Tempo(bpm) => {
                let microseconds = (60e6 / bpm).round() as u32;
                self.conductor.push_meta(event.tick, MetaMessage::Tempo(microseconds.into()))?;
            }
            EventKind::Meter(meter) => {
                self.conductor.push_meta(event.tick, time_signature(*meter))?;
            }
            EventKind::KeySignature(KeySignature { sharps, is_minor }) => {
                self.conductor
                    .push_meta(event.tick, MetaMessage::KeySignature(*sharps, *is_minor))?;
            }
            EventKind::Marker(text) => match &mut self.marker {
                Some((_, joined)) if joined.len() < LONGEST_MARKER => joined.extend([", ", text]),
                Some(_) => {}
                None => self.marker = Some((event.tick, text.to_string())),
            },
            EventKind::TrackSound { track, sound } => {
                if let Some(state) = self.tracks.get_mut(usize::from(*track))
                    && state.voice.replace(sound.voice) != Some(sound.voice)
                {
                    (self.revoiced, self.is_recast) = (Some((event.tick, *track)), true);
                }
            }
            EventKind::Route { track, route } => {
                if let Some(state) = self.tracks.get_mut(usize::from(*track)) {
                    state.route = Some(route.clone());
                    self.reroute(event.tick, *track);
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// A file takes every track, wherever it goes live, with a program like its voice.
    fn reroute(&mut self, tick: Tick, track: u8) {
        let state = &self.tracks[usize::from(track)];
        let Some(route) = &state.route else { return };
        let route = Arc::new(TrackRoute {
            destination: route.destination.clone().filter(|_| state.voice == Some(Voice::Drums)),
            output: Output::Both,
            program: route.program.or(state.voice.and_then(general_midi_program)),
            ..TrackRoute::clone(route)
        });
        self.router.handle(&Event::new(tick, EventKind::Route { track, route }), &mut self.routed);
    }

    fn write_marker_before(&mut self, end: Tick) -> io::Result<()> {
        match self.marker.take_if(|(tick, _)| *tick < end) {
            Some((tick, text)) => {
                self.conductor.push_meta(tick, MetaMessage::Marker(text.as_bytes()))
            }
            None => Ok(()),
        }
    }

    fn write_routed(&mut self) -> io::Result<()> {
        if std::mem::take(&mut self.is_recast) {
            self.file_tracks.follow(&self.lineup, &self.router, self.draft.folder())?;
        }
        self.routed.drain(..).try_for_each(|routed| self.file_tracks.write(routed))
    }
}

/// The two numbers, clock pulses to a metronome click, and 32nd notes to a beat.
fn time_signature(meter: Meter) -> MetaMessage<'static> {
    let pulses = (meter.pulse() * 24 / BEAT) as u8;
    MetaMessage::TimeSignature(meter.count(), meter.unit().ilog2() as u8, pulses, 8)
}

/// The nearest General MIDI instrument, counted from 1.
fn general_midi_program(voice: Voice) -> Option<u8> {
    match voice {
        Voice::Piano | Voice::Sampler => Some(1),
        Voice::Keys => Some(5),
        Voice::Mallet => Some(13),
        Voice::Bell => Some(15),
        Voice::Bass => Some(39),
        Voice::Pluck => Some(47),
        Voice::Choir => Some(53),
        Voice::Sine => Some(80),
        Voice::Pad | Voice::Grains => Some(90),
        Voice::Analog => Some(91),
        Voice::Noise => Some(123),
        Voice::Drums => None,
    }
}
