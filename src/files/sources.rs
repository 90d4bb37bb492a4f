//! The files that a command has read, which its output must not replace.

use std::cell::RefCell;
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::FileError;
use super::pattern::STANDARD_INPUT;
use crate::text::printable_path;

thread_local! {
    /// The list that [`Sources::of`] is making on this thread.
    static GATHERED: RefCell<Option<Sources>> = const { RefCell::new(None) };
}

/// Files that were read.
#[derive(Debug, Default)]
pub struct Sources(Vec<PathBuf>);

impl Sources {
    /// Runs `load`, and lists every file that it reads. The list is made where bytes are read, so
    /// that it covers the files that a preset names, of whatever kind.
    pub fn of<T>(load: impl FnOnce() -> T) -> (T, Self) {
        let outer = GATHERED.replace(Some(Self::default()));
        let loaded = load();
        (loaded, GATHERED.replace(outer).unwrap_or_default())
    }

    /// Notes that a file, or [`STANDARD_INPUT`], is being read.
    pub(super) fn note(path: &Path) {
        GATHERED.with_borrow_mut(|gathered| gathered.as_mut().map(|it| it.0.push(path.to_owned())));
    }

    /// Refuses an output that is one of these files, under any name.
    pub fn check_output(&self, output: &Path) -> Result<(), FileError> {
        // Opening a pipe would wait for its other end.
        let open = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
        let Some(earlier) = open(output) else { return Ok(()) };
        for source in &self.0 {
            let (handle, name) = match source == Path::new(STANDARD_INPUT) {
                true => (Handle::stdin().ok(), "standard input".to_owned()),
                false => (open(source), printable_path(source)),
            };
            if handle.is_some_and(|handle| handle == earlier) {
                let problem = format!("it is also an input ({name}); choose another name");
                return Err(FileError::write(output, io::Error::other(problem)));
            }
        }
        Ok(())
    }
}
