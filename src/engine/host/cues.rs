//! Replays of a score that stand ready at places in the song.

use std::sync::Arc;

use crate::music::Tick;
use crate::piece::Piece;
use crate::protocol::Command;
use crate::sequencer::Sequencer;

/// How many are kept of those that were made in advance, and of those that were played from.
const MOST_PREPARED: usize = 80;
const MOST_PLAYED: usize = 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Prepared,
    Played,
    /// It is on its way to a later place.
    Unfinished,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Step {
    Command(Command),
    /// Takes all of these but `freeze`.
    Settings(Arc<Piece>),
}

/// A piece to play from its top, and what to do to it on the way.
#[derive(Debug, Clone)]
pub struct Replay {
    pub course: Arc<Piece>,
    /// In order of place.
    pub steps: Arc<[(Tick, Step)]>,
}

#[derive(Debug, Clone)]
struct Cue {
    replay: Replay,
    /// How many of its steps have been taken.
    taken: usize,
    /// Past the sequencer's own, if the piece has ended.
    place: Tick,
    sequencer: Sequencer,
    purpose: Purpose,
}

impl Cue {
    fn is_part_of(&self, Replay { course, steps }: &Replay) -> bool {
        (Arc::ptr_eq(&self.replay.course, course) || self.replay.course == *course)
            && (Arc::ptr_eq(&self.replay.steps, steps)
                || steps.get(..self.taken) == self.replay.steps.get(..self.taken))
            && steps.get(self.taken).is_none_or(|(next, _)| *next >= self.place)
    }

    /// Does a share of the replay. True once it is at `place`.
    fn advance(&mut self, place: Tick) -> bool {
        let step = self.replay.steps.get(self.taken).filter(|(at, _)| *at <= place);
        let next = step.map_or(place, |(at, _)| *at);
        let is_there = self.sequencer.replay_share(next);
        self.place = if is_there { next } else { self.sequencer.place() };
        if let Some((_, step)) = step.filter(|_| is_there) {
            match step {
                // A cell that a smaller board lacks is left out.
                Step::Command(command) => _ = self.sequencer.apply_at_once(command.clone()),
                Step::Settings(piece) => self.sequencer.take_settings(piece),
            }
            self.taken += 1;
        }
        is_there && step.is_none()
    }
}

/// The one that was used last comes last.
#[derive(Debug, Default)]
pub struct Cues(Vec<Cue>);

impl Cues {
    /// Replays to `place` from the nearest cue, for as long as `goes_on`. A later call takes up an
    /// unfinished replay.
    pub fn reach(
        &mut self,
        replay: &Replay,
        place: Tick,
        purpose: Purpose,
        goes_on: &dyn Fn() -> bool,
    ) -> Option<&Sequencer> {
        let usable = |(_, cue): &(usize, &Cue)| cue.place <= place && cue.is_part_of(replay);
        let nearest = self.0.iter().enumerate().filter(usable).max_by_key(|(_, cue)| cue.place);
        let mut cue = match nearest {
            Some((index, cue)) if cue.place == place || cue.purpose == Purpose::Unfinished => {
                self.0.remove(index)
            }
            Some((_, cue)) => Cue { purpose, ..cue.clone() },
            None => Cue {
                replay: replay.clone(),
                taken: 0,
                place: Tick(0),
                sequencer: Sequencer::new(&replay.course),
                purpose,
            },
        };
        cue.replay = replay.clone();
        let mut is_there = cue.advance(place);
        while !is_there && goes_on() {
            is_there = cue.advance(place);
        }
        cue.purpose = match cue.purpose {
            _ if !is_there => Purpose::Unfinished,
            Purpose::Played => Purpose::Played,
            _ => purpose,
        };
        self.keep(cue);
        self.0.last().filter(|_| is_there).map(|cue| &cue.sequencer)
    }

    fn keep(&mut self, cue: Cue) {
        let is_played = cue.purpose == Purpose::Played;
        let is_alike = |other: &Cue| (other.purpose == Purpose::Played) == is_played;
        let most = if is_played { MOST_PLAYED } else { MOST_PREPARED };
        if self.0.iter().filter(|other| is_alike(other)).count() >= most
            && let Some(oldest) = self.0.iter().position(is_alike)
        {
            self.0.remove(oldest);
        }
        self.0.push(cue);
    }
}
