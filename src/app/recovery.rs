//! Keeps unsaved changes in a folder of their own, against a crash or a hasty quit.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::saving::{made, stem, text_of};
use crate::app::Ends;
use crate::files::{Draft, FileError, config_folder, unused_path};
use crate::piece::Piece;
use crate::protocol::Snapshot;
use crate::text::printable_path;

/// What a crash loses at most.
const INTERVAL: Duration = Duration::from_secs(2);
/// Files that the folder holds. The oldest go first.
const MOST_KEPT: usize = 50;
/// Names the newest file while a run is under way, and so is left behind by a crash.
const MARKER: &str = ".playing";

fn folder() -> Option<PathBuf> {
    Some(config_folder()?.join("recovered"))
}

/// Whether a file is among those kept, which is no place to save to.
pub fn is_recovered(path: &Path) -> bool {
    let real = |path: &Path| fs::canonicalize(path).ok();
    real(path)
        .zip(folder().as_deref().and_then(real))
        .is_some_and(|(it, folder)| it.starts_with(folder))
}

/// The settings, scenes and cells of a snapshot.
pub fn piece_of(snapshot: &Snapshot) -> Piece {
    let mut piece = Piece::clone(&snapshot.piece);
    piece.world.pattern = Some(snapshot.board.to_pattern().into());
    piece.forget_cells(false);
    piece
}

#[derive(Debug)]
pub struct Recovery {
    last: Arc<Snapshot>,
    /// The count of edits that is safe in a file.
    safe: u64,
    /// The file of the piece that plays.
    path: Option<PathBuf>,
    written: Option<Instant>,
    has_warned: bool,
}

impl Recovery {
    /// Tells of what a crashed run has left.
    pub fn start(ends: &Ends) -> Self {
        let left = folder().and_then(|folder| {
            let name = fs::read_to_string(folder.join(MARKER)).ok()?;
            Some(folder.join(Path::new(&name).file_name()?)).filter(|path| path.is_file())
        });
        if let Some(path) = left {
            ends.notices
                .say(format!("the last run left unsaved changes in {}", printable_path(&path)));
            remove_marker();
        }
        let last = ends.state.snapshot();
        Self { safe: last.edits, last, path: None, written: None, has_warned: false }
    }

    /// Call it several times a second.
    pub fn tend(&mut self, ends: &Ends) {
        let snapshot = ends.state.snapshot();
        if !Arc::ptr_eq(&snapshot.piece.name, &self.last.piece.name) {
            self.write(ends);
            self.let_go(ends);
        }
        self.last = snapshot;
        if self.written.is_none_or(|written| written.elapsed() >= INTERVAL) {
            self.write(ends);
        }
    }

    /// Notes that the piece was saved as it stood after so many `edits`.
    pub fn note_saved(&mut self, edits: u64) {
        if edits >= self.safe {
            self.safe = edits;
            self.path.take().map(fs::remove_file);
        }
    }

    pub fn finish(mut self, ends: &Ends) {
        self.tend(ends);
        self.write(ends);
        if self.written.is_some() {
            remove_marker();
        }
        self.let_go(ends);
    }

    /// Tells where the piece that has stopped playing is.
    fn let_go(&mut self, ends: &Ends) {
        if let Some(path) = self.path.take() {
            ends.notices.say(format!("unsaved changes are kept in {}", printable_path(&path)));
        }
    }

    fn write(&mut self, ends: &Ends) {
        if self.last.edits <= self.safe {
            return;
        }
        self.written = Some(Instant::now());
        match self.try_write() {
            Ok(()) => self.safe = self.last.edits,
            Err(error) if !std::mem::replace(&mut self.has_warned, true) => {
                ends.notices.warn(format!("{error}; unsaved changes cannot be kept"));
            }
            Err(_) => {}
        }
    }

    fn try_write(&mut self) -> Result<(), FileError> {
        let (folder, piece) = (made(folder())?, piece_of(&self.last));
        let path = self.path.clone().unwrap_or_else(|| unused_path(&folder, &stem(&piece), "toml"));
        Draft::write(&path, text_of(&piece)?.as_bytes())?;
        if self.path.replace(path.clone()).is_none() {
            prune(&folder);
            Draft::write(
                &folder.join(MARKER),
                path.file_name().unwrap_or_default().as_encoded_bytes(),
            )?;
        }
        Ok(())
    }
}

fn remove_marker() {
    folder().map(|folder| fs::remove_file(folder.join(MARKER)));
}

fn prune(folder: &Path) {
    let paths = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let mut presets: Vec<PathBuf> =
        paths.filter(|path| path.extension().is_some_and(|it| it == "toml")).collect();
    presets.sort_by_cached_key(|path| path.metadata().and_then(|it| it.modified()).ok());
    for oldest in presets.iter().rev().skip(MOST_KEPT) {
        let _ = fs::remove_file(oldest);
    }
}
