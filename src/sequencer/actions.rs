//! Checks commands, and carries them out.

use std::sync::Arc;

use super::Sequencer;
use super::pending::{MOST_PENDING, wait_for};
use super::state::{HeldChord, PlayState};
use super::undo::Scope;
use crate::life::Factor;
use crate::music::{Length, Pitch, Place};
use crate::piece::{Effect, Key, MOST_SCENES, PieceError, Quantize, Section, Value};
use crate::protocol::{Command, EventKind, Note, NoteId};

/// Why a command was refused. It has changed nothing.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CommandError {
    /// A parameter cannot take the value.
    #[error(transparent)]
    Setting(#[from] PieceError),
    /// The command names a cell, track or scene that is not there, or cannot be done now.
    #[error("{0}")]
    Impossible(String),
}

fn require(is_possible: bool, problem: impl FnOnce() -> String) -> Result<(), CommandError> {
    if is_possible { Ok(()) } else { Err(CommandError::Impossible(problem())) }
}

/// Whether a command always makes something that would be lost without saving.
fn is_edit(command: &Command) -> bool {
    use Command::*;
    let changes_cells = matches!(
        command,
        SetCell { .. } | Plant { .. } | Stamp { .. } | Clear | Shift(..) | Orient(_) | Reseed
    );
    changes_cells || matches!(command, StoreScene(_))
}

/// Whether the notes after a command are those that would have come without it.
fn keeps_the_notes(command: &Command) -> bool {
    use Command::*;
    match command {
        Set(key, _) => {
            matches!(key.section(), Section::Master | Section::Bed | Section::Sound)
                && key.param().is_continuous()
        }
        SetForStage(..)
        | Start
        | Stop
        | Panic
        | Play { .. }
        | Control { .. }
        | StoreScene(_)
        | Rename(..)
        | SelectLayer(_)
        | Queue { .. }
        | Forget(_)
        | Fill(_)
        | Temp(_) => true,
        _ => false,
    }
}

fn nothing_to(action: &str) -> CommandError {
    CommandError::Impossible(format!("nothing to {action}"))
}

impl Sequencer {
    /// Applies a command at [`Self::now`]. Its events come from the next [`Self::advance_to`].
    pub fn apply(&mut self, command: Command) -> Result<(), CommandError> {
        let command = self.made_definite(command)?;
        if let Command::Momentary { key, value, is_down } = &command {
            self.pass_on_if_lasting(&command);
            return self.momentary(*key, value, *is_down)?.map_or(Ok(()), |set| self.apply(set));
        }
        self.check(&command)?;
        self.pass_on_if_lasting(&command);
        let is_no_change =
            matches!(&command, Command::Set(key, value) if self.piece().get(*key) == *value);
        match wait_for(&command, self.piece(), &self.playback.state) {
            wait if wait != Quantize::Now && self.playing && !is_no_change => {
                let problem = || format!("{MOST_PENDING} actions are waiting already");
                require(self.pending.add(wait, command), problem)
            }
            _ => {
                self.pending.cancel(&command);
                self.carry_out(command)?;
                self.announce();
                Ok(())
            }
        }
    }

    /// Turns a command that depends on how things stand, or are about to, into one that does not.
    pub(crate) fn made_definite(&self, command: Command) -> Result<Command, CommandError> {
        let intended =
            |key: Key| self.pending.value_of(key).cloned().unwrap_or_else(|| self.piece().get(key));
        let turned = |key: Key, position: f64| {
            let value = key.param().value_at(position).filter(|_| position.is_finite());
            let refusal = || PieceError::of(key, "this has to be typed; no knob can set it");
            Ok(Command::Set(key, value.ok_or_else(refusal)?))
        };
        match command {
            Command::StartOrStop => Ok(if self.playing { Command::Stop } else { Command::Start }),
            Command::ToggleLoop => {
                let mut waiting = self.pending.commands().rev();
                let asked = waiting
                    .find_map(|it| if let Command::Loop(on) = it { Some(*on) } else { None });
                Ok(Command::Loop(!asked.unwrap_or(self.looper.is_looping())))
            }
            Command::ToggleTemp => Ok(Command::Temp(self.lasting.is_none())),
            Command::Toggle(key) => {
                Ok(Command::Set(key, (intended(key) != Value::Toggle(true)).into()))
            }
            Command::OnTrack(name, command) => self.made_definite(self.on_track(&name, *command)?),
            Command::Turn(key, position) => turned(key, position),
            Command::Nudge(key, notches) => {
                let (param, mut piece) = (key.param(), self.piece().clone());
                piece.put(key, &intended(key))?;
                // "Auto" and the like lie one notch below the first value.
                let from = piece.position(key).unwrap_or(-param.notch());
                match from + f64::from(notches) * param.notch() {
                    below if below < -param.notch() / 2.0 && param.unset.is_some() => {
                        Ok(Command::Set(key, Value::Unset))
                    }
                    position => turned(key, position),
                }
            }
            definite => Ok(definite),
        }
    }

