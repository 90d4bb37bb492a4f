//! Turns events into MIDI messages for each port.

mod controls;
mod notes;
mod set_up;

use std::sync::Arc;

use super::channels::{Channels, MPE_MANAGER};
use super::destination::DRUM_CHANNEL;
use super::keys_down::KeysDown;
use super::message::CHANNELS;
use super::thinner::Thinner;
use super::{Destination, DrumMap, Message, PortName, Tuning};
use crate::music::{TempoMap, Tick};
use crate::piece::{MOST_TRACKS, Output, Source, TrackRoute, Voice};
use crate::protocol::{Event, EventKind, TrackControl};
use crate::text::{did_you_mean, printable, same_name};
use controls::ChannelControl;

/// A message on its way to a port.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Routed {
    pub tick: Tick,
    /// An index into [`Router::ports`].
    pub port: usize,
    /// Seconds after its tick at which to send it.
    pub offset: f64,
    pub track: u8,
    pub message: Message,
}

#[derive(Debug, Clone, Default)]
struct RoutedPort {
    keys_down: KeysDown,
    channels: Channels,
    thinner: Thinner,
}

#[derive(Debug, Clone, Default)]
struct Track {
    route: Arc<TrackRoute>,
    is_drums: bool,
    /// An index into the destinations; `None` while it sends no MIDI.
    destination: Option<usize>,
    is_midi_only: bool,
    /// Whether its channel has changed with its voice. A new route may follow in the same tick,
    /// and the old one's program must not reach that channel.
    awaits_set_up: bool,
    /// Where a player has put its controls, for the channels that its bent notes have yet to reach.
    controls: Vec<(TrackControl, u16)>,
}

/// Knows where each track goes, and which keys are down. It reads no clock.
#[derive(Debug, Clone)]
pub struct Router {
    /// Each with the index of its port.
    destinations: Vec<(Destination, usize)>,
    port_names: Vec<PortName>,
    ports: Vec<RoutedPort>,
    tracks: [Track; MOST_TRACKS],
    signals: Vec<(Source, u8)>,
    /// The wheels and pedals that are off their rest.
    moved: Vec<ChannelControl>,
    is_microtonal: bool,
    tempo: TempoMap,
    now: Tick,
    /// When the piece stopped; `None` while it plays.
    stopped: Option<Tick>,
}

impl Router {
    /// Destinations that name the same port share it.
    pub fn new(destinations: &[Destination]) -> Self {
        let mut names: Vec<Option<&PortName>> = Vec::new();
        let mut place = |name| {
            names.iter().position(|known| *known == name).unwrap_or_else(|| {
                names.push(name);
                names.len() - 1
            })
        };
        let destinations =
            destinations.iter().map(|each| (each.clone(), place(each.port.as_ref())));
        Self {
            destinations: destinations.collect(),
            port_names: names.iter().copied().flatten().cloned().collect(),
            ports: vec![RoutedPort::default(); names.len()],
            tracks: Default::default(),
            signals: Vec::new(),
            moved: Vec::new(),
            is_microtonal: false,
            tempo: TempoMap::new(120.0),
            now: Tick(0),
            stopped: None,
        }
    }

    /// The ports, in the order in which [`Routed::port`] counts them.
    pub fn ports(&self) -> &[PortName] {
        &self.port_names
    }

    /// Whether the built-in synth should play a track's notes.
    pub fn reaches_synth(&self, track: u8) -> bool {
        self.tracks.get(usize::from(track)).is_none_or(|track| !track.is_midi_only)
    }

    /// Why a route falls back to the built-in voice, if it does.
    pub fn fallback(&self, route: &TrackRoute) -> Option<String> {
        match (&route.destination, route.output) {
            (_, Output::Synth) => None,
            (Some(name), _) if self.find(name).is_none() => {
                let names = self.destinations.iter().map(|(destination, _)| &destination.name);
                let advice = did_you_mean(name, names);
                let name = printable(name);
                Some(format!(
                    "the studio has no destination `{name}`, so the built-in voice plays{advice}"
                ))
            }
            (None, Output::Midi) if self.find("").is_none() => {
                Some("a track asks for MIDI but has no port, so the built-in voice plays".into())
            }
            _ => None,
        }
    }

    pub fn handle(&mut self, event: &Event, out: &mut Vec<Routed>) {
        self.advance_to(event.tick, out);
        match &event.kind {
            EventKind::NoteOn(note) => {
                self.set_up_awaiting(out);
                self.start_note(note, out);
            }
            EventKind::NoteOff(id) => self.end_note(*id, out),
            EventKind::Tempo(bpm) => self.tempo.set_bpm(event.tick, *bpm),
            EventKind::Microtonal(is_microtonal) => {
                self.is_microtonal = *is_microtonal;
                self.set_up_all(out);
            }
            EventKind::TrackSound { track, sound } => {
                let is_drums = sound.voice == Voice::Drums;
                if let Some(state) = self.tracks.get_mut(usize::from(*track)) {
                    state.awaits_set_up |=
                        std::mem::replace(&mut state.is_drums, is_drums) != is_drums;
                }
            }
            EventKind::Route { track, route } if usize::from(*track) < MOST_TRACKS => {
                self.reroute(*track, route);
                if *track != DRUM_CHANNEL {
                    self.set_up(*track, out);
                }
                // The tenth track's channel depends on routes that may follow in this tick.
                self.tracks[usize::from(DRUM_CHANNEL)].awaits_set_up = true;
            }
            EventKind::Signal { source, value } => self.signal(*source, *value),
            EventKind::Control { track, control, value } => {
                self.set_up_awaiting(out);
                self.move_control(*track, *control, *value, out);
            }
            EventKind::Transport(transport) => self.follow_transport(*transport, out),
            EventKind::Panic => self.ports.iter_mut().for_each(|port| port.channels.doubt_bends()),
            _ => {}
        }
    }

