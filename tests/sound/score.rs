//! Writes down events, and plays them on the synth.

use std::sync::Arc;

use lifesynth::unstable::music::Pitch;
use lifesynth::unstable::piece::{Bed, MasterSound, SampleChoice, TrackSound, Voice};
use lifesynth::unstable::protocol::{EventKind, Note, NoteId};
use lifesynth::unstable::synth::{Stem, Synth, SynthEvent};

use crate::recordings::{SAW, choice};

pub const RATE: u32 = 48_000;

pub const VOICES: [Voice; 14] = [
    Voice::Sine,
    Voice::Analog,
    Voice::Pad,
    Voice::Bass,
    Voice::Pluck,
    Voice::Keys,
    Voice::Bell,
    Voice::Mallet,
    Voice::Piano,
    Voice::Choir,
    Voice::Sampler,
    Voice::Grains,
    Voice::Drums,
    Voice::Noise,
];
pub const PITCHED: &[Voice] = VOICES.split_at(12).0;

/// The five knobs of a voice, by name.
pub type Knob = (&'static str, fn(&mut TrackSound) -> &mut f32);
pub const KNOBS: [Knob; 5] = [
    ("brightness", |sound| &mut sound.brightness),
    ("colour", |sound| &mut sound.colour),
    ("attack", |sound| &mut sound.attack),
    ("decay", |sound| &mut sound.decay),
    ("motion", |sound| &mut sound.motion),
];

/// A voice with default knobs and no sends.
pub fn dry(voice: Voice) -> TrackSound {
    TrackSound { voice, reverb: 0.0, delay: 0.0, ..TrackSound::default() }
}

/// A pure tone with a quick attack and release.
pub fn pure() -> TrackSound {
    TrackSound { attack: 0.0, decay: 0.0, motion: 0.0, ..dry(Voice::Sine) }
}

/// `sound` with one knob turned.
pub fn turned(mut sound: TrackSound, knob: Knob, position: f32) -> TrackSound {
    *knob.1(&mut sound) = position;
    sound
}

/// Stereo sound.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Audio {
    pub left: Vec<f32>,
    pub right: Vec<f32>,
    pub rate: u32,
}

impl Audio {
    pub fn silent(rate: u32, frames: usize) -> Self {
        Self { left: vec![0.0; frames], right: vec![0.0; frames], rate }
    }

    /// The part between two times, in seconds.
    pub fn part(&self, from: f64, to: f64) -> Self {
        let range = frame(from, self.rate)..frame(to, self.rate);
        let (left, right) = (self.left[range.clone()].to_vec(), self.right[range].to_vec());
        Self { left, right, rate: self.rate }
    }

    pub fn samples(&self) -> impl Iterator<Item = f32> + '_ {
        self.left.iter().chain(&self.right).copied()
    }
}

pub fn frame(seconds: f64, rate: u32) -> usize {
    (seconds * f64::from(rate)).round() as usize
}

/// Events at times in seconds.
#[derive(Clone, Default)]
pub struct Score {
    events: Vec<(f64, EventKind)>,
    voices: [Option<Voice>; 16],
}

impl Score {
    /// A score whose first track has `sound`.
    pub fn new(sound: TrackSound) -> Self {
        Self::default().track(0.0, 0, sound)
    }

    pub fn event(mut self, at: f64, event: EventKind) -> Self {
        self.events.push((at, event));
        self
    }

    /// Sets a track's sound, and the voice of the notes that are written after this.
    pub fn track(mut self, at: f64, track: u8, sound: TrackSound) -> Self {
        let is_new = self.voices[usize::from(track)].replace(sound.voice) != Some(sound.voice);
        if is_new && matches!(sound.voice, Voice::Sampler | Voice::Grains) {
            self = self.sample(at, track, choice(&SAW));
        }
        self.event(at, EventKind::TrackSound { track, sound })
    }

    pub fn sample(self, at: f64, track: u8, choice: SampleChoice) -> Self {
        self.event(at, EventKind::Sample { track, choice: Some(Arc::new(choice)) })
    }

    pub fn master(self, at: f64, sound: MasterSound) -> Self {
        self.event(at, EventKind::MasterSound(sound))
    }

    /// A note of the first track, at velocity 90.
    pub fn note(self, at: f64, length: f64, key: f64) -> Self {
        self.play(0, at, length, key, 90)
    }

    pub fn play(self, track: u8, at: f64, length: f64, key: f64, velocity: u8) -> Self {
        let id = NoteId(self.events.len() as u64);
        let voice = self.voices[usize::from(track)].expect("the track has a sound");
        let note = Note::new(id, track, voice, Pitch(key), velocity);
        self.event(at, EventKind::NoteOn(note)).event(at + length, EventKind::NoteOff(id))
    }