    fn check(&self, command: &Command) -> Result<(), CommandError> {
        let board = self.playback.state.board();
        match command {
            Command::SelectLayer(layer) => require(Some(*layer) < board.dimensions().depth, || {
                format!("the board has no layer {}", u64::from(*layer) + 1)
            }),
            Command::Zoom { .. } => require(board.can_pan(), || {
                "a bounded board shows all of its world; infinite `edges` let it zoom".to_owned()
            }),
            Command::Set(key, value) if key.param().waits => {
                Ok(self.piece().changed(*key, value).map(drop)?)
            }
            Command::Locate(place) => self.check_place(Place(place.0)),
            Command::SetCell { x, y, .. } => {
                let size = board.size();
                require(*x < size.width && *y < size.height, || {
                    format!("cell {x}, {y} is off the {size} board")
                })
            }
            Command::Plant { track, key, .. } | Command::Play { track, key, .. } => {
                require(*key < 128, || format!("{key} is not a MIDI key"))?;
                let has_track = usize::from(*track) < self.piece().tracks.len();
                require(has_track, || format!("the piece has no track {}", u32::from(*track) + 1))
            }
            Command::Control { control, value, .. } => {
                require(control.takes(*value), || format!("MIDI has no {control} of {value}"))
            }
            Command::StoreScene(scene) => require((1..=MOST_SCENES).contains(scene), || {
                format!("scenes go from 1 to {MOST_SCENES}")
            }),
            Command::RecallScene(scene) => require(self.piece().scenes.contains_key(scene), || {
                format!("scene {scene} is empty")
            }),
            Command::Fill(None | Some(true)) => {
                require(self.playing, || "a fill needs the piece to be playing".to_owned())
            }
            Command::NextPiece => {
                self.lack_of_next().map_or(Ok(()), |it| require(false, || it.into()))
            }
            Command::Time { hour, minute } => {
                require(*hour < 24 && *minute < 60, || format!("{hour}:{minute} is no time of day"))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn check_place(&self, place: Place) -> Result<(), CommandError> {
        let last = Place(Length::MOST_BARS * self.playback.state.meter().bar());
        require(place <= last, || format!("the limit is bar {}", Length::MOST_BARS))
    }

    pub(super) fn carry_out_all(&mut self, commands: Vec<Command>) {
        for command in commands {
            // Each was checked when it came. One that a later change has made impossible lapses.
            let _ = self.carry_out(command);
        }
    }

    pub(super) fn carry_out(&mut self, command: Command) -> Result<(), CommandError> {
        self.check(&command)?;
        self.playback.edits += u64::from(is_edit(&command));
        self.playback.bar_start.take_if(|_| !keeps_the_notes(&command));
        match command {
            Command::Start => self.start(),
            Command::Stop => self.stop(),
            Command::Restart => self.restart(),
            Command::Locate(place) => {
                self.end_temp();
                self.locate(Place(place.0));
            }
            Command::Fill(is_down) => self.ask_for_fill(is_down),
            Command::Temp(true) => self.begin_temp(),
            Command::Temp(false) => self.end_temp(),
            Command::End => {
                self.leave_loop();
                if self.is_changing_piece() {
                    self.call_off_change();
                }
                self.playback.state.close();
            }
            Command::Panic => {
                self.silence();
                self.emit(EventKind::Panic);
            }
            Command::Set(key, value) => self.set(key, &value)?,
            Command::SetForStage(key, value) => {
                let mut piece = self.piece().clone();
                piece.put_for_stage(key, &value).and_then(|()| piece.validate())?;
                self.playback.end_glide(Some(key));
                self.adopt(Arc::new(piece));
            }
            Command::Zoom { steps, at } => self.zoom(steps, at)?,
            Command::Pan(across, down) => {
                // A board that is still fitted would go straight back.
                if self.piece().world.sight().zoom == Factor::Fit {
                    self.zoom(0, None)?;
                }
                self.pan(across, down);
            }
            Command::Arrange(change) => self.arrange(change)?,
            Command::FromTop => self.go_to_top(),
            Command::Rename(document, name) => self.rename(document, &name),
            Command::Load(piece) => self.load(piece),
            Command::BeginSet(turn) => self.begin_term(turn),
            Command::Queue { after, next } => self.queue(after, next),
            Command::NextPiece => self.cue_next(),
            Command::LeaveSet => self.leave_set(),
            Command::Forget(document) => drop(self.left.remove(&document)),
            Command::Revise(revision) => self.revise(&revision),
            Command::StoreScene(scene) => {
                self.undo.remember(Scope::Settings, &self.playback);
                self.playback.store_scene(scene);
                self.pass_on_scene(scene);
            }
            Command::RecallScene(scene) => {
                self.undo.remember(Scope::Both, &self.playback);
                self.leave_loop();
                self.playback.enter_scene(scene, self.playing);
                self.end_inaudible_notes();
            }
            Command::Loop(true) => self.looper.ask_for_loop(self.piece().stage.keep),
            Command::Loop(false) => self.leave_loop(),
            // What is still waiting is taken back first.
            Command::Undo if self.pending.take_back() || self.take_back_cue() => {}
            Command::Undo => {
                let before = self.undo.step_back(&self.playback);
                self.restore(before.ok_or_else(|| nothing_to("undo"))?);
            }
            Command::Redo => {
                let after = self.undo.step_forward(&self.playback);
                self.restore(after.ok_or_else(|| nothing_to("redo"))?);
            }
            Command::BeginStroke => self.undo.begin_stroke(),
            Command::EndStroke => self.undo.end_stroke(),
            Command::HoldChord(keys) => self.hold(HeldChord::from_keys(&keys)),
            Command::FollowChords => self.hold(None),
            Command::Play { track, key, velocity } => self.play_key(track, key, velocity),
            Command::Control { track, control, value } => self.move_control(track, control, value),
            command => self.edit_world(command),
        }
        Ok(())
    }

    pub(super) fn set(&mut self, key: Key, value: &Value) -> Result<(), CommandError> {
        let (piece, effect) = (self.piece().changed(key, value)?, key.param().effect);
        self.playback.end_glide(Some(key));
        if piece.written(key) == self.piece().written(key)
            && !self.piece().displaced.contains_key(&key)
        {
            return Ok(());
        }
        self.playback.edits += 1;
        if !self.undo.continues_turning(key, self.now) {
            let changes_cells = matches!(effect, Effect::Replants | Effect::Reshapes);
            self.undo.remember(
                if changes_cells { Scope::Both } else { Scope::Settings },
                &self.playback,
            );
            self.undo.begin_turning(key, self.now);
        }
        self.adopt(Arc::new(piece));
        if effect == Effect::Replants {
            self.playback.checkpoints.clear();
            self.each_state(PlayState::replant);
        }
        Ok(())
    }

    fn hold(&mut self, chord: Option<HeldChord>) {
        self.playback.held = chord;
        self.playback.retune();
    }

    fn play_key(&mut self, track: u8, key: u8, velocity: u8) {
        if let Some(end) = self.ledger.lift(track, key) {
            self.sound(end);
        }
        let voice = self.piece().tracks[usize::from(track)].voice();
        let note = Note::new(NoteId(0), track, voice, Pitch(key.into()), velocity.min(127));
        if velocity > 0
            && let Some(start) = self.ledger.press(key, note)
        {
            self.sound(start);
        }
    }
}
