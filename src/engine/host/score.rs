//! All that decides the music at each place of a host's song.

use std::sync::Arc;

use super::CellEdit;
use crate::music::{Meter, Tick};
use crate::piece::{Effect, Key, Piece, Scene, Value};
use crate::protocol::Command;
use crate::sequencer::{CommandError, Sequencer};

/// A piece as it stands at the start of the song, and the cells that were drawn later on.
#[derive(Debug, Clone, PartialEq)]
pub struct Score {
    pub piece: Arc<Piece>,
    /// The scene that `piece` has recalled, with the piece that choosing no scene goes back to.
    pub scene: Option<(u8, Arc<Piece>)>,
    /// In order of place.
    edits: Arc<Vec<CellEdit>>,
}

impl Score {
    pub fn new(piece: Piece, mut edits: Vec<CellEdit>) -> Self {
        edits.sort_by_key(|edit| edit.place);
        Self { piece: Arc::new(piece), scene: None, edits: Arc::new(edits) }
    }

    pub fn edits(&self) -> &[CellEdit] {
        &self.edits
    }

    pub fn scene_number(&self) -> Option<u8> {
        self.scene.as_ref().map(|(number, _)| *number)
    }

    /// How many edits have been made once the music stands at `place`.
    pub(super) fn edits_by(&self, place: Tick) -> usize {
        self.edits.partition_point(|edit| edit.place <= place)
    }

    pub(super) fn set(&mut self, key: Key, value: &Value) -> Result<(), CommandError> {
        let piece = self.piece.changed(key, value)?;
        if key.param().effect == Effect::Replants && piece.written(key) != self.piece.written(key) {
            self.edits = Arc::default();
        }
        self.piece = Arc::new(piece);
        Ok(())
    }

    /// Carries out a command at the start of the song.
    pub(super) fn apply(&mut self, command: Command) -> Result<(), CommandError> {
        let changes_state = CellEdit::takes(&command)
            || matches!(command, Command::RecallScene(_))
            || matches!(command, Command::Arrange(_)) && self.piece.resume.state.is_some();
        let (replants, renames) =
            (command == Command::Reseed, matches!(command, Command::Rename(..)));
        let mut top = Sequencer::new(&self.piece);
        top.apply_at_once(command)?;
        self.piece = Arc::new(if changes_state { top.saved() } else { top.piece().clone() });
        if replants {
            self.edits = Arc::default();
        }
        if let Some((_, without)) = self.scene.as_mut().filter(|_| renames) {
            Arc::make_mut(without).name = self.piece.name.clone();
        }
        Ok(())
    }

    /// Changes cells at `place`. In a frozen world the change reaches back to the one before it, or
    /// to `earliest`, so that a pattern which is drawn over a loop is there on every pass.
    pub(super) fn draw(
        &mut self,
        place: Tick,
        earliest: Tick,
        command: Command,
    ) -> Result<(), CommandError> {
        let index = self.edits_by(place);
        let before = self.edits[..index].last().map_or(earliest, |edit| edit.place.max(earliest));
        let place = if self.piece.world.freeze { before.min(place) } else { place };
        // A song's first scene replaces the first cells.
        if place == Tick(0) && index == 0 && self.piece.stage.song.is_none() {
            return self.apply(command);
        }
        Arc::make_mut(&mut self.edits).insert(index, CellEdit { place, command });
        Ok(())
    }

    /// Recalls a scene, or with `None` goes back to the piece as it was before any.
    pub(super) fn choose_scene(&mut self, number: Option<u8>) -> Result<(), CommandError> {
        let without = self.scene.as_ref().map_or(&self.piece, |(_, without)| without).clone();
        match number {
            Some(number) => self.apply(Command::RecallScene(number))?,
            None => {
                let mut piece = Piece::clone(&without);
                (piece.scenes, piece.master.level) =
                    (self.piece.scenes.clone(), self.piece.master.level);
                piece.document = self.piece.document;
                self.piece = Arc::new(piece);
            }
        }
        self.scene = number.map(|number| (number, without));
        Ok(())
    }

    /// This score with another scene chosen. One that is empty stands for none.
    pub(super) fn in_scene(&self, number: Option<u8>) -> Self {
        let mut score = self.clone();
        for number in [None, number] {
            let _ = score.choose_scene(number);
        }
        score
    }

    pub(super) fn add_scene(&mut self, number: u8, scene: Scene) {
        Arc::make_mut(&mut Arc::make_mut(&mut self.piece).scenes).insert(number, scene);
    }

    /// The piece in the host's time signature, and without what changes no note. Replays of the
    /// same one serve each other.
    pub(super) fn course(&self, meter: Option<Meter>) -> Piece {
        let mut piece = Piece::clone(&self.piece);
        let mut plain = Piece::blank();
        plain.tracks.resize(piece.tracks.len(), Default::default());
        take_mix(&mut piece, &plain);
        if let Some(meter) = meter {
            take_meter(&mut piece, meter);
            if piece.scenes.values().any(|scene| scene.piece.music.meter != meter) {
                for scene in Arc::make_mut(&mut piece.scenes).values_mut() {
                    take_meter(Arc::make_mut(&mut scene.piece), meter);
                }
            }
        }
        piece
    }
}

fn take_meter(piece: &mut Piece, meter: Meter) {
    piece.keep_pick(Key::METER);
    piece.music.meter = meter;
}

/// Takes the settings that a host often automates and that change no note. A song's scenes bring
/// their own.
pub(super) fn take_mix(piece: &mut Piece, from: &Piece) {
    if piece.stage.song.is_some() {
        piece.master.level = from.master.level;
        return;
    }
    let (macros, given) = (&mut piece.macros, from.macros);
    (macros.brightness, macros.space, macros.echo) = (given.brightness, given.space, given.echo);
    piece.master = from.master;
    for (track, given) in piece.tracks.iter_mut().zip(&from.tracks) {
        (track.sound.level, track.play.mute) = (given.sound.level, given.play.mute);
    }
}
