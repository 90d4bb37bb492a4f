//! Everything that one picture is drawn from.

use super::{Palette, ViewState};
use crate::music::{BEAT, Tick};
use crate::protocol::{Heard, Snapshot, Status, TrackView};

/// Seconds in which a note's light falls to a third: from its start, and from its end.
const FLASH: f32 = 0.16;
const AFTERGLOW: f32 = 0.22;
/// Seconds over which a note comes up in the calm setting.
const SWELL: f32 = 0.35;
/// Ticks for which a snapshot holds ended notes and marks.
pub(super) const MEMORY: u64 = 4 * BEAT;

#[derive(Clone, Copy)]
pub(super) struct Frame<'a> {
    pub snapshot: &'a Snapshot,
    pub status: &'a Status,
    pub state: &'a ViewState,
    pub palette: &'static Palette,
}

/// How a note is lit. Both run from 0 to 1.
#[derive(Debug, Clone, Copy)]
pub(super) struct Light {
    /// Full while it sounds.
    pub level: f32,
    /// Full at its very start; always zero in the calm setting.
    pub flash: f32,
}

impl<'a> Frame<'a> {
    pub fn new(snapshot: &'a Snapshot, status: &'a Status, state: &'a ViewState) -> Self {
        Self { snapshot, status, state, palette: Palette::of(state.settings.theme) }
    }

    pub fn is_calm(&self) -> bool {
        self.state.settings.calm
    }

    pub fn selected_track(&self) -> Option<&'a TrackView> {
        self.snapshot.tracks.get(self.state.track)
    }

    pub fn seconds(&self, ticks: u64) -> f32 {
        (ticks as f64 * 60.0 / (self.snapshot.piece.music.bpm * BEAT as f64)) as f32
    }

    pub fn seconds_since(&self, earlier: Tick) -> f32 {
        self.seconds(self.snapshot.tick - earlier)
    }

    /// From 1 at a tick to 0 when the snapshot forgets it.
    pub fn freshness(&self, earlier: Tick) -> f32 {
        (1.0 - (self.snapshot.tick - earlier) as f32 / MEMORY as f32).max(0.0)
    }

    /// The notes that give any light, with it.
    pub fn lit_notes(&self) -> impl Iterator<Item = (&'a Heard, Light)> {
        let begun = self.snapshot.notes.iter().filter(|heard| heard.start <= self.snapshot.tick);
        begun.map(|heard| (heard, self.light(heard))).filter(|(_, light)| light.level > 0.02)
    }

    fn light(&self, heard: &Heard) -> Light {
        let (age, since_end) =
            (self.seconds_since(heard.start), heard.end.map(|end| self.seconds_since(end)));
        let fall = |time: f32| since_end.map_or(1.0, |since| (-since / time).exp());
        match self.is_calm() {
            true => Light { level: (age / SWELL).min(1.0) * fall(2.0 * AFTERGLOW), flash: 0.0 },
            false => Light { level: fall(AFTERGLOW), flash: (-age / FLASH).exp() },
        }
    }
}
