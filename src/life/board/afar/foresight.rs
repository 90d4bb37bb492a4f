//! Steps that are computed before they are needed, for whoever cannot wait for one.

use std::sync::Arc;

use super::{Afar, Step};
use crate::life::Board;

/// How far ahead of a board it works, in steps and in the bytes of their worlds.
const MOST_STEPS: usize = 32;
const MOST_BYTES: usize = 24 << 20;

/// Worlds seen from afar, each with its next step.
#[derive(Clone, Debug, Default)]
pub struct Steps(Arc<Vec<(Afar, Step)>>);

impl Steps {
    pub(in crate::life::board) fn after(&self, afar: &Afar) -> Option<&Step> {
        self.0.iter().find(|(from, _)| from == afar).map(|(_, step)| step)
    }

    /// Whether a board can take its next step with these. One that is not seen from afar needs none.
    pub fn serve(&self, board: &Board) -> bool {
        board.afar().is_none_or(|afar| self.after(afar).is_some())
    }

    /// The steps that lead on from a world, as far as they are known and worth having.
    fn chain<'a>(&'a self, start: &'a Afar) -> impl Iterator<Item = (&'a Afar, Option<&'a Step>)> {
        let first = (start, self.after(start));
        let links = std::iter::successors(Some(first), |(_, step)| {
            step.map(|step| (&step.afar, self.after(&step.afar)))
        });
        let mut bytes = 0;
        links.take(MOST_STEPS).take_while(move |(from, _)| {
            let has_room = bytes < MOST_BYTES;
            bytes += from.bytes();
            has_room
        })
    }
}

/// Keeps [`Steps`] ahead of some boards.
#[derive(Debug, Default)]
pub struct Foresight {
    boards: Vec<Board>,
    steps: Steps,
}

impl Foresight {
    pub fn steps(&self) -> &Steps {
        &self.steps
    }

    /// Works for these boards from now on, and forgets the steps that none of them will take.
    pub fn aim(&mut self, boards: Vec<Board>) {
        let chains = boards.iter().filter_map(Board::afar).flat_map(|it| self.steps.chain(it));
        let kept = chains.filter_map(|(from, step)| Some((from.clone(), step?.clone())));
        (self.steps, self.boards) = (Steps(Arc::new(kept.collect())), boards);
    }

    /// The world whose missing step will be needed soonest.
    fn most_urgent(&self) -> Option<&Afar> {
        let gap = |afar| self.steps.chain(afar).enumerate().find(|(_, (_, step))| step.is_none());
        let gaps = self.boards.iter().filter_map(Board::afar).filter_map(gap);
        gaps.min_by_key(|(distance, _)| *distance).map(|(_, (afar, _))| afar)
    }

    /// Computes one more step, and is false if none is wanted. `news` is asked often for other
    /// boards to work for, and the work is put aside if those need another step first.
    pub fn work(&mut self, mut news: impl FnMut() -> Option<Vec<Board>>) -> bool {
        let Some(from) = self.most_urgent().cloned() else { return false };
        let step = from.next(&mut || {
            news().is_none_or(|boards| {
                self.aim(boards);
                self.most_urgent() == Some(&from)
            })
        });
        Arc::make_mut(&mut self.steps.0).extend(step.map(|step| (from, step)));
        true
    }
}