    /// Sends what was held back in the ticks before `end`, whose events must all have been handled.
    pub fn advance_to(&mut self, end: Tick, out: &mut Vec<Routed>) {
        if end > self.now {
            self.set_up_awaiting(out);
            self.release(|sounding| sounding.holders.is_empty(), out);
            for port in &mut self.ports {
                port.thinner.release(self.now, end, &self.tempo, out);
            }
            self.now = end;
        }
    }

    fn find(&self, name: &str) -> Option<usize> {
        self.destinations.iter().position(|(destination, _)| same_name(&destination.name, name))
    }

    fn reroute(&mut self, track: u8, route: &Arc<TrackRoute>) {
        let named = route.destination.as_deref().and_then(|name| self.find(name));
        let destination = named.or(self.find("")).filter(|_| route.output != Output::Synth);
        let is_midi_only = match route.output {
            Output::Auto => named.is_some(),
            Output::Midi => self.fallback(route).is_none(),
            Output::Synth | Output::Both => false,
        };
        let state = &mut self.tracks[usize::from(track)];
        (state.route, state.destination, state.is_midi_only) =
            (route.clone(), destination, is_midi_only);
    }

    /// Whether a track's notes are bent, and so take turns on several channels.
    fn rotates(&self, track: &Track, destination: &Destination) -> bool {
        let bends = self.is_microtonal && destination.tuning == Tuning::Bend;
        !track.is_drums && (bends || destination.tuning == Tuning::Mpe)
    }

    /// The channel that takes a track's program and controllers, and its notes unless they are
    /// bent. With `None` these follow the notes from channel to channel.
    pub fn home_channel(&self, track: u8) -> Option<u8> {
        let state = self.tracks.get(usize::from(track))?;
        let (destination, port) = &self.destinations[state.destination?];
        if self.rotates(state, destination) {
            return (destination.tuning == Tuning::Mpe).then_some(MPE_MANAGER);
        }
        let usual = || match track {
            _ if state.is_drums => DRUM_CHANNEL,
            DRUM_CHANNEL => self.spare_channel(*port),
            _ => track,
        };
        Some(state.route.channel.or(destination.channel).map_or_else(usual, |channel| channel - 1))
    }

    fn drum_map(&self, track: &Track) -> Option<&DrumMap> {
        self.destinations[track.destination?].0.drums.as_ref().filter(|_| track.is_drums)
    }

    /// The channels that take a track's program and controllers, unless these follow its notes.
    fn home_channels(&self, track: u8) -> Option<Vec<u8>> {
        let home = self.home_channel(track)?;
        let map = self.drum_map(&self.tracks[usize::from(track)]);
        Some(map.map_or_else(|| vec![home], |map| map.channels(home)))
    }

    /// The channels on which a track is heard now.
    fn channels_of(&self, track: u8) -> Vec<u8> {
        let owned = || {
            let port = self.destinations[self.tracks[usize::from(track)].destination?].1;
            Some(self.ports[port].channels.owned_by(track))
        };
        self.home_channels(track).or_else(owned).unwrap_or_default()
    }

    /// The channel for a pitched tenth track, whose own number is the drums': the next that no
    /// other track has on its port, or else the last.
    fn spare_channel(&self, port: usize) -> u8 {
        let is_on_port =
            |track: &Track| track.destination.is_some_and(|it| self.destinations[it].1 == port);
        let others = (0..)
            .zip(&self.tracks)
            .filter(|(number, it)| *number != DRUM_CHANNEL && is_on_port(it));
        let taken = others.filter_map(|(number, _)| self.home_channel(number));
        let last = CHANNELS as u8 - 1;
        let mut channels = (DRUM_CHANNEL + 1..=last).chain(0..DRUM_CHANNEL);
        channels.find(|channel| taken.clone().all(|it| it != *channel)).unwrap_or(last)
    }

    fn address(&self, destination: usize, track: u8, message: Message) -> Routed {
        let (destination, port) = &self.destinations[destination];
        Routed { tick: self.now, port: *port, offset: destination.offset / 1000.0, track, message }
    }

    fn send(&mut self, destination: usize, track: u8, message: Message, out: &mut Vec<Routed>) {
        let routed = self.address(destination, track, message);
        self.ports[routed.port].thinner.give_way(self.tempo.seconds_at(self.now));
        out.push(routed);
    }
}
