//! The thread that reads and writes presets and the studio file.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError};

use super::ServiceOptions;
use super::recovery::{Recovery, is_recovered, piece_of};
use super::saving::{new_preset_path, save_excerpt, text_of};
use super::shelf::Shelf;
use crate::app::Ends;
use crate::control::perform::LearnedMapping;
use crate::files::studio::Studio;
use crate::files::{Draft, FileError};
use crate::protocol::Command;
use crate::text::printable_path;

/// The time between looks at the preset's file. Two must agree before it is read as an edit.
const GLANCE: Duration = Duration::from_millis(100);

pub enum FileJob {
    Browse(i32),
    Save,
    SaveLastBars,
    Write(LearnedMapping),
    /// The last job, sent after the scheduler has ended.
    Finish,
}

pub struct FileWorker {
    ends: Ends,
    studio: Studio,
    shelf: Shelf,
    recovery: Recovery,
}

impl FileWorker {
    pub fn new(ends: &Ends, options: &ServiceOptions) -> Self {
        let path = options.preset_path.as_deref();
        Self {
            ends: ends.clone(),
            studio: options.studio.clone(),
            shelf: Shelf::new(&ends.state.snapshot().piece, path, options.seed),
            recovery: Recovery::start(ends),
        }
    }

    /// Works until [`FileJob::Finish`].
    pub fn run(mut self, jobs: &Receiver<FileJob>) {
        let mut next_glance = Instant::now();
        loop {
            match jobs.recv_deadline(next_glance) {
                Ok(FileJob::Finish) | Err(RecvTimeoutError::Disconnected) => {
                    return self.recovery.finish(&self.ends);
                }
                Ok(job) => {
                    self.carry_out(job).unwrap_or_else(|error| self.ends.notices.warn(error))
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
            if Instant::now() >= next_glance {
                self.watch();
                self.recovery.tend(&self.ends);
                next_glance = Instant::now() + GLANCE;
            }
        }
    }

    fn carry_out(&mut self, job: FileJob) -> Result<(), FileError> {
        match job {
            FileJob::Browse(places) => self.browse(places),
            FileJob::Save => self.save()?,
            FileJob::SaveLastBars => self.save_last_bars()?,
            FileJob::Write(learned) => self.studio.edit(|studio| learned.write(studio))?,
            FileJob::Finish => {}
        }
        Ok(())
    }

    fn browse(&mut self, places: i32) {
        let playing = self.ends.state.snapshot().piece.clone();
        if let Some(piece) =
            self.shelf.browse(&playing, places, |error| self.ends.notices.warn(error))
        {
            self.ends.notices.say(format!("{}, seed {}", piece.name(), piece.seed()));
            self.ends.requests.send(Command::Load(Arc::new(piece)));
        }
    }

    fn save(&mut self) -> Result<(), FileError> {
        let (piece, edits) = match (self.ends.state.sequencer(), self.ends.state.snapshot()) {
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
        let path =
            match in_place.and_then(|saved| saved.map_err(|it| self.ends.notices.warn(it)).ok()) {
                Some(path) => path,
                None => {
                    let path = new_preset_path(&piece)?;
                    Draft::write(&path, text.as_bytes())?;
                    path
                }
            };
        self.recovery.note_saved(edits);
        self.ends.notices.say(format!("saved {}", printable_path(&path)));
        self.shelf.note_saved(&piece, path, &text);
        Ok(())
    }

    fn save_last_bars(&self) -> Result<(), FileError> {
        match self.ends.state.sequencer().map(|sequencer| sequencer.excerpt()) {
            Some(Some(excerpt)) => {
                let [midi, preset] = save_excerpt(&excerpt)?;
                let name = preset.file_name().unwrap_or_default();
                self.ends.notices.say(format!(
                    "kept {} and {}",
                    printable_path(&midi),
                    printable_path(name.as_ref())
                ));
            }
            Some(None) => {
                self.ends.notices.warn("there is nothing to keep until a bar has been played")
            }
            None => {
                self.ends.notices.warn("the music had ended before its last bars could be kept")
            }
        }
        Ok(())
    }

    fn watch(&mut self) {
        let playing = self.ends.state.snapshot().piece.clone();
        let Some(source) = self.shelf.source_of(&playing) else { return };
        match source.edited(&playing) {
            Some(Ok(piece)) => {
                self.ends.requests.send(Command::Update(Arc::new(piece)));
                self.ends.notices.say(format!("reloaded {}", printable_path(&source.path)));
            }
            Some(Err(error)) => {
                self.ends.notices.warn(format!("{error}; playing on without the edit"))
            }
            None => {}
        }
    }
}
