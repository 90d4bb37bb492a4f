//! Commands that wait for their step, beat, bar or phrase.

use super::state::PlayState;
use crate::piece::{Key, Piece, Quantize, Value};
use crate::protocol::Command;

/// More than this many waiting at once is a runaway controller, not a player.
pub const MOST_PENDING: usize = 64;
/// Ticks after a beat within which a chord still counts as played on it: a sixteenth, since
/// gathering its keys and the horizon have already used up half of that.
const SLIGHTLY_LATE: u64 = 240;

#[derive(Debug, Clone, Default)]
pub struct Pending(Vec<(Quantize, Command)>);

impl Pending {
    /// Adds a command in place of any that it makes pointless. False if there is no room.
    pub fn add(&mut self, wait: Quantize, command: Command) -> bool {
        self.0.retain(|(_, earlier)| !supersedes(&command, earlier));
        let has_room = self.0.len() < MOST_PENDING;
        self.0.extend(has_room.then_some((wait, command)));
        has_room
    }

    /// Drops a waiting command that `command` makes pointless.
    pub fn cancel(&mut self, command: &Command) {
        self.0.retain(|(_, earlier)| !supersedes(command, earlier));
    }

    /// Drops the newest waiting command, if there is one.
    pub fn take_back(&mut self) -> bool {
        self.0.pop().is_some()
    }

    /// Has each change to a track follow it to its new index, or go with it.
    pub fn follow_tracks(&mut self, moves: &[Option<usize>]) {
        self.0.retain_mut(|(_, command)| match command {
            Command::Set(key, _) if key.track().is_some() => {
                let moved = moves.get(key.item()).copied().flatten();
                moved.map(|index| *key = key.of_item(index)).is_some()
            }
            _ => true,
        });
    }

    pub fn commands(&self) -> impl DoubleEndedIterator<Item = &Command> {
        self.0.iter().map(|(_, command)| command)
    }

    /// For each command, the ticks that it has still to wait.
    pub fn waits(&self, piece: &Piece, state: &PlayState) -> impl Iterator<Item = u64> {
        self.0.iter().map(move |(wait, _)| ticks_until(*wait, piece, state))
    }

    /// Takes the commands whose moment has come.
    pub fn take_due(&mut self, piece: &Piece, state: &PlayState) -> Vec<Command> {
        let is_due = |(wait, _): &mut (Quantize, Command)| ticks_until(*wait, piece, state) == 0;
        self.0.extract_if(.., is_due).map(|(_, command)| command).collect()
    }

    pub fn take_all(&mut self) -> Vec<Command> {
        self.0.drain(..).map(|(_, command)| command).collect()
    }

    /// The value that a parameter is waiting to take.
    pub fn value_of(&self, wanted: Key) -> Option<&Value> {
        self.commands().find_map(|command| match command {
            Command::Set(key, value) if *key == wanted => Some(value),
            _ => None,
        })
    }
}

fn ticks_until(wait: Quantize, piece: &Piece, state: &PlayState) -> u64 {
    let (offset, meter) = (state.position().offset, state.meter());
    let until = |count: u64, period: u64| count.next_multiple_of(period) - count;
    match wait {
        Quantize::Now => 0,
        Quantize::Step => state.material_tick().until(piece.tracks[0].play.rate.ticks(meter)),
        Quantize::Beat => until(offset, meter.pulse()),
        Quantize::Bar => until(offset, meter.bar()),
        Quantize::Phrase => state.ticks_to_phrase(piece),
        Quantize::Every(span) => until(state.form_offset(), span.ticks(meter)),
    }
}

fn supersedes(later: &Command, earlier: &Command) -> bool {
    use Command::*;
    match (later, earlier) {
        (Set(later, _), Set(earlier, _)) => later == earlier,
        (Load(_) | RecallScene(_), Load(_) | RecallScene(_))
        | (HoldChord(_) | FollowChords, HoldChord(_) | FollowChords)
        | (Loop(_), Loop(_))
        | (Time { .. }, Time { .. })
        | (Restart, Restart) => true,
        _ => false,
    }
}

/// What a command waits for while the piece plays.
pub fn wait_for(command: &Command, piece: &Piece, state: &PlayState) -> Quantize {
    use Command::*;
    let since_beat = state.position().offset % state.meter().pulse();
    match command {
        Revise(_) => Quantize::Bar,
        Load(_) | RecallScene(_) | Loop(_) | FromTop => piece.stage.quantize.in_bars(state.meter()),
        HoldChord(_) if since_beat < SLIGHTLY_LATE => Quantize::Now,
        HoldChord(_) | FollowChords | Time { .. } => Quantize::Beat,
        Restart | Clear | Reseed | Step | Stamp { .. } | Shift(..) | Orient(_) => {
            piece.stage.quantize
        }
        Set(key, _) if key.param().waits => piece.stage.quantize,
        _ => Quantize::Now,
    }
}
