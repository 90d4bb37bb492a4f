//! Keyboards: chords, transposition, planting and playing, by channel or key split.

use std::time::Duration;

use super::Input;
use super::mapping::is_from;
use super::wheels::{Wheels, movement, wheel_for_member};
use crate::midi::Message;
use crate::midi::cc::{ALL_NOTES_OFF, ALL_SOUND_OFF, RESET_CONTROLLERS, SUSTAIN};
use crate::music::{Pitch, PitchRange, Scale};
use crate::piece::{Key, MOST_TRACKS, Param, choice, settings};
use crate::protocol::{Command, Request, TrackControl};

/// Keys pressed within this time are one chord.
pub const GATHERING: Duration = Duration::from_millis(50);
/// With this many keys the chord is sent at once, so that it does not miss its beat.
const TRIAD: usize = 3;
/// A key of the last chord that is released this soon after a new one starts is left out of it.
const OVERLAP: Duration = Duration::from_millis(250);
/// In semitones, and in steps of the scale.
const MOST_TRANSPOSITION: f64 = 24.0;
const MOST_STEPS: i64 = 14;
/// The channels on which the lower and the upper zone of MPE take what concerns all their notes.
const MANAGERS: [u8; 2] = [0, 15];
/// The RPN with which a keyboard says how many channels its MPE zone has.
const MPE_ZONE: u16 = 6;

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
        /// Transposes by steps of the scale, to the note of it that is nearest to the key.
        in_key "in-key": bool = false, Param::toggle();
        /// Transposes only while the key is held.
        is_momentary "momentary": bool = false, Param::toggle();
        /// The keyboard speaks MPE, although it does not say so.
        is_mpe "mpe": bool = false, Param::toggle();
    }
}

impl Zone {
    /// Whether an input is meant for it. What concerns no one `key` is meant for any split.
    fn holds(&self, port: &str, input: Input, key: Option<u8>) -> bool {
        let is_within =
            |(keys, key): (PitchRange, u8)| (keys.low.key()..=keys.high.key()).contains(&key);
        self.keys.zip(key).is_none_or(is_within) && is_from(&self.port, self.channel, port, input)
    }

    /// The parameter that a key sets when it transposes, and its value.
    fn transposition(&self, key: u8, scale: &Scale) -> (Key, f64) {
        let semitones = f64::from(key) - self.centre.0;
        let semitones = semitones.clamp(-MOST_TRANSPOSITION, MOST_TRANSPOSITION);
        if !self.in_key {
            return (Key::TRANSPOSE, semitones);
        }
        // Of two notes that are equally near, the lower: a white key's third is a third in minor too.
        let distance = |steps: &i64| (scale.semitones(*steps) - semitones).abs();
        let nearest = (-MOST_STEPS..=MOST_STEPS)
            .min_by(|one, other| distance(one).total_cmp(&distance(other)));
        (Key::TRANSPOSE_STEPS, nearest.unwrap_or(0) as f64)
    }
}

/// What a key does for as long as it is held.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Job {
    Chord,
    Play { track: u8 },
    Transpose(Key, f64),
}

/// A key that is down, or kept by the pedal.
#[derive(Debug, Clone, Copy)]
struct Held {
    channel: u8,
    key: u8,
    job: Job,
    /// Whether its zone takes every channel, as an MPE keyboard's does.
    obeys_managers: bool,
    since: Duration,
    is_down: bool,
}

impl Held {
    /// Whether the pedal and All Notes Off of a channel reach it.
    fn obeys(&self, channel: u8) -> bool {
        self.channel == channel || (self.obeys_managers && MANAGERS.contains(&channel))
    }

    fn ending(self) -> Option<Request> {
        let command = match self.job {
            Job::Chord => return None,
            Job::Play { track } => Command::Play { track, key: self.key, velocity: 0 },
            Job::Transpose(key, by) => Command::Momentary { key, value: by.into(), is_down: false },
        };
        Some(command.into())
    }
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
    wheels: Wheels,
    /// Whether it has declared an MPE zone.
    is_mpe: bool,
}

