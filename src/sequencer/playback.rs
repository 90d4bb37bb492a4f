//! One piece as it plays: its settings, its state, and the checkpoints that seeking starts from.
//! It sends nothing, so a copy can be run ahead unheard.

use std::sync::Arc;

use super::checkpoints::Checkpoints;
use super::modulation::Modulator;
use super::moment::Moment;
use super::state::{CONTROL_TICKS, HeldChord, News, PlayState};
use crate::life::Steps;
use crate::music::Place;
use crate::piece::{Key, Piece, Scene};

#[derive(Debug, Clone)]
pub struct Playback {
    /// The settings as they are shown.
    pub piece: Arc<Piece>,
    /// The settings as they are played: after glides, modulation and macros.
    pub played: Arc<Piece>,
    pub state: PlayState,
    /// The scene last stored or recalled.
    pub scene: Option<u8>,
    /// The scene last entered, and where.
    pub entered: Option<(u8, Place)>,
    pub held: Option<HeldChord>,
    /// The harmony that a change of piece has put in place of its own, unless a chord is held.
    pub guide: Option<HeldChord>,
    /// Decibels that a set list adds to every track, and to the bed.
    pub trim: f32,
    /// As a transport counts. Unlike the state's own time, it runs on through a kept loop.
    pub place: Place,
    /// The state's time at which this piece came on.
    pub opening: Place,
    /// How many times a player has changed its settings, scenes or cells.
    pub edits: u64,
    pub checkpoints: Checkpoints,
    /// The start of this bar, while playing on from there would lead to the present.
    pub bar_start: Option<Arc<Moment>>,
    modulator: Modulator,
}

impl Playback {
    pub fn new(piece: Arc<Piece>) -> Self {
        let Moment { piece, state, scene, glide } = Moment::opening(piece);
        let mut playback = Self {
            played: piece.clone(),
            piece: piece.clone(),
            state,
            scene,
            entered: None,
            held: None,
            guide: None,
            trim: 0.0,
            place: Place(0),
            opening: Place(0),
            edits: 0,
            checkpoints: Checkpoints::default(),
            bar_start: None,
            modulator: Modulator::default(),
        };
        glide.inspect(|glide| playback.modulator.resume(glide));
        playback.adopt(piece);
        playback
    }

    /// Makes `piece` the settings, keeping the cells.
    pub fn adopt(&mut self, piece: Arc<Piece>) {
        self.piece = piece;
        self.modulator.aim(&self.piece);
        self.state.conform(&self.piece);
        self.modulate();
        self.retune();
    }

    pub fn modulate(&mut self) {
        let mut played = self.modulator.apply(&self.piece, &self.state, self.place);
        if self.trim != 0.0 {
            played.tracks.iter_mut().for_each(|track| track.sound = track.sound.louder(self.trim));
            played.bed = played.bed.louder(self.trim);
        }
        self.played = Arc::new(played);
    }

    /// Starts at the tempo of the piece `before`, and takes so many ticks to reach its own.
    pub fn glide_tempo_from(&mut self, before: &Self, ticks: u64) {
        self.modulator.glide_tempo(&before.played, &self.piece, self.place, ticks);
        self.modulate();
    }

    pub fn retune(&mut self) {
        self.state.retune(&self.played, self.held.as_ref().or(self.guide.as_ref()));
    }

    /// Ends the glide of one key, or of all.
    pub fn end_glide(&mut self, key: Option<Key>) {
        self.modulator.arrive(key);
    }

    pub fn idle_ticks(&self) -> u64 {
        self.state.idle_ticks(&self.played)
    }

    pub fn pass(&mut self, ticks: u64) {
        self.place += ticks;
        self.state.pass(ticks);
    }

    /// Ticks that are left at the present tempo, if the piece has an end.
    pub fn ticks_left(&self) -> Option<u64> {
        Some(self.state.end(&self.played)? - self.state.time())
    }

    /// Plays one tick. The bars of a kept loop have been played before: they leave no checkpoint,
    /// and do not move a song on.
    pub fn play(&mut self, is_looping: bool, steps: Option<&Steps>) -> News {
        let offset = self.state.position().offset;
        if offset == 0 {
            if !is_looping {
                // An untouched start is made afresh instead, from the piece as it is by then,
                // unless a song of scenes will have replaced its first cells.
                if self.state.time() > Place(0) || self.piece.stage.song.is_some() {
                    self.checkpoints.keep(&self.state);
                }
                self.follow_song();
            }
            self.bar_start = Some(Arc::new(self.present()));
        }
        if offset.is_multiple_of(CONTROL_TICKS) && self.modulator.is_moving() {
            self.modulate();
        }
        let mut news = News::default();
        self.state.play(&self.played, self.held.as_ref().or(self.guide.as_ref()), steps, &mut news);
        news
    }

    fn present(&self) -> Moment {
        let glide = self.modulator.saved(self.place.back(self.state.position().offset));
        Moment { piece: self.piece.clone(), state: self.state.clone(), scene: self.scene, glide }
    }

