//! Remembers where a host's automation has changed the scene or frozen the world.
//!
//! After a jump a host gives only the present values. The cells also depend on where these two came
//! about, so a replay makes their changes again at the places where they were last heard.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::Score;
use super::cues::{Replay, Step};
use crate::music::{BEAT, Meter, Tick};
use crate::piece::{Key, Piece};
use crate::protocol::Command;

/// Ticks after a bar line within which a host's change was meant for it. Some hosts give
/// automation only at the start of a block.
pub const SLIGHTLY_LATE: u64 = BEAT / 4;
/// A lead-in of more changes starts again from the present values.
const MOST_CHANGES: usize = 512;

#[derive(Debug, Clone, Copy, PartialEq)]
struct Values {
    scene: Option<u8>,
    is_frozen: bool,
}

impl Values {
    fn of(score: &Score) -> Self {
        Self { scene: score.scene_number(), is_frozen: score.piece.world.freeze }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Change {
    Scene(u8),
    Freeze(bool),
}

/// The changes from the start of the song up to some place.
#[derive(Debug, Clone, PartialEq)]
pub struct LeadIn {
    first: Values,
    changes: Arc<Vec<(Tick, Change)>>,
    last: Values,
}

impl LeadIn {
    /// The score's values hold from the start.
    pub fn plain(score: &Score) -> Self {
        Self { first: Values::of(score), changes: Arc::default(), last: Values::of(score) }
    }

    pub fn ends_as(&self, score: &Score) -> bool {
        self.last == Values::of(score)
    }

    pub fn last_place(&self) -> Tick {
        self.changes.last().map_or(Tick(0), |(place, _)| *place)
    }

    /// Adds a change that `score` has had.
    pub fn add(&mut self, place: Tick, change: Change, score: &Score) {
        if place == Tick(0) || self.changes.len() == MOST_CHANGES {
            return *self = Self::plain(score);
        }
        Arc::make_mut(&mut self.changes).push((place, change));
        match change {
            Change::Scene(_) => self.last = Values::of(score),
            Change::Freeze(is_frozen) => self.last.is_frozen = is_frozen,
        }
    }

    /// How to play a score whose present [course](Score::course) is `settings`.
    pub fn replay(&self, score: &Score, settings: &Arc<Piece>, meter: Option<Meter>) -> Replay {
        let last_scene = self.changes.iter().rposition(|(_, it)| matches!(it, Change::Scene(_)));
        let mut course = match last_scene {
            Some(_) => Arc::new(score.in_scene(self.first.scene).course(meter)),
            None => settings.clone(),
        };
        if !self.changes.is_empty() {
            Arc::make_mut(&mut course).world.freeze = self.first.is_frozen;
        }
        let mut steps = Vec::new();
        for (index, &(place, change)) in self.changes.iter().enumerate() {
            let command = match change {
                Change::Scene(number) => Command::RecallScene(number),
                Change::Freeze(is_frozen) => Command::Set(Key::FREEZE, is_frozen.into()),
            };
            steps.push((place, Step::Command(command)));
            if last_scene == Some(index) {
                steps.push((place, Step::Settings(settings.clone())));
            }
        }
        steps.extend(score.edits().iter().map(|it| (it.place, Step::Command(it.command.clone()))));
        steps.sort_by_key(|(place, _)| *place);
        Replay { course, steps: steps.into() }
    }
}

/// The lead-in with which the song was last played from each place on.
#[derive(Debug, Default)]
pub struct Heard(BTreeMap<Tick, LeadIn>);

impl Heard {
    pub fn note(&mut self, played: Range<Tick>, lead_in: &LeadIn) {
        if played.is_empty() {
            return;
        }
        self.0.extract_if(played.clone(), |_, _| true).for_each(drop);
        if self.0.range(..played.start).next_back().is_none_or(|(_, it)| it != lead_in) {
            self.0.insert(played.start.max(lead_in.last_place()), lead_in.clone());
        }
    }

    /// What led to `place`, if it ends with the score's values.
    pub fn lead_in_to(&self, place: Tick, score: &Score) -> LeadIn {
        let before = self.0.range(..=place).next_back();
        let mut near = before.into_iter().chain(self.0.range(place..place + SLIGHTLY_LATE));
        let Some((_, found)) = near.find(|(_, it)| it.ends_as(score)) else {
            return LeadIn::plain(score);
        };
        let changes = found.changes.iter().map(|&(at, change)| (at.min(place), change));
        LeadIn { changes: Arc::new(changes.collect()), ..*found }
    }
}