impl Keyboard {
    /// Takes an input. A key that is in none of the `zones` plays chords.
    pub fn receive(
        &mut self,
        (zones, port): (&[Zone], &str),
        input: Input,
        scale: &Scale,
        now: Duration,
        requests: &mut Vec<Request>,
    ) {
        self.tend(now, requests);
        self.pass_on((zones, port), input, requests);
        match input {
            Input::Message(Message::NoteOn { channel, key, velocity }) => {
                let again =
                    self.held.extract_if(.., |held| (held.channel, held.key) == (channel, key));
                // A note that is struck again ends by itself.
                requests.extend(
                    again.filter(|it| matches!(it.job, Job::Transpose(..))).flat_map(Held::ending),
                );
                let mut zones: Vec<Zone> = zones
                    .iter()
                    .filter(|zone| zone.holds(port, input, Some(key)))
                    .cloned()
                    .collect();
                zones.extend(zones.is_empty().then(Zone::default));
                for zone in zones {
                    let obeys_managers = zone.channel.is_none();
                    let held = Held {
                        channel,
                        key,
                        job: Job::Chord,
                        obeys_managers,
                        since: now,
                        is_down: true,
                    };
                    requests.extend(self.press(&zone, held, velocity, scale).map(Request::from));
                }
            }
            Input::Message(Message::NoteOff { channel, key }) => {
                let held = self.held.iter_mut().filter(|it| (it.channel, it.key) == (channel, key));
                held.for_each(|held| held.is_down = false);
                self.wheels.rest(|_, control| control == TrackControl::KeyPressure(key), requests);
            }
            Input::Message(Message::Control { channel, controller, .. }) => {
                self.take_controller(channel, controller, !lets_go(input), requests);
            }
            Input::Rpn { channel, number: MPE_ZONE, value: Some(members) }
                if MANAGERS.contains(&channel) =>
            {
                // A keyboard that opens one zone often closes the other after it.
                self.is_mpe = members > 0 || (self.is_mpe && channel != MANAGERS[0]);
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

    /// Lets go of every key and wheel, as the keyboard has gone.
    pub fn abandon(mut self, requests: &mut Vec<Request>) {
        requests.extend(self.held.drain(..).filter_map(Held::ending));
        self.rest_wheels(requests);
    }

    pub fn rest_wheels(&mut self, requests: &mut Vec<Request>) {
        self.wheels.rest(|_, _| true, requests);
    }

    fn take_controller(
        &mut self,
        channel: u8,
        controller: u8,
        is_down: bool,
        requests: &mut Vec<Request>,
    ) {
        let pedal = &mut self.pedals[usize::from(channel & 0x0F)];
        match controller {
            SUSTAIN => *pedal = is_down,
            RESET_CONTROLLERS => {
                *pedal = false;
                self.wheels.rest(|moved, _| moved == channel, requests);
            }
            ALL_SOUND_OFF => {
                let ended = self.held.extract_if(.., |held| held.obeys(channel));
                requests.extend(ended.filter_map(Held::ending));
            }
            // It only lifts the keys, so the pedal goes on holding them.
            ALL_NOTES_OFF.. => {
                let held = self.held.iter_mut().filter(|held| held.obeys(channel));
                held.for_each(|held| held.is_down = false);
            }
            _ => {}
        }
    }

    /// Passes a wheel, pedal or knob on to the tracks that the keyboard plays.
    fn pass_on(
        &mut self,
        (zones, port): (&[Zone], &str),
        input: Input,
        requests: &mut Vec<Request>,
    ) {
        let Some(((control, value), channel)) = movement(input).zip(input.channel()) else {
            return;
        };
        let key = if let TrackControl::KeyPressure(key) = control { Some(key) } else { None };
        let mut reached = Vec::new();
        for zone in zones.iter().filter(|it| it.mode == KeyMode::Play && it.holds(port, input, key))
        {
            let track = zone.track - 1;
            let is_member = (self.is_mpe || zone.is_mpe) && !MANAGERS.contains(&channel);
            // A track has one wheel, which follows the newest finger, or one that is about to land.
            let mut down =
                self.held.iter().filter(|it| it.is_down && it.job == Job::Play { track });
            let is_older = down.next_back().is_some_and(|newest| newest.channel != channel)
                && down.any(|held| held.channel == channel);
            if reached.contains(&track) || (is_member && is_older) {
                continue;
            }
            reached.push(track);
            let is_wide = is_member && control == TrackControl::Bend;
            let value = if is_wide { wheel_for_member(value) } else { value };
            requests.push(self.wheels.turn(channel, track, control, value));
        }
    }

    fn press(&mut self, zone: &Zone, held: Held, velocity: u8, scale: &Scale) -> Option<Command> {
        let (key, track) = (held.key, zone.track - 1);
        match zone.mode {
            KeyMode::Chord => {
                self.held.push(held);
                self.gather(key, held.since);
                None
            }
            KeyMode::Transpose => {
                let (key, by) = zone.transposition(key, scale);
                if !zone.is_momentary {
                    return Some(Command::Set(key, by.into()));
                }
                self.held.push(Held { job: Job::Transpose(key, by), ..held });
                Some(Command::Momentary { key, value: by.into(), is_down: true })
            }
            KeyMode::Plant | KeyMode::Glider => {
                Some(Command::Plant { track, key, glider: zone.mode == KeyMode::Glider })
            }
            KeyMode::Play => {
                self.held.push(Held { job: Job::Play { track }, ..held });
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
                let keys = self.held.iter().filter(|it| it.job == Job::Chord).map(|it| it.key);
                self.chord = Some(Chord { keys: keys.collect(), began: now, is_sent: false });
            }
        }
    }

    fn release(&mut self, now: Duration, requests: &mut Vec<Request>) {
        let is_free = |held: &mut Held| {
            let mut pedals = (0..).zip(self.pedals);
            !held.is_down && !pedals.any(|(channel, is_down)| is_down && held.obeys(channel))
        };
        let freed: Vec<Held> = self.held.extract_if(.., is_free).collect();
        for held in freed {
            // With MPE, another finger may be on the same key.
            let is_shared = matches!(held.job, Job::Play { .. })
                && self.held.iter().any(|other| (other.job, other.key) == (held.job, held.key));
            requests.extend(held.ending().filter(|_| !is_shared));
            if let Some(chord) = self.chord.as_mut().filter(|_| held.job == Job::Chord)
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

/// Whether an input is a key or the pedal coming up.
pub fn lets_go(input: Input) -> bool {
    matches!(
        input,
        Input::Message(
            Message::NoteOff { .. } | Message::Control { controller: SUSTAIN, value: ..64, .. }
        )
    )
}
