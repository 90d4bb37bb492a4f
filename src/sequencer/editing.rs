//! The commands that change cells.

use std::sync::Arc;

use super::Sequencer;
use super::song::Song;
use crate::life::{Board, Orientation, Pattern, Size};
use crate::music::Dice;
use crate::piece::Piece;
use crate::protocol::Command;

impl Sequencer {
    pub(super) fn edit_world(&mut self, command: Command) {
        match command {
            Command::SetCell { x, y, alive } => self.draw(&[(x, y)], alive),
            Command::Plant { track, key, glider } => self.plant(track.into(), key, glider),
            Command::Clear => self.rework(Board::clear),
            Command::Step => self.rework(Board::step),
            Command::Shift(across, down) => self.rework(|board| board.shift(across, down)),
            Command::Orient(orientation) => self.rework(|board| board.orient(orientation)),
            Command::Pan(across, down) => {
                self.each_song(|song, _| song.rework(|board| board.pan(across, down)))
            }
            Command::Stamp { pattern, at } => self.rework(|board| {
                let (left, top) = at.unwrap_or_else(|| board.size().centre(pattern.size()));
                board.stamp(&pattern, left, top);
            }),
            Command::Reseed => {
                self.remember(true, true);
                let mut piece = Piece::clone(&self.piece);
                piece.music.seed = Some(Dice::new(piece.seed()).about("reseed").short_seed());
                self.adopt(Arc::new(piece));
                self.checkpoints.clear();
                self.each_song(Song::reseed);
            }
            Command::Time { hour, minute } if self.piece.world.clock => {
                self.each_song(|song, _| song.show_time(hour, minute));
            }
            _ => {}
        }
    }

    /// Changes the cells of the song, and of the one that waits behind a kept loop.
    pub(super) fn each_song(&mut self, change: impl Fn(&mut Song, &Piece)) {
        self.has_changed_cells = true;
        change(&mut self.song, &self.piece);
        if let Some(song) = self.looper.suspended_mut() {
            song.conform(&self.piece);
            change(song, &self.piece);
        }
    }

    fn rework(&mut self, change: impl Fn(&mut Board)) {
        self.remember(false, true);
        self.each_song(|song, _| song.rework(&change));
    }

    fn draw(&mut self, cells: &[(u32, u32)], alive: bool) {
        if self.undo.starts_a_step() {
            self.remember(false, true);
        }
        self.each_song(|song, piece| {
            cells.iter().for_each(|(x, y)| song.draw(piece, *x, *y, alive))
        });
    }

    /// Draws in the column that a track plays next, in the row nearest to a key.
    fn plant(&mut self, track: usize, key: u8, glider: bool) {
        let (size, edges) = (self.song.board().size(), self.song.board().edges());
        let region = self.piece.tracks[track].region(size);
        let rows = (0..).zip(&self.song.tuning().rows[track]);
        let distances =
            rows.filter_map(|(row, pitch)| Some((row, (pitch.as_ref()?.0 - f64::from(key)).abs())));
        let row = distances
            .min_by(|first, second| first.1.total_cmp(&second.1))
            .map_or(0, |(row, _)| row);
        let (x, y) = (self.song.next_column(&self.played, track), region.y_of(row));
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
        self.draw(&cells, true);
    }
}
