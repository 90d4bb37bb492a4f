//! Keeps unsaved changes in a folder of their own, against a crash or a hasty quit.
//!
//! A run lists its files in a marker that it keeps locked. The system lets go of the lock however
//! the run ends, so a marker that can be locked is that of a crash.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use super::Reply;
use super::folders::{Folders, stem};
use crate::files::{Draft, FileError, MEGABYTE};
use crate::piece::{DocumentId, Piece};
use crate::sequencer::Sequencer;
use crate::text::printable_path;

/// Files that the folder holds besides those of this run. The oldest go first.
const MOST_KEPT: usize = 50;
/// How the name of each marker starts.
const MARKER: &str = ".playing";

#[derive(Debug)]
pub struct Recovery {
    folders: Folders,
    documents: BTreeMap<DocumentId, Kept>,
    marker: Option<(File, PathBuf)>,
    has_warned: bool,
}

#[derive(Debug, Default)]
struct Kept {
    /// The count of the document's edits that is safe in a file.
    edits: u64,
    /// Its file in the folder, unless it has been saved since.
    path: Option<PathBuf>,
    /// Whether the player has been told of that since it last changed.
    is_told: bool,
}

impl Recovery {
    /// Tells of what crashed runs have left.
    pub fn start(folders: Folders, replies: &mut Vec<Reply>) -> Self {
        let is_marker = |path: &PathBuf| {
            path.file_name().is_some_and(|it| it.as_encoded_bytes().starts_with(MARKER.as_bytes()))
        };
        for marker in folders.recovered().iter().flat_map(|it| files_in(it)).filter(is_marker) {
            for path in take_if_crashed(&marker).unwrap_or_default() {
                let notice =
                    format!("the last run left unsaved changes in {}", printable_path(&path));
                let brief = "unsaved work was recovered: click the piece's name to find it";
                replies.push(Reply::FileNotice(notice, Some(brief.to_owned())));
            }
        }
        Self { folders, documents: BTreeMap::new(), marker: None, has_warned: false }
    }

    /// Writes each document that has new edits, and tells of those that no longer play.
    pub fn keep(&mut self, sequencer: &Sequencer, replies: &mut Vec<Reply>) {
        for (id, edits) in sequencer.edits() {
            let is_safe = edits <= self.documents.get(&id).map_or(0, |kept| kept.edits);
            let unsaved = (!is_safe).then(|| sequencer.saved_document(id)).flatten();
            if let Some(Err(error)) = unsaved.map(|piece| self.write(id, edits, &piece))
                && !std::mem::replace(&mut self.has_warned, true)
            {
                replies.push(Reply::Warning(format!("{error}; unsaved changes cannot be kept")));
            }
        }
        self.tell(sequencer.piece().document, replies);
    }

    /// Notes that a document has been saved as `sequencer` has it.
    pub fn note_saved(&mut self, id: DocumentId, sequencer: &Sequencer) {
        let edits = sequencer.edits().find(|(other, _)| *other == id).map_or(0, |(_, it)| it);
        let before = self.documents.insert(id, Kept { edits, ..Kept::default() });
        if let Some(path) = before.and_then(|kept| kept.path) {
            let _ = fs::remove_file(path);
            // At worst a later run names a file of this name that is another's.
            let _ = self.write_marker();
        }
    }

    /// Leaves a document's file in the folder, since its id is about to be another's.
    pub fn forget(&mut self, id: DocumentId) {
        self.documents.remove(&id);
    }

    pub fn finish(&mut self, replies: &mut Vec<Reply>) {
        self.tell(None, replies);
        self.marker.take().map(|(_locked, path)| fs::remove_file(path));
    }

    fn tell(&mut self, playing: Option<DocumentId>, replies: &mut Vec<Reply>) {
        for (_, kept) in self.documents.iter_mut().filter(|(id, _)| Some(**id) != playing) {
            if let Some(path) =
                kept.path.as_ref().filter(|_| !std::mem::replace(&mut kept.is_told, true))
            {
                let notice = format!("unsaved changes are kept in {}", printable_path(path));
                replies.push(Reply::FileNotice(notice, None));
            }
        }
    }

    fn write(&mut self, id: DocumentId, edits: u64, piece: &Piece) -> Result<(), FileError> {
        let folder = self.folders.make_recovered()?;
        let text = piece.to_toml_in(&folder);
        let kept = self.documents.entry(id).or_default();
        let is_new = kept.path.is_none();
        let draft = match &kept.path {
            Some(path) => Draft::new(path)?,
            None => Draft::unused(&folder.join(format!("{}.toml", stem(piece))))?,
        };
        *kept = Kept { edits, path: Some(draft.commit_with(text.as_bytes())?), is_told: false };
        if is_new {
            self.prune();
            self.write_marker().map_err(|cause| FileError::write(&folder, cause))?;
        }
        Ok(())
    }

    fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.documents.values().filter_map(|kept| kept.path.as_ref())
    }

    fn write_marker(&mut self) -> io::Result<()> {
        let names = self.paths().filter_map(|path| path.file_name()?.to_str());
        let names: String = names.flat_map(|name| [name, "\n"]).collect();
        let (file, _) = match (&mut self.marker, self.folders.recovered()) {
            (Some(marker), _) => marker,
            (marker, folder) => {
                let mut builder = tempfile::Builder::new();
                let made = builder.prefix(MARKER).tempfile_in(folder.unwrap_or_default())?;
                made.as_file().lock()?;
                marker.insert(made.keep()?)
            }
        };
        file.rewind()?;
        file.write_all(names.as_bytes())?;
        file.set_len(names.len() as u64)
    }

    /// The pieces in the folder that this run did not put there.
    pub fn of_other_runs(&self) -> Vec<PathBuf> {
        let mut presets = self.folders.recovered().map(|it| files_in(&it)).unwrap_or_default();
        presets.retain(|path| path.extension().is_some_and(|it| it == "toml"));
        presets.retain(|path| self.paths().all(|own| own != path));
        presets
    }

    fn prune(&self) {
        let mut presets = self.of_other_runs();
        presets.sort_by_cached_key(|path| path.metadata().and_then(|it| it.modified()).ok());
        presets.iter().rev().skip(MOST_KEPT).for_each(|oldest| drop(fs::remove_file(oldest)));
    }
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    entries.map(|entry| entry.path()).filter(|path| path.is_file()).collect()
}

/// Removes the marker of a run that has crashed, and gives the files that it lists.
fn take_if_crashed(marker: &Path) -> Option<Vec<PathBuf>> {
    let (file, mut names) = (File::open(marker).ok()?, String::new());
    file.try_lock().ok()?;
    // An empty one may be new, and about to be locked.
    (&file).take(MEGABYTE).read_to_string(&mut names).ok().filter(|bytes| *bytes > 0)?;
    let _ = fs::remove_file(marker);
    let paths =
        names.lines().filter_map(|name| Some(marker.with_file_name(Path::new(name).file_name()?)));
    Some(paths.filter(|path| path.is_file()).collect())
}
