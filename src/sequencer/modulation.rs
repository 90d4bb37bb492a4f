//! From the settings as saved to the settings as played: glides, then modulation, then macros.

use serde::{Deserialize, Serialize};

use super::state::PlayState;
use crate::music::{BEAT, Place};
use crate::piece::{Key, Macros, Piece, Track, Voice};

/// Velocity that the `force` macro adds or takes at either end.
const FORCE_VELOCITY: f32 = 36.0;

/// Continuous parameters on their way to a recalled scene.
#[derive(Debug, Clone)]
struct Glide {
    /// Each with the position that its knob started from.
    keys: Vec<(Key, f64)>,
    end: Place,
    ticks: u64,
}

/// A glide as a saved piece holds it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SavedGlide {
    keys: Vec<(String, f64)>,
    /// Ticks from the start of the bar.
    end: u64,
    ticks: u64,
}

#[derive(Debug, Clone, Default)]
pub struct Modulator {
    /// The index of each modulation, with every key that it moves.
    targets: Vec<(usize, Key)>,
    glide: Option<Glide>,
}

impl Modulator {
    pub fn aim(&mut self, piece: &Piece) {
        self.targets.clear();
        for (index, modulation) in piece.modulations.iter().enumerate() {
            let keys = piece.keys_matching(&modulation.target).unwrap_or_default();
            self.targets.extend(keys.into_iter().map(|key| (index, key)));
        }
    }

    /// Whether the played settings change even while the saved ones do not.
    pub fn is_moving(&self) -> bool {
        !self.targets.is_empty() || self.glide.is_some()
    }

    /// Starts a glide from wherever the settings of `from` stand at `place`.
    pub fn glide(&mut self, from: &Piece, to: &Piece, place: Place) {
        let from = self.glided(from, place);
        let continuous = to.keys().into_iter().filter(|key| key.param().is_continuous());
        let moving = continuous.filter(|key| from.get(*key) != to.get(*key));
        let keys = moving.filter_map(|key| Some((key, from.position(key)?))).collect();
        let ticks = (f64::from(to.stage.glide) * BEAT as f64) as u64;
        self.glide = Some(Glide { keys, end: place + ticks, ticks });
    }

    /// Starts a glide of the tempo alone.
    pub fn glide_tempo(&mut self, from: &Piece, to: &Piece, place: Place, ticks: u64) {
        let start = from.position(Key::BPM).filter(|_| from.music.bpm != to.music.bpm);
        self.glide =
            start.map(|it| Glide { keys: vec![(Key::BPM, it)], end: place + ticks, ticks });
    }

    /// The glide under way, counted from `bar_line`.
    pub fn saved(&self, bar_line: Place) -> Option<SavedGlide> {
        let Glide { keys, end, ticks } = self.glide.as_ref()?;
        let keys = keys.iter().map(|(key, from)| (key.to_string(), *from)).collect();
        Some(SavedGlide { keys, end: *end - bar_line, ticks: *ticks })
    }

    /// Goes on with a saved glide in a piece that has just opened.
    pub fn resume(&mut self, saved: &SavedGlide) {
        let keys =
            saved.keys.iter().filter_map(|(key, from)| Some((key.parse::<Key>().ok()?, *from)));
        let keys = keys.filter(|(key, _)| key.param().is_continuous()).collect();
        self.glide = Some(Glide { keys, end: Place(saved.end), ticks: saved.ticks });
    }

    /// Ends the glide of one key, or of all.
    pub fn arrive(&mut self, key: Option<Key>) {
        match (&mut self.glide, key) {
            (Some(glide), Some(key)) => glide.keys.retain(|(gliding, _)| *gliding != key),
            _ => self.glide = None,
        }
    }

    fn glided(&mut self, piece: &Piece, place: Place) -> Piece {
        let mut glided = piece.clone();
        self.glide.take_if(|glide| place >= glide.end);
        if let Some(glide) = &self.glide {
            let remaining =
                1.0 - glide.ticks.saturating_sub(glide.end - place) as f64 / glide.ticks as f64;
            for (key, from) in &glide.keys {
                turn(&mut glided, *key, |to| to + (from - to) * remaining);
            }
        }
        glided
    }

    pub fn apply(&mut self, piece: &Piece, state: &PlayState, place: Place) -> Piece {
        let mut played = self.glided(piece, place);
        for (index, key) in &self.targets {
            let modulation = &piece.modulations[*index];
            let source = state.sense(piece, modulation.source, modulation.period, *index as u64);
            turn(&mut played, *key, |saved| {
                saved + f64::from(modulation.amount) * (2.0 * source - 1.0)
            });
        }
        apply_macros(&mut played);
        played
    }
}

/// Moves a continuous parameter's knob. Any position is in range, so this cannot be refused.
fn turn(piece: &mut Piece, key: Key, position: impl FnOnce(f64) -> f64) {
    if let Some(value) = piece.position(key).and_then(|now| key.param().value_at(position(now))) {
        let _ = piece.put(key, &value);
    }
}

/// A macro as a lean from -1 to 1.
fn lean(knob: f32) -> f32 {
    2.0 * knob - 1.0
}

/// Moves an amount by a share of the way down to 0, or up to 1.
fn pull(amount: &mut f32, knob: f32, (down, up): (f32, f32)) {
    let lean = lean(knob);
    *amount += if lean < 0.0 { *amount * lean * down } else { (1.0 - *amount) * lean * up };
}

fn apply_macros(piece: &mut Piece) {
    let (macros, master) = (piece.macros, &mut piece.master);
    pull(&mut master.reverb_tone, macros.brightness, (0.6, 0.5));
    pull(&mut master.delay_tone, macros.brightness, (0.6, 0.5));
    pull(&mut master.delay_feedback, macros.echo, (0.7, 0.55));
    master.reverb_decay = (master.reverb_decay * libm::powf(3.5, lean(macros.space))).min(30.0);
    piece.tracks.iter_mut().for_each(|track| apply_to_track(track, macros));
}

fn apply_to_track(track: &mut Track, macros: Macros) {
    // Bass and drums turn to mud in long effects, so they are sent less.
    let wetness = if matches!(track.voice(), Voice::Bass | Voice::Drums) { 0.2 } else { 0.65 };
    let Track { play, sound, .. } = track;
    pull(&mut sound.brightness, macros.brightness, (0.9, 0.8));
    pull(&mut sound.reverb, macros.space, (1.0, wetness));
    pull(&mut sound.delay, macros.echo, (1.0, wetness));
    pull(&mut sound.decay, macros.sustain, (0.75, 0.6));
    play.length *= libm::powf(3.0, lean(macros.sustain));
    pull(&mut sound.motion, macros.motion, (1.0, 0.85));
    pull(&mut sound.spread, macros.motion, (0.8, 0.8));
    pull(&mut play.humanize, macros.motion, (1.0, 0.6));
    pull(&mut sound.attack, 1.0 - macros.force, (0.7, 0.35));
    play.velocity = (play.velocity + FORCE_VELOCITY * lean(macros.force)).clamp(1.0, 127.0);
}
