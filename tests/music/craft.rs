//! The figures of composition in `docs/music.md`, and those of how far Life decides.

use std::collections::{BTreeMap, BTreeSet};

use lifesynth::Piece;
use lifesynth::unstable::life::{Pattern, Size, Symmetry};

use crate::support::*;

const SIXTEENTH: u64 = BEAT / 4;
const MAJOR: [i64; 7] = [0, 2, 4, 5, 7, 9, 11];

pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let values: Vec<f64> = values.into_iter().collect();
    values.iter().sum::<f64>() / values.len().max(1) as f64
}

fn share(cases: impl IntoIterator<Item = bool>) -> f64 {
    mean(cases.into_iter().map(f64::from))
}

fn key(note: &Played) -> i64 {
    note.pitch.round() as i64
}

fn sixteenth(note: &Played) -> u64 {
    (note.start + SIXTEENTH / 2) / SIXTEENTH
}

/// So many bars of a piece whose first track is its tune.
pub struct Score {
    pub notes: Vec<Played>,
    pub bar: u64,
    bars: u64,
    bass: u8,
    /// The first tick of each phrase, and its key's tonic.
    phrases: Vec<(u64, i64)>,
}

impl Score {
    pub fn of(piece: &Piece, bars: u64) -> Self {
        let mut player = Player::new(piece);
        let first = player.sequencer.snapshot();
        let (bar, mut phrases) = (first.meter.bar(), Vec::new());
        for start in (0..bars).map(|number| number * bar) {
            let snapshot = player.to(start + 1).sequencer.snapshot();
            if snapshot.phrase.is_some_and(|phrase| phrase.bar == 0) {
                phrases.push((start, snapshot.tonic.0.round() as i64));
            }
        }
        let bass = first.tracks.iter().position(|track| ["bass", "low"].contains(&&*track.name));
        Self { notes: player.to(bars * bar).notes(), bar, bars, bass: bass.unwrap() as u8, phrases }
    }

    pub fn track(&self, track: u8) -> Vec<Played> {
        self.notes.iter().filter(|note| note.track == track).copied().collect()
    }

    /// The newest of some notes that sounds just after a tick.
    fn sounding(notes: &[Played], tick: u64) -> Option<i64> {
        let tick = tick + SIXTEENTH / 2;
        notes.iter().rfind(|note| note.start <= tick && note.end > tick).map(key)
    }

    /// Phrases whose last note before any upbeat is the tonic.
    pub fn tonic_closes(&self) -> f64 {
        let tune = self.track(0);
        share(self.phrases.windows(2).map(|pair| {
            let last =
                tune.iter().rfind(|note| (pair[0].0..pair[1].0 - BEAT).contains(&note.start));
            last.is_some_and(|note| (key(note) - pair[0].1) % 12 == 0)
        }))
    }

    /// Phrases before which the tune starts a note in the last beat, after a rest.
    pub fn upbeats(&self) -> f64 {
        let tune = self.track(0);
        share(self.phrases.iter().skip(1).map(|(start, _)| {
            let leads_in = |pair: &[Played]| {
                (start - BEAT..*start).contains(&pair[1].start) && pair[0].end < pair[1].start
            };
            tune.windows(2).any(leads_in)
        }))
    }

    /// Four-note figures that return at another pitch within eight bars, with the same rhythm,
    /// steps and skips.
    pub fn sequences(&self) -> f64 {
        let tune = self.track(0);
        let shape = |notes: &[Played]| -> Vec<(u64, i64)> {
            let size = |by: i64| by.signum() * if by.abs() > 2 { 2 } else { 1 };
            let moves = notes.windows(2);
            moves
                .map(|it| (sixteenth(&it[1]) - sixteenth(&it[0]), size(key(&it[1]) - key(&it[0]))))
                .collect()
        };
        let figures: Vec<_> = tune.windows(4).map(|notes| (notes[0], shape(notes))).collect();
        share(figures.iter().enumerate().map(|(index, (first, shape))| {
            let mut later = figures
                .iter()
                .skip(index + 4)
                .take_while(|it| it.0.start <= first.start + 8 * self.bar);
            later.any(|(note, other)| other == shape && key(note) != key(first))
        }))
    }

    /// Changes of bass on a downbeat that move in fifths or octaves with the tune.
    pub fn parallels(&self) -> f64 {
        let (tune, bass) = (self.track(0), self.track(self.bass));
        let outer = |bar: u64| {
            Self::sounding(&tune, bar * self.bar).zip(Self::sounding(&bass, bar * self.bar))
        };
        let pairs = (1..self.bars).filter_map(|bar| outer(bar - 1).zip(outer(bar)));
        share(pairs.filter(|(before, now)| (before.1 - now.1) % 12 != 0).map(|(before, now)| {
            let [before, now] = [before, now].map(|(tune, bass)| (tune - bass).rem_euclid(12));
            before == now && [0, 7].contains(&now)
        }))
    }

