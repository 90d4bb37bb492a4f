//! Keyboards: chords, transposition, planting and playing, by channel or key split.

use std::time::Duration;

use super::mapping::is_from;
use crate::midi::Message;
use crate::midi::cc::{ALL_NOTES_OFF, ALL_SOUND_OFF, SUSTAIN};
use crate::music::{Pitch, PitchRange};
use crate::piece::{Key, MOST_TRACKS, Param, choice, settings};
use crate::protocol::{Command, Request};

/// Keys pressed within this time are one chord.
const GATHERING: Duration = Duration::from_millis(50);
/// With this many keys the chord is sent at once, so that it does not miss its beat.
const TRIAD: usize = 3;
/// A key of the last chord that is released this soon after a new one starts is left out of it.
const OVERLAP: Duration = Duration::from_millis(250);
const MOST_TRANSPOSITION: f64 = 24.0;

choice! {
    /// What keys do.
    pub enum KeyMode "keyboard mode" {
        /// The held chord becomes the harmony.
        Chord "chord",
        /// A key transposes the piece by its distance from `centre`.
        Transpose "transpose",
        /// A key plants a cell at its pitch, just ahead of the track's playhead.
        Plant "plant",
        /// A key plants a glider there.
        Glider "glider",
        /// Keys play the track's voice.
        Play "play",
        /// Nothing.
        Off "off",
    }
}

settings! {
    /// Some keys and what they do: a `[[keyboard]]`.
    pub struct Zone {
        /// Part of the name of the keyboard's port.
        port "port": Option<String> = None, Param::text().or("any");
        /// Its channel.
        channel "channel": Option<u8> = None, Param::whole(1, 16).or("any");
        /// Its keys, such as "C1-B2".
        keys "keys": Option<PitchRange> = None, Param::text().or("all");
        /// What they do.
        mode "mode": KeyMode = KeyMode::Chord, KeyMode::PARAM;
        /// The track that is played, or planted on.
        track "track": u8 = 1, Param::whole(1, MOST_TRACKS as i64);
        /// The key that transposes by nothing.
        centre "centre": Pitch = Pitch(60.0), Param::text();
    }
}

impl Zone {
    fn holds(&self, port: &str, message: Message, key: u8) -> bool {
        let is_within = |keys: PitchRange| (keys.low.key()..=keys.high.key()).contains(&key);
        self.keys.is_none_or(is_within) && is_from(&self.port, self.channel, port, message)
    }
}

/// A key that is down, or kept by the pedal.
#[derive(Debug, Clone, Copy)]
struct Held {
    channel: u8,
    key: u8,
    /// The track that it plays; `None` for a key of the chord.
    track: Option<u8>,
    since: Duration,
    is_down: bool,
}

/// The chord that was played last.
#[derive(Debug, Clone)]
struct Chord {
    keys: Vec<u8>,
    began: Duration,
    is_sent: bool,
}

/// The keys of one port.
#[derive(Debug, Clone, Default)]
pub struct Keyboard {
    held: Vec<Held>,
    pedals: [bool; 16],
    chord: Option<Chord>,
}

impl Keyboard {
    /// Takes a message. A key that is in none of the `zones` plays chords.
    pub fn receive(
        &mut self,
        (zones, port): (&[Zone], &str),
        message: Message,
        now: Duration,
        requests: &mut Vec<Request>,
    ) {
        self.tend(now, requests);
        match message {
            Message::NoteOn { channel, key, velocity } => {
                self.held.retain(|held| (held.channel, held.key) != (channel, key));
                let mut zones: Vec<Zone> =
                    zones.iter().filter(|zone| zone.holds(port, message, key)).cloned().collect();
                zones.extend(zones.is_empty().then(Zone::default));
                let held = Held { channel, key, track: None, since: now, is_down: true };
                for zone in zones {
                    requests.extend(self.press(&zone, held, velocity).map(Request::from));
                }
            }
            Message::NoteOff { channel, key } => {
                let held = self.held.iter_mut().filter(|it| (it.channel, it.key) == (channel, key));
                held.for_each(|held| held.is_down = false);
            }
            Message::Control { channel, controller: SUSTAIN, .. } => {
                self.pedals[usize::from(channel & 0x0F)] = !lets_go(message);
            }
            Message::Control { channel, controller: ALL_SOUND_OFF | ALL_NOTES_OFF, .. } => {
                self.pedals[usize::from(channel & 0x0F)] = false;
                let held = self.held.iter_mut().filter(|held| held.channel == channel);
                held.for_each(|held| held.is_down = false);
            }
            _ => {}
        }
        self.release(now, requests);
        self.tend(now, requests);
    }

