//! Renders a take from its recorded events, so that later changes to the sequencer cannot alter it.

use std::path::{Path, PathBuf};

use super::recording::{Recording, Snapshots, write};
use super::{RenderError, RenderOptions};
use crate::engine::{EventSink, Timeline};
use crate::files::FileError;
use crate::files::take::{Replay, Take, USUAL_BPM};
use crate::music::{BEAT, Tick};

/// Like [`render_watched`](super::render_watched), for a take.
pub fn render_take(
    take: &Take,
    path: &Path,
    options: &RenderOptions,
    goes_on: &dyn Fn(f64) -> bool,
) -> Result<Vec<PathBuf>, RenderError> {
    write(take, (&take.title, take.seconds), path, options, goes_on)
}

impl Recording for Take {
    fn origin(&self) -> Tick {
        Tick(0)
    }

    fn has_sections(&self) -> bool {
        true
    }

    fn play<S: EventSink>(
        &self,
        sink: &mut S,
        mut reached: impl FnMut(&mut S, f64) -> Result<(), RenderError>,
    ) -> Result<Tick, RenderError> {
        let (mut timeline, mut now) = (Timeline::new(Tick(0), 0.0, USUAL_BPM), Tick(0));
        for event in self.events()? {
            let event = event?;
            // A long silence is crossed in strides, so that it can be interrupted too.
            while now < event.tick {
                now = event.tick.min(now + (event.tick - now).div_ceil(1024).max(BEAT));
                reached(sink, timeline.seconds_at(now))?;
            }
            timeline.send(event, false, sink);
        }
        Ok(self.end)
    }

    fn snapshots(&self) -> Result<Snapshots<'_>, FileError> {
        let mut replay = Replay::open(self)?;
        Ok(Box::new(move |seconds| replay.snapshot_at(seconds)))
    }
}
