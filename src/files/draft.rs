//! Writes a file beside its final name, so that nothing is replaced until the new one is whole.

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use tempfile::NamedTempFile;

use super::{FileError, numbered_paths, part};

/// A file being written. Dropping it leaves no trace, and any earlier file as it was.
#[derive(Debug)]
pub struct Draft {
    part: NamedTempFile,
    /// The name that was asked for.
    path: PathBuf,
    replaces: Replaces,
}

/// What a draft may take the place of. Failing that, it takes a numbered name.
#[derive(Debug)]
enum Replaces {
    /// This file, to which the draft's name leads through any symbolic links.
    Target(PathBuf),
    /// The file of the draft's name, while it has this length and time of modification.
    Unchanged((u64, SystemTime)),
    Nothing,
}

impl Draft {
    /// Starts the file that will replace `path`, unless that is read-only.
    pub fn new(path: &Path) -> Result<Self, FileError> {
        // Saving through a symbolic link replaces its target and keeps the link.
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        replaceable(&target).map_err(|cause| FileError::write(path, cause))?;
        Self::start(path, Replaces::Target(target))
    }

    /// Starts a file that replaces nothing. It takes the first of the [`numbered_paths`] of
    /// `wanted` that is free when it is committed, even if other processes want the same.
    pub fn unused(wanted: &Path) -> Result<Self, FileError> {
        Self::start(wanted, Replaces::Nothing)
    }

    /// Starts a file that replaces what is at `wanted` now. If something else is there by the time
    /// it is committed, it acts as an [unused](Self::unused) one.
    pub fn unless_changed(wanted: &Path) -> Result<Self, FileError> {
        Self::start(wanted, stamp(wanted).map_or(Replaces::Nothing, Replaces::Unchanged))
    }

    fn start(path: &Path, replaces: Replaces) -> Result<Self, FileError> {
        let beside = if let Replaces::Target(target) = &replaces { target } else { path };
        let part = part::create(folder_of(beside)).map_err(|it| FileError::write(path, it))?;
        let draft = Self { part, path: path.to_owned(), replaces };
        draft.copy_permissions()?;
        Ok(draft)
    }

    /// Replaces `path` with `contents`, or leaves it untouched.
    pub fn write(path: &Path, contents: &[u8]) -> Result<(), FileError> {
        Self::new(path)?.commit_with(contents).map(drop)
    }

    /// Writes `contents` as an [unused](Self::unused) file, and gives the name that it took.
    pub fn write_unused(wanted: &Path, contents: &[u8]) -> Result<PathBuf, FileError> {
        Self::unused(wanted)?.commit_with(contents)
    }

    /// The name that was asked for.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The folder in which the file is being written.
    pub fn folder(&self) -> &Path {
        folder_of(self.part.path())
    }

    /// A handle to write through. Flush whatever buffers it before [`Self::commit`].
    pub fn file(&self) -> Result<File, FileError> {
        self.part.as_file().try_clone().map_err(|cause| self.error(cause))
    }

    /// The full path under which another program can read or write it, until it is committed.
    pub fn lend(&self) -> io::Result<PathBuf> {
        // Only there does a lock keep others from the contents.
        if cfg!(windows) {
            self.part.as_file().unlock()?;
        }
        std::path::absolute(self.part.path())
    }

    /// Names this file in an error from writing it.
    pub fn error(&self, cause: io::Error) -> FileError {
        FileError::write(&self.path, cause)
    }

    /// Appends `contents`, and commits.
    pub fn commit_with(self, contents: &[u8]) -> Result<PathBuf, FileError> {
        self.part.as_file().write_all(contents).map_err(|cause| self.error(cause))?;
        self.commit()
    }

    /// Gives the file its final name, and returns that.
    pub fn commit(self) -> Result<PathBuf, FileError> {
        self.part.as_file().sync_all().map_err(|cause| self.error(cause))?;
        // The earlier file may have been made read-only during a long render.
        self.copy_permissions()?;
        let Self { part, path, replaces } = self;
        let replace = |part: NamedTempFile, target: &Path| match part.persist(target) {
            Ok(_) => Ok(path.clone()),
            Err(failed) => Err(failed.error),
        };
        let committed = match replaces {
            Replaces::Target(target) => replace(part, &target),
            Replaces::Unchanged(earlier) if stamp(&path) == Some(earlier) => replace(part, &path),
            Replaces::Unchanged(_) | Replaces::Nothing => take_free_name(part, &path),
        };
        committed.map_err(|cause| FileError::write(&path, cause))
    }

    /// Takes on the permissions of the file to be replaced, and fails if those forbid replacing it.
    fn copy_permissions(&self) -> Result<(), FileError> {
        if let Replaces::Target(target) = &self.replaces
            && let Some(permissions) = replaceable(target).map_err(|cause| self.error(cause))?
        {
            // Some file systems have no permissions to copy.
            let _ = self.part.as_file().set_permissions(permissions);
        }
        Ok(())
    }
}