    /// The events in order, with their frames.
    pub fn timeline(&self, rate: u32) -> Vec<(usize, SynthEvent)> {
        let stamp = |(at, event): &_| Some((frame(*at, rate), SynthEvent::from_event(event)?));
        let mut events: Vec<_> = self.events.iter().filter_map(stamp).collect();
        events.sort_by_key(|(frame, _)| *frame);
        events
    }

    /// Plays `frames`, calling `process` for each stretch between two events.
    pub fn drive(
        &self,
        synth: &mut Synth,
        frames: usize,
        mut process: impl FnMut(&mut Synth, &mut [f32], &mut [f32]),
    ) -> Audio {
        let mut audio = Audio::silent(synth.sample_rate(), frames);
        let events = self.timeline(audio.rate).into_iter().filter(|(at, _)| *at < frames);
        let mut done = 0;
        for (at, event) in events.map(|(at, event)| (at, Some(event))).chain([(frames, None)]) {
            process(synth, &mut audio.left[done..at], &mut audio.right[done..at]);
            event.into_iter().for_each(|event| synth.handle(event));
            done = at;
        }
        audio
    }

    /// The output, with the limiter's delay trimmed.
    pub fn render_at(&self, rate: u32, seconds: f64) -> Audio {
        let mut synth = Synth::new(rate);
        let latency = synth.latency();
        let mut audio = self.drive(&mut synth, frame(seconds, rate) + latency, Synth::process);
        audio.left.drain(..latency);
        audio.right.drain(..latency);
        audio
    }

    pub fn render(&self, seconds: f64) -> Audio {
        self.render_at(RATE, seconds)
    }

    /// One part of the mix.
    pub fn stem(&self, wanted: Stem, seconds: f64) -> Audio {
        let mut audio = Audio::silent(RATE, 0);
        self.drive(&mut Synth::new(RATE), frame(seconds, RATE), |synth, left, right| {
            synth.process_with_stems(left, right, &mut |stem, left, right| {
                if stem == wanted {
                    audio.left.extend_from_slice(left);
                    audio.right.extend_from_slice(right);
                }
            });
        });
        audio
    }
}

/// Eight seconds of what a voice is for, at velocity 90: a tune, long notes, a bass line or a beat.
pub fn moderate_line(sound: TrackSound) -> Score {
    let (step, keys): (f64, &[f64]) = match sound.voice {
        Voice::Drums => (0.5, &[36.0, 38.0]),
        Voice::Pad => (2.0, &[60.0, 67.0, 64.0, 69.0]),
        Voice::Bass => (0.5, &[36.0, 40.0, 43.0, 45.0, 48.0, 43.0, 38.0, 41.0]),
        _ => (0.5, &[60.0, 64.0, 67.0, 69.0, 72.0, 67.0, 62.0, 65.0]),
    };
    let mut score = Score::new(sound);
    for (index, &key) in keys.iter().cycle().take((8.0 / step) as usize).enumerate() {
        let at = index as f64 * step;
        score = score.note(at, step - 0.1, key);
        if sound.voice == Voice::Drums {
            score = score.note(at, 0.1, 42.0).note(at + 0.25, 0.1, 42.0);
        }
    }
    score
}

/// Three seconds in which every voice and effect plays, knobs move, and a panic comes.
pub fn everything() -> Score {
    let master = MasterSound { reverb_shimmer: 0.5, delay_time: 0.25, ..MasterSound::default() };
    let mut score = Score::default().master(0.0, master);
    for (track, voice) in (0..).zip(VOICES) {
        let sound = TrackSound { voice, delay: 0.3, level: 4.0, ..TrackSound::default() };
        let sound = match track % 4 {
            0 => TrackSound { drive: 0.5, duck: 0.6, ..sound },
            1 => TrackSound { chorus: 0.7, low_cut: 150.0, high_cut: 3000.0, ..sound },
            _ => TrackSound { sidechain: voice == Voice::Drums, ..sound },
        };
        score = score.track(0.0, track, sound).track(2.9, track, dry(voice));
        for step in 0..14 {
            let at = f64::from(step) * 0.2013 + f64::from(track) * 0.0171;
            let key = f64::from(36 + (step * 7 + track * 5) % 40);
            let knob = KNOBS[usize::from(step) % KNOBS.len()];
            score = score.play(track, at, 0.23, key, 40 + step * 6);
            score = score.track(at + 0.1, track, turned(sound, knob, f32::from(step % 3) / 2.0));
        }
    }
    score
        .event(0.3, EventKind::Bed(Bed { sample: Some(SAW.clone()), level: 0.0 }))
        .event(1.3, EventKind::Bed(Bed { sample: Some(SAW.clone()), level: 9.0 }))
        .master(0.5, MasterSound { filter: -0.5, reverb_decay: 12.0, level: 6.0, ..master })
        .event(0.7, EventKind::Tempo(97.0))
        .master(1.1, MasterSound { filter: 0.4, tape: 0.8, reverb_freeze: true, ..master })
        .master(1.6, MasterSound::default())
        .event(2.1, EventKind::Panic)
}
