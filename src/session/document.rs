//! What the session knows of one open piece. Its edits are in the sequencer's piece of the same id.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::folders::Folders;
use crate::files::{Draft, FileError, preset};
use crate::piece::{DocumentId, Effect, Key, Piece, Revision, Value};

#[derive(Debug, Clone)]
pub struct Document {
    /// The piece as its file last had it without a fault.
    pub(super) written: Piece,
    pub(super) origin: Origin,
    /// The file's text when it was last read or written, with or without a fault.
    seen: Arc<str>,
    /// What the command line has set.
    options: Vec<(Key, Value)>,
    /// Where it was last saved because its own file could not be, and the text saved there.
    pub(super) copy: Option<(PathBuf, Arc<str>)>,
    /// Its count of edits when it was last saved.
    pub(super) saved_edits: u64,
    /// Whether its file is in the recovery folder.
    pub(super) is_recovered: bool,
    /// For a turn of a set list: the command that plays it, which tells it from other turns.
    pub(super) turn: Option<String>,
    /// Whether its turn is over, so that another may have its id.
    pub(super) is_closed: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Origin {
    BuiltIn(String),
    File(PathBuf),
    /// It cannot be read again.
    Pipe,
    /// It was made in this run, and has not been saved.
    New(DocumentId),
}

impl Document {
    /// The document that a run starts with. `playing` is `written` with the options, which `named`
    /// these keys and may have changed others; it is given the document's id.
    pub fn first(
        written: Piece,
        path: Option<PathBuf>,
        playing: &mut Piece,
        named: &[Key],
    ) -> Self {
        Self::with_options(DocumentId(0), written, path, playing, named)
    }

    /// As [`Self::first`], with any id.
    pub(super) fn with_options(
        id: DocumentId,
        written: Piece,
        path: Option<PathBuf>,
        playing: &mut Piece,
        named: &[Key],
    ) -> Self {
        let origin = match path {
            None => Origin::BuiltIn(written.name().to_owned()),
            Some(path) if path.is_file() => Origin::File(path),
            Some(_) => Origin::Pipe,
        };
        let is_option = |key: &Key| {
            let is_saved = !key.section().is_memory() && key.param().effect != Effect::BelongsToRun;
            is_saved && (named.contains(key) || written.written(*key) != playing.written(*key))
        };
        let keys = playing.keys().into_iter().filter(is_option);
        let options = keys.map(|key| (key, playing.written(key))).collect();
        playing.document = Some(id);
        Self { options, ..Self::new(id, written, origin) }
    }

    pub(super) fn new(id: DocumentId, mut written: Piece, origin: Origin) -> Self {
        written.document = Some(id);
        let (options, copy, saved_edits, is_recovered) = Default::default();
        Self {
            seen: written.text.clone(),
            written,
            origin,
            options,
            copy,
            saved_edits,
            is_recovered,
            turn: None,
            is_closed: false,
        }
    }

    /// Lets go of its piece, which may hold large samples.
    pub(super) fn close(&mut self) {
        (self.written, self.is_closed) = (Piece::blank(), true);
    }

    /// Notes whether its file is a recovered one.
    pub(super) fn among(self, folders: &Folders) -> Self {
        Self { is_recovered: self.path().is_some_and(|path| folders.is_recovered(path)), ..self }
    }

    /// Its file, unless it has none that can be read again.
    pub fn path(&self) -> Option<&Path> {
        match &self.origin {
            Origin::File(path) => Some(path),
            _ => None,
        }
    }

    /// What has changed in its file since the last look, if anything, with any new notices.
    pub(super) fn read_changes(&mut self) -> Option<Result<(Revision, Vec<String>), FileError>> {
        let path = self.path()?.to_owned();
        // Editors remove or empty a file before they write it.
        let text = match preset::read_text(&path) {
            Ok(text) if text.trim().is_empty() || *text == *self.seen => return None,
            Ok(text) => text,
            Err(error) => return path.exists().then_some(Err(error)),
        };
        self.seen = text.into();
        Some(preset::parse(&self.seen, &path).map(|(mut after, mut notices)| {
            after.document = self.written.document;
            let told = self.written.doubts();
            notices.retain(|notice| !told.contains(notice));
            let revision = Revision::new(&self.written, &after, &self.options);
            (self.written, self.options) = (after, revision.options());
            (revision, notices)
        }))
    }

    /// Notes that `path` is its file from now on, and holds `saved`.
    pub(super) fn note_saved(&mut self, path: PathBuf, saved: Piece) {
        (self.seen, self.is_recovered) = (saved.text.clone(), false);
        let moved = |(key, value)| Some((self.written.twin_in(&saved, key)?, value));
        self.options = std::mem::take(&mut self.options).into_iter().filter_map(moved).collect();
        self.written =
            Piece { document: self.written.document, name: self.written.name.clone(), ..saved };
        self.origin = Origin::File(path);
    }
}

/// Writes `text` to `path` if that loses nothing: it holds `known`, or is not there.
pub(super) fn replace_known(path: &Path, known: &str, text: &str) -> Result<(), FileError> {
    let draft = Draft::new(path)?;
    // Without the lock, two instances could both find the file unchanged, and both replace it.
    let _lock = saving_lock(draft.folder()).inspect(|lock| drop(lock.lock()));
    if path.exists() && preset::read_text(path)? != known {
        return Err(FileError::invalid(path, "it has edits that are not playing"));
    }
    draft.commit_with(text.as_bytes()).map(drop)
}

#[cfg(unix)]
fn saving_lock(folder: &Path) -> Option<File> {
    File::open(folder).ok()
}

/// Windows cannot lock a folder.
#[cfg(not(unix))]
fn saving_lock(_: &Path) -> Option<File> {
    File::create(std::env::temp_dir().join("lifesynth-saving.lock")).ok()
}
