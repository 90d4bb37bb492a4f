//! Which entry comes next, and with what seed.

use std::collections::{BTreeMap, BTreeSet};

use super::{Entry, SetList};
use crate::music::Dice;

/// A place in the playing of a list.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Cursor {
    pub entry: usize,
    /// Times that the list has been gone through.
    pub round: u64,
    /// Whether its entry has been taken out of the list, so that `entry` is the one after.
    pub is_removed: bool,
    /// In a shuffled list: the entries that have had their turn in this round, this one included.
    played: BTreeSet<usize>,
}

impl Cursor {
    /// This round's turn of another entry.
    pub fn moved_to(&self, entry: usize) -> Self {
        let played = self.played.iter().copied().chain([entry]).collect();
        Self { entry, round: self.round, is_removed: false, played }
    }

    /// The same place in an edited list. `moves` is from [`SetList::moves_to`].
    pub fn follow(&mut self, moves: &[Option<usize>]) {
        let moved = |entry: usize| moves.get(entry).copied().flatten();
        self.played = self.played.iter().filter_map(|entry| moved(*entry)).collect();
        self.is_removed |= moved(self.entry).is_none();
        let after_earlier = || Some((0..self.entry).rev().find_map(moved)? + 1);
        self.entry = moved(self.entry).or_else(after_earlier).unwrap_or(0);
    }
}

impl SetList {
    /// The place after `from`, or the first. A shuffle avoids the identities that were `heard` last,
    /// the latest first.
    pub fn after(&self, from: Option<&Cursor>, seed: u64, heard: &[&str]) -> Option<Cursor> {
        let start = |round| Cursor { round, is_removed: true, ..Cursor::default() };
        let in_round = |from: &Cursor| match self.settings.shuffle {
            true => Some(from.moved_to(self.draw(from, seed, heard)?)),
            false => Some(from.entry + usize::from(!from.is_removed))
                .filter(|entry| *entry < self.entries.len())
                .map(|entry| Cursor { entry, round: from.round, ..Cursor::default() }),
        };
        let Some(from) = from else { return in_round(&start(0)) };
        let next_round = || in_round(&start(from.round + 1)).filter(|_| self.settings.endless);
        let repeats = |it: &Cursor| {
            self.settings.shuffle
                && heard.first() == Some(&self.entries[it.entry].identity.as_str())
        };
        match in_round(from) {
            Some(next) if repeats(&next) => next_round().filter(|it| !repeats(it)).or(Some(next)),
            next => next.or_else(next_round),
        }
    }

    /// The place before `from` in a list that is played in order.
    pub fn before(&self, from: &Cursor) -> Option<Cursor> {
        let (entry, round) = match from.entry.checked_sub(1) {
            Some(entry) => (entry, from.round),
            None => (self.entries.len() - 1, from.round.checked_sub(1)?),
        };
        Some(Cursor { entry, round, ..Cursor::default() })
    }

    /// One of the entries that are left in this round.
    fn draw(&self, from: &Cursor, seed: u64, heard: &[&str]) -> Option<usize> {
        let left: Vec<usize> =
            (0..self.entries.len()).filter(|entry| !from.played.contains(entry)).collect();
        let mut counts = BTreeMap::<&str, usize>::new();
        left.iter().for_each(|it| *counts.entry(&self.entries[*it].identity).or_default() += 1);
        let dice = Dice::new(seed).about("shuffle").with(from.round).with(left.len() as u64);
        left.iter().copied().min_by_key(|entry| {
            let preset = self.entries[*entry].identity.as_str();
            // A preset with over half of what is left must go now, or it will come twice running.
            let is_urgent = 2 * counts[preset] > left.len();
            let is_last = heard.first() == Some(&preset);
            (is_last, !is_urgent, heard.contains(&preset), dice.with(*entry as u64).bits())
        })
    }

    /// Seeds for a piece that names none. They depend on its preset and not on its place, so that
    /// a list keeps its music when it is put in another order.
    pub fn seeds(&self, at: &Cursor, seed: u64) -> impl Iterator<Item = u64> + use<> {
        let preset = &self.entries[at.entry].identity;
        let namesakes = self.entries[..at.entry].iter().filter(|it| it.identity == *preset).count();
        let dice = Dice::new(seed).about(preset).with(namesakes as u64).with(at.round);
        (0..).map(move |attempt| dice.with(attempt).short_seed())
    }

    /// For each entry, its index in an `edited` version of this list, unless it has gone.
    pub fn moves_to(&self, edited: &Self) -> Vec<Option<usize>> {
        let is_equal = |old: &Entry, new: &Entry| {
            (&old.identity, &old.title, &old.settings, &old.changes)
                == (&new.identity, &new.title, &new.settings, &new.changes)
        };
        let is_alike = |old: &Entry, new: &Entry| old.identity == new.identity;
        let (mut moves, mut taken) = (vec![None; self.entries.len()], BTreeSet::new());
        for matches in [is_equal, is_alike] {
            for (old, moved) in self.entries.iter().zip(&mut moves).filter(|it| it.1.is_none()) {
                let mut free = (0..edited.entries.len()).filter(|new| !taken.contains(new));
                *moved = free.find(|new| matches(old, &edited.entries[*new]));
                taken.extend(*moved);
            }
        }
        moves
    }
}