    /// What saving keeps: the start of this bar if nothing has been changed since, so that the
    /// piece reopens with a whole bar, and otherwise the present.
    pub fn moment_to_save(&self) -> Moment {
        match (self.state.position().offset, &self.bar_start) {
            (0, _) => {
                let mut playback = self.clone();
                playback.follow_song();
                playback.present()
            }
            (_, Some(start)) => Moment { piece: self.piece.clone(), ..Moment::clone(start) },
            (_, None) => self.present(),
        }
    }

    /// Goes back to the nearest checkpoint at or before `place`, keeping the settings.
    pub fn rewind(&mut self, place: Place) {
        self.modulator.arrive(None);
        self.bar_start = None;
        let earlier = self.checkpoints.restore(place).unwrap_or_else(|| {
            self.opening = Place(0);
            Moment::opening(self.piece.clone()).state
        });
        let left = std::mem::replace(&mut self.state, earlier);
        self.state.keep_holds_of(&left);
        self.state.cancel_closing();
        self.place = self.state.time();
        self.rejoin_song();
        self.adopt(self.piece.clone());
    }

    /// Plays on unheard, and is true once it is at `place` or the end. With a `budget` it stops after
    /// so many eventful ticks, and wherever `steps` lack the world's next.
    pub fn replay(&mut self, place: Place, mut budget: Option<u64>, steps: Option<&Steps>) -> bool {
        while self.place < place && self.ticks_left() != Some(0) {
            let idle = self.idle_ticks().min(place - self.place);
            if idle == 0 {
                let must_wait = steps.is_some_and(|steps| !steps.serve(self.state.board()));
                if budget.is_some_and(|left| left == 0 || must_wait) {
                    return false;
                }
                budget = budget.map(|left| left - 1);
                self.play(false, steps);
            }
            self.pass(idle.max(1));
        }
        true
    }

    /// Comes on in place of `before`, while time runs on and old notes end.
    pub fn take_over_from(&mut self, before: &Self) {
        let mut piece = Piece::clone(&self.piece);
        piece.carry_over_from(&before.piece);
        self.state.take_over_from(&before.state, false);
        (self.held, self.place, self.opening) =
            (before.held.clone(), before.place, self.state.time());
        self.modulator.arrive(None);
        self.adopt(Arc::new(piece));
    }

    /// Keeps only what it needs to come on again.
    pub fn set_aside(mut self) -> Self {
        self.state.set_aside();
        self.without_history()
    }

    /// Drops what seeking and saving go back to.
    pub fn without_history(self) -> Self {
        Self { checkpoints: Checkpoints::default(), bar_start: None, ..self }
    }

    pub fn store_scene(&mut self, number: u8) {
        let mut piece = self.piece.without_stage().as_scene();
        piece.world.pattern = Some(self.state.board().to_scene().into());
        piece.forget_cells(false);
        self.add_scene(number, Scene { piece: Arc::new(piece), has_cells: true });
    }

    pub fn add_scene(&mut self, number: u8, scene: Scene) {
        Arc::make_mut(&mut Arc::make_mut(&mut self.piece).scenes).insert(number, scene);
        self.scene = Some(number);
    }

    /// Takes a scene's settings and its cells, with a glide if the music is already going.
    pub fn enter_scene(&mut self, number: u8, glides: bool) {
        let Some(scene) = self.piece.scenes.get(&number) else { return };
        let next = self.piece.recalling(scene);
        if glides && self.place > Place(0) {
            self.modulator.glide(&self.piece, &next, self.place);
        }
        if scene.has_cells && self.piece.stage.recall_cells {
            let before = std::mem::replace(&mut self.state, PlayState::new(&next));
            self.state.take_over_from(&before, true);
        }
        (self.scene, self.entered) = (Some(number), Some((number, self.place)));
        self.adopt(Arc::new(next));
    }

    /// The scene that the piece's song has for this bar, and whether it is still to be entered.
    fn scene_of_bar(&self) -> Option<(u8, bool)> {
        let (scene, starts) = self.piece.stage.song.as_ref()?.at(self.state.position().bar);
        Some((scene, starts && self.state.position().offset == 0 && !self.state.is_reopening()))
    }

    /// On a bar line: enters the song's next scene.
    fn follow_song(&mut self) {
        if let Some((scene, true)) = self.scene_of_bar() {
            self.enter_scene(scene, true);
        }
    }

    /// After a jump or an edit: takes the settings of the song's scene for this bar.
    pub fn rejoin_song(&mut self) {
        let number =
            self.scene_of_bar().filter(|(it, is_ahead)| !is_ahead && self.scene != Some(*it));
        if let Some((number, scene)) =
            number.and_then(|(it, _)| Some((it, self.piece.scenes.get(&it)?)))
        {
            self.scene = Some(number);
            self.adopt(Arc::new(self.piece.recalling(scene)));
        }
    }
}
