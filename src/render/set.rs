//! Feeds a render the pieces of a set list, as the session does live.

use std::path::Path;
use std::sync::Arc;

use super::{Performance, RenderError};
use crate::engine::{EventSink, Scheduler, StampedEvent, Timeline};
use crate::files::audio::{AlbumTrack, Tags, named_beside};
use crate::files::set::{SetPlayer, StartedSet};
use crate::protocol::{Command, EventKind, Next};

/// Counts the scheduler's piece as the first turn, and gives the player of the rest.
pub(super) fn begin(set: &StartedSet, scheduler: &mut Scheduler) -> SetPlayer {
    let mut player = set.player.clone();
    player.leave_unattended();
    let first = player.refreshed(&set.first).map_or_else(|| set.first.clone(), Arc::new);
    scheduler.tell(Command::BeginSet(first));
    keep_ahead(&mut player, scheduler);
    player
}

/// Queues the next turn, if a new one has come on.
pub(super) fn keep_ahead(player: &mut SetPlayer, scheduler: &mut Scheduler) {
    let progress = scheduler.sequencer().set_progress();
    if let Some(progress) = progress.filter(|progress| progress.next == Next::Unknown) {
        player.note_playing(progress.serial);
        let next = player.read_next().map_or(Next::End, |read| Next::Piece(read.turn.into()));
        scheduler.tell(Command::Queue { after: progress.serial, next });
    }
}

/// Notes the time of each beat that opens a bar.
struct BarLines(f64);

impl EventSink for BarLines {
    fn handle(&mut self, stamped: &StampedEvent, _: &Timeline) {
        if let EventKind::Beat { beat: 0, .. } = stamped.event.kind {
            self.0 = stamped.seconds;
        }
    }
}

/// A track for each piece of a performance, named `NAME-01-TITLE` after the `mix`. Each starts on
/// the bar line at which its piece comes on.
pub fn album_tracks(
    performance: &Performance,
    mix: &Path,
    goes_on: &dyn Fn(f64) -> bool,
) -> Result<Vec<AlbumTrack>, RenderError> {
    let (mut rehearsal, mut bar_line, mut serial) = (performance.clone(), BarLines(0.0), None);
    let mut pieces = Vec::new();
    while rehearsal.advance(&mut bar_line) {
        let (sequencer, player) = (rehearsal.sequencer(), rehearsal.set_player());
        if let (Some(progress), Some(player)) = (sequencer.set_progress(), player)
            && let Some(turn) = progress.turn.as_ref().filter(|it| serial != Some(it.serial))
        {
            serial = Some(turn.serial);
            let command = player.replay(turn.serial, sequencer.piece(), Some(progress.bars));
            let title = player.title_of(turn).to_owned();
            pieces.push((bar_line.0, title, command.unwrap_or_default()));
        }
        if !goes_on(0.0) {
            return Err(RenderError::Cancelled);
        }
    }
    let (count, digits) = (pieces.len(), pieces.len().to_string().len().max(2));
    let track = |(number, (start, title, command)): (usize, (f64, String, String))| AlbumTrack {
        path: named_beside(mix, &format!("{number:0digits$} {title}")),
        start,
        tags: Tags::default()
            .or("title", title)
            .or("tracknumber", number)
            .or("tracktotal", count)
            .or("comment", command),
    };
    Ok((1..).zip(pieces).map(track).collect())
}
