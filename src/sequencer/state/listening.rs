//! What the music takes from the board as a whole before the tracks play: its energy, who plays,
//! the key, each track's creature, and the chord.

use std::collections::BTreeMap;

use super::PlayState;
use super::tuning::ladder;
use crate::life::{Figure, Steps};
use crate::music::{Chord, Progression};
use crate::piece::Piece;
use crate::sequencer::track::Ride;

impl PlayState {
    /// True if the tuning may have changed.
    pub(super) fn listen(&mut self, piece: &Piece) -> bool {
        let chooses_chords = piece.music.chords == Some(Progression::Life);
        let has_players = piece.tracks.iter().any(|track| track.has_style() || track.play.rides);
        let on_bar_line = self.position.offset == 0 && (chooses_chords || has_players);
        if on_bar_line {
            let starts_phrase = self.phrase(piece).1 == 0;
            let generations = self.meter.bar() / piece.generation_ticks(self.meter);
            self.material.energy.measure(&self.material.board, piece, generations);
            if starts_phrase {
                self.choose_key(piece);
                self.choose_ending(piece);
            }
            self.choose_players(piece, starts_phrase);
            self.choose_rides(piece, starts_phrase);
        }
        let chord_ticks = piece.music.chord_length.ticks(self.meter);
        let starts_chord = chooses_chords && self.phrase_offset(piece).is_multiple_of(chord_ticks);
        if starts_chord {
            self.choose_chord(piece);
        }
        on_bar_line || starts_chord
    }

    /// Phrases ask and answer in turn. One closes if it ends the form or a visit to another key, or
    /// if a new pair follows.
    fn choose_ending(&mut self, piece: &Piece) {
        if !self.is_locked(piece) {
            let (form, phrase) = (&piece.form.form, self.phrase(piece).0);
            let [this, next, third] = [0, 1, 2].map(|ahead| form.at(phrase + ahead).0);
            let precedes_pair = next == third && !form.ends_round(phrase + 1);
            let moves_on = next != this && (self.material.harmony.is_away() || precedes_pair);
            self.form.asks = !(self.form.asks || form.ends_round(phrase) || moves_on);
        }
    }

    /// A track with a style enters as soon as the board has the energy, and leaves with the phrase.
    fn choose_players(&mut self, piece: &Piece, starts_phrase: bool) {
        for (index, track) in piece.tracks.iter().enumerate().filter(|(_, it)| it.has_style()) {
            let is_too_calm = self.material.energy.level < f64::from(track.play.enters);
            self.level.set_rest(index, is_too_calm && (starts_phrase || self.level.rests(index)));
        }
    }

    fn choose_rides(&mut self, piece: &Piece, starts_phrase: bool) {
        if !piece.tracks.iter().any(|track| track.play.rides) {
            return;
        }
        // The last bar is the cadence, and the creature's place on the bar line before is the last to count.
        let ticks = self.place_in_phrase(piece).ticks_left().saturating_sub(2 * self.meter.bar());
        let generations = ticks / piece.generation_ticks(self.meter);
        let (mut of_layers, key) = (BTreeMap::new(), self.in_key(piece, &Chord::TONIC));
        let tracks = piece.tracks.iter().zip(&mut self.material.memories).enumerate();
        for (index, (track, memory)) in tracks.filter(|(_, (track, _))| track.play.rides) {
            let layer = piece.layer_of(index);
            let board = self.material.board.layer(layer);
            let figures = of_layers.entry(layer).or_insert_with(|| Figure::all_on(board));
            memory.ride = Ride::choose(memory.ride, track, board, figures, starts_phrase);
            memory.ride.iter_mut().for_each(|ride| {
                ride.settle_register(&key, &ladder(piece, track, &key), generations)
            });
        }
    }

    /// Moves the world on by one step, and each ride with it. False if `steps` lack that one.
    pub(super) fn step_world(&mut self, piece: &Piece, steps: Option<&Steps>) -> bool {
        let has_stepped = self.material.board.step_with(steps);
        for (index, memory) in self.material.memories.iter_mut().enumerate() {
            if let Some(ride) = &mut memory.ride {
                ride.follow(self.material.board.layer(piece.layer_of(index)));
            }
        }
        has_stepped
    }
}
