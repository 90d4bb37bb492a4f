//! The pieces that are open: browsing, saving, reloading and recovery.
//!
//! It starts no thread and reads no clock. Each method takes a copy of the sequencer, does its
//! work on the disk, and leaves [`Reply`]s for its caller to pass on.

mod browsing;
mod document;
mod folders;
#[cfg(feature = "unstable")]
mod hosted;
mod listing;
mod recovery;
mod saving;
mod set;
mod set_editing;

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use document::Document;

use crate::files::sample;
use crate::music::Dice;
use crate::piece::{DocumentId, Key, Piece};
use crate::protocol::Command;
use crate::sequencer::Sequencer;
use crate::text::printable_path;
use folders::Folders;
use recovery::Recovery;
use set::OpenSet;

/// A seed that differs from call to call, and is short enough to note down.
pub fn fresh_seed() -> u64 {
    Dice::new(RandomState::new().hash_one(())).short_seed()
}

/// What the session has for the sequencer or the player.
#[derive(Debug, Clone, PartialEq)]
pub enum Reply {
    Command(Command),
    Notice(String),
    /// A notice that names a path, and what the window says in its place, if anything.
    FileNotice(String, Option<String>),
    Warning(String),
}

#[derive(Debug)]
pub struct Session {
    /// A document's id is its index. Only those of a set list's turns are ever closed.
    documents: Vec<Document>,
    /// In the order in which they were last opened.
    opened: Vec<DocumentId>,
    folders: Folders,
    /// The seed of every preset that is browsed to.
    seed: Option<u64>,
    recovery: Recovery,
    /// What is wrong with the samples of the piece that plays, as far as the player has been told.
    sample_faults: Vec<String>,
    set: Option<OpenSet>,
    /// A plug-in plays no set list, since its host has the arrangement.
    is_hosted: bool,
    /// That of the turn that was last queued, which the sequencer may not have been told of yet.
    queued_document: Option<DocumentId>,
    replies: Vec<Reply>,
}

impl Session {
    /// Starts with the document that the sequencer was made from, and tells of what crashed runs
    /// have left in the `config` folder.
    pub fn new(first: Option<Document>, config: Option<PathBuf>, seed: Option<u64>) -> Self {
        let (folders, mut replies) = (Folders::new(config), Vec::new());
        let recovery = Recovery::start(folders.clone(), &mut replies);
        let documents = Vec::from_iter(first.map(|first| first.among(&folders)));
        let opened = (0..documents.len()).map(DocumentId).collect();
        Self {
            documents,
            opened,
            folders,
            seed,
            recovery,
            sample_faults: Vec::new(),
            set: None,
            is_hosted: false,
            queued_document: None,
            replies,
        }
    }

    /// The replies since the last call, in order.
    pub fn take_replies(&mut self) -> Vec<Reply> {
        std::mem::take(&mut self.replies)
    }

    /// The file whose changes [`Self::reload`] would bring into the piece that plays.
    pub fn path_of_playing(&self, sequencer: &Sequencer) -> Option<&Path> {
        self.documents.get(sequencer.piece().document?.0)?.path()
    }

    /// Brings any changes in its file into the piece that plays.
    pub fn reload(&mut self, sequencer: &Sequencer) {
        sequencer.piece().document.into_iter().for_each(|id| self.reload_document(id, sequencer));
    }

    fn reload_document(&mut self, id: DocumentId, sequencer: &Sequencer) {
        let Some(document) = self.documents.get_mut(id.0) else { return };
        let name = document.path().map(printable_path).unwrap_or_default();
        let (revision, notices) = match document.read_changes() {
            None => return,
            Some(Ok(changes)) => changes,
            Some(Err(error)) => return self.warn(format!("{error}; playing on without the edit")),
        };
        let dropped = sequencer.settings_of(id).map(|playing| revision.apply(&playing).dropped);
        sample::load_all(&self.documents[id.0].written);
        let overruled = revision.overruled();
        self.replies.push(Reply::Command(Command::Revise(Arc::new(revision))));
        self.say_of_file(format!("reloaded {name}"), "reloaded".to_owned());
        notices.into_iter().for_each(|notice| self.say(notice));
        if let Some(keys) = listed(&dropped.unwrap_or_default()) {
            self.warn(format!("the edit leaves no room for your {keys}; the file's now applies"));
        }
        if let Some(keys) = listed(&overruled) {
            self.warn(format!("the command line sets {keys}, so the edit to that is not heard"));
        }
    }

    /// Loads any samples of the piece that plays that were named since it was opened, and tells of
    /// those that cannot be played.
    pub fn load_samples(&mut self, playing: &Piece) {
        let told = std::mem::take(&mut self.sample_faults);
        for fault in sample::load_all(playing).iter().map(ToString::to_string) {
            if !told.contains(&fault) && !self.sample_faults.contains(&fault) {
                self.warn(format!("{fault}; playing on without it"));
            }
            self.sample_faults.push(fault);
        }
    }

    /// Writes every document with new edits to the recovery folder.
    pub fn keep_unsaved(&mut self, sequencer: &Sequencer) {
        self.recovery.keep(sequencer, &mut self.replies);
    }

    /// Ends the session in good order, so that no later one takes it for a crash.
    pub fn finish(&mut self, sequencer: Option<&Sequencer>) -> Vec<Reply> {
        sequencer.into_iter().for_each(|sequencer| self.keep_unsaved(sequencer));
        self.recovery.finish(&mut self.replies);
        self.take_replies()
    }

    fn note_opened(&mut self, id: DocumentId) {
        self.opened.retain(|other| *other != id);
        self.opened.push(id);
    }

    /// The documents that can be gone back to: all but the turns of a list that are over or to come.
    fn reachable(&self) -> impl Iterator<Item = (DocumentId, &Document)> {
        let all = (0..).map(DocumentId).zip(&self.documents);
        all.filter(|(id, document)| document.turn.is_none() || self.opened.contains(id))
    }

    fn say(&mut self, text: String) {
        self.replies.push(Reply::Notice(text));
    }

    fn say_of_file(&mut self, text: String, brief: String) {
        self.replies.push(Reply::FileNotice(text, Some(brief)));
    }

    fn warn(&mut self, text: impl ToString) {
        self.replies.push(Reply::Warning(text.to_string()));
    }
}

fn listed(keys: &[Key]) -> Option<String> {
    keys.iter().map(|key| format!("`{key}`")).reduce(|list, key| format!("{list}, {key}"))
}
