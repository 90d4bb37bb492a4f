//! Changes of the whole piece: another preset, an edited file, a scene, a song of scenes.

use std::sync::Arc;

use super::Sequencer;
use crate::piece::{MasterSound, Piece, Scene};

impl Sequencer {
    /// `next` with what belongs to this performance and not to any one piece.
    fn carried_into(&self, next: &Piece) -> Piece {
        let mut next = next.clone();
        next.music.seed = next.music.seed.or(self.piece.music.seed);
        if next.master.level == MasterSound::default().level {
            next.master.level = self.piece.master.level;
        }
        let mut scenes = Arc::unwrap_or_clone(self.piece.scenes.clone());
        scenes.extend(Arc::unwrap_or_clone(next.scenes));
        Piece { scenes: Arc::new(scenes), ..next }
    }

    pub(super) fn load(&mut self, next: &Piece) {
        self.remember(true, true);
        self.leave_loop();
        let mut next = self.carried_into(next);
        // Browsing neither ends the performance nor prolongs it.
        next.form.length = self.piece.form.length;
        self.song.begin(&next, false);
        self.checkpoints.clear();
        self.modulator.arrive(None);
        self.scene = None;
        self.adopt(Arc::new(next));
    }

    pub(super) fn update(&mut self, edited: &Piece) {
        self.remember(true, false);
        self.adopt(Arc::new(self.carried_into(edited)));
        self.scene.take_if(|_| edited.stage.song.is_some());
        self.rejoin_chain();
    }

    pub(super) fn store_scene(&mut self, number: u8) {
        self.remember(true, false);
        let scene = Scene {
            piece: Arc::new(self.song.with_cells(&self.piece).as_scene()),
            has_cells: true,
        };
        Arc::make_mut(&mut Arc::make_mut(&mut self.piece).scenes).insert(number, scene);
        self.scene = Some(number);
    }

    /// Takes a scene's settings, and when it is `entered` its cells and a glide too.
    pub(super) fn recall(&mut self, number: u8, entered: bool) {
        let Some(scene) = self.piece.scenes.get(&number) else { return };
        let next = self.piece.recalling(scene);
        let brings_cells = scene.has_cells && self.piece.stage.recall_cells;
        if entered {
            self.leave_loop();
            if self.playing && self.place.0 > 0 {
                self.modulator.glide(&self.piece, &next, self.place);
            }
            if brings_cells {
                self.song.begin(&next, true);
            }
        }
        self.scene = Some(number);
        self.adopt(Arc::new(next));
    }

    /// The scene that the piece's song has for this bar, and whether it starts here.
    fn scene_of_bar(&self) -> Option<(u8, bool)> {
        Some(self.piece.stage.song.as_ref()?.at(self.song.position().bar))
    }

    /// On a bar line: enters the song's next scene.
    pub(super) fn follow_chain(&mut self) {
        if let Some((scene, true)) = self.scene_of_bar() {
            self.recall(scene, true);
        }
    }

    /// After a jump: takes the settings of the song's scene for this bar.
    pub(super) fn rejoin_chain(&mut self) {
        if let Some((scene, false)) =
            self.scene_of_bar().filter(|(scene, _)| self.scene != Some(*scene))
        {
            self.recall(scene, false);
        }
    }
}
