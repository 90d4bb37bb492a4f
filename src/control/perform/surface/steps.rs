//! The step page: the rhythm of the selected track, on the pads.

use std::sync::Arc;
use std::time::Duration;

use crate::control::perform::binding::LAG;
use crate::piece::{Key, Value};
use crate::protocol::{Command, Request, Snapshot};
use crate::view::RhythmEdit;

#[derive(Debug, Clone, Default)]
pub struct StepPage {
    /// From zero.
    selected: usize,
    /// The last rhythm that it asked for, and when.
    written: Option<(Key, Value, Duration)>,
}

impl StepPage {
    /// The selected track, or the last one of a piece that has fewer.
    pub fn track(&self, snapshot: &Snapshot) -> usize {
        self.selected.min(snapshot.tracks.len().saturating_sub(1))
    }

    /// Selects a track. If it is selected already, takes the one that is a row of `pads` further,
    /// so that eight pads reach sixteen tracks.
    pub fn select(&mut self, track: usize, pads: usize, snapshot: &Snapshot) {
        let is_further = self.track(snapshot) == track && track + pads < snapshot.tracks.len();
        if track < snapshot.tracks.len() {
            self.selected = if is_further { track + pads } else { track };
        }
    }

    /// The request that makes an edit, unless the rhythm has no such step.
    pub fn edit(
        &mut self,
        edit: RhythmEdit,
        now: Duration,
        snapshot: &Snapshot,
    ) -> Option<Request> {
        let track = self.track(snapshot);
        let (key, mut snapshot) = (Key::TRACK_RHYTHM.of_item(track), snapshot.clone());
        // Two pads may be struck before the snapshot shows the first.
        let recent =
            self.written.as_ref().filter(|it| it.0 == key && now.saturating_sub(it.2) < LAG);
        if let Some((_, rhythm, _)) = recent {
            Arc::make_mut(&mut snapshot.piece).put(key, rhythm).ok()?;
        }
        let rhythm = Value::from(edit.applied(&snapshot, track)?);
        self.written = Some((key, rhythm.clone(), now));
        Some(Command::Set(key, rhythm).into())
    }
}