fn take_free_name(mut part: NamedTempFile, wanted: &Path) -> io::Result<PathBuf> {
    for path in numbered_paths(wanted) {
        match part.persist_noclobber(&path) {
            Ok(_) => return Ok(path),
            Err(failed) if path.symlink_metadata().is_ok() => part = failed.file,
            Err(failed) => return Err(failed.error),
        }
    }
    Err(io::ErrorKind::AlreadyExists.into())
}

/// The permissions of the file at `path`, if there is one, or why it must not be replaced.
/// Renaming over a file takes no notice of them, and the system lets root write to any file.
fn replaceable(path: &Path) -> io::Result<Option<Permissions>> {
    match fs::metadata(path) {
        Ok(earlier) if !earlier.is_file() => {
            Err(io::Error::other("it is a folder or a device, not a file"))
        }
        Ok(earlier) if earlier.permissions().readonly() => {
            Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"))
        }
        earlier => Ok(earlier.ok().map(|it| it.permissions())),
    }
}

/// The length and time of modification of a file that is neither a link nor read-only.
fn stamp(path: &Path) -> Option<(u64, SystemTime)> {
    let file = path.symlink_metadata().ok().filter(|it| it.is_file())?;
    (!file.permissions().readonly()).then_some((file.len(), file.modified().ok()?))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

#[cfg(test)]
mod tests {
    use std::thread;

    use super::*;

    fn names(folder: &Path) -> Vec<String> {
        let entries = folder.read_dir().unwrap().map(|it| it.unwrap().file_name());
        let mut names: Vec<_> = entries.map(|name| name.into_string().unwrap()).collect();
        names.sort();
        names
    }

    #[test]
    fn an_abandoned_draft_leaves_the_earlier_file_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("piece.wav");
        Draft::write(&path, b"earlier").unwrap();

        let draft = Draft::new(&path).unwrap();
        draft.file().unwrap().write_all(b"half").unwrap();
        drop(draft);

        assert_eq!(fs::read(&path).unwrap(), b"earlier");
        assert_eq!(names(folder.path()), ["piece.wav"]);
    }

    #[test]
    fn a_read_only_file_is_kept_even_if_it_became_so_meanwhile() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("piece.toml");
        fs::write(&path, "earlier").unwrap();
        let started = Draft::new(&path).unwrap();
        let mut permissions = path.metadata().unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(&path, permissions).unwrap();

        for error in [started.commit().unwrap_err(), Draft::new(&path).unwrap_err()] {
            assert!(error.to_string().ends_with("piece.toml: it is read-only"), "{error}");
        }
        assert_eq!(fs::read(&path).unwrap(), b"earlier");
        assert_eq!(names(folder.path()), ["piece.toml"]);
    }

    #[test]
    fn writers_that_want_one_new_name_each_get_their_own() {
        let folder = tempfile::tempdir().unwrap();
        let wanted = &folder.path().join("a.b.toml");
        fs::write(wanted, "earlier").unwrap();
        thread::scope(|scope| {
            for writer in 0..8 {
                scope.spawn(move || {
                    let path = Draft::write_unused(wanted, &[writer]).unwrap();
                    assert_eq!(fs::read(path).unwrap(), [writer]);
                });
            }
        });
        let numbered = (2..=9).map(|number| format!("a.b-{number}.toml"));
        assert_eq!(names(folder.path()), Vec::from_iter(numbered.chain(["a.b.toml".into()])));
        assert_eq!(fs::read(wanted).unwrap(), b"earlier");
    }

    #[test]
    fn a_file_that_changed_meanwhile_can_be_spared() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("stem.wav");
        fs::write(&path, "first").unwrap();
        assert_eq!(Draft::unless_changed(&path).unwrap().commit_with(b"second").unwrap(), path);

        let draft = Draft::unless_changed(&path).unwrap();
        fs::write(&path, "the user's edit").unwrap();
        assert_eq!(draft.commit().unwrap(), folder.path().join("stem-2.wav"));
        assert_eq!(fs::read(&path).unwrap(), b"the user's edit");
    }

    #[test]
    fn part_files_are_cleared_unless_they_are_being_written() {
        let folder = tempfile::tempdir().unwrap();
        let running = Draft::new(&folder.path().join("long.wav")).unwrap();
        for name in [".lifesynth-aB3dEf.part", "download.part"] {
            fs::write(folder.path().join(name), "half").unwrap();
        }
        Draft::write(&folder.path().join("short.wav"), b"").unwrap();
        running.commit().unwrap();
        assert_eq!(names(folder.path()), ["download.part", "long.wav", "short.wav"]);
    }
}
