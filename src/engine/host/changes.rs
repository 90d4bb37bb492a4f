//! Decides which commands change the score, which last only until the next jump, and which belong
//! to the host.

use super::history::{Gesture, History};
use super::lead_in::{Change, Heard, LeadIn, SLIGHTLY_LATE};
use super::{CellEdit, HostFollower, Score};
use crate::engine::EventSink;
use crate::piece::{Effect, Key, Value};
use crate::protocol::Command;
use crate::sequencer::CommandError;

/// Who has given a command.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// Someone at the editor, who can undo it.
    Player,
    /// Automation or MIDI. It is already where it belongs, so a setting waits for no beat, and the
    /// host will give it again, so cells are changed for this pass alone.
    Host,
}

fn refusal<T>(problem: &str) -> Result<T, CommandError> {
    Err(CommandError::Impossible(problem.to_owned()))
}

impl<S: EventSink> HostFollower<S> {
    /// Acts at the present frame.
    pub fn command(&mut self, command: Command, origin: Origin) -> Result<(), CommandError> {
        use Command::*;
        let command = self.sequencer().made_definite(command)?;
        let before = self.score.clone();
        let gesture = match &command {
            Set(key, _) if key.param().is_continuous() => Some(Gesture::Turn(*key)),
            SetCell { .. } | Pan(..) => Some(Gesture::Stroke),
            _ => None,
        };
        let is_undoable = origin == Origin::Player && !matches!(command, Undo | Redo | Rename(..));
        let result = self.carry_out(command, origin);
        if self.score != before {
            self.find_course();
            if is_undoable {
                self.history.remember(before, gesture);
            }
        }
        result
    }

    fn carry_out(&mut self, command: Command, origin: Origin) -> Result<(), CommandError> {
        use Command::*;
        match command {
            Start | Stop | Restart | Locate(_) => return refusal("the host has the transport"),
            Set(Key::BPM, _) => return refusal("the host sets the tempo"),
            Set(Key::METER, _) if self.clock.meter.is_some() => {
                return refusal("the host sets the time signature");
            }
            Undo => return self.go_back(History::undo, "nothing to undo"),
            Redo => return self.go_back(History::redo, "nothing to redo"),
            BeginStroke | EndStroke => self.history.set_drawing(command == BeginStroke),
            HoldChord(_) | FollowChords => {
                self.chord = Some(command.clone()).filter(|it| *it != FollowChords);
                self.perform(command)?;
            }
            StoreScene(number) => {
                self.perform(command)?;
                if let Some(scene) = self.scheduler.sequencer().piece().scenes.get(&number) {
                    self.score.add_scene(number, scene.clone());
                }
            }
            Load(piece) if piece.document == self.score.piece.document => {}
            Load(piece) => {
                self.left.insert(self.score.piece.document, self.score.clone());
                let left = self.left.remove(&piece.document);
                self.take_score(left.unwrap_or_else(|| Score::new((*piece).clone(), Vec::new())));
            }
            Revise(ref revision) if revision.document() != self.score.piece.document => {
                if let Some(left) = self.left.get_mut(&revision.document()) {
                    left.apply(command)?;
                }
            }
            Rename(..) => {
                self.score.apply(command.clone())?;
                self.perform(command)?;
            }
            _ if self.sequencer().is_temporary() => self.perform(command)?,
            RecallScene(number) => self.recall(number, origin)?,
            Set(key, value) => self.set(key, value, origin)?,
            Arrange(change) if !change.replants() => {
                self.score.apply(command.clone())?;
                self.perform(command)?;
            }
            Reseed | FromTop | Revise(_) | Arrange(_) => {
                self.score.apply(command)?;
                self.start_afresh();
            }
            _ if origin == Origin::Player && CellEdit::takes(&command) => self.draw(command)?,
            _ => self.perform(command)?,
        }
        Ok(())
    }

    /// Takes a value that the host has set, which outlasts `temp`.
    pub fn automate(&mut self, key: Key, value: Value) -> Result<(), CommandError> {
        let result = self.set(key, value, Origin::Host);
        self.find_course();
        result
    }

    /// Takes a host's choice of scene. One that is empty, as 0 always is, stands for none.
    pub fn choose_scene(&mut self, number: u8) -> Result<(), CommandError> {
        let number = Some(number).filter(|it| self.score.piece.scenes.contains_key(it));
        if number == self.score.scene_number() {
            return Ok(());
        }
        match number {
            Some(number) => self.recall(number, Origin::Host)?,
            None => {
                self.score.choose_scene(None)?;
                self.cue_again();
            }
        }
        self.find_course();
        Ok(())
    }

    /// Goes on with another score, and forgets what could be undone.
    pub fn open(&mut self, score: Score) {
        self.forget_cues(&score);
        self.take_score(score);
        self.history = History::default();
    }

    fn take_score(&mut self, score: Score) {
        self.score = score;
        self.find_course();
        self.start_afresh();
    }

    /// Goes on as a replay with other first cells would.
    fn start_afresh(&mut self) {
        (self.heard, self.lead_in) = (Heard::default(), LeadIn::plain(&self.score));
        self.forget_prepared();
        self.cue_again();
    }

    fn go_back(
        &mut self,
        step: fn(&mut History, &Score) -> Option<Score>,
        problem: &str,
    ) -> Result<(), CommandError> {
        let Some(score) = step(&mut self.history, &self.score) else { return refusal(problem) };
        self.take_score(score);
        Ok(())
    }

    /// Gives a command to the sequencer alone.
    fn perform(&mut self, command: Command) -> Result<(), CommandError> {
        self.scheduler.apply(command, &mut self.sink)
    }

    fn recall(&mut self, number: u8, origin: Origin) -> Result<(), CommandError> {
        self.score.choose_scene(Some(number))?;
        let is_on_bar_line = self.sequencer().position().offset < SLIGHTLY_LATE;
        let command = Command::RecallScene(number);
        let is_placed = origin == Origin::Host && self.score.piece.stage.song.is_none();
        self.awaited_scene = is_placed.then_some(number);
        // Before a jump lands, the sequencer may still have another piece, which lacks the scene.
        let _ = match origin == Origin::Host && is_on_bar_line {
            true => self.scheduler.apply_at_once(command, &mut self.sink),
            false => self.perform(command),
        };
        Ok(())
    }

    fn set(&mut self, key: Key, value: Value, origin: Origin) -> Result<(), CommandError> {
        let was_frozen = self.score.piece.world.freeze;
        self.score.set(key, &value)?;
        let is_frozen = self.score.piece.world.freeze;
        if origin == Origin::Host && is_frozen != was_frozen {
            self.lead_in.add(self.place(), Change::Freeze(is_frozen), &self.score);
        }
        let command = Command::Set(key, value);
        match (key.param().effect, origin) {
            (Effect::Replants | Effect::Reshapes, _) => self.start_afresh(),
            (_, Origin::Player) => self.perform(command)?,
            (_, Origin::Host) => self.scheduler.apply_at_once(command, &mut self.sink)?,
        }
        Ok(())
    }

    fn draw(&mut self, command: Command) -> Result<(), CommandError> {
        self.scheduler.apply_at_once(command.clone(), &mut self.sink)?;
        let (place, edits) = (self.place(), self.score.edits().len());
        self.score.draw(place, self.lead_in.last_place(), command)?;
        self.made += self.score.edits().len() - edits;
        self.forget_prepared();
        Ok(())
    }
}
