//! The terminal while it plays: messages, and beneath them a status line.

use std::io::{self, Write};
use std::sync::Arc;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::Ends;
use crate::piece::Piece;
use crate::protocol::{Link, Next, Snapshot, Status};

const BARS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
/// Characters in the picture of the board.
const STRIP: u32 = 16;
/// Fewer faults than this are logged only at exit.
const FEW_FAULTS: u64 = 10;

/// The status line shows only on a terminal, and is wiped when this is dropped.
pub struct Console {
    line: ProgressBar,
    /// Faults counted when they were last logged.
    logged_faults: u64,
    /// The piece as it was last seen.
    piece: Arc<Piece>,
}

impl Console {
    pub fn new(ends: &Ends) -> Self {
        let style = ProgressStyle::with_template("{wide_msg}");
        let line = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
        let line = line.with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()));
        Self { line, logged_faults: 0, piece: ends.state.snapshot().piece.clone() }
    }

    pub fn print_messages(&self, ends: &Ends) {
        for message in ends.notices.take_unprinted() {
            let label = if message.is_error { "warning: " } else { "" };
            self.print(&format!("{label}{}", message.text));
        }
    }

    /// Prints each new seed of a piece, so that it can be heard again. Loading a piece prints its first.
    pub fn print_seed(&mut self, ends: &Ends) {
        let before = std::mem::replace(&mut self.piece, ends.state.snapshot().piece.clone());
        if before.document == self.piece.document && before.seed() != self.piece.seed() {
            self.print(&format!("{}, seed {}", self.piece.name(), self.piece.seed()));
        }
    }

    /// A log has no status line, so it is told of faults each time that they have doubled.
    pub fn show_status(&mut self, ends: &Ends, has_window: bool) {
        let faults = ends.notices.faults();
        if self.line.is_hidden() && faults.total() >= (2 * self.logged_faults).max(FEW_FAULTS) {
            self.logged_faults = faults.total();
            self.print(&format!("warning: {} so far", faults.summary().unwrap_or_default()));
        } else if !(self.line.is_hidden() || has_window) {
            self.line.set_message(status_line(&ends.state.snapshot(), &ends.state.status()));
        }
    }

    /// Unlike `eprintln!`, this survives a closed terminal.
    fn print(&self, text: &str) {
        let _ = self.line.suspend(|| writeln!(io::stderr(), "{text}"));
    }
}

/// The most important parts come first, since a narrow terminal cuts the end.
pub fn status_line(snapshot: &Snapshot, status: &Status) -> String {
    let state = if snapshot.playing { "bar" } else { "stopped at" };
    let beat = snapshot.position.offset / snapshot.meter.pulse() + 1;
    let mut parts = vec![format!("{state} {}.{beat}", snapshot.position.bar + 1), strip(snapshot)];
    for link in [&status.audio, &status.midi, &status.clock, &status.clock_out, &status.recording] {
        if let Link::Waiting(what) = link {
            parts.push(format!("waiting: {what}"));
        }
    }
    parts.extend(status.faults.clone());
    parts.extend(set_line(snapshot));
    parts.extend([snapshot.key.clone(), format!("{:<5}", snapshot.chord)]);
    parts.push(format!("{:>3} cells", snapshot.board.population()));
    for link in [&status.clock, &status.recording, &status.midi] {
        if let Link::Working(what) = link {
            parts.push(what.clone());
        }
    }
    parts.retain(|part| !part.trim().is_empty());
    parts.join("  ")
}

/// The piece of a set list that plays, and the one after.
fn set_line(snapshot: &Snapshot) -> Option<String> {
    let (set, name) = (snapshot.set.as_ref()?, snapshot.piece.name());
    let length = set.timed_bars().map(|bars| format!(" ({bars} bars)")).unwrap_or_default();
    Some(match &set.next {
        Next::Piece(next) => format!("{name}{length}, then {}", next.piece.name()),
        _ => format!("{name}{length}"),
    })
}

/// A histogram of the live cells in each column, with the first track's playhead.
fn strip(snapshot: &Snapshot) -> String {
    let size = snapshot.board.size();
    let width = size.width.min(STRIP);
    let playhead = snapshot.tracks.first().map(|track| track.column * width / size.width);
    let bar = |place: u32| {
        let column = place * size.width / width;
        let alive = (0..size.height).filter(|row| snapshot.board.is_alive(column, *row)).count();
        // A column that is half alive is drawn at full height.
        let height = (alive * 2 * (BARS.len() - 1)).div_ceil(size.height as usize);
        if playhead == Some(place) { '│' } else { BARS[height.min(BARS.len() - 1)] }
    };
    format!("[{}]", (0..width).map(bar).collect::<String>())
}
