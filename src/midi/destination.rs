//! An instrument outside the program, as the studio file describes it.

use super::message::CHANNELS;
use super::{DrumMap, PortName};
use crate::piece::{Param, choice, settings};

/// The General MIDI drum channel, from zero.
pub const DRUM_CHANNEL: u8 = 9;
/// Semitones of a full bend on most synths, and on the member channels of an MPE zone.
const USUAL_BEND_RANGE: u8 = 2;
pub const MPE_BEND_RANGE: u8 = 48;

settings! {
    /// A synth on a MIDI port. The one without a name takes every track that names none.
    pub struct Destination {
        /// What a track's `destination` calls it.
        name "name": String = String::new(), Param::text();
        /// Its MIDI port: part of the name, virtual, virtual:NAME or jack:NAME.
        port "port": Option<PortName> = None, Param::text().or("none");
        /// Its channel. Without one, each track has its own.
        channel "channel": Option<u8> = None, Param::whole(1, 16).or("auto");
        /// The most notes that it can sound at once; the oldest makes way.
        most_notes "notes": Option<u8> = None, Param::whole(1, 128).or("any");
        /// How much later to send to it. Below zero is earlier, for a synth that is slow to sound.
        offset "offset": f64 = 0.0, Param::number(-100.0, 100.0).unit("ms");
        /// Whether its port gets MIDI clock.
        clock "clock": bool = false, Param::toggle();
        /// How it gets pitches between the keys.
        tuning "tuning": Tuning = Tuning::Bend, Tuning::PARAM;
        /// How many channels bent notes take turns on: from `channel` up, or from 2 in MPE.
        channels "channels": Option<u8> = None, Param::whole(1, 16).or("auto");
        /// The reach of a full pitch bend. Without one: 2, or 48 in MPE.
        bend_range "bend-range": Option<u8> = None, Param::whole(1, 96).unit("semitones").or("auto");
        /// Its drums: a map's name, or a key and a channel for each, as in "kick=36@1, hat=60@2".
        drums "drums": Option<DrumMap> = None, Param::text().or("none");
    }
}

choice! {
    /// How a destination gets pitches between the keys.
    pub enum Tuning "tuning" {
        /// By pitch bend, over rotating channels.
        Bend "bend",
        /// By MIDI Polyphonic Expression, in the lower zone.
        Mpe "mpe",
        /// Not at all: it plays the nearest key.
        Off "off",
    }
}

impl Destination {
    pub(super) fn full_bend(&self) -> u8 {
        let usual = if self.tuning == Tuning::Mpe { MPE_BEND_RANGE } else { USUAL_BEND_RANGE };
        self.bend_range.unwrap_or(usual)
    }

    /// The channels, from zero, that bent notes take turns on. Never empty.
    pub(super) fn rotation(&self) -> Vec<u8> {
        let all = CHANNELS as u8;
        let channels = match (self.tuning, self.channel) {
            (Tuning::Mpe, _) => (1..all).collect(),
            // The next channel may belong to another synth on the same cable.
            (_, Some(channel)) if self.channels.is_none() => vec![channel - 1],
            (_, Some(channel)) => (channel - 1..all).collect(),
            (_, None) => (0..all).filter(|channel| *channel != DRUM_CHANNEL).collect(),
        };
        Vec::into_iter(channels).take(self.channels.unwrap_or(all).into()).collect()
    }
}
