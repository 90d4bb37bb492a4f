//! The thread that reads and writes presets and the studio file.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, bounded};

use super::PerformOptions;
use super::recovery::{Recovery, is_recovered, piece_of};
use super::saving::{new_preset_path, save_excerpt, text_of};
use super::shelf::Shelf;
use crate::control::perform::Lesson;
use crate::files::studio::Studio;
use crate::files::{Draft, FileError};
use crate::live::Handle;
use crate::protocol::Command;
use crate::sequencer::Sequencer;
use crate::text::printable_path;

/// The time between looks at the preset's file. Two must agree before it is read as an edit.
const GLANCE: Duration = Duration::from_millis(100);

pub enum Chore {
    Browse(i32),
    Save,
    SaveLastBars,
    Write(Lesson),
}

pub struct Clerk {
    handle: Handle,
    studio: Studio,
    shelf: Shelf,
    recovery: Recovery,
}

impl Clerk {
    pub fn new(handle: &Handle, options: &PerformOptions) -> Self {
        let path = options.preset_path.as_deref();
        Self {
            handle: handle.clone(),
            studio: options.studio.clone(),
            shelf: Shelf::new(&handle.snapshot().piece, path, options.seed),
            recovery: Recovery::start(handle),
        }
    }

    /// Works until the channel closes.
    pub fn run(mut self, chores: &Receiver<Chore>) {
        let mut next_glance = Instant::now();
        loop {
            match chores.recv_deadline(next_glance) {
                Ok(chore) => self.carry_out(chore).unwrap_or_else(|error| self.handle.warn(error)),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return self.recovery.finish(&self.handle),
            }
            if Instant::now() >= next_glance {
                self.watch();
                self.recovery.tend(&self.handle);
                next_glance = Instant::now() + GLANCE;
            }
        }
    }

    fn carry_out(&mut self, chore: Chore) -> Result<(), FileError> {
        match chore {
            Chore::Browse(places) => self.browse(places),
            Chore::Save => self.save()?,
            Chore::SaveLastBars => self.save_last_bars()?,
            Chore::Write(lesson) => self.studio.edit(|studio| lesson.write(studio))?,
        }
        Ok(())
    }

    /// A copy of the sequencer after every command so far; `None` once the conductor has ended.
    fn sequencer(&self) -> Option<Sequencer> {
        let (sender, copy) = bounded(1);
        self.handle.with_sequencer(move |sequencer| drop(sender.try_send(sequencer.clone())));
        loop {
            match copy.recv_timeout(GLANCE) {
                Err(RecvTimeoutError::Timeout) if !self.handle.is_quitting() => {}
                answer => return answer.ok(),
            }
        }
    }

    fn browse(&mut self, places: i32) {
        let playing = self.handle.snapshot().piece.clone();
        if let Some(piece) = self.shelf.browse(&playing, places, |error| self.handle.warn(error)) {
            self.handle.say(format!("{}, seed {}", piece.name(), piece.seed()));
            self.handle.send(Command::Load(Arc::new(piece)));
        }
    }

    fn save(&mut self) -> Result<(), FileError> {
        let (piece, edits) = match (self.sequencer(), self.handle.snapshot()) {
            (Some(sequencer), _) => (sequencer.saved(), sequencer.snapshot().edits),
            (None, last) => (piece_of(&last), last.edits),
        };
        let source = self.shelf.source_of(&piece).filter(|source| !is_recovered(&source.path));
        let text = text_of(&piece)?;
        let in_place = source.map(|source| match source.can_take(&piece) {
            true => Draft::write(&source.path, text.as_bytes()).map(|()| source.path.clone()),
            false => Err(FileError::invalid(&source.path, "it has edits that are not playing")),
        });
        // What cannot go back where it came from must still not be lost.
        let path = match in_place.and_then(|saved| saved.map_err(|it| self.handle.warn(it)).ok()) {
            Some(path) => path,
            None => {
                let path = new_preset_path(&piece)?;
                Draft::write(&path, text.as_bytes())?;
                path
            }
        };
        self.recovery.note_saved(edits);
        self.handle.say(format!("saved {}", printable_path(&path)));
        self.shelf.note_saved(&piece, path, &text);
        Ok(())
    }

    fn save_last_bars(&self) -> Result<(), FileError> {
        match self.sequencer().map(|sequencer| sequencer.excerpt()) {
            Some(Some(excerpt)) => {
                let [midi, preset] = save_excerpt(&excerpt)?;
                let name = preset.file_name().unwrap_or_default();
                self.handle.say(format!(
                    "kept {} and {}",
                    printable_path(&midi),
                    printable_path(name.as_ref())
                ));
            }
            Some(None) => self.handle.warn("there is nothing to keep until a bar has been played"),
            None => self.handle.warn("the music had ended before its last bars could be kept"),
        }
        Ok(())
    }

    fn watch(&mut self) {
        let playing = self.handle.snapshot().piece.clone();
        let Some(source) = self.shelf.source_of(&playing) else { return };
        match source.edited(&playing) {
            Some(Ok(piece)) => {
                self.handle.send(Command::Update(Arc::new(piece)));
                self.handle.say(format!("reloaded {}", printable_path(&source.path)));
            }
            Some(Err(error)) => self.handle.warn(format!("{error}; playing on without the edit")),
            None => {}
        }
    }
}
