//! The commands that change cells.

use std::sync::Arc;

use super::Sequencer;
use super::state::PlayState;
use super::undo::Scope;
use crate::life::{Board, Orientation, Pattern, Size};
use crate::music::Dice;
use crate::piece::{Key, Piece};
use crate::protocol::Command;

impl Sequencer {
    pub(super) fn edit_world(&mut self, command: Command) {
        match command {
            Command::SetCell { x, y, alive } => self.draw(self.shown_layer(), &[(x, y)], alive),
            Command::SelectLayer(layer) => self.layer = Some(layer),
            Command::Plant { track, key, glider } => self.plant(track.into(), key, glider),
            Command::Clear => self.rework(Board::clear),
            Command::Step => {
                let steps = self.steps.clone();
                self.rework(|board| _ = board.step_with(steps.as_ref()));
            }
            Command::Shift(across, down) => self.rework(|board| board.shift(across, down)),
            Command::Orient(orientation) => self.rework(|board| board.orient(orientation)),
            Command::Stamp { pattern, at } => {
                let layer = Some(self.shown_layer());
                self.rework(|board| {
                    let corner = at.unwrap_or_else(|| board.size().centre(pattern.size()));
                    board.stamp_in(&pattern, corner, layer);
                });
            }
            Command::Reseed => {
                self.undo.remember(Scope::Both, &self.playback);
                let mut piece = self.piece().clone();
                piece.forget_saved_place();
                // Others may be playing along.
                piece.keep_pick(Key::BPM);
                if piece.tracks.iter().any(|track| track.play.hold) {
                    [Key::ROOT, Key::SCALE, Key::METER]
                        .into_iter()
                        .for_each(|it| piece.keep_pick(it));
                }
                piece.set_seed(Some(Dice::new(piece.seed()).about("reseed").short_seed()));
                self.adopt(Arc::new(piece));
                self.playback.checkpoints.clear();
                self.each_state(PlayState::reseed);
            }
            Command::Time { hour, minute } if self.piece().world.clock => {
                self.each_state(|state, _| state.show_time(hour, minute));
            }
            _ => {}
        }
    }

    /// Changes the cells that play, and those that wait behind a kept loop.
    pub(super) fn each_state(&mut self, change: impl Fn(&mut PlayState, &Piece)) {
        self.has_changed_cells = true;
        change(&mut self.playback.state, &self.playback.piece);
        if let Some(state) = self.looper.suspended_mut() {
            state.conform(&self.playback.piece);
            change(state, &self.playback.piece);
        }
    }

    fn rework(&mut self, change: impl Fn(&mut Board)) {
        self.undo.remember(Scope::Cells, &self.playback);
        self.each_state(|state, _| state.rework(&change));
    }

    /// The layer that is shown and drawn on: at first, that of the first track.
    pub(super) fn shown_layer(&self) -> u32 {
        let depth = self.piece().world.dimensions().depth.unwrap_or(1);
        self.layer.unwrap_or_else(|| self.piece().layer_of(0)).min(depth - 1)
    }

    fn draw(&mut self, layer: u32, cells: &[(u32, u32)], alive: bool) {
        let first_row = layer * self.playback.state.board().size().height;
        if self.undo.starts_a_step() {
            self.undo.remember(Scope::Cells, &self.playback);
        }
        self.each_state(|state, piece| {
            cells.iter().for_each(|(x, y)| state.draw(piece, *x, first_row + y, alive))
        });
    }

    /// Draws in the column that a track plays next, in the row nearest to a key.
    fn plant(&mut self, track: usize, key: u8, glider: bool) {
        let (size, edges) =
            (self.playback.state.board().size(), self.playback.state.board().edges());
        let region = self.piece().tracks[track].region(size);
        let rows = (0..).zip(&self.playback.state.tuning().rows[track]);
        let distances =
            rows.filter_map(|(row, pitch)| Some((row, (pitch.as_ref()?.0 - f64::from(key)).abs())));
        let row = distances
            .min_by(|first, second| first.1.total_cmp(&second.1))
            .map_or(0, |(row, _)| row);
        let (x, y) =
            (self.playback.state.next_column(&self.playback.played, track), region.y_of(row));
        let shape = Pattern::named("glider").filter(|_| glider);
        let cells: Vec<(u32, u32)> = match shape {
            // Turned so that it climbs, with its lowest row on the note.
            Some(shape) => {
                let shape = shape.oriented(Orientation { quarter_turns: 3, mirrored: false });
                let Size { height, .. } = shape.size();
                let place = |(across, down, _)| {
                    edges.resolve(
                        i64::from(x + across),
                        i64::from(y + down + 1) - i64::from(height),
                        size,
                    )
                };
                shape.cells().filter_map(place).collect()
            }
            None => vec![(x, y)],
        };
        self.draw(self.piece().layer_of(track), &cells, true);
    }
}