    /// Sends the chord once its keys have been gathered.
    pub fn tend(&mut self, now: Duration, requests: &mut Vec<Request>) {
        if let Some(chord) = self.chord.as_mut().filter(|chord| !chord.is_sent)
            && (now >= chord.began + GATHERING || chord.keys.len() >= TRIAD)
        {
            chord.is_sent = true;
            chord.keys.sort_unstable();
            chord.keys.dedup();
            requests.push(Command::HoldChord(chord.keys.clone()).into());
        }
    }

    /// Ends every note, as the keyboard has gone.
    pub fn abandon(self, requests: &mut Vec<Request>) {
        requests.extend(self.held.into_iter().filter_map(ending));
    }

    fn press(&mut self, zone: &Zone, held: Held, velocity: u8) -> Option<Command> {
        let (key, track) = (held.key, zone.track - 1);
        match zone.mode {
            KeyMode::Chord => {
                self.held.push(held);
                self.gather(key, held.since);
                None
            }
            KeyMode::Transpose => {
                let semitones = f64::from(key) - zone.centre.0;
                let semitones = semitones.clamp(-MOST_TRANSPOSITION, MOST_TRANSPOSITION);
                Some(Command::Set(Key::TRANSPOSE, semitones.into()))
            }
            KeyMode::Plant | KeyMode::Glider => {
                Some(Command::Plant { track, key, glider: zone.mode == KeyMode::Glider })
            }
            KeyMode::Play => {
                self.held.push(Held { track: Some(track), ..held });
                Some(Command::Play { track, key, velocity })
            }
            KeyMode::Off => None,
        }
    }

    /// Adds a key to the chord being gathered, or starts one from the keys that are held.
    fn gather(&mut self, key: u8, now: Duration) {
        match self.chord.as_mut().filter(|chord| now < chord.began + GATHERING) {
            Some(chord) => {
                chord.keys.push(key);
                chord.is_sent = false;
            }
            None => {
                let keys = self.held.iter().filter(|it| it.track.is_none()).map(|it| it.key);
                self.chord = Some(Chord { keys: keys.collect(), began: now, is_sent: false });
            }
        }
    }

    fn release(&mut self, now: Duration, requests: &mut Vec<Request>) {
        let is_free =
            |held: &mut Held| !held.is_down && !self.pedals[usize::from(held.channel & 0x0F)];
        let freed: Vec<Held> = self.held.extract_if(.., is_free).collect();
        for held in freed {
            requests.extend(ending(held));
            if let Some(chord) = self.chord.as_mut().filter(|_| held.track.is_none())
                && held.since + OVERLAP < chord.began
                && now < chord.began + OVERLAP
                && chord.keys.iter().any(|key| *key != held.key)
            {
                chord.keys.retain(|key| *key != held.key);
                chord.is_sent = false;
            }
        }
    }
}

/// Whether a message is a key or the pedal coming up.
pub fn lets_go(message: Message) -> bool {
    matches!(
        message,
        Message::NoteOff { .. } | Message::Control { controller: SUSTAIN, value: ..64, .. }
    )
}

fn ending(held: Held) -> Option<Request> {
    Some(Command::Play { track: held.track?, key: held.key, velocity: 0 }.into())
}
