//! Scenes, and the parameters of playing live.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use super::{Effect, Key, Param, Piece, Quantize, names, settings, text_settings};
use crate::text::{Invalid, words};

/// Scenes are numbered from 1 to this.
pub const MOST_SCENES: u8 = 64;
/// The list of a preset that holds them.
pub(super) const SCENE: &str = "scene";

text_settings!(Chain, Quantize);

settings! {
    /// How the piece answers a player. Scenes leave these alone.
    pub struct StageSettings {
        /// What actions that change the music wait for: also any length, counted from the start of
        /// the form. Scenes wait at least for the bar.
        quantize "quantize": Quantize = Quantize::Beat, Param::named(|| names(Quantize::USUAL));
        /// How much "keep that" loops or saves.
        keep "keep": u32 = 4, Param::whole(1, 64).unit("bars");
        /// Scenes in order, each with its bars, round and round: "1:16 2:8 1:16".
        song "song": Option<Chain> = None, Param::text().or("none");
        /// How long continuous parameters take to reach a recalled scene.
        glide "recall.glide": f32 = 4.0, Param::number(0.0, 64.0).unit("beats");
        /// Whether recalling a scene brings its cells.
        recall_cells "recall.cells": bool = true, Param::toggle();
        /// Whether it brings its tempo.
        recall_tempo "recall.tempo": bool = true, Param::toggle();
        /// Whether it brings its root, scale and transposition.
        recall_key "recall.key": bool = true, Param::toggle();
        /// Whether it brings its levels, pans, sends, mutes and solos.
        recall_mix "recall.mix": bool = true, Param::toggle();
    }
}

/// A piece to be recalled live. It has no scenes of its own.
#[derive(Debug, Clone, PartialEq)]
pub struct Scene {
    pub piece: Arc<Piece>,
    /// False for one that was written without cells, and so keeps the world as it is.
    pub has_cells: bool,
}

impl Scene {
    /// False for the parameters that every recall leaves as they are.
    pub(super) fn brings(key: Key) -> bool {
        key != Key::MASTER_LEVEL && key.param().effect != Effect::BelongsToRun
    }
}

impl Piece {
    /// These settings without what only the whole piece has: scenes, song and saved place.
    pub(crate) fn as_scene(&self) -> Self {
        let blank = Self::blank();
        Self {
            macros: self.macros,
            music: self.music.clone(),
            world: self.world.clone(),
            form: self.form.clone(),
            master: self.master,
            bed: self.bed.clone(),
            tracks: self.tracks.clone(),
            places: self.places.clone(),
            modulations: self.modulations.clone(),
            offers: self.offers.clone(),
            ..blank
        }
    }

    /// This piece once `scene` is recalled, apart from its cells.
    pub(crate) fn recalling(&self, scene: &Scene) -> Self {
        let mut next = Self::clone(&scene.piece);
        (next.name, next.text) = (self.name.clone(), self.text.clone());
        (next.scenes, next.stage) = (self.scenes.clone(), self.stage.clone());
        next.document = self.document;
        (next.form.length, next.loop_start) = (self.form.length, self.loop_start);
        next.master.level = self.master.level;
        next.displaced = self.displaced.clone();
        next.displaced
            .retain(|key, _| !Scene::brings(*key) || *key == Key::BPM && !self.stage.recall_tempo);
        next.set_seed(next.music.seed.or(self.music.seed));
        if !scene.has_cells {
            (next.world.pattern, next.world.fill) = (self.world.pattern.clone(), self.world.fill);
            next.places = self.places.clone();
            next.drop_cells_that_do_not_fit();
        }
        if !self.stage.recall_tempo {
            next.keep_pick(Key::BPM);
            next.music.bpm = self.music.bpm;
        }
        if !self.stage.recall_key {
            [Key::ROOT, Key::SCALE].into_iter().for_each(|key| next.keep_pick(key));
            (next.music.root, next.music.transpose) = (self.music.root, self.music.transpose);
            next.music.transpose_steps = self.music.transpose_steps;
            next.music.scale = self.music.scale.clone();
            next.music.keymap = self.music.keymap.clone();
            next.music.concert_pitch = self.music.concert_pitch;
        }
        if !self.stage.recall_mix {
            next.bed.level = self.bed.level;
            for (next, now) in next.tracks.iter_mut().zip(&self.tracks) {
                (next.play.mute, next.play.solo) = (now.play.mute, now.play.solo);
                (next.sound.level, next.sound.pan) = (now.sound.level, now.sound.pan);
                (next.sound.delay, next.sound.reverb) = (now.sound.delay, now.sound.reverb);
            }
        }
        next
    }

    /// Passes what has changed since `before` on to each scene that had not set it itself, and
    /// the seed to all of them.
    pub(crate) fn pass_changes_to_scenes(&mut self, before: &Self) {
        let mut changed = self.keys();
        changed.retain(|key| {
            self.written(*key) != before.written(*key)
                && *key != Key::PATTERN
                && Scene::brings(*key)
        });
        let mut scenes = Arc::unwrap_or_clone(self.scenes.clone());
        for scene in scenes.values_mut() {
            for key in &changed {
                let is_inherited = scene.piece.written(*key) == before.written(*key);
                let mut piece = Self::clone(&scene.piece);
                let takes = is_inherited || *key == Key::SEED;
                if takes
                    && piece.put(*key, &self.written(*key)).and_then(|()| piece.validate()).is_ok()
                {
                    scene.piece = Arc::new(piece.as_scene());
                }
            }
        }
        self.scenes = Arc::new(scenes);
    }
}

/// Scenes, each with its length in bars. It is never empty.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Chain(Arc<[(u8, u16)]>);

impl Chain {
    pub fn scenes(&self) -> impl Iterator<Item = u8> {
        self.0.iter().map(|(scene, _)| *scene)
    }

    /// The scene of a bar, and whether it starts there.
    pub fn at(&self, bar: u64) -> (u8, bool) {
        let mut left = bar % self.0.iter().map(|(_, bars)| u64::from(*bars)).sum::<u64>();
        for (scene, bars) in self.0.iter() {
            match left.checked_sub((*bars).into()) {
                Some(later) => left = later,
                None => return (*scene, left == 0),
            }
        }
        (self.0[0].0, false)
    }
}

impl FromStr for Chain {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let part = |word: &str| {
            let (scene, bars) = word.split_once(':')?;
            Some((scene.parse().ok()?, bars.parse().ok().filter(|bars| *bars > 0)?))
        };
        let parts: Option<Arc<[_]>> = words(text).map(part).collect();
        parts.filter(|parts| !parts.is_empty()).map(Self).ok_or_else(|| {
            Invalid::is_not(text, "a list of scenes with their bars, such as \"1:16 2:8\"")
        })
    }
}

impl fmt::Display for Chain {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let parts: Vec<String> =
            self.0.iter().map(|(scene, bars)| format!("{scene}:{bars}")).collect();
        parts.join(" ").fmt(out)
    }
}
