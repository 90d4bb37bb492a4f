//! Commands that wait for their step, beat or bar.

use super::Sequencer;
use crate::piece::{Key, Quantize, Value};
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

    pub fn commands(&self) -> impl DoubleEndedIterator<Item = &Command> {
        self.0.iter().map(|(_, command)| command)
    }

    /// The value that a parameter is waiting to take.
    pub fn value_of(&self, wanted: Key) -> Option<&Value> {
        self.commands().find_map(|command| match command {
            Command::Set(key, value) if *key == wanted => Some(value),
            _ => None,
        })
    }
}

fn supersedes(later: &Command, earlier: &Command) -> bool {
    use Command::*;
    match (later, earlier) {
        (Set(later, _), Set(earlier, _)) => later == earlier,
        (Load(_) | RecallScene(_), Load(_) | RecallScene(_))
        | (Load(_) | Update(_), Update(_))
        | (HoldChord(_) | FollowChords, HoldChord(_) | FollowChords)
        | (Loop(_), Loop(_))
        | (Time { .. }, Time { .. })
        | (Restart, Restart) => true,
        _ => false,
    }
}

impl Sequencer {
    /// What a command waits for. Nothing waits while the piece is stopped.
    pub(super) fn wait_for(&self, command: &Command) -> Quantize {
        use Command::*;
        let since_beat = self.song.position().offset % self.song.meter().pulse();
        match command {
            _ if !self.playing => Quantize::Now,
            Load(_) | Update(_) | RecallScene(_) | Loop(_) => Quantize::Bar,
            HoldChord(_) if since_beat < SLIGHTLY_LATE => Quantize::Now,
            HoldChord(_) | FollowChords | Time { .. } => Quantize::Beat,
            Restart | Clear | Reseed | Step | Stamp { .. } | Shift(..) | Orient(_) => {
                self.piece.stage.quantize
            }
            Set(key, _) if key.param().waits => self.piece.stage.quantize,
            _ => Quantize::Now,
        }
    }

    /// Carries out the commands whose moment this tick is.
    pub(super) fn carry_out_due(&mut self) {
        let (offset, meter) = (self.song.position().offset, self.song.meter());
        let on_step =
            self.song.material_tick().is_multiple_of(self.piece.tracks[0].play.rate.ticks(meter));
        self.carry_out_where(|wait| match wait {
            Quantize::Now => true,
            Quantize::Step => on_step,
            Quantize::Beat => offset.is_multiple_of(meter.pulse()),
            Quantize::Bar => offset == 0,
        });
    }

    pub(super) fn carry_out_where(&mut self, is_due: impl Fn(Quantize) -> bool) {
        let due: Vec<_> = self.pending.0.extract_if(.., |(wait, _)| is_due(*wait)).collect();
        for (_, command) in due {
            // Each was checked when it came. One that a later change has made impossible lapses.
            let _ = self.carry_out(command);
        }
    }
}
