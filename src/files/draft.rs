//! Writes a file beside its final name, so that nothing is replaced until the new one is whole.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::FileError;

/// A file being written. Dropping it leaves no trace, and any earlier file as it was.
#[derive(Debug)]
pub struct Draft {
    temporary: NamedTempFile,
    path: PathBuf,
}

impl Draft {
    /// Starts the file that will become `path`.
    pub fn new(path: &Path) -> Result<Self, FileError> {
        // Saving through a symbolic link replaces its target and keeps the link.
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let temporary = create_beside(&target).map_err(|cause| FileError::write(path, cause))?;
        Ok(Self { temporary, path: target })
    }

    /// Replaces `path` with `contents`, or leaves it untouched.
    pub fn write(path: &Path, contents: &[u8]) -> Result<(), FileError> {
        let mut draft = Self::new(path)?;
        draft.temporary.write_all(contents).map_err(|cause| draft.error(cause))?;
        draft.commit()
    }

    /// A handle to write through. Flush whatever buffers it before [`Self::commit`].
    pub fn file(&self) -> Result<File, FileError> {
        self.temporary.as_file().try_clone().map_err(|cause| self.error(cause))
    }

    /// Names this file in an error from writing it.
    pub fn error(&self, cause: io::Error) -> FileError {
        FileError::write(&self.path, cause)
    }

    /// Gives the file its final name.
    pub fn commit(self) -> Result<(), FileError> {
        self.temporary.as_file().sync_all().map_err(|cause| self.error(cause))?;
        let persisted = self.temporary.persist(&self.path);
        persisted.map(drop).map_err(|failed| FileError::write(&self.path, failed.error))
    }
}

fn create_beside(path: &Path) -> io::Result<NamedTempFile> {
    let earlier = fs::metadata(path).ok();
    if earlier.as_ref().is_some_and(|earlier| !earlier.is_file()) {
        return Err(io::Error::other("it is a folder or a device, not a file"));
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    // `File::create_new` gives the permissions of an ordinary file, where tempfile's are private.
    let temporary = tempfile::Builder::new()
        .prefix(".lifesynth-")
        .suffix(".part")
        .make_in(folder.unwrap_or(Path::new(".")), |path| File::create_new(path))?;
    if let Some(earlier) = earlier {
        // Some file systems have no permissions to copy.
        let _ = temporary.as_file().set_permissions(earlier.permissions());
    }
    Ok(temporary)
}

/// The first of `stem.extension`, `stem-2.extension`… in `folder` that names no file.
pub fn unused_path(folder: &Path, stem: &str, extension: &str) -> PathBuf {
    let mut path = folder.join(format!("{stem}.{extension}"));
    let mut number = 1;
    while path.symlink_metadata().is_ok() {
        number += 1;
        path = folder.join(format!("{stem}-{number}.{extension}"));
    }
    path
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_abandoned_draft_leaves_the_earlier_file_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("piece.wav");
        Draft::write(&path, b"earlier").unwrap();

        let draft = Draft::new(&path).unwrap();
        draft.file().unwrap().write_all(b"half").unwrap();
        drop(draft);

        assert_eq!(fs::read(&path).unwrap(), b"earlier");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        assert_eq!(unused_path(folder.path(), "piece", "wav"), folder.path().join("piece-2.wav"));
    }
}
