//! Renders a take from its recorded events, so that later changes to the sequencer cannot alter it.

use std::path::{Path, PathBuf};

use super::{Export, RenderError, RenderOptions};
use crate::engine::Timeline;
use crate::files::take::{Take, USUAL_BPM};
use crate::music::{BEAT, Tick};

/// Like [`render_watched`](super::render_watched), for a take.
pub fn render_take(
    take: &Take,
    path: &Path,
    options: &RenderOptions,
    goes_on: &dyn Fn(f64) -> bool,
) -> Result<Vec<PathBuf>, RenderError> {
    let audio = options.audio(take.seconds, take.tracks.clone());
    let mut export = Export::create(path, &take.title, Tick(0), audio, &options.destinations)?;
    let mut timeline = Timeline::new(Tick(0), 0.0, USUAL_BPM);
    let mut reached = Tick(0);
    for event in take.events()? {
        let event = event?;
        // A long silence is crossed in strides, so that it can be interrupted too.
        while reached < event.tick {
            reached = event.tick.min(reached + (event.tick - reached).div_ceil(1024).max(BEAT));
            export.run_to(timeline.seconds_at(reached))?;
            if !goes_on(reached.beats() / take.end.beats()) {
                return Err(RenderError::Cancelled);
            }
        }
        timeline.send(event, false, &mut export);
    }
    export.finish(take.end, &|| !goes_on(1.0))
}
