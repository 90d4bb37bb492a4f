//! The figures of `docs/music.md`, as `scripts/listen` computes them from a MIDI file.

use std::collections::{BTreeMap, BTreeSet};

use crate::support::{BEAT, Played};

#[derive(Debug)]
pub struct Figures {
    pub clash: f64,
    pub echo: f64,
    pub longest_stale_bars: usize,
    pub longest_rest_bars: f64,
    pub velocity_spread: f64,
}

fn share<T>(items: &[T], counts: impl Fn(&T) -> bool) -> f64 {
    items.iter().filter(|item| counts(item)).count() as f64 / items.len() as f64
}

impl Figures {
    /// Of pitched notes in order of start.
    pub fn of(notes: &[Played], bar_ticks: u64) -> Self {
        let (mut sounding, mut clashes, mut rest, mut reach) = (Vec::<Played>::new(), 0, 0, 0);
        let mut bars: BTreeMap<u64, BTreeSet<(u64, i64)>> = BTreeMap::new();
        for note in notes {
            sounding.retain(|other| other.end > note.start + BEAT / 50);
            clashes += u32::from(sounding.iter().any(|other| {
                let limit = if other.pitch.max(note.pitch) < 48.0 { 4.0 } else { 2.0 };
                (0.005..=limit).contains(&(other.pitch - note.pitch).abs())
            }));
            sounding.push(*note);
            (rest, reach) = (note.start.saturating_sub(reach).max(rest), note.end.max(reach));
            let (sixteenth, a_bar) = ((note.start + BEAT / 8) / (BEAT / 4), bar_ticks / (BEAT / 4));
            bars.entry(sixteenth / a_bar)
                .or_default()
                .insert((sixteenth % a_bar, (note.pitch * 100.0).round() as i64));
        }
        let bars: Vec<_> = bars.into_values().collect();
        let likeness = |index: usize| {
            let bar = &bars[index];
            let common = |old: &BTreeSet<_>| {
                bar.intersection(old).count() as f64 / bar.union(old).count() as f64
            };
            bars[index.saturating_sub(16)..index].iter().map(common).fold(0.0, f64::max)
        };
        let likeness: Vec<f64> = (0..bars.len()).map(likeness).collect();
        let mean = |of: &dyn Fn(f64) -> f64| {
            notes.iter().map(|it| of(it.velocity.into())).sum::<f64>() / notes.len() as f64
        };
        Self {
            clash: f64::from(clashes) / notes.len() as f64,
            echo: share(&likeness, |likeness| *likeness >= 0.5),
            longest_stale_bars: likeness
                .split(|likeness| *likeness < 1.0)
                .map(<[f64]>::len)
                .max()
                .unwrap(),
            longest_rest_bars: rest as f64 / bar_ticks as f64,
            velocity_spread: (mean(&|velocity| velocity * velocity)
                - mean(&|velocity| velocity).powi(2))
            .sqrt(),
        }
    }
}

/// The shares of a line's moves that repeat a pitch, and that go by step.
pub fn repeats_and_steps(line: &[f64]) -> (f64, f64) {
    let moves: Vec<f64> = line.windows(2).map(|pair| (pair[1] - pair[0]).abs()).collect();
    (share(&moves, |size| *size == 0.0), share(&moves, |size| *size > 0.0 && *size < 3.5))
}

#[test]
fn the_figures_condemn_every_live_cell_played() {
    use crate::support::{BAR, piece, play};
    let figures = Figures::of(&play(&piece("plain", "seed=3; track.1.rate=1/16"), 1024 * BAR), BAR);
    assert!(figures.clash > 0.2 && figures.longest_stale_bars > 500, "{figures:?}");
    assert!(figures.velocity_spread < 0.01);
}
