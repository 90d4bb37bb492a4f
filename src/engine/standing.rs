//! The settings that events have announced, for a listener who joins late.

use std::mem::discriminant;

use crate::protocol::EventKind;

/// The latest event that set each thing, oldest first.
#[derive(Debug, Clone, Default)]
pub struct Standing(Vec<EventKind>);

impl Standing {
    /// Keeps an event in place of any that set the same thing.
    pub fn keep(&mut self, kind: &EventKind) {
        self.0.retain(|earlier| !replaces(kind, earlier));
        self.0.push(kind.clone());
    }

    pub fn events(&self) -> &[EventKind] {
        &self.0
    }

    /// Whether an event holds until another replaces it.
    pub fn is_setting(kind: &EventKind) -> bool {
        use EventKind::*;
        let is_of_track =
            matches!(kind, TrackSound { .. } | Sample { .. } | Route { .. } | Signal { .. });
        is_of_track
            || matches!(
                kind,
                Tempo(_) | Meter(_) | KeySignature(_) | MasterSound(_) | Bed(_) | Microtonal(_)
            )
    }
}

fn replaces(later: &EventKind, earlier: &EventKind) -> bool {
    use EventKind::{Control, Route, Sample, Signal, TrackSound};
    match (later, earlier) {
        (TrackSound { track: one, .. }, TrackSound { track: other, .. })
        | (Sample { track: one, .. }, Sample { track: other, .. })
        | (Route { track: one, .. }, Route { track: other, .. }) => one == other,
        (Control { track, control, .. }, Control { track: other, control: its, .. }) => {
            (track, control) == (other, its)
        }
        (Signal { source: one, .. }, Signal { source: other, .. }) => one == other,
        _ => discriminant(later) == discriminant(earlier),
    }
}
