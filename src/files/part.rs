//! The hidden file in which a draft is written. Its writer holds a lock on it, so a part file that
//! can be locked was left by a process that died.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use tempfile::NamedTempFile;

const PREFIX: &str = ".lifesynth-";
const SUFFIX: &str = ".part";

/// Makes a part file in `folder`, after removing the abandoned ones there.
pub fn create(folder: &Path) -> io::Result<NamedTempFile> {
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let is_part = |name: &str| name.starts_with(PREFIX) && name.ends_with(SUFFIX);
        if entry.file_name().to_str().is_some_and(is_part)
            && entry.file_type().is_ok_and(|kind| kind.is_file())
        {
            // One that is in use, or is another user's, stays.
            let _ = remove_unless_locked(&entry.path());
        }
    }
    tempfile::Builder::new().prefix(PREFIX).suffix(SUFFIX).make_in(folder, create_locked)
}

fn remove_unless_locked(path: &Path) -> io::Result<()> {
    let file = File::options().write(true).open(path)?;
    file.try_lock()?;
    fs::remove_file(path)
}

fn create_locked(path: &Path) -> io::Result<File> {
    // This gives the permissions of an ordinary file, where tempfile's are private.
    let file = File::create_new(path)?;
    // On a file system without locks nobody else can lock it either, so nobody removes it.
    let _ = file.lock();
    // Another process may have removed it before the lock. This error makes tempfile try again.
    if path.exists() { Ok(file) } else { Err(io::ErrorKind::AlreadyExists.into()) }
}