    /// Bars whose accompaniment starts with a major or minor triad, and not on its root.
    pub fn inversions(&self) -> f64 {
        share((0..self.bars).filter_map(|bar| {
            let (from, to) = (bar * self.bar + SIXTEENTH, bar * self.bar + self.bar / 2);
            let notes =
                self.notes.iter().filter(|it| it.track > 0 && it.start < to && it.end > from);
            let classes: BTreeSet<i64> = notes.clone().map(|note| key(note) % 12).collect();
            let is_triad = |root: &i64| {
                [3, 4]
                    .iter()
                    .any(|third| classes == [*root, (root + third) % 12, (root + 7) % 12].into())
            };
            Some((0..12).find(is_triad)? != notes.map(key).min()? % 12)
        }))
    }

    /// Four-bar windows with more of their notes in another major scale than in the first phrase's.
    pub fn other_keys(&self) -> f64 {
        let fits = |from: u64, to: u64| {
            let notes = || self.notes.iter().filter(|note| (from..to).contains(&note.start));
            let fit = |tonic: i64| {
                notes().filter(|it| MAJOR.contains(&(key(it) - tonic).rem_euclid(12))).count()
            };
            (0..12).map(fit).collect::<Vec<_>>()
        };
        let whole = fits(0, u64::MAX);
        let home = (0..12).max_by_key(|tonic| whole[*tonic]).unwrap();
        // One stray note, such as a leading note, makes no key.
        let windows = (0..self.bars / 4)
            .map(|window| fits(4 * window * self.bar, 4 * (window + 1) * self.bar));
        share(windows.map(|fits| fits.iter().any(|fit| *fit > fits[home] + 1)))
    }

    /// How much of this histogram of keys is also in another's.
    pub fn overlap(&self, other: &Self) -> f64 {
        let histogram = |score: &Self| {
            let mut shares = BTreeMap::<i64, f64>::new();
            score.notes.iter().for_each(|it| {
                *shares.entry(key(it)).or_default() += 1.0 / score.notes.len() as f64
            });
            shares
        };
        let theirs = histogram(other);
        histogram(self).iter().map(|(key, share)| share.min(*theirs.get(key).unwrap_or(&0.0))).sum()
    }
}

/// Twice what two performances have in common, over all that both have.
fn kept<T: Ord>(first: &[Played], second: &[Played], of: impl Fn(&Played) -> T) -> f64 {
    let [first, second] =
        [first, second].map(|notes| notes.iter().map(&of).collect::<BTreeSet<_>>());
    2.0 * first.intersection(&second).count() as f64 / (first.len() + second.len()).max(1) as f64
}

/// `garden` on given cells, with nothing left to the gardener, the form or the seed's choices.
pub fn left_to_life(garden: &Piece, cells: &str, seed: u64) -> Piece {
    let pinned =
        format!("seed={seed}; gardener=off; repeat=0; root=D3; scale=major; bpm=84; meter=4/4");
    let mut piece = changed(garden.clone(), &pinned);
    piece.set("pattern", cells).unwrap();
    piece
}

/// The five figures of how far Life decides, in the order of the manual.
pub fn life_decides(garden: &Piece, seed: u64) -> [f64; 5] {
    let size = Size { width: 32, height: 16 };
    let soup = |seed: u64| Pattern::soup(size, 0.3, Symmetry::default(), seed).to_rle();
    let blocks = |count: u64| {
        let mut rows = vec![vec!['b'; 32]; 16];
        for block in 0..count {
            let (x, y) =
                (4 * block as usize, ((seed + 3) * (block + 1) * (block + 2) / 2 % 15) as usize);
            rows[y..y + 2].iter_mut().for_each(|row| row[x..x + 2].fill('o'));
        }
        let rows: Vec<String> = rows.iter().map(String::from_iter).collect();
        format!("x = 32, y = 16\n{}!", rows.join("$"))
    };
    let score = |cells: &str, seed| Score::of(&left_to_life(garden, cells, seed), 20);
    let (first, other_seed, other_soup) =
        (score(&soup(seed), seed), score(&soup(seed), seed + 100), score(&soup(seed + 100), seed));
    let (all_blocks, fewer) = (score(&blocks(8), seed), score(&blocks(7), seed));
    let whole = |note: &Played| (note.track, sixteenth(note), key(note));
    [
        kept(&first.notes, &other_seed.notes, whole),
        kept(&first.track(first.bass), &other_soup.track(first.bass), whole),
        kept(&first.track(0), &other_soup.track(0), sixteenth),
        first.notes.len() as f64 / all_blocks.notes.len() as f64,
        kept(&all_blocks.notes, &fewer.notes, whole),
    ]
}
