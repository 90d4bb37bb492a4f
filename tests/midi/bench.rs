//! What the tests share: events made by hand, and a synth that checks what it is sent.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use lifesynth::unstable::midi::{Destination, Message, Routed, Router};
use lifesynth::unstable::music::{Pitch, Tick};
use lifesynth::unstable::piece::{Piece, TrackRoute, TrackSound, Voice};
use lifesynth::unstable::protocol::{Event, EventKind, Note, NoteId};

pub fn preset(name: &str) -> Piece {
    Piece::preset(name).unwrap()
}

pub fn destination(name: &str, port: &str) -> Destination {
    Destination { name: name.into(), port: Some(port.parse().unwrap()), ..Destination::default() }
}

pub fn route(track: u8, route: TrackRoute) -> EventKind {
    EventKind::Route { track, route: Arc::new(route) }
}

pub fn drums(track: u8) -> EventKind {
    EventKind::TrackSound { track, sound: TrackSound { voice: Voice::Drums, ..Default::default() } }
}

pub fn on(id: u64, track: u8, pitch: impl Into<f64>) -> EventKind {
    EventKind::NoteOn(Note::new(NoteId(id), track, Voice::Keys, Pitch(pitch.into()), 100))
}

pub fn off(id: u64) -> EventKind {
    EventKind::NoteOff(NoteId(id))
}

/// Everything that a router sends for events at their ticks, and in the beat after them.
pub fn routed(destinations: &[Destination], events: Vec<(u64, EventKind)>) -> Vec<Routed> {
    let (mut router, mut out, mut last) = (Router::new(destinations), Vec::new(), 0);
    for (tick, kind) in events {
        router.handle(&Event::new(Tick(tick), kind), &mut out);
        last = tick;
    }
    router.advance_to(Tick(last + 960), &mut out);
    out
}

/// The notes among them, as in `0 +60@1, 480 -60@1`, with channels from 1.
pub fn notes(routed: &[Routed]) -> String {
    let worded = routed.iter().filter_map(|Routed { tick, message, .. }| match message {
        Message::NoteOn { channel, key, .. } => Some(format!("{} +{key}@{}", tick.0, channel + 1)),
        Message::NoteOff { channel, key } => Some(format!("{} -{key}@{}", tick.0, channel + 1)),
        _ => None,
    });
    worded.collect::<Vec<_>>().join(", ")
}

/// Stands for any unregistered parameter.
const NRPN: u8 = 128;

/// A synth that ignores All Notes Off, and fails on a key that goes down or up twice.
#[derive(Default)]
pub struct StrictSynth {
    pub down: BTreeSet<(u8, u8)>,
    pub struck: usize,
    bends: BTreeMap<u8, u16>,
    ranges: BTreeMap<u8, u8>,
    /// The pedals, mod wheels and pressures that are off zero, each by its first bytes.
    pressed: BTreeSet<Vec<u8>>,
    parameters: BTreeMap<u8, u8>,
}

impl StrictSynth {
    pub fn take(&mut self, message: Message) {
        if let Message::Control { controller: 1 | 64 | 66, value, .. }
        | Message::Pressure { value, .. }
        | Message::KeyPressure { value, .. } = message
        {
            let mut control = message.encode(&mut [0; 3]).to_vec();
            control.pop();
            self.pressed.remove(&control);
            self.pressed.extend((value > 0).then_some(control));
        }
        match message {
            Message::NoteOn { channel, key, .. } => {
                assert!(self.down.insert((channel, key)), "{message:?} is down already");
                self.struck += 1;
            }
            Message::NoteOff { channel, key } => {
                assert!(self.down.remove(&(channel, key)), "{message:?} is not down");
            }
            Message::Bend { channel, value } => drop(self.bends.insert(channel, value)),
            Message::Control { channel, controller: 100, value } => {
                self.parameters.insert(channel, value);
            }
            Message::Control { channel, controller: 98, .. } => {
                self.parameters.insert(channel, NRPN);
            }
            Message::Control { channel, controller: 6, value } => match self.parameters[&channel] {
                NRPN => {}
                0 => drop(self.ranges.insert(channel, value)),
                6 => self.ranges.extend((1..=value).map(|member| (member, 48))),
                other => panic!("data for parameter {other}"),
            },
            _ => {}
        }
    }

    /// The channels with a pedal or wheel off its rest. One that has been given a bend range may
    /// stay bent by up to `tuning`, for a note that rings out.
    pub fn restless(&self, tuning: u16) -> Vec<u8> {
        let leeway = |channel| if self.ranges.contains_key(channel) { tuning } else { 0 };
        let bent =
            self.bends.iter().filter(|(channel, bend)| bend.abs_diff(8192) > leeway(*channel));
        bent.map(|(channel, _)| *channel)
            .chain(self.pressed.iter().map(|it| it[0] & 0x0F))
            .collect()
    }

    /// The pitches that sound. Until it is told otherwise, this synth bends by an octave.
    pub fn pitches(&self) -> Vec<f64> {
        let pitch = |(channel, key): &(u8, u8)| {
            let bend = f64::from(*self.bends.get(channel).unwrap_or(&8192)) / 8192.0 - 1.0;
            f64::from(*key) + bend * f64::from(*self.ranges.get(channel).unwrap_or(&12))
        };
        self.down.iter().map(pitch).collect()
    }
}

/// Seeded numbers from -1 to 1.
pub fn noise(mut seed: u64) -> impl FnMut() -> f64 {
    move || {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (seed >> 11) as f64 / (1_u64 << 52) as f64 - 1.0
    }
}
